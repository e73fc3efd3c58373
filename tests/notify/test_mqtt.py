"""MQTT against a real Mosquitto, with a worker that is played."""

import json
import re
import signal
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from leeward.motion.events import random_event_id
from leeward.schema.recording import recording_file
from leeward.store import keys
from tests.support.api import ApiServer, PlayedWorker
from tests.support.mqtt import Listener, Mosquitto
from tests.support.processes import wait_for

STATUS, MOTION, LAWN = "leeward/status", "leeward/gate/motion", "leeward/gate/zones/lawn"


def zones(*names):
    return [{"name": name, "polygon": [[0, 0], [1, 0], [1, 1]]} for name in names]


def start_event(worker, zones=("lawn",)):
    event_id = random_event_id(time.time())
    worker.say("gate", "motion.started", event_id=event_id, zones=zones)
    worker.report("gate", motion=True, zones=zones, event_id=event_id)
    return event_id


def save_snapshot(api, event_id, jpeg):
    file = recording_file(api.recordings_dir, "gate", event_id, "snapshot.jpg")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(jpeg)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "broker") as broker:
        yield broker


@pytest.fixture
def heard(broker):
    with Listener(broker) as heard:
        yield heard


@pytest.fixture
def api(tmp_path, redis_server, broker):
    with ApiServer(tmp_path, redis_server.url, mqtt_url=broker.url) as api:
        api.add_camera("gate", name="Gate/#+", zones=zones("lawn", "a/b #"))
        yield api
        assert "Traceback" not in api.output


@pytest.fixture
def worker(api, redis_server, heard):
    with PlayedWorker(redis_server.url) as worker:
        worker.take("gate")
        heard.wait("leeward/gate/availability", "online")
        heard.wait(STATUS, "online")
        yield worker


def test_discovery_on_off_snapshot_and_removal(api, worker, heard, broker):
    configs = {t: json.loads(payload) for t, payload in heard.now.items() if t.startswith("homeassistant/")}
    by_name = {config["name"]: config for config in configs.values()}
    assert by_name.keys() == {"Motion", "lawn motion", "a/b # motion", "State", "Snapshot"}
    assert by_name["Motion"] == configs["homeassistant/binary_sensor/leeward/motion-gate/config"]
    assert {config["device"]["name"] for config in configs.values()} == {"Gate/#+"}
    assert [heard.now[each["topic"]] for each in by_name["Motion"]["availability"]] == ["online", "online"]
    motion, lawn, odd = (by_name[name]["state_topic"] for name in ("Motion", "lawn motion", "a/b # motion"))

    event_id = start_event(worker)
    heard.wait(motion, "ON")
    for jpeg in b"first", b"a better one":
        save_snapshot(api, event_id, jpeg)
        heard.wait(by_name["Snapshot"]["image_topic"], jpeg)
    with Listener(broker) as late:
        wait_for(lambda: late.now == heard.now)
    worker.say("gate", "motion.ended", event_id=event_id, zones=["lawn"])
    worker.report("gate")
    old = datetime.now(UTC) - timedelta(minutes=5)
    for kind in "motion.started", "motion.ended":  # as after a Redis outage
        worker.say("gate", kind, event_id="replayed", time=old)
    for kind in "motion.started", "motion.ended":  # too short for any status to show
        worker.say("gate", kind, event_id="brief", zones=["a/b #"])
    wait_for(lambda: heard.history(odd) == ["OFF", "ON", "OFF"] and heard.now[motion] == "OFF")
    assert heard.history(lawn) == ["OFF", "ON", "OFF"]
    assert heard.history(motion) == ["OFF", "ON", "OFF", "ON", "OFF"]

    api.http.delete("/api/v1/cameras/gate").raise_for_status()
    wait_for(lambda: heard.now == {STATUS: "online"})


def test_a_restarted_broker_or_home_assistant_learns_the_present(api, worker, heard, broker):
    event_id = start_event(worker)
    save_snapshot(api, event_id, b"picture")
    heard.wait("leeward/gate/snapshot", b"picture")
    heard.wait(MOTION, "ON")
    before = heard.now
    broker.kill()
    worker.say("gate", "motion.ended", event_id=event_id)
    worker.report("gate")
    with Listener(broker.start()) as after:
        wait_for(lambda: after.now == before | {MOTION: "OFF", LAWN: "OFF"})
        config = "homeassistant/binary_sensor/leeward/motion-gate/config"
        after.publish("homeassistant/status", "online")
        wait_for(lambda: len(after.history(config)) == 2)


def test_what_changed_while_leeward_was_dead_is_put_right(tmp_path, redis_server, api, worker, heard):
    api.add_camera("yard")
    heard.wait("leeward/yard/state", "pending")
    others = {"leeward/yard/note": "mine", "homeassistant/sensor/other/x/config": "{}", "barn/a/motion": "ON"}
    for topic, payload in (others | {"leeward/yard/snapshot": "picture"}).items():
        heard.publish(topic, payload, retain=True)
    start_event(worker)
    heard.wait(MOTION, "ON")
    api.kill()
    heard.wait(STATUS, "offline")
    with ApiServer(tmp_path / "quiet", redis_server.url) as quiet:
        quiet.http.delete("/api/v1/cameras/yard").raise_for_status()
        quiet.http.patch("/api/v1/cameras/gate", json={"zones": zones("a/b #")}).raise_for_status()
    worker.report("gate")
    redis_server.client.delete(keys.DUTY + "mqtt:leeward")  # saves waiting out the dead one's term
    heard.log.clear()
    api.start()
    wait_for(lambda: not [t for t in heard.now.keys() - others if "yard" in t or "lawn" in t])
    assert heard.log.index((MOTION, "OFF")) < heard.log.index((STATUS, "online"))
    assert heard.now.items() >= others.items()


def test_a_redis_outage_and_a_shutdown_say_offline_and_leave_nothing_on(redis_server, api, worker, heard):
    start_event(worker)
    heard.wait(MOTION, "ON")
    redis_server.terminate()
    wait_for(lambda: (heard.now[STATUS], heard.now[MOTION], heard.now[LAWN]) == ("offline", "OFF", "OFF"))
    redis_server.start()
    heard.wait(STATUS, "online")
    worker.take("gate")
    start_event(worker)
    heard.wait(MOTION, "ON")
    assert api.terminate() == 0
    wait_for(lambda: (heard.now[STATUS], heard.now[MOTION], heard.now[LAWN]) == ("offline", "OFF", "OFF"))


def test_one_replica_speaks_at_a_time_and_anothers_will_does_not_last(
    tmp_path, redis_server, broker, api, worker, heard
):
    with ApiServer(tmp_path / "second", redis_server.url, mqtt_url=broker.url) as second:
        second.http.get("/readyz").raise_for_status()
        event_id = start_event(worker)
        heard.wait(MOTION, "ON")
        assert heard.history(MOTION) == ["OFF", "ON"]
        assert "Connected to the MQTT broker" not in second.output

        api.signal_group(signal.SIGSTOP)
        worker.say("gate", "motion.ended", event_id=event_id)
        worker.report("gate")
        heard.wait(MOTION, "OFF")
        start_event(worker)
        heard.wait(MOTION, "ON")
        heard.log.clear()
        api.signal_group(signal.SIGCONT)  # with an old end to tell, and a goodbye to keep to itself
        wait_for(lambda: re.search("disconnect|closed", broker.output.split("New client connected")[-1]))

        heard.publish(STATUS, "offline", retain=True)  # as the will of a replica that died long before
        wait_for(lambda: heard.history(STATUS)[-2:] == ["offline", "online"])
        assert not heard.history(MOTION)


def test_tls_a_password_and_prefixes(tmp_path, redis_server, certificate):
    with Mosquitto(tmp_path, ("me", "hush@/#:%"), certificate) as broker, Listener(broker) as heard:
        place = f"127.0.0.1:{broker.guarded_port}?prefix=barn&discovery_prefix=ha/x"
        right, trust = f"mqtts://me:{quote('hush@/#:%', safe='')}@{place}", f"&ca={certificate[0]}"
        wrong = {"certificate": right, "Not authorized": f"mqtts://me:hush@{place}{trust}"}
        for cause, url in (wrong | {"Connected": right + trust}).items():
            with ApiServer(tmp_path / cause, redis_server.url, mqtt_url=url) as api:
                api.http.put("/api/v1/cameras/gate", json={"source": "rtsp://127.0.0.1:9/a"})
                wait_for(lambda api=api, cause=cause: cause in api.output)
                if cause == "Connected":
                    heard.wait("barn/status", "online")
                else:
                    assert not heard.now
                api.terminate()
            assert "hush" not in api.output
            assert "Traceback" not in api.output
        assert "ha/x/binary_sensor/barn/motion-gate/config" in heard.now
