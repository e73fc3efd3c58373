"""The how-to pages' examples, against a real worker that watches something cross its picture."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import redis

from leeward_service.notify.topics import zone_key
from tests.support.docs import ROOT, code_blocks
from tests.support.leeward import TOKEN, Api, Worker
from tests.support.mqtt import Listener, Mosquitto
from tests.support.processes import Process, free_port, program, wait_for
from tests.support.rtsp import walk, write_footage
from tests.support.servers import RedisServer

PATH = {"name": "path", "polygon": [[0, 0], [1, 0], [1, 1], [0, 1]]}


class Site:
    """Runs an example with this test's addresses in place of the page's."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.receiver_port = folder, stack, free_port()
        write_footage(folder / "walk.mp4", walk, seconds=10)
        self.store = stack.enter_context(RedisServer(folder))
        self.broker = stack.enter_context(Mosquitto(folder, login=("leeward", "PASSWORD")))
        self.heard = stack.enter_context(Listener(self.broker))
        [mqtt_url] = re.findall(r"LEEWARD_MQTT_URL='(.*)'", code_blocks("docs/home-assistant.md", "sh")[0])
        env = {
            "LEEWARD_MQTT_URL": mqtt_url.replace(
                "homeassistant.local", f"127.0.0.1:{self.broker.guarded_port}"
            )
        }
        self.worker = stack.enter_context(Worker(folder, self.store.url, "--media-dir", folder))
        self.api = stack.enter_context(Api(folder, "--media-dir", folder, redis_url=self.store.url, env=env))
        self.store.client.execute_command(*code_blocks("docs/redis.md", "redis")[0].split())
        self.env = {
            "LEEWARD_URL": self.api.url,
            "LEEWARD_TOKEN": TOKEN,
            "REDIS_URL": self.store.url.replace("//", "//subscriber:PASSWORD@"),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }

    def command(self, page, language, number):
        ports = {"8000": self.api.port, "9000": self.receiver_port, "1883": self.broker.guarded_port}
        text = code_blocks(f"docs/{page}.md", language)[number].replace("homeassistant.local", "127.0.0.1")
        text = re.sub("|".join(ports), lambda port: str(ports[port[0]]), text)
        return [sys.executable, "-c", text] if language == "python" else ["sh", "-ec", text]

    def run(self, *example):
        command, env = self.command(*example), os.environ | self.env
        return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout

    def start(self, *example, **env):
        log = self.folder / f"{example[0]}.log"
        return self.stack.enter_context(Process(self.command(*example), log, env=self.env | env))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    program("curl")
    with ExitStack() as stack:
        site = Site(tmp_path_factory.mktemp("manual"), stack)
        site.api.add("gate", "file://walk.mp4", name="Gate", zones=[PATH], cooldown=1)
        yield site


def test_a_walker_reaches_every_example_and_a_killed_worker_leaves_no_sensor_on(site):
    secret = json.loads(site.run("webhooks", "sh", 0))["secret"]
    expected = {
        site.start("webhooks", "python", 0, WEBHOOK_SECRET=secret): "Motion at gate",
        site.start("client", "python", 0): "Motion at gate in ('path',)",
        site.start("redis", "python", 0): "motion.started gate",
        site.start("home-assistant", "python", 0): "leeward/gate/zones/path ON",
    }
    site.api.wait_for_state("gate", "online")
    wait_for(lambda: all(text in example.output for example, text in expected.items()))
    assert re.match(r"frame \d+ at \S+Z: [\d.]+% moves", site.run("redis", "python", 1))
    assert json.loads(site.run("webhooks", "sh", 1))["delivery"]["delivered"] >= 1
    assert wait_for(lambda: site.heard.now.get("leeward/gate/snapshot")).startswith(b"\xff\xd8")

    page = (ROOT / "docs/home-assistant.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\S+/\S+)` \|", page, re.MULTILINE)
    assert site.heard.now.keys() == {t.replace("CAMERA", "gate").replace("ZONE", "path") for t in listed}
    assert zone_key("front door") in page

    site.heard.wait("leeward/gate/motion", "ON")
    site.worker.kill()
    site.heard.wait("leeward/gate/availability", "offline")
    wait_for(lambda: "ON" not in site.heard.now.values())


def test_the_clients_other_examples(site):
    assert "Back garden" in site.run("client", "sh", 0)
    assert "shore " in site.run("client", "python", 1)
    assert [camera["id"] for camera in site.api.http.get("/api/v1/cameras").json()] == ["gate"]


def test_a_subscriber_can_read_the_two_streams_and_nothing_else(site):
    admin = site.store.client
    with redis.Redis.from_url(site.env["REDIS_URL"]) as subscriber:
        wait_for(lambda: subscriber.xlen("leeward:events") and subscriber.xlen("leeward:masks:gate"), 180)
        private = [key for key in admin.scan_iter() if not re.match(rb"leeward:(events$|masks:)", key)]
        assert b"leeward:secrets" in private
        attempts = [("XRANGE", key, "-", "+") for key in private] + [
            ("HGETALL", "leeward:secrets"),
            ("XADD", "leeward:events", "*", "data", "{}"),
            ("XREADGROUP", "GROUP", "webhook:porch", "me", "STREAMS", "leeward:events", ">"),
            ("SUBSCRIBE", "leeward:preview:gate:picture"),
        ]
        for attempt in attempts:
            with pytest.raises(redis.exceptions.NoPermissionError):
                subscriber.execute_command(*attempt)
    granted = admin.acl_getuser("subscriber")
    assert granted["categories"] == ["-@all"]
    assert set(granted["commands"]) == {"+xread", "+xrange", "+xrevrange", "+xlen", "+ping", "+select"}
