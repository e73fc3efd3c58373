"""Eight RTSP cameras and three workers on Sentinel, with one fault after another for ten minutes."""

import contextlib
import itertools
import os
import random
import signal
import statistics
import threading
import time

import httpx
import psutil
import pytest

from tests.fleet.checks import MaskLog, assert_every_start_has_one_end, event_lives
from tests.support.leeward import Api, Worker
from tests.support.processes import wait_for
from tests.support.rtsp import RtspServer
from tests.support.servers import SentinelGroup

SECONDS = float(os.environ.get("CHAOS_SECONDS", "600"))
CAMERAS = [f"camera-{number}" for number in range(8)]


class Editor(threading.Thread):
    """Keeps adding, renaming and deleting disabled cameras, and remembers what the API acknowledged."""

    def __init__(self, api):
        super().__init__(daemon=True)
        self.acknowledged, self.changes = {}, 0
        self._api, self.done = api, threading.Event()

    def run(self):
        for number in itertools.count():
            camera = f"edit-{number // 2}"
            if self.done.wait(0.25):
                return
            name = None if number % 4 == 3 else f"edit {number}"
            body = {"id": camera, "source": "demo://still", "enabled": False, "name": name}
            self.acknowledged.pop(camera, None)  # a change that gets no answer may or may not have been made
            with contextlib.suppress(httpx.TransportError):
                path = f"/api/v1/cameras/{camera}"
                if (self._api.http.put(path, json=body) if name else self._api.http.delete(path)).is_success:
                    self.acknowledged[camera] = name
                    self.changes += 1


class Site:
    def __init__(self, folder, footage, stack):
        self.redis = stack.enter_context(SentinelGroup(folder))
        self.rtsp = stack.enter_context(RtspServer(folder))
        self.feed = stack.enter_context(self.rtsp.publish(footage))
        self.api = stack.enter_context(Api(folder, redis_url=self.redis.url))
        self.workers = {
            node: stack.enter_context(Worker(folder, self.redis.url, "--node", node, name=node))
            for node in ("steady", "second", "third")
        }
        self.masks = stack.enter_context(MaskLog(self.redis.url, CAMERAS))
        self.takeovers, self.memory, self._random = [], [], random.Random(1)

    def settle(self):
        """Until all cameras publish, every worker has some, and Redis has its replicas."""
        since = time.time()

        def whole():
            fresh = all(entries and entries[-1][0] > since for entries in self.masks.entries.values())
            nodes = {self.masks.publisher(camera).rpartition("-")[0] for camera in CAMERAS} if fresh else ()
            return len(nodes) == 3 and self.api.http.get("/readyz").is_success

        wait_for(whole, 200, 0.25)
        wait_for(lambda: self.api.redis.info("replication").get("connected_slaves") == 2, every=0.25)
        time.sleep(3)
        self.memory.append(sum(p.memory_info().rss for p in self.workers["steady"].family()) / 1e6)

    def _take_over(self, fault):
        node = self._random.choice(["second", "third"])
        lost = [camera for camera in CAMERAS if self.masks.publisher(camera).startswith(node)]
        began = time.time()
        self.workers[node].signal_group(fault)
        wait_for(lambda: not any(self.masks.publisher(camera).startswith(node) for camera in lost))
        for camera in lost:
            entries = self.masks.entries[camera]
            first = next(stored for stored, lease in entries if stored > began and not lease.startswith(node))
            self.takeovers.append(first - began)
        return self.workers[node]

    def kill_worker(self):
        worker = self._take_over(signal.SIGKILL)
        worker.kill()
        worker.start()

    def pause_worker(self):
        self._take_over(signal.SIGSTOP).signal_group(signal.SIGCONT)

    def restart_redis(self):
        primary = self.redis.primary
        primary.kill()
        primary.start()

    def restart_api(self):
        self.api.kill()
        self.api.start()

    def restart_rtsp(self):
        for process in self.rtsp, self.feed:
            process.kill()
        for process in self.rtsp, self.feed:
            process.start()

    def fail_over(self):
        old = self.redis.primary
        old.kill()
        wait_for(lambda: self.redis.primary is not old)
        old.command += ["--replicaof", "127.0.0.1", str(self.redis.primary.port)]
        old.start()


@pytest.mark.soak
def test_chaos_loses_no_change_and_doubles_no_publisher(tmp_path, media):
    with contextlib.ExitStack() as stack:
        site = Site(tmp_path, media / "bursts.mp4", stack)
        for camera in CAMERAS:
            site.api.add(camera, site.rtsp.url(), cooldown=1)
        site.settle()
        editor = Editor(site.api)
        editor.start()
        faults = [
            site.kill_worker,
            site.pause_worker,
            site.restart_redis,
            site.restart_api,
            site.restart_rtsp,
        ]
        end, done = time.monotonic() + SECONDS, []
        for fault in itertools.cycle(faults):
            last = (
                time.monotonic() > end
            )  # a restarted server takes its role from its command line, so this is last
            (site.fail_over if last else fault)()
            site.settle()
            done.append(fault)
            if last:
                break
        editor.done.set()
        editor.join()

        stored = {camera["id"]: camera["name"] for camera in site.api.http.get("/api/v1/cameras").json()}
        leftovers = [p for worker in site.workers.values() for p in worker.family()]
        for worker in site.workers.values():
            assert worker.terminate() == 0
        messages = site.api.messages()

    third = len(site.memory) // 3
    middle, late = statistics.median(site.memory[third:-third]), statistics.median(site.memory[-third:])
    print(
        f"\n{len(done)} faults, {editor.changes} acknowledged changes, {len(event_lives(messages))} events; "
        f"takeover median {statistics.median(site.takeovers):.1f} s, worst {max(site.takeovers):.1f} s; "
        f"the unharmed worker's memory {middle:.0f} MB in the middle third, {late:.0f} MB in the last"
    )
    assert {camera: stored.get(camera) for camera in editor.acknowledged} == editor.acknowledged
    assert_every_start_has_one_end(messages)
    site.masks.assert_one_publisher_at_a_time()
    assert max(site.takeovers) < 10
    assert late < middle * 1.05
    assert not psutil.wait_procs(leftovers, 5)[1]
