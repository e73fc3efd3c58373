"""History, server-sent events and recordings, over HTTP."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from leeward.schema.recording import recording_file, recording_route
from leeward.store.feed import RECENT
from leeward_service.limits import MAX_FILTER_COMBINATIONS, MAX_SUBSCRIBERS
from tests.support.api import sse_messages
from tests.support.leeward import read_messages
from tests.support.processes import wait_for

EVENTS, STREAM = "/api/v1/events", "/api/v1/events/stream"
EVENT_ID = "20260501T000000Z-0123456789ab"
NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


def tell_story(worker):
    worker.say("gate", "camera.online", time=NOON)
    worker.say("gate", "motion.started", time=NOON + timedelta(hours=1), event_id=EVENT_ID, zones=["path"])
    worker.say("yard", "scene.changed", time=NOON + timedelta(hours=2))
    worker.say(
        "gate", "motion.ended", time=NOON + timedelta(hours=3), event_id=EVENT_ID, zones=["path", "tür"]
    )


FILTERS = pytest.mark.parametrize(
    ("query", "chosen"),
    [
        ("", [0, 1, 2, 3]),
        ("camera=&type=&zone=&since=&until=&cursor=", [0, 1, 2, 3]),
        (f"since={NOON.timestamp() + 1:.0f}", [1, 2, 3]),
        ("camera=gate", [0, 1, 3]),
        ("type=motion.ended&type=scene.changed", [2, 3]),
        ("zone=tür&zone=path&camera=gate&camera=yard", [1, 3]),
        ("since=2026-05-01T15:00:00+02:00&until=2026-05-01T14:00:00Z", [1, 2]),
        ("since=0001-01-01T00:00:00%2B12:00&until=9999-12-31T23:59:59-12:00", [0, 1, 2, 3]),
    ],
)


@FILTERS
def test_history_and_the_stream_filter_alike(api, worker, redis, query, chosen):
    with api.http.stream("GET", f"{STREAM}?{query}") as stream:
        tell_story(worker)
        expected = [read_messages(redis.client)[n] for n in chosen]
        assert list(islice(sse_messages(stream), len(chosen))) == expected
    assert api.http.get(f"{EVENTS}?{query}").json() == {"items": expected[::-1], "next": None}


def test_history_comes_a_hundred_a_page(api, worker, redis):
    worker.say("gate", times=150)
    first = api.http.get(EVENTS).json()
    second = api.http.get(EVENTS, params={"cursor": first["next"]}).json()
    assert (len(first["items"]), second["next"]) == (100, None)
    assert first["items"] + second["items"] == read_messages(redis.client)[::-1]
    assert api.http.get(EVENTS, params={"cursor": "0"}).json() == {"items": [], "next": None}


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("type=motion", "motion.started"),
        ("limit=1001", "limit"),
        ("cursor=abc", "cursor"),
        ("since=2026-05-01T12:00:00", "timezone"),
        ("until=yesterday", "until"),
        ("cameras=gate", "cameras"),
        ("&".join(f"camera=c{n}" for n in range(MAX_FILTER_COMBINATIONS + 1)), "combinations"),
    ],
    ids=range(7),
)
def test_a_bad_filter_is_named(api, query, named):
    for path in EVENTS, STREAM:
        reply = api.http.get(f"{path}?{query}")
        assert reply.status_code == 422 and named in reply.text


def test_a_subscriber_that_drops_before_its_first_message_loses_none(api, worker):
    worker.say("gate", reason="earlier")
    with api.http.stream("GET", STREAM) as stream:
        last_id = next(stream.iter_lines()).removeprefix("id: ")
    worker.say("gate", reason="missed")
    with api.http.stream("GET", STREAM, headers={"Last-Event-ID": last_id}) as stream:
        worker.say("gate", reason="new")
        assert [message["reason"] for message in islice(sse_messages(stream), 2)] == ["missed", "new"]


@pytest.mark.parametrize("query", ["cursor=0", "since=2026-01-01T00:00:00Z"])
def test_a_long_replay_joins_the_live_messages_without_gap_or_repeat(api, worker, redis, query):
    for _ in range(5):
        worker.say("gate", times=RECENT // 2)
    with api.http.stream("GET", f"{STREAM}?{query}") as stream:
        worker.say("yard", times=10)
        expected = read_messages(redis.client)
        assert list(islice(sse_messages(stream), len(expected))) == expected


@pytest.mark.parametrize("last_id", ["", "999999999999999-0"])
def test_a_blank_or_future_id_starts_from_now(api, worker, last_id):
    worker.say("gate")
    with api.http.stream("GET", STREAM, headers={"Last-Event-ID": last_id}) as stream:
        worker.say("yard")
        assert next(sse_messages(stream))["camera"] == "yard"


def test_a_stalled_subscriber_delays_no_one_and_misses_nothing(api, worker, redis):
    with api.http.stream("GET", STREAM) as stalled, api.http.stream("GET", STREAM) as prompt:
        heard = sse_messages(prompt)
        for _ in range(3 * RECENT // 100):
            worker.say("gate", times=100, reason="x" * 3000)
            assert len(list(islice(heard, 100))) == 100
        expected = read_messages(redis.client)
        assert list(islice(sse_messages(stalled), len(expected))) == expected


def test_subscribers_share_one_read_up_to_the_limit(api, redis):
    with ExitStack() as subscribers:
        for _ in range(MAX_SUBSCRIBERS):
            subscribers.enter_context(api.open_unread(STREAM))
        assert [client["cmd"] for client in redis.client.client_list()].count("xread") <= 2
        assert api.http.get(STREAM).status_code == 429
    wait_for(lambda: api.http.head(STREAM).status_code == 200)


def test_recordings_are_served_whole_or_by_range(api):
    for recording, media_type in ("clip.mp4", "video/mp4"), ("snapshot.jpg", "image/jpeg"):
        route = recording_route("gone", EVENT_ID, recording)
        assert api.http.get(route).status_code == 404
        path = recording_file(api.recordings_dir, "gone", EVENT_ID, recording)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"0123456789")
        whole, part = api.http.get(route), api.http.get(route, headers={"Range": "bytes=2-4"})
        assert (whole.content, whole.headers["content-type"]) == (b"0123456789", media_type)
        assert (part.status_code, part.content, part.headers["content-range"]) == (
            206,
            b"234",
            "bytes 2-4/10",
        )
        assert api.http.get(route, headers={"Range": "bytes=20-"}).status_code == 416


def test_only_recordings_are_served(api):
    link = recording_file(api.recordings_dir, "linked", EVENT_ID, "clip.mp4")
    link.parent.mkdir()
    link.symlink_to(api.log)
    assert api.http.get(recording_route("linked", EVENT_ID, "clip.mp4")).status_code == 404
    for parts in ("%2E%2E", EVENT_ID, "clip.mp4"), ("gate", "x", "clip.mp4"), ("gate", EVENT_ID, "api.log"):
        assert api.http.get(recording_route(*parts)).status_code == 422
