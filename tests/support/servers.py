"""The servers that Leeward talks to."""

import contextlib
from urllib.parse import quote

import redis

from tests.support.processes import Process, free_port, program, wait_for


class RedisServer(Process):
    def __init__(self, folder, *options):
        folder.mkdir(parents=True, exist_ok=True)
        port = free_port()
        command = [program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", port]
        super().__init__(
            [*command, "--save", "", "--appendonly", "yes", *options], folder / "redis.log", port
        )
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        super().start()
        wait_for(lambda: self.output.count("Ready to accept") >= self.output.count("Server initialized") > 0)
        return self


class SentinelGroup:
    """A primary, two replicas and a Sentinel, all behind passwords."""

    PASSWORD, SENTINEL_PASSWORD = "redis-p@ss", "sentinel-pass"

    def __init__(self, folder):
        secured = [
            "--requirepass",
            self.PASSWORD,
            "--masterauth",
            self.PASSWORD,
            "--repl-diskless-sync-delay",
            0,
        ]
        first = RedisServer(folder / "redis-0", *secured)
        following = [*secured, "--replicaof", "127.0.0.1", first.port]
        self.servers = [first, *(RedisServer(folder / f"redis-{n}", *following) for n in (1, 2))]
        port, config = free_port(), folder / "sentinel.conf"
        config.write_text(
            f"bind 127.0.0.1\nport {port}\nrequirepass {self.SENTINEL_PASSWORD}\n"
            f"sentinel monitor leeward 127.0.0.1 {first.port} 1\nsentinel auth-pass leeward {self.PASSWORD}\n"
            "sentinel down-after-milliseconds leeward 3000\nsentinel failover-timeout leeward 5000\n"
        )
        self.sentinel = Process([first.command[0], config, "--sentinel"], folder / "sentinel.log", port)
        self._asker = redis.Redis(port=port, host="127.0.0.1", password=self.SENTINEL_PASSWORD)
        self.url = (
            f"redis+sentinel://:{quote(self.PASSWORD)}@127.0.0.1:{free_port()},127.0.0.1:{port}/leeward"
            f"?sentinel_password={self.SENTINEL_PASSWORD}"
        )  # the first Sentinel that it names is down

    @property
    def primary(self):
        port = self._asker.sentinel_master("leeward")["port"]
        return next(server for server in self.servers if server.port == port)

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            for server in self.servers:
                stack.enter_context(server)
            wait_for(lambda: self.servers[0].output.count("Synchronization with replica") == 2)
            stack.enter_context(self.sentinel)
            wait_for(lambda: len(self._asker.sentinel_slaves("leeward")) == 2)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()
