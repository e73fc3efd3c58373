import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from itertools import pairwise

import numba
import pytest

from leeward.motion.pipeline import Pipeline
from leeward.schema.address import Address
from leeward_workers.camera import effort
from leeward_workers.camera.probe import probe
from tests.camera.rig import decoded, running, walker_share
from tests.support.processes import wait_for

WHOLE = [[0, 0], [1, 0], [1, 1], [0, 1]]


def before_each_analysis(monkeypatch, action):
    process = Pipeline.process
    monkeypatch.setattr(Pipeline, "process", lambda *arguments: (action(), process(*arguments))[1])


def test_a_quiet_camera_comes_online_and_repeats_its_empty_mask_once_a_second(tmp_path, footage):
    with running(tmp_path, "file://quiet.mp4", footage, fps=5) as camera:
        camera.wait_state("online")
        camera.wait_frames(10)
        status = camera.status
    assert camera.types() == ["camera.online"]
    assert (status.source_size, status.error, status.motion) == ((320, 180), None, False)
    assert 0 < status.fps < 6.5
    assert status.counters.frames_skipped >= status.counters.frames_analysed - 3
    assert status.counters.frames_unchanged > 0
    assert status.counters.previews_encoded == 0
    assert camera.run.cpu_seconds > 0
    masks = list(camera.outlet.masks)
    assert 2 <= len(masks) < status.counters.frames_analysed / 2
    assert all(earlier[1] < later[1] for earlier, later in pairwise(masks))
    assert masks[-1][0][24] == 1  # the PNG's bit depth
    assert decoded(masks[-1][0]).shape == (180, 320)
    assert masks[-1][2] == pytest.approx(time.time(), abs=30)
    assert all(sum(camera.outlet.times.counts[stage]) for stage in ("decode", "convert", "analyse"))


def test_an_event_outlives_an_edit_is_reopened_if_ended_elsewhere_and_ends_with_a_stop(tmp_path, footage):
    with running(tmp_path, "file://pacing.mp4", footage, cooldown=60) as camera:
        first = camera.wait_message("motion.started")
        assert abs((datetime.now(UTC) - first.time).total_seconds()) < 30
        camera.update(name="Gate", fps=8, sensitivity=0.6, zones=[{"name": "all", "polygon": WHOLE}])
        states = set()
        wait_for(lambda: states.add(camera.status.state) or camera.status.zones == ("all",))
        assert (states, camera.status.event_id, camera.counters.reconnects) == ({"online"}, first.event_id, 0)
        camera.outlet.ended_elsewhere = first.event_id
        second = camera.wait_message("motion.started", 2)
        camera.stop("the camera was deleted")
    assert camera.types("motion") == ["motion.started", "motion.ended"] * 2
    ended = camera.messages()[-1]
    assert (ended.event_id, ended.reason) == (second.event_id, "the camera was deleted")
    assert second.event_id != first.event_id
    assert camera.file(ended.clip).is_file()
    assert not camera.status.motion


def test_a_new_source_ends_the_event_and_is_learned_anew(tmp_path, footage):
    with running(tmp_path, "file://pacing.mp4", footage, cooldown=60) as camera:
        camera.wait_message("motion.started")
        camera.update(source="demo://still")
        assert camera.wait_message("motion.ended").reason == "the source was changed"
        wait_for(lambda: camera.status.source_size == (640, 360))
        camera.wait_frames(2)
        camera.wait_state("online")
    assert camera.types() == ["camera.online", "motion.started", "motion.ended"]


def test_only_watched_previews_are_encoded_and_each_once_a_frame(tmp_path, footage):
    with running(tmp_path, "file://pacing.mp4", footage) as camera:
        camera.wait_state("online")
        before = camera.counters.frames_analysed
        camera.outlet.watched = frozenset({"mask", "picture"})
        previews = camera.outlet.previews
        wait_for(lambda: "picture" in previews and walker_share(decoded(previews["picture"])) > 0.02)
        wait_for(lambda: decoded(previews["mask"]).max() > 200)
    assert set(previews) == {"mask", "picture"}
    assert camera.counters.previews_encoded <= 2 * (camera.counters.frames_analysed - before + 1)


def test_a_slow_model_skips_frames_and_does_not_fall_behind(tmp_path, footage, monkeypatch):
    with running(tmp_path, "file://pacing.mp4", footage) as camera:
        camera.wait_message("motion.started")
        waiting = []

        def dawdle():
            counters = camera.counters
            waiting.append(counters.frames_decoded - counters.frames_analysed - counters.frames_skipped)
            time.sleep(0.35)

        skipped = camera.counters.frames_skipped
        before_each_analysis(monkeypatch, dawdle)
        camera.wait_frames(7)
        assert camera.counters.frames_skipped - skipped >= 8
        assert max(waiting) <= 3  # in the model, in the inbox, and being decoded
        assert camera.status.lag_seconds < 1


def test_a_failing_analysis_shows_in_the_status_and_is_retried(tmp_path, footage, monkeypatch):
    attempts = []

    def fail():
        attempts.append(time.monotonic())
        raise MemoryError("no room for the model")

    with running(tmp_path, "file://pacing.mp4", footage, cooldown=60) as camera:
        camera.wait_message("motion.started")
        before_each_analysis(monkeypatch, fail)
        wait_for(lambda: len(attempts) >= 3)
        assert camera.status.error == "the analysis failed: MemoryError: no room for the model"
        assert attempts[2] - attempts[1] > 0.3
        monkeypatch.undo()
        camera.wait_message("camera.online", 2)
    assert camera.types()[1:5] == ["motion.started", "motion.ended", "camera.offline", "camera.online"]


def test_a_hung_analysis_is_reported_as_stuck(tmp_path, footage, monkeypatch):
    release = threading.Event()
    with running(tmp_path, "file://quiet.mp4", footage) as camera:
        camera.wait_state("online")
        assert not camera.run.stuck
        monkeypatch.setattr(effort, "STUCK_AFTER", 0.2)
        before_each_analysis(monkeypatch, release.wait)
        try:
            wait_for(lambda: camera.run.stuck)
        finally:
            release.set()
        wait_for(lambda: not camera.run.stuck)


def test_compiling_is_not_stuck_costs_nothing_and_holds_up_no_stop(tmp_path, footage, monkeypatch):
    compiling, release = threading.Event(), threading.Event()

    def compile_slowly():
        with numba.core.compiler_lock.global_compiler_lock:
            until = time.thread_time() + 1
            while time.thread_time() < until:
                pass
            compiling.set()
            release.wait()

    with running(tmp_path, "file://quiet.mp4", footage) as camera:
        camera.wait_state("online")
        before = camera.run.cpu_seconds
        before_each_analysis(monkeypatch, compile_slowly)
        try:
            assert compiling.wait(60)
            monkeypatch.setattr(effort, "STUCK_AFTER", 0.9)
            assert not camera.run.stuck
            camera.stop()
            masks = list(camera.outlet.masks)
        finally:
            release.set()
        wait_for(lambda: "analyse gate" not in [thread.name for thread in threading.enumerate()])
    assert camera.run.cpu_seconds - before < 0.5
    assert list(camera.outlet.masks) == masks


def test_the_connection_test_gives_a_picture_or_a_reason(footage):
    good = probe(Address.parse("file://quiet.mp4"), footage)
    assert (good.ok, good.codec, good.source_size) == (True, "h264", (320, 180))
    assert good.picture.startswith("/9j/")
    bad = probe(Address.parse("file://other.mp4"), footage)
    assert (bad.ok, bad.error) == (False, "there is no such file in the media folder")


@pytest.mark.parametrize(("module", "heavy"), [("camera.probe", "numba"), ("recording.retention", "av,cv2")])
def test_light_modules_stay_light(module, heavy):
    code = f"import sys, leeward_workers.{module}; assert not set(sys.modules) & set({heavy.split(',')})"
    subprocess.run([sys.executable, "-c", code], check=True)
