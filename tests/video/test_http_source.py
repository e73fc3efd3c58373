import ssl
import subprocess
import time

import pytest

from leeward.drawing import to_jpeg
from leeward.video.sources import network
from leeward.video.tap import Tap
from tests.support.processes import program
from tests.support.rtsp import RtspServer, quiet, self_signed, write_footage
from tests.video.senders import failure, live, read, scripted_rtsp, web

LOGIN = {"username": "admin", "password": "p#a@s/s%40:w+d"}


def playlist(*segments):
    entries = "".join(f"#EXTINF:1,\n{segment}\n" for segment in segments)
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n{entries}#EXT-X-ENDLIST\n"


@pytest.mark.parametrize("path", ["/video.mjpg", "/cgi-bin/stream"])
def test_mjpeg_behind_a_password_is_timed_as_it_arrives(tmp_path, path):
    with web(tmp_path, {path: live(quiet, fps=5)}, tuple(LOGIN.values())) as server:
        start = time.monotonic()
        frames = read(server.url + path, 5, **LOGIN)
        assert frames[0].size == (320, 180)
        assert 0 < frames[-1].time <= time.monotonic() - start
        assert "password is wrong" in failure(server.url + path, username="admin", password="other")


@pytest.mark.parametrize("name", ["quiet.ts", "quiet.flv", "quiet.mkv"])
def test_a_stream_is_read_to_its_end_and_asks_to_be_paced(tmp_path, name):
    waits = []
    tap = Tap()
    tap.wait = waits.append
    write_footage(tmp_path / name, quiet, 20, b_frames=2)
    with web(tmp_path) as server:
        frames = read(f"{server.url}/{name}", 1000, tap=tap)
    assert [frame.time for frame in frames] == pytest.approx([index / 10 for index in range(200)])
    assert waits


@pytest.mark.parametrize("segments", ["mpegts", "fmp4"])
def test_hls_with_sound_plays_behind_a_password(tmp_path, segments):
    footage = write_footage(tmp_path / "quiet.mp4", quiet, 3)
    command = [
        program("ffmpeg"),
        "-v",
        "error",
        "-i",
        footage,
        "-f",
        "lavfi",
        "-i",
        "sine=d=3",
        "-c:v",
        "copy",
    ]
    subprocess.run(
        [*command, "-hls_time", "1", "-hls_segment_type", segments, tmp_path / "a.m3u8"], check=True
    )
    with web(tmp_path, login=tuple(LOGIN.values())) as server:
        assert len(read(f"{server.url}/a.m3u8", 100, **LOGIN)) == 30


def test_what_is_not_video_is_explained(tmp_path):
    (tmp_path / "index.html").write_text("<html><body>Sign in</body></html>")
    (tmp_path / "snapshot.jpg").write_bytes(to_jpeg(quiet(0)))
    (tmp_path / "snapshot").write_bytes(to_jpeg(quiet(0)))
    with web(tmp_path) as server:
        for path in "index.html", "snapshot.jpg", "snapshot":
            assert "not a video stream" in failure(f"{server.url}/{path}")
        assert "no stream at this path" in failure(f"{server.url}/other")


def test_neither_a_redirect_nor_a_playlist_leads_to_a_file_or_another_scheme(tmp_path):
    private = write_footage(tmp_path / "private.ts", quiet, 1)
    with scripted_rtsp(lambda _: "404 Not Found") as other, web(tmp_path) as server:
        targets = f"file://{private}", f"concat:{private}", f"crypto+file://{private}", other.url
        for target in *targets, other.url.replace("rtsp", "tcp") + ".ts":
            server.routes["/moved"] = target
            (tmp_path / "list.m3u8").write_text(playlist(target))
            (tmp_path / "list.ffconcat").write_text(f"ffconcat version 1.0\nfile '{target}'\n")
            for path in "moved", "list.m3u8", "list.ffconcat":
                failure(f"{server.url}/{path}")
    assert not [request for request in other.requests if not request.startswith("GET ")]


def test_neither_a_redirect_nor_a_playlist_hands_the_password_to_another_server(tmp_path):
    write_footage(tmp_path / "quiet.ts", quiet, 1)
    login = tuple(LOGIN.values())
    with web(tmp_path, login=login) as other, web(tmp_path, login=login) as camera:
        for target in f"{other.url}/quiet.ts", f"//127.0.0.1:{other.port}/quiet.ts":
            camera.routes["/moved"] = target
            (tmp_path / "list.m3u8").write_text(playlist(target))
            for path in "moved", "list.m3u8":
                failure(f"{camera.url}/{path}?password=hunter2", **LOGIN)
        camera.routes["/moved"] = "/quiet.ts"
        assert read(f"{camera.url}/moved", **LOGIN)
    assert other.requests
    assert not [request for request in other.requests if "Authorization" in request or "hunter2" in request]


def test_a_proxy_in_the_environment_is_not_handed_the_camera(tmp_path, monkeypatch):
    write_footage(tmp_path / "quiet.ts", quiet, 1)
    (tmp_path / "list.m3u8").write_text(playlist("quiet.ts"))
    with web(tmp_path) as proxy, web(tmp_path) as camera:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert read(f"{camera.url}/list.m3u8")
    assert not proxy.requests


def test_a_certificate_is_checked_only_for_a_public_name(tmp_path, monkeypatch):
    assert network.has_public_name("camera.example.com")
    assert not any(map(network.has_public_name, ["192.0.2.1", "::1", "gate", "gate.local", "gate.lan."]))
    certificate, key = self_signed(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with web(tmp_path, {"/video": live(quiet)}, tls=tls) as server, RtspServer(tmp_path, tls=True) as rtsp:
        assert read(f"{server.url}/video")
        monkeypatch.setattr(network, "has_public_name", lambda _: True)
        assert "certificate" in failure(f"{server.url}/video")
        assert "certificate" in failure(rtsp.url())
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert read(f"{server.url}/video")
