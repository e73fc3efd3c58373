import struct

import cv2
import numpy as np
import pytest

from leeward.video.recorded import open_footage
from tests.offline.footage import ffmpeg, write_images


def read(path, **options):
    with open_footage(path, **options) as footage:
        return dict(footage.frames), footage.notes


def times(frames):
    return [frame.time for frame in frames.values()]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("copy.mkv", "-c copy"),
        ("starts late.ts", "-c copy -output_ts_offset 500"),
        ("no timestamps.h264", "-c copy"),
        ("b-frames.mp4", "-bf 3"),
        ("b-frames.avi", "-c:v libx264 -bf 3"),
        ("grey.avi", "-c:v ffv1 -pix_fmt gray"),
        ("10 bit.mkv", "-pix_fmt yuv420p10le"),
        ("Einfahrt: 門 100%.MOV", "-c copy"),
    ],
)
def test_every_container_gives_every_frame_on_time(clip, tmp_path, name, options):
    frames, notes = read(ffmpeg("-i", clip, "-frames", 20, *options.split(), tmp_path / name))
    assert list(frames) == list(range(1, 21))
    assert times(frames) == pytest.approx(np.arange(20) / 10)
    assert frames[20].picture(360).shape == (180, 320, 3)
    assert not notes


def test_variable_frame_rate_is_kept(clip, tmp_path):
    thinned = ["-vf", "select='lt(n,3)+eq(n,50)+eq(n,52)'", "-fps_mode", "vfr"]
    frames, _ = read(ffmpeg("-i", clip, *thinned, tmp_path / "vfr.mkv"))
    assert times(frames) == pytest.approx([0, 0.1, 0.2, 5, 5.2])


def test_joined_recordings_keep_going_forward(clip, tmp_path):
    part = ffmpeg("-i", clip, "-frames", 30, "-c", "copy", tmp_path / "part.ts")
    (tmp_path / "joined.ts").write_bytes(part.read_bytes() * 2)
    assert times(read(tmp_path / "joined.ts")[0]) == pytest.approx(np.arange(60) / 10)


def test_every_and_fps_thin_and_retime_a_video(clip):
    frames, _ = read(clip, every=50, fps=100)
    assert list(frames) == [1, 51, 101, 151]
    assert times(frames) == pytest.approx([0, 0.5, 1, 1.5])


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_video_is_upright_as_a_player_shows_it(clip, tmp_path, degrees):
    turned = ffmpeg(
        "-i", clip, "-frames", 1, "-c", "copy", "-metadata:s:v", f"rotate={degrees}", tmp_path / "turned.mp4"
    )
    shown = cv2.imread(ffmpeg("-i", turned, tmp_path / "shown.png"))
    frame = read(turned)[0][1]
    assert frame.decoded.rotation
    assert frame.size == shown.shape[1::-1]
    assert cv2.absdiff(frame.picture(360), shown).mean() < 3


@pytest.mark.parametrize("name", ["cut.mkv", "cut.mp4", "cut.avi"])
def test_a_truncated_video_gives_what_it_has_and_a_warning(clip, tmp_path, name):
    path = ffmpeg("-i", clip, "-c", "copy", "-movflags", "faststart", tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, [note] = read(path)
    assert 60 < len(frames) < 100
    assert "cut short" in note


def test_decoding_goes_on_after_damage(clip, tmp_path):
    data = bytearray(clip.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 8000] = bytes(8000)
    (tmp_path / "damaged.mp4").write_bytes(data)
    frames, [note] = read(tmp_path / "damaged.mp4")
    assert times(frames)[-1] == pytest.approx(15.9)
    assert "damaged" in note


def test_sound_that_outlasts_the_picture_is_no_damage(clip, tmp_path):
    sound = ["-f", "lavfi", "-i", "sine=duration=20:sample_rate=8000"]
    frames, notes = read(ffmpeg("-i", clip, *sound, "-c:v", "copy", "-c:a", "flac", tmp_path / "both.mkv"))
    assert (len(frames), notes) == (160, [])


@pytest.mark.parametrize(
    ("names", "numbers", "warned"),
    [
        (["in0.png", "in2.JPG", "in10.Jpeg", "in11.bmp"], [0, 2, 10, 11], False),
        (["门 9.png", "Straße 10.tif"], [9, 10], False),
        (["cam2_0017_720p.png", "cam2_0018_720p.png"], [17, 18], False),
        (["day1_9.png", "day1_10.png", "day2_1.png", "day10_1.png"], [1, 2, 3, 4], True),
        (["a.png", "B.png", "c.png"], [1, 2, 3], True),
    ],
)
def test_images_come_in_natural_order_with_their_numbers(tmp_path, names, numbers, warned):
    for index, name in enumerate(names):
        write_images(tmp_path, [name], np.full((24, 32, 3), 50 * index, np.uint8))
    frames, notes = read(tmp_path)
    assert list(frames) == numbers
    assert [round(frame.picture(360).mean() / 50) for frame in frames.values()] == list(range(len(names)))
    assert times(frames) == pytest.approx(np.arange(len(names)) / 25)
    assert bool(notes) == warned


def test_strays_and_damaged_images_are_passed_over(tmp_path):
    write_images(tmp_path, ["1.png", "3.png", "cover.jpg"])
    (tmp_path / "4.png").mkdir()
    for name in ["._1.png", "Thumbs.db", "notes 2.txt", "2.png"]:
        (tmp_path / name).write_bytes(b"\0\5\26\7")
    (tmp_path / "5.png").touch()
    frames, notes = read(tmp_path)
    assert list(frames) == [1, 3]
    assert [name in note for name, note in zip(["cover.jpg", "2.png", "5.png"], notes, strict=True)] == [
        True
    ] * 3


@pytest.mark.parametrize("twin", ["f1.jpg", "f01.png", "f1 (2).png", "f1 copy.png"])
def test_two_images_with_one_number_are_refused(tmp_path, twin):
    write_images(tmp_path, ["f1.png", "f2.png", "f3.png", twin])
    with pytest.raises(ValueError, match="same number") as error:
        read(tmp_path)
    assert twin in str(error.value)


@pytest.mark.parametrize(
    ("numbers", "chosen"), [([0, 1, 2, 4, 5, 7], [1, 4, 7]), ([30, 60, 90, 120], [30, 120])]
)
def test_every_goes_by_the_images_numbers_if_those_count_frames(tmp_path, numbers, chosen):
    write_images(tmp_path, [f"{number}.png" for number in numbers])
    assert list(read(tmp_path, every=3)[0]) == chosen


def test_deep_grey_and_transparent_images_give_the_same_pixels(tmp_path):
    grey = np.random.default_rng(0).integers(0, 256, (25, 33), np.uint8)
    write_images(tmp_path, ["1.png"], grey)
    write_images(tmp_path, ["2.png", "3.tiff"], grey.astype(np.uint16) * 257)
    write_images(tmp_path, ["4.png"], np.dstack([grey, grey, grey, 255 - grey]))
    frames, _ = read(tmp_path)
    assert [np.array_equal(frame.picture(360), np.dstack([grey] * 3)) for frame in frames.values()] == [
        True
    ] * 4


def test_exif_rotation_is_applied(tmp_path):
    picture = np.zeros((16, 32), np.uint8)
    picture[:, :16] = 255
    turn_clockwise = b"Exif\0\0MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, 6, 0, 0)
    segment = b"\xff\xe1" + struct.pack(">H", len(turn_clockwise) + 2) + turn_clockwise
    jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
    (tmp_path / "1.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])
    assert np.array_equal(read(tmp_path)[0][1].picture(360)[..., 0] > 127, np.rot90(picture, -1) > 127)
