from urllib.parse import quote, unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from leeward.schema.address import Address
from leeward.schema.camera import CameraInput, SourceError

passwords = st.text(st.characters(codec="utf-8"), min_size=1, max_size=20)


def register(source, previous=None, **fields):
    return CameraInput(**{"id": "gate", "source": source, **fields}).registration(previous)


@given(passwords)
def test_a_password_means_the_same_in_the_field_and_in_the_url_and_is_encoded_once(password):
    in_field = register("rtsp://cam/live", username="admin", password=password)
    in_url = register(f"rtsp://admin:{quote(password, safe='')}@cam/live")
    assert in_field == in_url
    assert unquote(urlsplit(in_url.address.signed_url).password) == password
    assert in_url.camera.source == "rtsp://cam/live"


@pytest.mark.parametrize("password", ["hunt@r2", "hunt:r2", "hunt%zr2", "hunt r2"])
def test_a_raw_password_works_where_it_is_unambiguous(password):
    assert Address.parse(f"rtsp://admin:{password}@cam:8554/live").password == password


@pytest.mark.parametrize("password", ["hunt#r2", "hunt/r2", "hunt?r2", "12/hunt", "hunt%b1", "a@hunt/r2"])
def test_an_ambiguous_password_is_refused_without_being_repeated(password):
    with pytest.raises(ValidationError, match="password field") as error:
        register(f"rtsp://admin:{password}@cam/live")
    assert "hunt" not in str(error.value)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("ftp://cam/a", "scheme"),
        ("/etc/passwd", "scheme"),
        ("/dev/video0/../../etc/passwd", "scheme"),
        ("/dev/v4l/by-id/../../sda", "scheme"),
        ("concat:a|b", "scheme"),
        ("cam/live", "scheme"),
        ("rtsp://", "host"),
        ("rtsp://a b/c", "host"),
        ("rtsp://cam:99999/a", "port"),
        ("rtsp://admin:hunter2/live", "port"),
        ("http://cam/a\r\nHost: b", "line break"),
        ("webcam://front", "number"),
        ("demo://", "name"),
    ],
)
def test_a_bad_source_is_refused_with_its_cause(source, cause):
    with pytest.raises(ValueError, match=cause) as error:
        Address.parse(source)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" RTSP://cam/live \n", "rtsp://cam/live"),
        ("rtsp://[::1]:8554/live", "rtsp://[::1]:8554/live"),
        ("http://cam/front door.mjpg", "http://cam/front%20door.mjpg"),
        ("http://cam/a@b", "http://cam/a@b"),
        ("/dev/video2", "webcam://2"),
        ("/dev/v4l/by-id/usb-Cam_1.0-video-index0", "/dev/v4l/by-id/usb-Cam_1.0-video-index0"),
    ],
)
def test_sources_as_people_type_them(typed, url):
    assert Address.parse(typed).url == url == Address.parse(url).url


@pytest.mark.parametrize(
    "source",
    [
        "rtsp://admin:hunter2@cam/live",
        "http://cam/flv?user=admin&password=hunter2&channel=0",
        "http://cam/videostream.cgi?loginuse=admin&loginpas=hunter2",
        "http://cam/a?pwd=hunter2#x",
        "rtsp://cam/user=admin_password=hunter2_channel=1.sdp",
    ],
)
def test_secrets_are_hidden_survive_a_round_trip_and_never_follow_a_new_host(source):
    stored = register(source)
    shown = stored.camera.model_dump()
    assert "hunter2" not in f"{shown} {stored!r} {stored.address!r}"
    assert register(previous=stored, **shown) == stored

    for elsewhere in "//other/", "//cam:81/":
        moved = shown | {"source": shown["source"].replace("//cam/", elsewhere)}
        if "***" in moved["source"]:
            with pytest.raises(SourceError, match="type it again"):
                register(previous=stored, **moved)
        else:
            assert "hunter2" not in register(previous=stored, **moved).address.signed_url


def test_null_removes_a_password_and_two_different_ones_are_refused():
    stored = register("rtsp://admin:hunter2@cam/live")
    assert not register("rtsp://cam/live", stored, password=None).camera.has_password
    with pytest.raises(SourceError, match="different passwords"):
        register("rtsp://admin:one@cam/live", password="two")


def test_a_file_must_lie_inside_the_media_folder_once_links_are_followed(tmp_path):
    media = tmp_path / "media"
    media.mkdir()
    (media / "in side.mp4").touch()
    (tmp_path / "outside.mp4").touch()
    (media / "link.mp4").symlink_to(tmp_path / "outside.mp4")
    assert Address.parse("file://in side.mp4").media_file(media) == media / "in side.mp4"
    for name in "../outside.mp4", "link.mp4", tmp_path / "outside.mp4":
        with pytest.raises(ValueError, match="outside the media folder"):
            Address.parse(f"file://{name}").media_file(media)
    for name in "absent.mp4", "x" * 300:
        with pytest.raises(ValueError, match="no such file"):
            Address.parse(f"file://{name}").media_file(media)
