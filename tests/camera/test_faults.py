import gc
import logging
import os
import random
import signal
import socket
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import psutil
import pytest

from leeward.motion.pipeline import Pipeline
from leeward.schema.detection import Detection
from leeward.video.sources import SOURCES, network, rtsp, webcam
from leeward_workers.camera import feed, freeze, timing
from tests.camera.rig import Rig, decoded, running
from tests.support.processes import Process, free_port, program, wait_for
from tests.support.rtsp import RtspServer, quiet, walk, write_footage
from tests.video.senders import live, read, scripted_rtsp, spoil, web


def camera_threads():
    return [thread for thread in threading.enumerate() if thread.name.split()[0] in ("read", "analyse")]


def test_a_silent_server_is_offline_within_ten_seconds_and_recovers_unnoticed_by_others(tmp_path, footage):
    with (
        RtspServer(tmp_path) as server,
        server.publish(footage / "quiet.mp4"),
        running(tmp_path, server.url()) as camera,
        running(tmp_path, "file://quiet.mp4", footage, id="other") as other,
    ):
        camera.wait_state("online")
        camera.outlet.watched = frozenset({"picture"})
        fresh = decoded(wait_for(lambda: camera.outlet.previews.get("picture")))
        server.signal_group(signal.SIGSTOP)
        assert camera.wait_state("offline", 10).error == "the camera has stopped sending pictures"
        wait_for(lambda: decoded(camera.outlet.previews["picture"]).mean() < 0.6 * fresh.mean())
        server.signal_group(signal.SIGCONT)
        camera.wait_message("camera.online", 2)
    assert camera.types() == ["camera.online", "camera.offline", "camera.online"]
    assert other.types() == ["camera.online"]


def test_a_server_that_goes_away_ends_the_event_and_is_offline_through_retries(tmp_path, footage):
    with RtspServer(tmp_path) as server, running(tmp_path, server.url(), cooldown=60) as camera:
        with server.publish(footage / "pacing.mp4"):
            camera.wait_message("motion.started")
            server.kill()
        ended = camera.wait_message("motion.ended")
        assert (ended.reason, bool(ended.clip)) == ("the camera went offline", True)
        retries, states = camera.counters.reconnects, set()
        wait_for(lambda: states.add(camera.status.state) or camera.counters.reconnects > retries)
        wait_for(lambda: "refused" in camera.status.error)
        assert states == {"offline"}
        with server.start().publish(footage / "quiet.mp4"):
            camera.wait_message("camera.online", 2)
    assert "motion.started motion.ended camera.offline camera.online" in " ".join(camera.types())


def test_no_secret_shows_in_a_log_a_status_or_a_message(tmp_path, caplog, capfd, monkeypatch):
    caplog.set_level(logging.DEBUG)
    login = f"://admin:{quote('hunter2#@/', safe='')}@"
    said = []

    def observe(source):
        with running(tmp_path, source.replace("://", login) + "?password=hunter2") as camera:
            said.extend([camera.wait_message("camera.offline"), camera.status])

    def crash(address, *_):
        raise RuntimeError(address.signed_url)

    with scripted_rtsp(lambda _: "401 Unauthorized") as refusing, web(tmp_path) as server:
        for source in refusing.url, f"{server.url}/video", f"rtsp://127.0.0.1:{free_port()}/stream":
            observe(source)
        monkeypatch.setattr(feed, "open_source", crash)
        observe(refusing.url)
    assert "RuntimeError" in said[-1].error
    assert "password is wrong" in caplog.text
    assert "hunter2" not in f"{said}{caplog.text}{capfd.readouterr()}"


def test_damage_and_joining_between_keyframes_are_counted_and_open_no_event(tmp_path):
    chance = random.Random(1)

    def scramble(index, data):
        middle = len(data) // 2
        return (
            data[:middle] + chance.randbytes(20).replace(b"\0", b"1") + data[middle:] if index == 30 else data
        )

    h264 = spoil(write_footage(tmp_path / "a.ts", quiet, 5, keyframes=15), scramble)
    h265 = write_footage(tmp_path / "b.ts", quiet, 5, codec="libx265", keyframes=15)
    lossy = spoil(h265, lambda index, data: None if index == 33 else data)
    whole = write_footage(tmp_path / "c.mp4", quiet, 3, codec="libx265", keyframes=30)
    with RtspServer(tmp_path) as server, server.publish(whole), ExitStack() as stack:
        time.sleep(0.5)
        cameras = [stack.enter_context(running(tmp_path, source)) for source in (h264, lossy, server.url())]
        for camera in cameras:
            camera.wait_state("online")
        cameras[0].wait_frames(35)
    for camera in cameras:
        assert camera.counters.packets_damaged
        assert camera.types() == ["camera.online"]


@pytest.mark.parametrize("kept", [0.4, 0.6, 0.8])
def test_garbage_that_the_decoder_does_not_notice_opens_no_event(tmp_path, kept):
    whole = write_footage(tmp_path / "a.ts", quiet, 9, codec="libx265", keyframes=20)
    source = spoil(whole, lambda index, data: data[: int(len(data) * kept)] if index == 60 else data)
    pipeline = Pipeline(Detection(), "gate")
    frames = [frame for frame in read(source, 90, tmp_path) if not frame.damaged]
    analyses = [pipeline.process(frame.picture(360), 1.8e9 + frame.time) for frame in frames]
    assert len(frames) < 90 or any(analysis.mask.any() for analysis in analyses)
    assert not any(analysis.event_id for analysis in analyses)


def test_a_size_change_opens_no_event_and_zones_stay_put(tmp_path):
    def sized(size, render, seconds):
        return write_footage(tmp_path / "part.h264", lambda t: render(t, size), seconds).read_bytes()

    (tmp_path / "changing.h264").write_bytes(sized((320, 180), quiet, 3) + sized((480, 360), walk, 9))
    left = {"name": "left", "polygon": [[0, 0], [0.4, 0], [0.4, 1], [0, 1]]}
    right = {"name": "right", "polygon": [[0.6, 0], [1, 0], [1, 1], [0.6, 1]]}
    with running(tmp_path, "file://changing.h264", zones=[left, right]) as camera:
        started = camera.wait_message("motion.started")
        assert camera.status.source_size == (480, 360)
        assert started.zones == ("left",)
        assert np.ravel(started.boxes)[[1, 3]] == pytest.approx([0.4, 0.8], abs=0.1)
        ended = camera.wait_message("motion.ended")
    assert ended.zones == ("left", "right")
    assert camera.file(ended.clip).is_file()


def test_odd_portrait_grey_and_tiny_pictures_work(tmp_path):
    routes = {
        "/odd": live(lambda t: quiet(t, (641, 363))),
        "/portrait": live(lambda t: quiet(t, (180, 320))),
        "/grey": live(lambda t: quiet(t)[..., 0].copy()),
        "/tiny": live(lambda t: quiet(t, (9, 5))),
        "/line": live(lambda t: quiet(t, (720, 1))),
    }
    with web(tmp_path, routes) as server, ExitStack() as stack:
        cameras = [stack.enter_context(running(tmp_path, server.url + path)) for path in routes]
        for camera in cameras:
            camera.outlet.watched = frozenset({"mask", "overlay", "picture"})
        for camera in cameras:
            camera.wait_state("online")
    shapes = [decoded(camera.outlet.masks[-1][0]).shape for camera in cameras]
    assert shapes == [(204, 360), (320, 180), (180, 320), (5, 9), (1, 360)]
    assert all(camera.types() == ["camera.online"] for camera in cameras)


def test_thirty_two_cameras_run_beside_corrupt_and_silent_ones(tmp_path):
    chance = random.Random(2)
    small = write_footage(tmp_path / "small.ts", lambda t: quiet(t, (96, 64)), 3, keyframes=5)
    garbage = spoil(small, lambda _, data: data[:60] + chance.randbytes(len(data)))
    with (
        RtspServer(tmp_path) as server,
        server.publish(small),
        server.publish(small, "corrupt", "-bsf:v", "noise=amount=200"),
        scripted_rtsp(lambda _: None) as silent,
        ExitStack() as stack,
    ):
        sources = [server.url()] * 20 + [server.url("corrupt"), garbage, silent.url] * 4
        cameras = [stack.enter_context(running(tmp_path, source)) for source in sources]
        for camera in cameras[:20]:
            camera.wait_state("online")
        analysed = [camera.counters.frames_analysed for camera in cameras[:20]]
        wait_for(
            lambda: all(c.counters.frames_analysed > n + 10 for c, n in zip(cameras, analysed, strict=False))
        )
        assert all(camera.types() == ["camera.online"] for camera in cameras[:20])
        assert cameras[21].counters.packets_damaged
        assert not any(camera.run.stuck for camera in cameras)


def test_two_hundred_cameras_stopped_in_blocked_reads_leave_nothing_behind(tmp_path, monkeypatch):
    wait_for(lambda: not camera_threads())
    monkeypatch.setattr(network, "OPEN_TIMEOUT", 2)
    gc.collect()
    descriptors = psutil.Process().num_fds()
    with socket.create_server(("127.0.0.1", 0), backlog=256) as silent:
        for cycle in range(200):
            camera = Rig(tmp_path, f"{('rtsp', 'http')[cycle % 2]}://127.0.0.1:{silent.getsockname()[1]}/")
            camera.run.start()
            with silent.accept()[0]:
                camera.run.stop("the camera was deleted")
                wait_for(lambda camera=camera: camera.run.finished, every=0.001)
                assert camera.status.state == "connecting"
        wait_for(lambda: not camera_threads())
    assert psutil.Process().num_fds() <= descriptors


@pytest.mark.parametrize(
    "reconnects", [30, pytest.param(1000, marks=[pytest.mark.soak, pytest.mark.timeout(1200)])]
)
def test_memory_descriptors_and_threads_are_flat_over_reconnects(tmp_path, monkeypatch, caplog, reconnects):
    caplog.set_level(logging.ERROR, "leeward_workers")  # the test itself must keep nothing
    monkeypatch.setattr(timing, "FIRST_RETRY", 0.001)
    monkeypatch.setattr(timing, "SLOWEST_RETRY", 0.001)
    decode = rtsp.decode
    monkeypatch.setattr(
        rtsp, "decode", lambda *a: (frame for frame, _ in zip(decode(*a), "ab", strict=False))
    )
    fast = write_footage(tmp_path / "fast.mp4", lambda t: quiet(t, (640, 360)), 1, fps=50, keyframes=2)

    def usage_after(count):
        target = camera.counters.reconnects + count
        wait_for(lambda: (camera.outlet.take_messages(), camera.counters.reconnects >= target)[1], 1000)
        process = psutil.Process()
        return np.array([process.memory_info().rss >> 20, process.num_fds(), process.num_threads()])

    with RtspServer(tmp_path) as server, server.publish(fast), running(tmp_path, server.url()) as camera:
        camera.wait_frames(5)
        before = usage_after(10)
        growth = usage_after(reconnects) - before
    print("growth in MB, descriptors and threads:", growth)
    assert camera.counters.frames_decoded >= reconnects
    assert (growth <= [10, 2, 0]).all()


def test_a_repeated_picture_is_frozen_and_a_still_scene_is_not(tmp_path, footage, monkeypatch):
    monkeypatch.setattr(freeze, "FROZEN_AFTER", 1.5)
    stuck = threading.Event()
    stuck.set()
    with (
        web(tmp_path, {"/video": live(lambda t: quiet(0 if stuck.is_set() else t))}) as server,
        running(tmp_path, f"{server.url}/video") as camera,
        running(tmp_path, "file://quiet.mp4", footage) as still,
    ):
        camera.wait_frames(1)
        camera.outlet.watched = frozenset({"overlay"})
        assert camera.wait_state("frozen").error == "the camera keeps sending the same picture"
        wait_for(lambda: camera.outlet.previews)
        wait_for(lambda: decoded(camera.outlet.previews["overlay"]).mean() < 0.6 * quiet(0).mean())
        still.wait_state("online")
        stuck.clear()
        camera.wait_state("online")
        assert still.status.state == "online"


def test_a_webcam_that_is_unplugged_and_returns_is_picked_up_again(tmp_path, footage, monkeypatch):
    """A pipe of raw pictures stands in for the device."""
    device, frames = tmp_path / "video0", webcam.frames
    monkeypatch.setattr(webcam, "FORMAT", "nut")
    monkeypatch.setitem(
        SOURCES, "webcam", lambda address, *rest: frames(replace(address, target=str(device)), *rest)
    )
    command = [
        program("ffmpeg"),
        "-v",
        "error",
        "-y",
        "-re",
        "-stream_loop",
        "-1",
        "-i",
        footage / "quiet.mp4",
    ]
    command += ["-c:v", "rawvideo", "-pix_fmt", "yuyv422", "-f", "nut", device]
    with running(tmp_path, "webcam://0") as camera:
        for plugged in 1, 2:
            wait_for(lambda: "plugged in" in (camera.status.error or ""))
            os.mkfifo(device)
            with Process(command, tmp_path / "ffmpeg.log"):
                camera.wait_message("camera.online", plugged)
                camera.wait_frames(3)
                device.unlink()
        camera.wait_message("camera.offline", 3)
    assert camera.types() == ["camera.offline", "camera.online"] * 2 + ["camera.offline"]
