import time
from datetime import UTC, datetime, timedelta

from leeward.schema.message import Message
from leeward.schema.status import Status
from leeward.store import keys
from leeward.store.publishing import Outbox


def test_a_camera_is_leased_to_one_worker_only(store):
    store.save("gate")
    assert store.claim("a", "gate")
    assert store.claim("b", "gate") is None
    assert store.status("gate").worker == "a"


def test_a_disabled_camera_is_not_offered(store):
    store.save("gate", enabled=False)
    assert store.claim("a", "gate") is None
    assert store.status("gate").state == "disabled"


def test_an_edit_changes_the_revision_and_keeps_the_lease(store):
    store.save("gate")
    before = store.claim("a", "gate")
    store.save("gate", sensitivity=0.9)
    after = store.beat("a")["gate"]
    assert (after.token, after.revision != before.revision) == (before.token, True)


def test_a_worker_that_wakes_after_losing_its_lease_writes_nothing(store):
    store.save("gate")
    old = store.claim("a", "gate")
    store.let_die("a")
    new = store.claim("b", "gate")
    with store.client.pubsub(ignore_subscribe_messages=True) as viewer:
        viewer.subscribe(keys.PREVIEW + "gate:mask")
        viewer.get_message(timeout=10)
        for lease in old, new:
            store.publishing.masks([(lease, lease.worker.encode(), 1, time.time())])
            store.publishing.preview(lease, "mask", lease.worker.encode())
        assert viewer.get_message(timeout=10)["data"] == b"b"
    store.publishing.status(old, Status(state="online", worker="a"), None)
    store.send(old, "motion.started", "motion.updated", "scene.changed", "camera.offline", "motion.ended")
    store.leases.release(store.worker("a"), old)

    assert [fields[b"png"] for _, fields in store.client.xrange("leeward:masks:gate")] == [b"b"]
    assert store.status("gate") == Status(state="connecting", worker="b")
    assert store.messages() == []


def test_a_dead_workers_event_gets_one_end_with_what_was_known(store):
    store.save("gate")
    lease = store.claim("a", "gate")
    outbox = store.send(lease, "motion.started", zones=("path",))
    store.send(lease, "motion.updated", outbox=outbox, zones=('the "lawn"',), duration=4.0, peak=0.1)
    store.let_die("a")
    store.sweep()
    store.send(lease, "motion.ended", outbox=outbox, replayed=True)

    assert store.types() == ["motion.started", "motion.updated", "motion.ended"]
    end = Message.model_validate(store.messages()[-1])
    assert (end.event_id, end.zones, end.duration, end.peak) == ("e1", ("path", 'the "lawn"'), 4, 0.1)
    assert end.reason == "its worker stopped"


def test_a_camera_left_without_a_worker_is_announced_offline_and_is_pending(store):
    store.save("gate")
    store.send(store.claim("a", "gate"), "camera.online")
    store.let_die("a")
    store.sweep()
    store.client.zadd(keys.ORPHANS, {"gate": 0}, xx=True)
    store.sweep()
    store.sweep()
    assert store.types() == ["camera.online", "camera.offline"]
    assert store.status("gate") == Status(state="pending", error="no worker is running")


def test_an_outage_of_redis_itself_costs_no_lease(store):
    store.save("gate")
    lease = store.claim("a", "gate")
    store.client.zadd(keys.DEADLINES, {"a": 0})
    store.client.set(keys.PULSE, 0)
    assert store.claim("b", "gate") is None
    assert store.beat("a") == {"gate": lease}


def test_messages_sent_again_after_a_lost_reply_arrive_once(store):
    store.save("gate")
    lease = store.claim("a", "gate")
    outbox = store.send(lease, "camera.online", "motion.started")
    outbox.sent = 0
    store.send(lease, "camera.online", "motion.started", "motion.ended", outbox=outbox, replayed=True)
    assert store.types() == ["camera.online", "motion.started", "motion.ended"]
    stream_ids = [name.decode() for name, _ in store.client.xrange("leeward:events")]
    assert [message["id"] for message in store.messages()] == stream_ids


def test_what_was_seen_before_a_takeover_is_replayed_and_what_came_after_is_not(store):
    store.save("gate")
    old = store.claim("a", "gate")
    before = datetime.now(UTC) - timedelta(seconds=5)
    store.let_die("a")
    store.claim("b", "gate")
    outbox = Outbox()
    for event, when in ("before", before), ("after", before + timedelta(seconds=60)):
        store.send(
            old, "motion.started", "motion.ended", event=event, time=when, outbox=outbox, replayed=True
        )
    assert [message["event_id"] for message in store.messages()] == ["before", "before"]


def test_a_status_ends_an_event_that_its_owner_no_longer_knows(store):
    store.save("gate")
    lease = store.claim("a", "gate")
    store.send(lease, "motion.started")
    assert store.publishing.status(lease, Status(state="online"), "e1")
    assert store.types() == ["motion.started"]
    store.publishing.status(lease, Status(state="online"), None)
    assert store.types() == ["motion.started", "motion.ended"]
    assert not store.publishing.status(lease, Status(state="online"), "e1")


def test_deleting_a_camera_ends_its_event_and_leaves_only_history(store):
    store.save("gate", source="rtsp://admin:secret@127.0.0.1/a")
    lease = store.claim("a", "gate")
    store.send(lease, "camera.online", "motion.started")
    store.publishing.masks([(lease, b"png", 1, time.time())])
    store.publishing.status(lease, Status(state="online"), "e1")
    assert store.api(lambda cameras, _: cameras.delete("gate"))
    store.publishing.masks([(lease, b"png", 2, time.time())])
    store.leases.retire("a")

    assert store.messages()[-1]["reason"] == "the camera was deleted"
    lasting = {key.decode() for key in store.client.scan_iter() if store.client.ttl(key) < 0}
    assert lasting == {keys.EVENTS, keys.FORMAT, keys.VACANCIES, keys.PULSE, keys.ORPHANS}


def test_masks_are_capped_and_kept_off_the_disk(store, tmp_path):
    store.save("gate")
    lease = store.claim("a", "gate")
    for seq in range(300):
        store.publishing.masks([(lease, b"a mask's bytes", seq, time.time())])
    store.save("later")
    assert store.client.xlen("leeward:masks:gate") == 100
    on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*.aof"))
    assert b"later" in on_disk
    assert b"a mask's bytes" not in on_disk


def test_a_pending_camera_says_why(store):
    store.save("gate", node="barn")
    store.save("desk", source="webcam://0")
    store.save("yard")
    store.beat("a", cameras=10)
    store.beat("b", node="other", cameras=1, load=0.99)
    assert store.status("gate").error == "no worker is running on node barn"
    assert "needs a node" in store.status("desk").error
    assert "at capacity" in store.status("yard").error
