"""Small servers on loopback that play a camera, well or badly."""

import base64
import socketserver
import threading
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice

import av
import pytest

from leeward.drawing import to_jpeg
from leeward.schema.camera import CameraInput
from leeward.video.failure import SourceFailure
from leeward.video.sources import open_source


def read(source, frames=3, media_dir=None, tap=None, **login):
    address = CameraInput(id="gate", source=source, **login).registration().address
    with closing(open_source(address, media_dir, tap)) as opened:
        return list(islice(opened, frames))


def failure(source, **options):
    with pytest.raises(SourceFailure) as caught:
        read(source, **options)
    return str(caught.value)


def spoil(footage, change):
    """Rewrite a file with `change(index, data)` in place of each packet's data, or without it for None."""
    spoilt = footage.with_name(f"spoilt-{footage.name}")
    with av.open(str(footage)) as whole, av.open(str(spoilt), "w") as output:
        stream = output.add_stream_from_template(whole.streams.video[0])
        for index, packet in enumerate(whole.demux()):
            if packet.size and (data := change(index, bytes(packet))):
                copy = av.Packet(data)
                copy.stream, copy.time_base, copy.is_keyframe = stream, packet.time_base, packet.is_keyframe
                copy.pts, copy.dts = packet.pts, packet.dts
                output.mux(copy)
    return f"file://{spoilt.name}"


@contextmanager
def _serving(server):
    server.daemon_threads, server.requests = True, []
    server.handle_error = lambda *_: None  # readers hang up whenever they have seen enough
    server.port = server.server_address[1]
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


class _Web(SimpleHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(f"{self.path}\n{self.headers}")
        route = server.routes.get(self.path.partition("?")[0])
        if server.login and self.headers["Authorization"] != f"Basic {basic(*server.login)}":
            self._head(401, {"WWW-Authenticate": 'Basic realm="camera"', "Content-Length": 0})
        elif isinstance(route, str):
            self._head(302, {"Location": route, "Content-Length": 0})
        elif route:
            self._head(200, {"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
            for picture in route():
                jpeg = to_jpeg(picture, 90)
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
                self.wfile.write(head + jpeg + b"\r\n")
        else:
            super().do_GET()

    def _head(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


def basic(user, password):
    return base64.b64encode(f"{user}:{password}".encode()).decode()


def web(folder, routes=None, login=None, tls=None):
    """Serves the folder. A route is a redirect's target, or a function that gives pictures for MJPEG."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Web, directory=folder))
    server.routes, server.login = routes or {}, login
    server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_address[1]}"
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    return _serving(server)


def live(render, fps=10):
    """An MJPEG route that sends `render(time)` in real time."""

    def pictures():
        start = time.monotonic()
        for index in count():
            time.sleep(max(0, start + index / fps - time.monotonic()))
            yield render(index / fps)

    return pictures


class _Rtsp(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            while request := self.request.recv(8192).decode(errors="replace"):
                self.server.requests.append(request)
                sequence = request.partition("CSeq: ")[2].partition("\r\n")[0]
                if reply := self.server.reply(request):
                    self.request.sendall(f"RTSP/1.0 {reply}\r\nCSeq: {sequence}\r\n\r\n".encode())


def scripted_rtsp(reply, host="127.0.0.1"):
    """Answers each request with the status and headers that `reply(request)` gives, if any."""
    server = socketserver.ThreadingTCPServer((host, 0), _Rtsp, bind_and_activate=False)
    server.request_queue_size, server.reply = 256, reply
    server.server_bind()
    server.server_activate()
    server.url = f"rtsp://{host}:{server.server_address[1]}/stream"
    return _serving(server)
