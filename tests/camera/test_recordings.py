import json
import shutil
import subprocess
import threading
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest

from leeward.drawing import BOX_COLOUR
from leeward.video.tap import Coding, Packet, Tap
from leeward_workers.recording import clip, recorder, samples, take
from leeward_workers.recording.samples import PreRoll
from tests.camera.rig import compile_kernels, decoded, running, walker_share
from tests.support.browser import chromium
from tests.support.processes import program, wait_for
from tests.support.rtsp import RtspServer, quiet, walk, write_footage
from tests.video.senders import live, read, web

SIZES = (320, 180), (240, 240)
PLAY = """async url => {
    const video = Object.assign(document.createElement("video"), {src: url, muted: true, playbackRate: 4});
    const ended = new Promise((resolve, reject) => {
        video.onended = resolve;
        video.onerror = () => reject(new Error(video.error.message));
    });
    await Promise.all([video.play(), ended]);
    return [video.videoWidth, video.videoHeight, video.currentTime];
}"""


def ffprobe(path):
    command = [program("ffprobe"), "-v", "warning", "-count_frames", "-show_streams", "-of", "json", path]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not result.stderr
    (stream,) = json.loads(result.stdout)["streams"]
    assert stream["nb_frames"] == stream["nb_read_frames"]
    return stream


def late_walk(time, size=(320, 180)):
    return walk(time % 12, size, enters=6, takes=2)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """By kind of source: an event's snapshot as it was when the start was sent, and its clip."""
    folder = tmp_path_factory.mktemp("recorded")
    h264 = write_footage(folder / "h264.mp4", late_walk, 12, b_frames=3)
    h265 = write_footage(folder / "h265.mp4", late_walk, 12, codec="libx265", b_frames=3)
    compile_kernels()
    with ExitStack() as stack:
        server = stack.enter_context(RtspServer(folder))
        site = stack.enter_context(web(folder, {"/video": live(lambda t: late_walk(t, (801, 451)))}))
        sources = {"h264": server.url("a"), "h265": server.url("b"), "mjpeg": f"{site.url}/video"}
        sources |= {"h264 file": "file://h264.mp4", "h265 file": "file://h265.mp4"}
        stack.enter_context(server.publish(h264, "a"))
        stack.enter_context(server.publish(h265, "b"))
        cameras = {kind: stack.enter_context(running(folder, source)) for kind, source in sources.items()}
        files = {}
        for kind, camera in cameras.items():

            def sent(message, kind=kind, camera=camera):
                for route in filter(None, (message.snapshot, message.clip)):
                    files.setdefault((kind, Path(route).name), camera.file(route).read_bytes())

            camera.on_message = sent
        wait_for(lambda: all((kind, "clip.mp4") in files for kind in sources), 120)
    for (kind, name), data in files.items():
        (folder / f"{kind}-{name}").write_bytes(data)
    return folder


@pytest.mark.parametrize("kind", ["h264", "h265", "h264 file", "h265 file", "mjpeg"])
def test_a_clip_is_whole_when_announced_and_begins_before_the_object(recorded, kind):
    path = recorded / f"{kind}-clip.mp4"
    stream = ffprobe(path)
    assert stream["codec_tag_string"] == ("hvc1" if "h265" in kind else "avc1")
    assert bool(stream["has_b_frames"]) == (kind != "mjpeg")  # copied, not encoded
    with av.open(str(path)) as container:
        frames = [(f.time, walker_share(f.to_ndarray(format="bgr24"))) for f in container.decode(video=0)]
    assert all(earlier[0] < later[0] for earlier, later in pairwise(frames))
    seen = [time for time, share in frames if share > 0.005]
    assert seen[0] > 1
    assert seen[-1] - seen[0] == pytest.approx(1.8, abs=0.7)
    snapshot = decoded((recorded / f"{kind}-snapshot.jpg").read_bytes())
    assert walker_share(snapshot) > 0.005
    assert (np.abs(snapshot.astype(int) - BOX_COLOUR).max(axis=2) < 90).sum() > 20


def test_copied_and_encoded_clips_play_in_chromium(recorded):
    with web(recorded) as site, chromium() as browser:
        page = browser.new_page()
        page.goto(site.url)
        for kind, size in ("h264", [320, 180]), ("h264 file", [320, 180]), ("mjpeg", [640, 360]):
            *played_size, seconds = page.evaluate(PLAY, f"{site.url}/{kind}-clip.mp4")
            assert played_size == size
            assert seconds > 4


def packets_of(path):
    packets, tap = [], Tap()
    tap.decoded = lambda packet, _: packets.append(packet)
    read(f"file://{path.name}", 40, path.parent, tap)
    return packets


def write_clip(path, packets, turns=0):
    written = clip.Clip(path, packets[0], turns)
    for packet in packets:
        written.add(packet)
    written.close()
    return ffprobe(path)


def test_a_clip_stops_at_its_longest_and_keeps_the_rotation(tmp_path, monkeypatch):
    monkeypatch.setattr(clip, "MAX_SECONDS", 1.55)
    stream = write_clip(
        tmp_path / "clip.mp4", packets_of(write_footage(tmp_path / "a.mp4", quiet, 4)), turns=1
    )
    assert stream["nb_frames"] == "16"
    assert stream["side_data_list"][0]["rotation"] == 90


@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_clip_holds_one_picture_size_whichever_the_stream_began_with(tmp_path, codec):
    path = tmp_path / f"changing.{'h264' if codec == 'libx264' else 'hevc'}"
    parts = [write_footage(path, lambda t, s=s: quiet(t, s), 2, codec=codec).read_bytes() for s in SIZES]
    path.write_bytes(b"".join(parts))
    packets = packets_of(path)
    for start, size in zip((0, 20), SIZES, strict=True):
        stream = write_clip(tmp_path / "clip.mp4", packets[start:])
        assert (stream["width"], stream["height"], stream["nb_frames"]) == (*size, "20")


def test_the_pre_roll_reaches_back_to_a_keyframe_within_bounded_memory(monkeypatch):
    def held(keyframes):
        ring, coding = PreRoll(), Coding("h264", None, (16, 16), 0)
        for index in range(3, 1000):
            ring.add(Packet(bytes(800), index / 10, index % keyframes == 0, coding))
        return [round(sample.time * 10) for sample in ring.samples()]

    assert held(20) == list(range(960, 1000))
    monkeypatch.setattr(samples, "MAX_HELD_BYTES", 25_000)
    assert held(20) == list(range(980, 1000))
    assert held(500) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_stops_clips_says_so_and_detection_goes_on(tmp_path, footage, monkeypatch):
    monkeypatch.setattr(take, "Clip", lambda _, *rest: clip.Clip(Path("/dev/full"), *rest))
    with running(tmp_path, "file://pacing.mp4", footage, cooldown=60) as camera:
        first = camera.wait_message("motion.started")
        wait_for(lambda: camera.status.recording_error == "the recordings disk is full")
        monkeypatch.undo()
        usage = shutil.disk_usage(tmp_path)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
        camera.outlet.ended_elsewhere = first.event_id
        second = camera.wait_message("motion.started", 2)
        assert second.snapshot is None
        assert camera.messages("motion.ended")[0].clip is None
        assert camera.status.recording_error == "the recordings disk is full"
        assert [path.name for path in (camera.recordings / "gate").iterdir()] == [
            camera.file(first.snapshot).name
        ]
        monkeypatch.undo()
        camera.outlet.ended_elsewhere = second.event_id
        assert camera.wait_message("motion.started", 3).snapshot
    assert camera.messages("motion.ended")[2].clip
    assert camera.status.recording_error is None


def test_a_hung_disk_delays_messages_only_briefly_and_detection_not_at_all(tmp_path, footage, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(
        shutil, "disk_usage", lambda path, real=shutil.disk_usage: release.wait() and real(path)
    )
    monkeypatch.setattr(recorder, "SNAPSHOT_WAIT", 0.1)
    monkeypatch.setattr(recorder, "CLIP_WAIT", 0.1)
    try:
        with running(tmp_path, "file://pacing.mp4", footage, cooldown=60) as camera:
            for count in range(1, 6):
                camera.outlet.ended_elsewhere = camera.wait_message("motion.started", count).event_id
            assert "too slow" in camera.status.recording_error
            assert (
                sum(thread.name.startswith("record") for thread in threading.enumerate())
                == recorder.MAX_TAKES
            )
    finally:
        release.set()
    assert not any(message.snapshot or message.clip for message in camera.messages())
    assert camera.types("motion")[:10] == ["motion.started", "motion.ended"] * 5


def test_a_folder_that_cannot_be_written_is_named_as_the_cause(tmp_path, footage):
    (tmp_path / "recordings").touch()
    with running(tmp_path, "file://pacing.mp4", footage) as camera:
        assert camera.wait_message("motion.started").snapshot is None
        wait_for(lambda: camera.status.recording_error == "cannot record: Not a directory")
