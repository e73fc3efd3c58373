"""A real Mosquitto, and a subscriber that hears everything on it."""

import getpass
import subprocess

from paho.mqtt.client import CallbackAPIVersion, Client

from tests.support.processes import Process, free_port, program, wait_for


class Mosquitto(Process):
    """It forgets its retained messages on a restart.

    `url` and `port` are open to all. `guarded_port` has the `login` and the `tls` (certificate and key).
    """

    def __init__(self, folder, login=None, tls=None):
        folder.mkdir(parents=True, exist_ok=True)
        port, self.guarded_port = free_port(), free_port()
        lines = [f"user {getpass.getuser()}", "per_listener_settings true", "set_tcp_nodelay true"]
        lines += [f"listener {self.guarded_port} 127.0.0.1", f"allow_anonymous {str(not login).lower()}"]
        if login:
            subprocess.run(
                [program("mosquitto_passwd"), "-c", "-b", folder / "passwords", *login], check=True
            )
            lines.append(f"password_file {folder / 'passwords'}")
        lines += [f"certfile {tls[0]}", f"keyfile {tls[1]}"] if tls else []
        lines += [f"listener {port} 127.0.0.1", "allow_anonymous true"]
        (folder / "mosquitto.conf").write_text("\n".join(lines) + "\n")
        command = [program("mosquitto", "/usr/sbin/mosquitto"), "-c", folder / "mosquitto.conf"]
        super().__init__(command, folder / "mosquitto.log", port)
        self.url = f"mqtt://127.0.0.1:{port}"


class Listener:
    """`now` is what each topic says, as a late subscriber would learn it, and `log` all that was heard."""

    def __init__(self, broker):
        self.now, self.log = {}, []
        self._port, self._subscribed = broker.port, False
        self._client = Client(CallbackAPIVersion.VERSION2, reconnect_on_failure=False)
        self._client.on_connect = lambda client, *_: client.subscribe("#")
        self._client.on_subscribe = lambda *_: setattr(self, "_subscribed", True)
        self._client.on_message = self._hear

    def __enter__(self):
        self._client.connect("127.0.0.1", self._port)
        self._client.loop_start()
        wait_for(lambda: self._subscribed)
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(30)

    def wait(self, topic, payload, seconds=60):
        """With None, until the topic has been cleared."""
        wait_for(lambda: self.now.get(topic) == payload, seconds, 0.01)

    def history(self, topic):
        return [payload for heard, payload in list(self.log) if heard == topic]

    def _hear(self, _client, _data, message):
        payload = message.payload if message.topic.endswith("/snapshot") else message.payload.decode()
        self.log.append((message.topic, payload))
        now = self.now | {
            message.topic: payload
        }  # replaced, never changed, so that a test can iterate over it
        self.now = {topic: payload for topic, payload in now.items() if payload}
