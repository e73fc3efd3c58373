"""Leeward's own processes, run as a user would run them."""

import contextlib
import json
import sys

import httpx
import psutil

from leeward.store.connection import connect
from tests.support.processes import Process, free_port, wait_for

LEEWARD = [sys.executable, "-m", "leeward_cli"]
TOKEN = "admin-token-for-tests"
VIEW_TOKEN = "view-token-for-tests"


class Role(Process):
    def family(self):
        """It and all its descendants."""
        parent = psutil.Process(self.pid)
        return [parent, *parent.children(recursive=True)]

    def __exit__(self, *_):
        """Leaves nothing behind, even in other sessions."""
        family = self.family() if self.popen.poll() is None else []
        self.kill()
        for member in family:
            if member.is_running():
                member.kill()


class Api(Role):
    """`leeward api`, with an HTTP client that holds the token."""

    role = "api"

    def __init__(self, folder, *options, redis_url=None, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        port, self.data_dir = free_port(), folder / "data"
        command = [*LEEWARD, self.role, "--port", port, "--data-dir", self.data_dir, *options]
        given = {
            "LEEWARD_TOKEN": TOKEN,
            "LEEWARD_VIEW_TOKEN": VIEW_TOKEN,
            "LEEWARD_REDIS_URL": redis_url or "",
        }
        super().__init__(command, folder / f"{self.role}-{port}.log", port, given | (env or {}))
        self.url, self.token, self._redis_url = f"http://127.0.0.1:{port}", TOKEN, redis_url
        self.http = httpx.Client(base_url=self.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60)

    def start(self):
        super().start()
        wait_for(lambda: self.http.get("/readyz").is_success)
        return self

    @contextlib.contextmanager
    def unready(self):
        """Like `with`, for when Redis is not there yet."""
        try:
            yield super().start()
        finally:
            self.__exit__()

    @property
    def redis(self):
        return connect(self._redis_url or (self.data_dir / "redis" / "url").read_text().strip())

    def add(self, camera, source, **fields):
        reply = self.http.post("/api/v1/cameras", json={"id": camera, "source": source, **fields})
        assert reply.status_code == 201, reply.text
        return reply.json()

    def status(self, camera):
        return self.http.get(f"/api/v1/cameras/{camera}/status").json()

    def wait_for_state(self, camera, *states, seconds=180):
        """The deadline leaves room to compile the kernels."""
        return wait_for(lambda: (now := self.status(camera)).get("state") in states and now, seconds, 0.1)

    def messages(self, camera=None, kind=None):
        """All of the history, oldest first."""
        with self.redis as client:
            return read_messages(client, camera, kind)


class Service(Api):
    """`leeward serve`, on its embedded Redis unless it is given a URL."""

    role = "serve"


class Worker(Role):
    """`leeward worker`. Given the same folder as an Api, it shares its recordings."""

    def __init__(self, folder, redis_url, *options, name="worker", env=None):
        folder.mkdir(parents=True, exist_ok=True)
        command = [*LEEWARD, "worker", "--data-dir", folder / "data", *options]
        super().__init__(command, folder / f"{name}.log", env={"LEEWARD_REDIS_URL": redis_url, **(env or {})})


def read_messages(client, camera=None, kind=None):
    messages = [json.loads(fields[b"data"]) for _, fields in client.xrange("leeward:events")]
    return [m for m in messages if camera in (None, m["camera"]) and kind in (None, m["type"])]
