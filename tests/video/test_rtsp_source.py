import hashlib
import re
import socket
from urllib.parse import quote

import pytest

from leeward.video.sources import network
from tests.support.processes import free_port
from tests.support.rtsp import RtspServer, quiet, write_footage
from tests.video.senders import basic, failure, read, scripted_rtsp, web

AWKWARD = "p#a@s/s%40:w+d é"
CHALLENGE = '401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"'


@pytest.mark.parametrize(
    ("codec", "auth", "password", "tls"),
    [
        ("libx264", "digest", "p#ss@1", False),
        ("libx265", "basic", "p#a@s/s%40", False),
        ("libx264", "basic", "secret", True),
    ],
)
def test_a_stream_behind_a_password_is_read_and_refusals_are_explained(tmp_path, codec, auth, password, tls):
    footage = write_footage(tmp_path / "quiet.mp4", quiet, 2, codec=codec, keyframes=5)
    with RtspServer(tmp_path, ("admin", password), auth, tls) as server, server.publish(footage):
        frames = read(server.url(), username="admin", password=password)
        assert [frame.size for frame in frames] == [(320, 180)] * 3
        assert frames[2].time - frames[1].time == pytest.approx(0.1, abs=0.01)
        assert read(server.url().replace("://", f"://admin:{quote(password, safe='')}@"), 1)
        assert "password is wrong" in failure(server.url(), username="admin", password="other")
        assert "no stream at this path" in failure(server.url("other"), username="admin", password=password)


@pytest.mark.parametrize("in_url", [False, True])
def test_an_awkward_password_reaches_digest_auth_unchanged(in_url):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def reply(request):
        method, uri = request.split()[:2]
        expected = md5(md5("admin", "camera", AWKWARD), "abc", md5(method, uri))
        challenge = '401 Unauthorized\r\nWWW-Authenticate: Digest realm="camera", nonce="abc"'
        return "404 Not Found" if f'response="{expected}"' in request else challenge

    with scripted_rtsp(reply) as server:
        if in_url:
            words = failure(server.url.replace("://", f"://admin:{quote(AWKWARD, safe='')}@"))
        else:
            words = failure(server.url, username="admin", password=AWKWARD)
    assert "no stream at this path" in words


def test_a_password_is_sent_whole_or_refused_as_too_long():
    with scripted_rtsp(lambda _: CHALLENGE) as server:
        failure(server.url, username="admin", password="x" * 121)
        assert basic("admin", "x" * 121) in server.requests[-1]
        assert "too long" in failure(server.url, username="admin", password="x" * 122)


def redirecting(target):
    return scripted_rtsp(
        lambda r: "200 OK" if r.startswith("OPTIONS") else f"302 Moved\r\nLocation: {target}"
    )


def test_a_redirect_does_not_hand_the_password_to_another_server():
    with scripted_rtsp(lambda _: CHALLENGE) as other, redirecting(other.url) as camera:
        failure(f"{camera.url}?password=hunter2", username="admin", password="hunter2")
    assert other.requests
    assert not re.search("Authorization|hunter2", "".join(other.requests))


def test_a_redirect_cannot_change_the_scheme(tmp_path):
    footage = write_footage(tmp_path / "quiet.mp4", quiet, 1)
    with web(tmp_path) as other:
        for target in f"file://{footage}", f"{other.url}/quiet.mp4":
            with redirecting(target) as camera:
                assert "not allowed" in failure(camera.url)
    assert not other.requests


def test_a_host_that_cannot_be_reached_is_explained(tmp_path, monkeypatch):
    assert "refused" in failure(f"rtsp://127.0.0.1:{free_port()}/stream")
    monkeypatch.setattr(network, "OPEN_TIMEOUT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "does not answer" in failure(f"rtsp://127.0.0.1:{silent.getsockname()[1]}/stream")
    monkeypatch.undo()
    assert "host name is unknown" in failure("rtsp://two..dots/stream")  # refused before any look-up


def test_a_port_that_speaks_something_else_is_explained(tmp_path):
    with web(tmp_path) as server:
        assert "port" in failure(f"rtsp://127.0.0.1:{server.port}/stream")
        assert "no secure connection" in failure(f"rtsps://127.0.0.1:{server.port}/stream")
