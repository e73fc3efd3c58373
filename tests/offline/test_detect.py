import re
import shutil
import signal
import tracemalloc
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from leeward.schema.message import Message
from tests.offline.footage import LEEWARD, ffmpeg, read_events, read_masks, write_images
from tests.support.processes import Process, wait_for
from tests.support.rtsp import WALKER, walk


def test_a_walker_gives_masks_one_event_and_a_summary(leeward, clip):
    result = leeward("detect", clip, "--masks", "out/masks", "--events", "out/events.jsonl")
    masks, events = read_masks("out/masks"), read_events("out/events.jsonl")
    assert list(masks) == list(range(1, 161))
    assert np.unique(list(masks.values())).tolist() == [0, 255]
    assert not masks[30].any()
    assert np.mean(masks[56] != cv2.inRange(walk(5.5), WALKER, WALKER)) < 0.02
    assert [event["type"] for event in (events[0], events[-1])] == ["motion.started", "motion.ended"]
    assert 41 <= events[0]["frame"] <= 50
    assert len({event["event_id"] for event in events}) == 1
    assert len({event["id"] for event in events}) == len(events)
    for event in events:
        assert Message.model_validate(event).time.timestamp() == pytest.approx((event["frame"] - 1) / 10)
    assert re.fullmatch(r"Analysed 160 frames \(15.9 s of footage\) .*: 1 motion event, .*\n", result.output)


def test_a_terminal_is_shown_a_progress_bar(leeward, clip, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "16/16" in leeward("detect", clip, "--every", 10).stderr


def test_two_runs_write_the_same_bytes(leeward, clip):
    for run in "ab":
        leeward("detect", clip, "--every", 2, "--masks", run, "--events", f"{run}/events.jsonl")
    first, second = ({path.name: path.read_bytes() for path in Path(run).iterdir()} for run in "ab")
    assert first == second
    assert first["events.jsonl"]


def test_masks_left_by_an_earlier_run_are_kept_and_mentioned(leeward, clip):
    leeward("detect", clip, "--every", 40, "--masks", "masks")
    assert (
        "2 mask(s) from an earlier run" in leeward("detect", clip, "--every", 80, "--masks", "masks").stderr
    )
    assert list(read_masks("masks")) == [1, 41, 81, 121]


def test_an_event_that_is_open_at_the_end_is_ended(leeward, clip, tmp_path):
    leeward("detect", ffmpeg("-i", clip, "-frames", 60, "-c", "copy", tmp_path / "a.mp4"), "--events", "e")
    last = read_events("e")[-1]
    assert (last["type"], last["frame"], last["reason"]) == ("motion.ended", 60, "the input ended")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_ends_the_event_and_leaves_a_playable_video(clip, tmp_path, stop):
    endless = ffmpeg("-stream_loop", 60, "-i", clip, "-c", "copy", tmp_path / "endless.mp4")
    events = tmp_path / "events.jsonl"
    command = [LEEWARD, "detect", endless, "--events", events, "--video", "v.mp4", "--set", "cooldown=600"]
    with Process(command, tmp_path / "log") as process:
        wait_for(lambda: events.exists() and "motion.started" in events.read_text(), 240)
        process.signal_group(stop)
        assert process.popen.wait(60) == 130
    last = read_events(events)[-1]
    assert (last["type"], last["reason"]) == ("motion.ended", "interrupted")
    assert process.output.startswith(f"Interrupted after {last['frame']:,} frames")
    with av.open(tmp_path / "v.mp4") as video:
        assert len(list(video.decode())) == last["frame"]


def test_the_video_shows_frame_and_mask_at_the_frames_times(leeward, clip):
    leeward("detect", clip, "--every", 2, "--video", "review.mp4")
    with av.open("review.mp4") as video:
        frames = list(video.decode())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(80) / 5)
    left, right = np.hsplit(frames[28].to_ndarray(format="bgr24"), 2)
    assert cv2.absdiff(left, walk(5.6)).mean() < 6
    assert np.mean((right[..., 1] > 127) != (walk(5.6) == WALKER).all(axis=2)) < 0.02


def test_odd_and_changing_sizes_keep_their_masks_size(leeward, tmp_path):
    shapes = [(25, 33), (25, 33), (301, 501), (301, 501), (1, 1), (1, 1)]
    for number, shape in enumerate(shapes):
        write_images(tmp_path / "in", [f"{number}.png"], np.zeros(shape, np.uint8))
    leeward("detect", "in", "--masks", "masks", "--video", "review.mkv")
    assert [mask.shape for mask in read_masks("masks").values()] == shapes
    with av.open("review.mkv") as video:
        assert [(frame.width, frame.height) for frame in video.decode()] == [(68, 26)] * 6


def test_memory_does_not_grow_with_the_input(leeward, clip, tmp_path):
    def peak(path):
        tracemalloc.start()
        try:
            leeward("detect", path, "--every", 4, "--masks", "masks", "--events", "events.jsonl")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    longer = ffmpeg("-stream_loop", 2, "-i", clip, "-c", "copy", tmp_path / "longer.mp4")
    leeward("detect", clip, "--every", 4)  # loads the kernels
    assert peak(longer) - peak(clip) < 40 * 320 * 180  # half of the added masks


def test_settings_reach_the_model_and_the_zones(leeward, clip):
    zones = 'zones=[{"name": "Tür = 门", "polygon": [[0.5, 0], [1, 0], [1, 1], [0.5, 1]]}]'
    leeward("detect", clip, "--events", "e", "--set", zones, "--set", "width=160")
    assert "Tür = 门" in read_events("e")[-1]["zones"]
    leeward("detect", clip, "--events", "e", "--set", "min_area=0.5")
    assert read_events("e") == []
    for name, options in {"default": [], "paper": ["--set", "preset=paper"]}.items():
        leeward("detect", clip, "--model", "fccv", "--every", 5, "--masks", name, *options)
    assert not np.array_equal(read_masks("default")[56], read_masks("paper")[56])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--model mog2", "no model 'mog2'; choose one of fused"),
        ("--set sensitivity", "takes KEY=VALUE"),
        ("--set sensitivty=1", "sensitivty: fused has no such setting; it has .*sensitivity"),
        ("--set sensitivity=7", "sensitivity: .*less than or equal to 1"),
        ("--set sensitivity=0,7", "sensitivity: .*valid number"),
        ("--set sensitivity=NaN", "sensitivity: .*finite"),
        ("--model fccv --set preset=book", "preset: .*'paper'"),
        ("--set zones=[{", "zones: this is not valid JSON"),
        ('--set zones=[{"name":"a","polygon":[[0,0],[640,0],[640,360]]}]', "zones.0.polygon: .*pixels"),
        ("--fps nan", "--fps"),
        ("--video out.gif", "--video must end in"),
        ("--video a.mp4 --masks a.mp4", "--masks and --video are both"),
        ("--events .", "is a folder"),
    ],
)
def test_a_bad_option_is_one_line_and_writes_nothing(refusal, clip, tmp_path, options, cause):
    assert re.search(cause, refusal("detect", clip, *options.split()))
    assert not list(tmp_path.iterdir())


def test_a_bad_input_is_one_line_and_keeps_earlier_outputs(refusal, clip, tmp_path):
    Path("empty").mkdir()
    Path("empty.mp4").touch()
    (write_images(tmp_path / "sequence", ["ROI.png"]) / "input").mkdir()
    Path("notes.txt").write_text("Nothing to see here.\n" * 500)
    Path("unfinished.mp4").write_bytes(clip.read_bytes()[:20_000])
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.2", "sound.wav")
    cover = write_images(tmp_path / "broken", ["1.png"]) / "1.png"
    ffmpeg("-i", "sound.wav", "-i", cover, "-c:v", "copy", "-disposition:v", "attached_pic", "song.flac")
    cover.write_bytes(b"text")
    Path("events.jsonl").write_text("earlier")
    causes = {
        "absent.mp4": "No such file",
        "": "INPUT is empty",
        "empty": "no images",
        "sequence": "did you mean sequence/input",
        "broken": "no readable image",
        "empty.mp4": "not a video",
        "notes.txt": "text, not a video",
        "unfinished.mp4": "cut short",
        "sound.wav": "sound but no video",
        "song.flac": "sound but no video",
    }
    for name, cause in causes.items():
        assert re.search(f"{name}.*{cause}", refusal("detect", name, "--events", "events.jsonl"))
    assert Path("events.jsonl").read_text() == "earlier"


@pytest.mark.parametrize("option", ["--video", "--events", "--masks"])
def test_no_output_overwrites_the_input(refusal, clip, option):
    shutil.copy(clip, "drive.mp4")
    Path("soft.mp4").symlink_to("drive.mp4")
    Path("hard.mp4").hardlink_to("drive.mp4")
    for name in ["drive.mp4", "soft.mp4", "hard.mp4", "new/../drive.mp4"]:
        assert "the input" in refusal("detect", "drive.mp4", option, name)
    assert Path("drive.mp4").read_bytes() == clip.read_bytes()


def test_no_output_goes_among_the_input_images(refusal, tmp_path):
    write_images(tmp_path / "in", ["bin000001.png"])
    assert "the input" in refusal("detect", "in", "--masks", "in/")
    assert "named as a picture" in refusal("detect", "in", "--events", "in/bin000001.png")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("option", "name", "full"),
    [("--events", "e", "e"), ("--video", "v.mp4", "v.mp4"), ("--masks", ".", "bin000151.png")],
)
def test_a_full_disk_is_one_line(refusal, clip, option, name, full):
    Path(full).symlink_to("/dev/full")
    assert "No space left" in refusal("detect", clip, "--every", 2, option, name)
