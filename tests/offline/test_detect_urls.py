import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from tests.offline.footage import LEEWARD, ffmpeg, read_events, read_masks
from tests.support.processes import Process, free_port, wait_for
from tests.support.rtsp import RtspServer


def test_a_file_over_http_gives_the_masks_of_the_file(leeward, clip, tmp_path):
    path = ffmpeg("-i", clip, "-frames", 70, "-c", "copy", tmp_path / "a b.mkv")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            leeward(
                "detect", f"http://127.0.0.1:{server.server_port}/a b.mkv", "--every", 2, "--masks", "http"
            )
        finally:
            server.shutdown()
    leeward("detect", path.as_uri(), "--every", 2, "--masks", "file")
    over_http, from_file = read_masks("http"), read_masks("file")
    assert list(over_http) == list(from_file) == list(range(1, 71, 2))
    assert from_file[55].any()
    assert np.mean(over_http[55] != from_file[55]) < 0.001


def test_a_camera_is_watched_until_ctrl_c_and_its_password_never_shows(leeward, clip, tmp_path):
    leeward("detect", clip, "--every", 50)  # compiles the kernels, for which a live stream would not wait
    events = tmp_path / "events.jsonl"
    with RtspServer(tmp_path, login=("admin", "hunter2")) as server, server.publish(clip):
        url = server.url().replace("://", "://admin:hunter2@")
        with Process(
            [LEEWARD, "detect", url, "--masks", "m", "--events", events], tmp_path / "log"
        ) as process:
            wait_for((tmp_path / "m/bin000005.png").exists)
            process.signal_group(signal.SIGINT)
            assert process.popen.wait(60) == 130
    assert process.output.startswith("Interrupted after")
    assert "hunter2" not in process.output + str(read_events(events))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rtsp://admin:hunter2@127.0.0.1:{}/a", "refused"),
        ("http://127.0.0.1:{}/a?password=hunter2", "refused"),
        ("rtsp:/admin:hunter2@127.0.0.1:{}/a", "rtsp://"),
        ("admin:hunter2@127.0.0.1:{}/a", "rtsp://"),
        ("127.0.0.1:{}/a?password=hunter2", "rtsp://"),
        ("demo://nowhere", "no such demo scene"),
    ],
)
def test_a_bad_url_is_one_line_without_its_password(refusal, url, cause):
    line = refusal("detect", url.format(free_port()))
    assert cause in line
    assert "hunter2" not in line
