"""A webhook receiver that answers as the test says."""

import json
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn

from tests.support.processes import free_port, wait_for


@dataclass
class Call:
    path: str
    headers: dict
    body: bytes
    status: int | None
    at: float

    @property
    def message(self):
        return json.loads(self.body)


class Server(ThreadingMixIn, HTTPServer):
    daemon_threads = True


class Receiver:
    """It listens only inside `with`. With `status` None it takes a request and never answers."""

    def __init__(self, status=204, headers=None, tls=None):
        self.status, self.headers, self.calls = status, headers or {}, []
        self.port, self._tls = free_port(), tls
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.port}"

    def __enter__(self):
        receiver, self._closing = self, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body, status = self.rfile.read(int(self.headers["content-length"])), receiver.status
                headers = {name.lower(): value for name, value in self.headers.items()}
                receiver.calls.append(Call(self.path, headers, body, status, time.monotonic()))
                if status is None:
                    receiver._closing.wait()
                    return
                self.send_response(status)
                for name, value in receiver.headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = Server(("127.0.0.1", self.port), Handler)
        if self._tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*self._tls)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def reasons(self):
        """Of the messages that it accepted, in order. Tests number their messages in this field."""
        return [call.message.get("reason") for call in self.calls if call.status in range(200, 300)]

    def wait(self, reason, seconds=60):
        wait_for(lambda: reason in self.reasons, seconds)
