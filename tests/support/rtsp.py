"""A real RTSP server, and generated footage to publish on it.

footage = write_footage(tmp_path / "walk.mp4", walk)
with RtspServer(tmp_path, login=("admin", "p@ss")) as server, server.publish(footage, "gate"):
    source = server.url("gate")
"""

import base64
import hashlib
import json
import subprocess
from functools import cache

import av
import cv2
import numpy as np

from tests.support.processes import Process, free_port, program, wait_for

WALKER = (255, 60, 200)  # BGR


@cache
def _backdrop(size):
    coarse = np.random.default_rng(0).integers(60, 160, (18, 32, 3), np.uint8)
    return cv2.resize(coarse, size)


def quiet(time, size=(320, 180)):
    """A still scene with a sensor's noise."""
    noise = np.random.default_rng(int(time * 1000)).integers(0, 6, (size[1], size[0], 1), np.uint8)
    return _backdrop(size) + noise


def walk(time, size=(320, 180), enters=4.0, takes=3.0):
    """The still scene, crossed from left to right by a block of WALKER."""
    picture, (width, height) = quiet(time, size), size
    right = int((time - enters) / takes * width * 1.1)
    cv2.rectangle(picture, (right - width // 10, height * 2 // 5), (right - 1, height * 4 // 5), WALKER, -1)
    return picture


def write_footage(path, render=walk, seconds=10, fps=10, codec="libx264", b_frames=0, keyframes=10):
    """Encode `render(time)`, a BGR picture, with a keyframe every `keyframes` frames."""
    settings = f"keyint={keyframes}:min-keyint={keyframes}:scenecut=0:bframes={b_frames}:b-adapt=0"
    options = {
        "libx264": {"preset": "superfast", "crf": "18", "x264-params": settings},
        "libx265": {"preset": "ultrafast", "x265-params": f"{settings}:pools=none:log-level=none"},
    }
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, fps, options.get(codec, {}))
        stream.height, stream.width = render(0).shape[:2]
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.thread_count = 1
        for index in range(round(seconds * fps)):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(render(index / fps), "bgr24")))
        container.mux(stream.encode())
    return path


def self_signed(folder, name="127.0.0.1"):
    """The paths of a new certificate and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
    command += ["-addext", f"subjectAltName=IP:{name}", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


class RtspServer(Process):
    """mediamtx. Readers need `login`, a user and password, by `auth`: "digest" or "basic".

    Its basic auth refuses a password with `:`, and its digest auth one with `/ % :`.
    With `tls`, `url` gives rtsps://.
    """

    def __init__(self, folder, login=None, auth="digest", tls=False):
        port = free_port()
        self._reader_port, self._scheme = (free_port(), "rtsps") if tls else (port, "rtsp")
        user, password = login or ("any", "")
        if login and auth == "basic":
            password = "sha256:" + base64.b64encode(hashlib.sha256(password.encode()).digest()).decode()
        config = {
            **dict.fromkeys(["api", "metrics", "pprof", "playback", "rtmp", "hls", "webrtc", "srt"], False),
            "rtspAddress": f"127.0.0.1:{port}",
            "rtspTransports": ["tcp"],
            "rtspAuthMethods": [auth],
            "readTimeout": "60s",
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}]},
                {"user": user, "pass": password, "permissions": [{"action": "read"}]},
            ],
            "paths": {"all_others": None},
        }
        folder = folder / f"rtsp-{port}"
        folder.mkdir(parents=True, exist_ok=True)
        if tls:
            certificate, key = self_signed(folder)
            config |= {"rtspEncryption": "optional", "rtspsAddress": f"127.0.0.1:{self._reader_port}"}
            config |= {"rtspServerCert": str(certificate), "rtspServerKey": str(key)}
        (folder / "mediamtx.yml").write_text(json.dumps(config))
        super().__init__([program("mediamtx"), folder / "mediamtx.yml"], folder / "mediamtx.log", port)

    def url(self, path="camera"):
        """Without user and password."""
        return f"{self._scheme}://127.0.0.1:{self._reader_port}/{path}"

    def publish(self, footage, path="camera", *options):
        """A process, to be started or entered, that loops the file in real time. `options` go to ffmpeg."""
        return _Publisher(self, footage, path, options)


class _Publisher(Process):
    def __init__(self, server, footage, path, options):
        self._server, self._sign = server, f"is publishing to path '{path}'"
        command = [program("ffmpeg"), "-v", "error", "-re", "-stream_loop", "-1", "-i", footage, "-an"]
        command += ["-c", "copy", *options, "-f", "rtsp", "-rtsp_transport", "tcp"]
        log = server.log.with_name(f"publisher-{path.replace('/', '-')}.log")
        super().__init__([*command, f"rtsp://127.0.0.1:{server.port}/{path}"], log)

    def start(self):
        before = self._server.output.count(self._sign)
        super().start()
        wait_for(lambda: self.popen.poll() is not None or self._server.output.count(self._sign) > before)
        assert self.popen.poll() is None, self.output
        return self
