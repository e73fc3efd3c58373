"""History pages against a plain filter over a list."""

import asyncio
import json
import random
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from leeward.store import keys
from leeward.store.connection import connect_async
from leeward.store.entries import Filter
from leeward.store.fleet import Fleet
from leeward.store.history import LIMIT_LAPSES, History

START = datetime(2026, 5, 1, tzinfo=UTC)
CAMERAS, TYPES = ("gate", "yard", "dock"), ("motion.started", "motion.ended", "scene.changed")
ZONES = ("path", "a:b", "tür *")


def fill(client, count, first=0, cameras=CAMERAS):
    """One message a second. A few were stored hours late, or stamped by a clock that is decades off."""
    rng, messages, writes = random.Random(first), [], client.pipeline(transaction=False)
    for n in range(first, first + count):
        stored = START + timedelta(seconds=n // 3 * 3)
        error = {700: -7200, 1900: -(10**9), 2500: 10**8}.get(n, 0) - rng.random()
        message = {
            "id": f"{int(stored.timestamp() * 1000)}-{n % 3}",
            "type": rng.choice(TYPES),
            "camera": rng.choice(cameras),
            "time": (stored + timedelta(seconds=error)).isoformat(),
            "zones": rng.sample(ZONES, rng.randrange(3)),
        }
        writes.xadd(keys.EVENTS, {"data": json.dumps(message)}, message["id"])
        messages.append(message)
    writes.execute()
    return messages


def naive(messages, wanted):
    return [
        message["id"]
        for message in reversed(messages)
        if message["camera"] in (wanted.cameras or [message["camera"]])
        and message["type"] in (wanted.types or TYPES)
        and (not wanted.zones or set(wanted.zones) & set(message["zones"]))
        and (not wanted.since or wanted.since <= datetime.fromisoformat(message["time"]))
        and (not wanted.until or wanted.until >= datetime.fromisoformat(message["time"]))
    ]


async def all_pages(history, wanted, limit=100):
    ids, cursor = [], None
    while True:
        page, cursor = await history.page(wanted, limit, cursor)
        assert len(page) == limit if cursor else page or not ids
        ids += [message.id for message in page]
        if not cursor:
            return ids


@pytest.fixture
def store(redis_server):
    """`run` awaits a call, `history` and `fleet` make them, and `client` is a plain one."""
    with asyncio.Runner() as runner:
        client = connect_async(redis_server.url)
        yield SimpleNamespace(
            run=runner.run, history=History(client), fleet=Fleet(client), client=redis_server.client
        )
        runner.run(client.aclose())


def test_pages_hold_each_match_once_newest_first(store):
    messages, rng = fill(store.client, 3000), random.Random(1)
    moments = [None, None, *(START + timedelta(seconds=s) for s in (-7000, -1, 499.5, 1000, 1700.25, 9000))]
    filters = [Filter()] + [
        Filter(
            *(tuple(rng.sample(values, rng.choice((0, 0, 1, 2)))) for values in (CAMERAS, TYPES, ZONES)),
            rng.choice(moments),
            rng.choice(moments),
        )
        for _ in range(80)
    ]
    assert sum(bool(naive(messages, wanted)) for wanted in filters) > 40
    for wanted in filters:
        assert store.run(all_pages(store.history, wanted, rng.choice((37, 100, 1000)))) == naive(
            messages, wanted
        )


@pytest.mark.parametrize("limit", [1, 7, 100])
def test_busy_and_quiet_cameras_merge_in_order(store, limit):
    quiet = tuple(f"quiet-{n}" for n in range(20))
    messages = fill(store.client, 600, cameras=quiet + ("gate",) * 60 + ("yard",) * 20)
    wanted = Filter(cameras=(*quiet, "gate", "yard", "silent"), zones=ZONES[:2])
    assert store.run(all_pages(store.history, wanted, limit)) == naive(messages, wanted)


def test_a_period_includes_both_of_its_ends(store):
    message = fill(store.client, 10)[4]
    time = datetime.fromisoformat(message["time"])
    assert store.run(all_pages(store.history, Filter(since=time, until=time), 1)) == [message["id"]]


@pytest.mark.parametrize(
    "wanted",
    [
        Filter(),
        Filter(cameras=("rare",)),
        Filter(zones=("nowhere",)),
        Filter(until=START + timedelta(seconds=50)),
        Filter(since=START + timedelta(seconds=19_990)),
    ],
)
def test_a_page_reads_a_small_part_of_the_stream(store, wanted):
    messages = fill(store.client, 20, cameras=("rare",)) + fill(store.client, 20_000, first=20)
    before = store.client.info("stats")["total_net_output_bytes"]
    page, _ = store.run(store.history.page(wanted, 100, None))
    assert [message.id for message in page] == naive(messages, wanted)[:100]
    assert store.client.info("stats")["total_net_output_bytes"] - before < len(json.dumps(messages)) / 5


def test_indexes_shrink_with_the_stream(store):
    fill(store.client, 2100, cameras=("gone", "gate"))
    store.run(all_pages(store.history, Filter(cameras=("gone",))))
    kept = fill(store.client, 300, first=2100)
    store.client.xtrim(keys.EVENTS, 300, approximate=False)
    for wanted in Filter(cameras=("gone",)), Filter(cameras=("gate",)), Filter(since=START):
        assert store.run(all_pages(store.history, wanted)) == naive(kept, wanted)
    assert store.client.keys(keys.INDEX + "gone*") == []
    assert store.client.xlen(keys.INDEX + "gate::") < 300
    assert store.client.llen(keys.BLOCKS) == 1


def test_old_messages_go_only_once_no_replica_asks_to_keep_them(store):
    def left_after_stating_one_day(connected_for):
        store.run(store.history.keep(timedelta(days=1), 1000, connected_for))
        store.run(store.fleet.sweep())
        return len(store.run(all_pages(store.history, Filter(types=TYPES))))

    fill(store.client, 50)
    store.run(store.history.keep(timedelta(days=36_500), 1000))
    assert left_after_stating_one_day(connected_for=LIMIT_LAPSES) == 50
    store.client.hincrby(keys.RETENTION, "max_age_ms:stated", -int(LIMIT_LAPSES.total_seconds() * 1000))
    assert left_after_stating_one_day(connected_for=timedelta()) == 50  # Redis may have been away for all
    assert left_after_stating_one_day(connected_for=LIMIT_LAPSES) == 0


def test_entries_that_are_not_messages_are_passed_over(store):
    messages = fill(store.client, 5)
    for fields in {"data": "{"}, {"data": "[]"}, {"other": "x"}, {"data": '{"camera": "gate", "type": "x"}'}:
        store.client.xadd(keys.EVENTS, fields)
    for wanted in Filter(), Filter(cameras=("gate",)), Filter(since=START - timedelta(days=1)):
        assert store.run(all_pages(store.history, wanted, 2)) == naive(messages, wanted)
