"""MJPEG streams, snapshots and the WebSocket."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from socket import SHUT_RDWR

import av
import cv2
import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from leeward.drawing import PLACEHOLDER_SHAPE, to_jpeg
from leeward.store import keys
from leeward_service.limits import MAX_VIEWERS, MAX_WATCHED
from tests.support.api import VIEW_TOKEN, mjpeg_frames
from tests.support.processes import wait_for

GATE = "/api/v1/cameras/gate"


def watch(socket, *tiles):
    socket.send(json.dumps({"watch": [{"camera": camera, "kind": kind} for camera, kind in tiles]}))


def receive(socket, wanted):
    """The first binary message if `wanted` is bytes, or the first text message with that key."""
    while True:
        message = socket.recv(60)
        if wanted is bytes and isinstance(message, bytes):
            return message
        if isinstance(message, str) and wanted in json.loads(message):
            return json.loads(message)[wanted]


@pytest.mark.parametrize("kind", ["mask", "overlay", "picture"])
def test_a_stream_carries_its_own_pictures_and_is_subscribed_only_while_open(api, worker, kind):
    with api.http.stream("GET", f"{GATE}/{kind}.mjpg") as stream:
        frames = mjpeg_frames(stream)
        worker.wait_until_watched(gate={kind})
        for jpeg in b"one", b"two":
            worker.show("yard", kind, b"other")
            worker.show("gate", kind, jpeg)
            assert next(frame for frame in frames if len(frame) < 10) == jpeg
    worker.wait_until_watched()
    assert api.http.head(f"{GATE}/{kind}.mjpg").status_code == 200


def test_ffmpeg_plays_a_stream_with_the_view_token(api, worker):
    def play():
        with av.open(f"http://me:{VIEW_TOKEN}@127.0.0.1:{api.port}{GATE}/picture.mjpg", timeout=60) as stream:
            return next(frame for frame in stream.decode(video=0) if frame.width == 64).to_ndarray(
                format="gray"
            )

    with ThreadPoolExecutor() as pool:
        played = pool.submit(play)
        wait_for(
            lambda: worker.show("gate", "picture", to_jpeg(np.full((48, 64), 200, np.uint8))) or played.done()
        )
    assert abs(played.result().mean() - 200) < 2


def test_a_stream_without_pictures_shows_the_state_and_ends_with_its_camera(api, worker):
    worker.report("gate", "offline", error="the password is wrong")
    with api.http.stream("GET", f"{GATE}/overlay.mjpg") as stream:
        frames = mjpeg_frames(stream)
        offline = next(frames)
        assert cv2.imdecode(np.frombuffer(offline, np.uint8), cv2.IMREAD_COLOR).shape == PLACEHOLDER_SHAPE
        api.http.patch(GATE, json={"enabled": False})
        disabled = next(frame for frame in frames if frame != offline)
        api.http.delete(GATE)
        assert set(frames) <= {disabled}


def test_stills_are_the_newest_and_never_stale(api, worker):
    for seq in 1, 2:
        worker.publishing.masks([(worker.held["gate"], b"png %d" % seq, seq, 0)])
    mask = api.http.get(f"{GATE}/mask.png")
    assert (mask.content, mask.headers["content-type"]) == (b"png 2", "image/png")
    with ThreadPoolExecutor() as pool:
        snapshot = pool.submit(api.http.get, f"{GATE}/snapshot.jpg")
        wait_for(lambda: worker.show("gate", "picture", b"now") or snapshot.done())
    assert snapshot.result().content == b"now"
    worker.wait_until_watched()

    worker.report("gate", "offline", error="the host is unreachable")
    for still in "mask.png", "snapshot.jpg":
        reply = api.http.get(f"{GATE}/{still}")
        assert reply.status_code == 409 and "offline: the host is unreachable" in reply.text
        assert api.http.get(f"/api/v1/cameras/dock/{still}").status_code == 404


def test_a_stalled_viewer_delays_no_one_and_skips_to_the_newest(api, worker):
    with (
        api.open_unread(f"{GATE}/mask.mjpg") as stalled,
        api.http.stream("GET", f"{GATE}/mask.mjpg") as stream,
    ):
        frames = mjpeg_frames(stream)
        worker.wait_until_watched(gate={"mask"})
        for n in range(200):
            jpeg = f"<{n}>".encode().ljust(100_000)
            worker.show("gate", "mask", jpeg)
            assert jpeg in frames
        backlog = b""
        while b"<199>" not in backlog:
            backlog += stalled.recv(1 << 20)
    assert len(backlog) < 1_000_000


def test_viewers_share_one_subscription_up_to_the_limit(api, worker, redis):
    with ExitStack() as viewers:
        for _ in range(MAX_VIEWERS):
            viewers.enter_context(api.open_unread(f"{GATE}/mask.mjpg"))
        worker.wait_until_watched(gate={"mask"})
        assert redis.client.pubsub_numsub(keys.PREVIEW + "gate:mask")[0][1] == 1
        for path in "overlay.mjpg", "snapshot.jpg":
            refusal = api.http.get(f"{GATE}/{path}")
            assert refusal.status_code == 429 and f"{MAX_VIEWERS} viewers" in refusal.text
        with pytest.raises(InvalidStatus, match="429"):
            api.live()
        assert api.http.get(f"{GATE}/status").status_code == 200
    worker.wait_until_watched()
    assert api.http.head(f"{GATE}/mask.mjpg").status_code == 200


def test_one_socket_carries_pictures_statuses_and_messages(api, worker):
    with api.live(VIEW_TOKEN) as socket:
        watch(socket, ("gate", "overlay"), ("yard", "mask"))
        worker.wait_until_watched(gate={"overlay"}, yard={"mask"})
        worker.show("yard", "mask", b"jpeg")
        assert receive(socket, bytes) == b"yard:mask\njpeg"
        worker.say("gate", reason="lights")
        assert receive(socket, "message") == api.http.get("/api/v1/events").json()["items"][0]
        worker.report("yard", "frozen")
        wait_for(lambda: receive(socket, "statuses").get("yard", {}).get("state") == "frozen")
        assert receive(socket, "statuses") == api.http.get("/api/v1/status").json()
        watch(socket, ("gate", "picture"))
        worker.wait_until_watched(gate={"picture"})
    worker.wait_until_watched()


def test_sockets_that_vanish_at_any_moment_leave_nothing_behind(api, worker):
    for turn in range(200):
        with api.live(max_queue=None) as socket:
            watch(socket, ("gate", "mask"))
            for _ in range(turn % 4):
                worker.show("gate", "mask", b"jpeg")
            socket.socket.shutdown(SHUT_RDWR)
    worker.wait_until_watched()


@pytest.mark.parametrize(
    ("wish", "reason"),
    [
        ("{", "Invalid JSON"),
        (b"\xff", "Invalid JSON"),
        ('{"watch": [{"camera": "gate", "kind": "thermal"}]}', "watch.0.kind"),
        (json.dumps({"watch": [{"camera": "gate", "kind": "mask"}] * (MAX_WATCHED + 1)}), str(MAX_WATCHED)),
        (json.dumps({"watch": [], "ü" * 200: 1}), "ü"),
    ],
    ids=range(5),
)
def test_a_bad_wish_closes_the_socket_with_the_reason(api, wish, reason):
    with api.live() as socket, pytest.raises(ConnectionClosed, match=f"1008.*{reason}"):
        socket.send(wish)
        receive(socket, bytes)
