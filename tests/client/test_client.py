from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import islice

import pytest

from leeward.client import PAGE, Client, LeewardError
from leeward.schema.zone import Zone
from tests.support.api import TOKEN, VIEW_TOKEN
from tests.support.processes import free_port, wait_for


@pytest.fixture
def client(api):
    with Client(api.url, TOKEN) as client:
        yield client


def test_a_camera_is_added_changed_read_and_removed(client):
    added = client.add_camera("door", "rtsp://me:hush@127.0.0.1:9/a", name="Door")
    assert (added.name, added.has_password, added.source) == ("Door", True, "rtsp://127.0.0.1:9/a")
    zone = Zone(name="step", polygon=[(0, 0), (1, 0), (1, 1)])
    changed = client.update_camera("door", enabled=False, zones=[zone])
    assert changed.zones == (zone,)
    assert changed == client.camera("door") == client.cameras()[0]
    assert client.status("door").state == client.statuses()["door"].state == "disabled"
    client.remove_camera("door")
    assert [camera.id for camera in client.cameras()] == ["gate", "yard"]


def test_history_runs_over_pages_and_filters(api, client):
    since = datetime.now()  # noqa: DTZ005
    api.worker.say("gate", zones=["a&b, c"], times=2 * PAGE + 1)
    api.worker.say("yard", zones=["a&b, c"], reason="last")
    found = list(client.history(zone="a&b, c", since=since))
    assert len({message.id for message in found}) == len(found) == 2 * PAGE + 2
    assert found[0].reason == "last"
    assert list(client.history(camera=["yard", "other"], zone="a&b, c")) == found[:1]
    assert not list(client.history(zone="a&b, c", until=since - timedelta(seconds=1)))


def test_events_lose_and_double_nothing_over_a_killed_api_and_a_redis_restart(api, client, caplog):
    def say(*reasons):
        for reason in reasons:
            api.worker.say("yard", reason="filtered out")
            api.worker.say("gate", reason=reason)

    say("too early")
    events, heard = client.events(camera="gate"), []
    say("before the first read", "line\u2028break")
    pool = ThreadPoolExecutor()
    reading = pool.submit(lambda: [heard.append(message) for message in islice(events, 5)])
    wait_for(lambda: len(heard) == 2)
    api.kill()
    say("while away")
    api.store.terminate()
    api.start()
    assert api.http.get("/api/v1/events/stream").status_code == 503
    api.store.start()
    wait_for(lambda: api.http.get("/readyz").is_success)
    api.worker.take("gate", "yard")
    say("afterwards", "last")
    reading.result(60)
    events.close()
    expected = ["before the first read", "line\u2028break", "while away", "afterwards", "last"]
    assert [message.reason for message in heard] == expected
    assert "reconnecting" in caplog.text
    assert next(client.events(camera="gate", after=heard[2].id)) == heard[3]


@pytest.mark.parametrize(
    ("token", "act", "status", "cause"),
    [
        ("wrong", lambda client: next(client.events(after="0")), 401, "token"),
        (TOKEN, lambda client: next(client.events(type="motion")), 422, "type.0: .*motion.started"),
        (VIEW_TOKEN, lambda client: client.remove_camera("gate"), 403, "view-only"),
        (TOKEN, lambda client: client.status("absent"), 404, "no camera absent"),
        (TOKEN, lambda client: client.remove_camera("gate?"), None, "no camera 'gate\\?'"),
        (TOKEN, lambda client: client.add_camera("a", "ftp://a"), 422, "^source: this scheme"),
    ],
)
def test_a_refusal_says_why(api, token, act, status, cause):
    with Client(api.url, token) as client, pytest.raises(LeewardError, match=cause) as raised:
        act(client)
    assert raised.value.status == status


def test_an_absent_server_is_named_without_its_password():
    with Client(f"me:hush@127.0.0.1:{free_port()}") as client, pytest.raises(LeewardError) as raised:
        client.events()
    assert str(raised.value).startswith("no answer from http://127.0.0.1:")
