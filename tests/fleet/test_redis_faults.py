import signal
import threading
import time
from datetime import UTC, datetime

import pytest

from leeward.schema.message import Message
from leeward_workers.outlet import MAX_WAITING_MESSAGES, Outlet
from tests.fleet.checks import assert_every_start_has_one_end, event_lives
from tests.support.leeward import Service
from tests.support.processes import free_port, wait_for
from tests.support.rtsp import self_signed
from tests.support.servers import RedisServer, SentinelGroup


def when(message):
    return datetime.fromisoformat(message["time"]).timestamp()


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_detection_goes_on_through_an_outage_and_its_events_arrive_once_and_in_order(
    tmp_path, media, redis_server, fault
):
    with Service(tmp_path, "--media-dir", media, redis_url=redis_server.url) as service:
        service.add("gate", "file://bursts.mp4", cooldown=1)
        wait_for(lambda: service.messages("gate", "motion.started"), 200)
        redis_server.signal_group(fault)
        began = time.time()
        assert service.http.get("/api/v1/cameras").status_code == 503
        assert service.http.get("/healthz").is_success
        time.sleep(began + 11 - time.time())
        ended = time.time()
        if fault == signal.SIGKILL:
            redis_server.start()
        else:
            redis_server.signal_group(signal.SIGCONT)

        wait_for(lambda: when(service.messages("gate")[-1]) > ended)
        messages = service.messages("gate")
        assert service.wait_for_state("gate", "online")["counters"]["messages_dropped"] == 0
    lives = event_lives(messages)
    unseen = [m["event_id"] for m in messages if m["type"] == "motion.started" and began < when(m) < ended]
    assert lives[unseen[0]][-1] == "ended"
    assert [when(message) for message in messages] == sorted(map(when, messages))
    assert not any("reason" in message for message in messages)
    assert [message["type"] for message in messages].count("camera.online") == 1


def test_a_full_buffer_gives_up_updates_first_and_then_the_oldest():
    outlet = Outlet(threading.Event())
    kinds = ["motion.started", *["motion.updated"] * 8, "motion.ended"]
    for event in range(MAX_WAITING_MESSAGES):
        for kind in kinds:
            outlet.message(Message(type=kind, camera="gate", time=datetime.now(UTC), event_id=str(event)))
    kept = outlet.take_messages()
    assert len(kept) <= MAX_WAITING_MESSAGES
    assert outlet.dropped == MAX_WAITING_MESSAGES * len(kinds) - len(kept)
    ends = [int(message.event_id) for message in kept if message.type == "motion.ended"]
    assert ends == list(range(ends[0], MAX_WAITING_MESSAGES))
    assert len(ends) > MAX_WAITING_MESSAGES * 0.4


def test_a_sentinel_failover_loses_no_camera_and_without_a_replica_changes_are_refused(tmp_path, media):
    with (
        SentinelGroup(tmp_path) as group,
        Service(tmp_path, "--media-dir", media, redis_url=group.url) as service,
    ):
        service.add("gate", "file://bursts.mp4", cooldown=1)
        wait_for(lambda: service.messages("gate", "motion.started"), 200)
        service.add("last", "demo://garden", enabled=False)
        old = group.primary
        old.kill()
        failed = time.time()
        wait_for(lambda: group.primary is not old and service.http.get("/readyz").is_success)
        wait_for(lambda: service.http.patch("/api/v1/cameras/gate", json={"name": "Gate"}).is_success)
        assert [camera["id"] for camera in service.http.get("/api/v1/cameras").json()] == ["gate", "last"]
        wait_for(
            lambda: any(when(message) > failed for message in service.messages("gate", "motion.started"))
        )

        service.http.patch("/api/v1/cameras/gate", json={"enabled": False})
        wait_for(lambda: service.messages("gate", "camera.offline"))
        assert_every_start_has_one_end(service.messages())

        for server in group.servers:
            if server is not group.primary:
                server.kill()
        wait_for(lambda: not service.redis.info("replication")["connected_slaves"])
        assert service.http.delete("/api/v1/cameras/last").status_code == 503
        assert service.http.get("/api/v1/cameras/last").is_success
        assert group.PASSWORD not in service.output and group.SENTINEL_PASSWORD not in service.output


def test_redis_over_tls_with_a_password(tmp_path, media):
    certificate, key = self_signed(tmp_path)
    port = free_port()
    secured = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    url = f"rediss://:p%40ss@127.0.0.1:{port}/0?ssl_ca_certs={certificate}"
    with (
        RedisServer(tmp_path / "redis", *secured, "--requirepass", "p@ss"),
        Service(tmp_path, "--media-dir", media, redis_url=url) as service,
    ):
        service.add("gate", "file://busy.mp4")
        assert wait_for(lambda: service.messages("gate", "motion.started"), 200)
