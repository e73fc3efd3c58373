import subprocess

import av
import numpy as np
import pytest

from leeward.video import decoding
from leeward.video.tap import Tap
from tests.support.processes import program
from tests.support.rtsp import quiet, walk, write_footage
from tests.video.senders import failure, read, spoil


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a b%20#é.mp4", {"b_frames": 2}),
        ("clip.mkv", {"codec": "libx265", "b_frames": 2}),
        ("clip.ts", {}),
        ("clip.avi", {"codec": "mjpeg"}),
        ("clip.avi", {"b_frames": 2}),
        ("clip.h264", {"b_frames": 2}),
    ],
)
def test_a_file_loops_with_steady_times(tmp_path, name, options):
    write_footage(tmp_path / name, quiet, 1, **options)
    frames = read(f"file://{name}", 35, tmp_path)
    assert np.diff([frame.time for frame in frames]) == pytest.approx([0.1] * 34, abs=0.001)
    assert np.array_equal(frames[3].picture(320), frames[23].picture(320))


def test_a_rotated_file_stands_upright(tmp_path):
    footage = write_footage(tmp_path / "flat.mp4", lambda _: walk(5), 0.5)
    with av.open(str(footage)) as flat, av.open(str(tmp_path / "turned.mp4"), "w") as turned:
        stream = turned.add_stream_from_template(flat.streams.video[0])
        stream.set_display_rotation(90)
        for packet in filter(lambda packet: packet.size, flat.demux()):
            packet.stream = stream
            turned.mux(packet)
    flat, turned = (read(f"file://{name}.mp4", 1, tmp_path)[0] for name in ("flat", "turned"))
    assert turned.size == (180, 320)
    assert np.array_equal(turned.picture(360), np.rot90(flat.picture(360)))
    assert turned.picture(90).shape == (160, 90, 3)


def test_nothing_outside_the_media_folder_opens(tmp_path):
    media = tmp_path / "media"
    media.mkdir()
    private = write_footage(tmp_path / "private.ts", quiet, 1)
    (media / "link.ts").symlink_to(private)
    (media / "folder").symlink_to(tmp_path)
    for name in "../private.ts", private, "link.ts", "folder/private.ts":
        assert "outside the media folder" in failure(f"file://{name}", media_dir=media)
    playlists = {
        "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{private}\n#EXT-X-ENDLIST\n",
        "list.mp4": "ffconcat version 1.0\nfile link.ts\n",
    }
    for name, text in playlists.items():
        (media / name).write_text(text)
        assert "not a video" in failure(f"file://{name}", media_dir=media)
    assert "--media-dir" in failure("file://private.ts")


def test_a_file_that_is_no_video_is_explained(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "cut.mp4").write_bytes(write_footage(tmp_path / "whole.mp4", quiet, 1).read_bytes()[:3000])
    for name in "empty.mp4", "cut.mp4":
        assert "not a video" in failure(f"file://{name}", media_dir=tmp_path)
    subprocess.run([program("ffmpeg"), "-v", "error", "-f", "lavfi", "-i", "sine=d=1", tmp_path / "a.mp4"])
    assert "sound but no video" in failure("file://a.mp4", media_dir=tmp_path)


def test_pictures_past_the_size_limit_are_refused(tmp_path):
    write_footage(tmp_path / "wide.avi", lambda _: np.zeros((16, 8200, 3), np.uint8), 0.2, codec="mjpeg")
    assert "too large at 8200x16" in failure("file://wide.avi", media_dir=tmp_path)
    write_footage(tmp_path / "huge.mp4", lambda _: np.zeros((4400, 4400, 3), np.uint8), 0.1)
    assert "too large at 4400x4400" in failure("file://huge.mp4", media_dir=tmp_path)


def test_the_demo_names_its_scenes():
    assert read("demo://garden", 1)[0].size == (640, 360)
    assert "garden" in failure("demo://nowhere")


@pytest.mark.parametrize(("codec", "kept"), [("libx264", 0.5), ("libx265", 0)])
def test_frames_are_marked_from_a_fault_to_the_next_keyframe(tmp_path, codec, kept):
    footage = write_footage(tmp_path / "quiet.ts", quiet, 3, codec=codec)
    source = spoil(footage, lambda index, data: data[: int(len(data) * kept)] if index == 14 else data)
    faults = []
    tap = Tap()
    tap.decoded = lambda _, damaged: faults.append(damaged)
    marked = [round(frame.time * 10) for frame in read(source, 29, tmp_path, tap) if frame.damaged]
    assert marked == list(range(14 if kept else 15, 20))
    assert any(faults)


def test_a_stream_that_is_always_damaged_is_trusted_in_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "LONGEST_DISTRUST", 1.45)
    source = spoil(write_footage(tmp_path / "quiet.ts", quiet, 3), lambda _, data: data[:-30])
    assert [frame.damaged for frame in read(source, 30, tmp_path)] == [True] * 15 + [False] * 15
