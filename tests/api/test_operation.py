"""Outages, shutdown, upkeep and start-up."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from itertools import islice

import pytest

from leeward.schema.status import Status
from leeward.store import keys
from leeward.store.format import FORMAT_VERSION
from leeward_service.config import ApiConfig
from tests.support.api import TOKEN, ApiServer, PlayedWorker, mjpeg_frames, sse_messages
from tests.support.processes import wait_for

MASKS = "/api/v1/cameras/gate/mask.mjpg"


def test_it_starts_without_redis_and_recovers_unaided(tmp_path, redis_server):
    redis_server.kill()
    with ApiServer(tmp_path, redis_server.url, history_days=2, history_length=500) as api:
        assert api.http.get("/healthz").status_code == 200
        assert api.client().post("/sign-in", data={"token": TOKEN}).cookies
        for path in (
            "/readyz",
            "/metrics",
            "/api/v1/cameras",
            "/api/v1/events",
            "/api/v1/events/stream",
            MASKS,
        ):
            reply = api.http.get(path)
            assert reply.status_code == 503 and "Redis" in reply.json()["detail"]
        redis_server.start()
        wait_for(lambda: api.http.get("/readyz").is_success)
        retention = wait_for(lambda: redis_server.client.hgetall(keys.RETENTION))
        assert retention.items() >= {b"max_age_ms": b"172800000", b"max_count": b"500"}.items()
        assert api.output.count("Waiting for Redis") == 1 and "Traceback" not in api.output


@pytest.mark.parametrize("fault", ["restart", "silence"])
def test_open_streams_outlast_an_outage(tmp_path, redis_server, fault):
    with ApiServer(tmp_path, redis_server.url) as api, PlayedWorker(redis_server.url) as worker:
        api.add_camera()
        worker.take("gate")
        with (
            api.http.stream("GET", "/api/v1/events/stream?type=scene.changed") as events,
            api.http.stream("GET", MASKS) as masks,
            api.live(max_queue=None) as socket,
        ):
            heard = sse_messages(events)
            worker.say("gate", reason="before")
            assert next(heard)["reason"] == "before"
            if fault == "restart":
                redis_server.terminate()
            else:
                redis_server.signal_group(signal.SIGSTOP)
            assert api.http.get("/api/v1/cameras").status_code == 503
            wait_for(lambda: "error" in json.loads(socket.recv(60)))
            if fault == "restart":
                redis_server.start()
            else:
                redis_server.signal_group(signal.SIGCONT)

            wait_for(lambda: api.http.get("/readyz").is_success)
            worker.take("gate")
            worker.say("gate", times=2, reason="after")
            assert [message["reason"] for message in islice(heard, 2)] == ["after"] * 2
            frames = mjpeg_frames(masks)
            wait_for(lambda: worker.show("gate", "mask", b"again") or next(frames) == b"again")
            wait_for(lambda: "statuses" in json.loads(socket.recv(60)))
        assert "Traceback" not in api.output


def test_a_full_redis_is_a_503_that_quotes_no_password(api, redis):
    redis.client.config_set("maxmemory", 1)
    try:
        reply = api.http.put("/api/v1/cameras/gate", json={"source": "rtsp://me:hunter2@127.0.0.1:9/a"})
    finally:
        redis.client.config_set("maxmemory", 0)
    assert reply.status_code == 503 and "OutOfMemory" in reply.text
    assert "hunter2" not in reply.text + api.output


@pytest.mark.parametrize(("stop", "redis_hangs"), [(signal.SIGTERM, False), (signal.SIGINT, True)])
def test_a_signal_ends_it_cleanly_with_viewers_attached(tmp_path, redis_server, stop, redis_hangs):
    with (
        ApiServer(tmp_path, redis_server.url) as api,
        PlayedWorker(redis_server.url) as worker,
        ExitStack() as open,
    ):
        api.add_camera()
        worker.take("gate")
        open.enter_context(api.open_unread(MASKS))
        open.enter_context(api.live(close_timeout=1))
        events = open.enter_context(api.http.stream("GET", "/api/v1/events/stream"))
        worker.wait_until_watched(gate={"mask"})
        for _ in range(20):
            worker.show("gate", "mask", bytes(500_000))
        if redis_hangs:
            redis_server.signal_group(signal.SIGSTOP)
            open.callback(redis_server.signal_group, signal.SIGCONT)
        api.popen.send_signal(stop)
        assert events.read().startswith(b"id: ")  # ended in good order, not cut off
        assert api.popen.wait(5) == 0
        assert "Traceback" not in api.output


def test_it_ends_the_event_of_a_dead_worker_when_no_other_is_left(api, redis):
    api.add_camera()
    worker = PlayedWorker(redis.url)  # not entered, so its first heartbeats are its last
    worker.leases.heartbeat(worker.worker, {}, None)
    with api.http.stream("GET", "/api/v1/events/stream") as stream:
        worker.take("gate")
        worker.say("gate", "motion.started", event_id="e")
        assert [message["type"] for message in islice(sse_messages(stream), 2)] == [
            "motion.started",
            "motion.ended",
        ]
    assert Status(**api.http.get("/api/v1/cameras/gate/status").json()).state == "pending"


def test_it_stops_untouched_when_redis_comes_back_with_newer_data(tmp_path, redis_server):
    redis_server.client.set(keys.FORMAT, FORMAT_VERSION + 1)
    redis_server.terminate()
    with ApiServer(tmp_path, redis_server.url, deliver_webhooks=False) as api:
        redis_server.start()
        assert api.popen.wait(60) == 1 and "upgrade Leeward" in api.output
    assert redis_server.client.keys() == [keys.FORMAT.encode()]


@pytest.mark.parametrize(
    ("token", "view_token", "cause"),
    [("same", "same", "must differ"), ("", None, "empty"), ("one", "one\n", "must differ")],
)
def test_tokens_that_cannot_work_are_refused(token, view_token, cause):
    with pytest.raises(ValueError, match=cause):
        ApiConfig(redis_url="redis://127.0.0.1:1", token=token, view_token=view_token)


def test_it_loads_neither_kernels_nor_codecs():
    code = "import sys, leeward_service.server; print(*{'numba', 'av', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
