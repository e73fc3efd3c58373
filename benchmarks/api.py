"""Times the API, small and large, on a real Redis. A stand-in publishes for the workers.

python -m benchmarks.api [--only idle cameras history subscribers viewers]
"""

import argparse
import asyncio
import math
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from leeward.schema.message import Message, Track
from leeward.schema.status import Counters
from leeward.store import keys
from tests.support.api import TOKEN, ApiServer, PlayedWorker
from tests.support.processes import wait_for
from tests.support.servers import RedisServer

REPEATS = 15
HISTORY_SPAN = timedelta(days=29)
EVENT_LIFE = ("motion.started", "motion.updated", "motion.updated", "motion.ended")
JPEG_BYTES = 40_000  # a 640x360 picture
STREAM_RATE, STREAM_SECONDS = 10, 10


@dataclass
class Bench:
    redis: RedisServer
    api: ApiServer
    worker: PlayedWorker

    def cpu_seconds(self) -> float:
        """Of the API and Redis together."""
        return sum(sum(psutil.Process(server.pid).cpu_times()[:2]) for server in (self.api, self.redis))

    def time(self, name: str, path: str, method: str = "GET", body: object = None) -> None:
        seconds, cpu = [], self.cpu_seconds()
        for _ in range(REPEATS):
            start = time.perf_counter()
            self.api.http.request(method, path, json=body).raise_for_status()
            seconds.append(time.perf_counter() - start)
        report(name, seconds, f"{(self.cpu_seconds() - cpu) / REPEATS * 1000:.0f} ms")

    def add_cameras(self, numbers: range) -> None:
        """Each has two zones of eight corners, and has sent every type of message."""
        turns = [n * math.tau / 8 for n in range(8)]
        polygon = [(0.5 + 0.4 * math.cos(turn), 0.5 + 0.4 * math.sin(turn)) for turn in turns]
        names = [f"camera-{n}" for n in numbers]
        for name in names:
            self.api.add_camera(name, zones=[{"name": zone, "polygon": polygon} for zone in ("path", "lawn")])
        self.worker.take(*names, fps=10, lag_seconds=0.004, counters=Counters(frames_decoded=123_456))
        for name in names:
            for kind in "camera.offline", "camera.online", "scene.changed", *EVENT_LIFE:
                self.worker.say(name, kind, event_id="event" if kind in EVENT_LIFE else None)


@contextmanager
def bench() -> Iterator[Bench]:
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), "--appendonly", "no") as redis,
        ApiServer(Path(folder), redis.url) as api,
    ):
        api.http.get("/readyz")
        yield Bench(redis, api, PlayedWorker(redis.url))


def report(name: str, seconds: list[float], cpu: str) -> None:
    times = f"{statistics.median(seconds) * 1000:.1f} ms | {max(seconds) * 1000:.1f} ms"
    print(f"| {name} | {times} | {cpu} |", flush=True)


def idle(bench: Bench) -> None:
    cpu, seconds = bench.cpu_seconds(), 20
    time.sleep(seconds)
    print(f"| idle | | | {(bench.cpu_seconds() - cpu) / seconds:.2%} of a core |", flush=True)


def cameras(bench: Bench) -> None:
    with bench.worker:
        for numbers in range(10), range(10, 1000):
            bench.add_cameras(numbers)
            among = f"{numbers.stop:,} cameras"
            bench.time(f"{among}: list", "/api/v1/cameras")
            bench.time(f"{among}: all statuses", "/api/v1/status")
            bench.time(f"{among}: read one", "/api/v1/cameras/camera-5")
            bench.time(f"{among}: change one", "/api/v1/cameras/camera-5", "PATCH", {"sensitivity": 0.6})
            bench.time(f"{among}: /metrics", "/metrics")


def history(bench: Bench) -> None:
    for count in 1000, 1_000_000:
        bench.redis.client.flushall()
        start = datetime.now(UTC) - HISTORY_SPAN
        middle, cursor = _fill_history(bench, count, start)
        day = f"since={middle:%FT%TZ}&until={middle + timedelta(days=1):%FT%TZ}"
        for name, query in {
            "newest page": "",
            "page in the middle": f"cursor={cursor}",
            "one camera": "camera=camera-7",
            "a camera seen only at the start": "camera=camera-0",
            "camera, type and zone": "camera=camera-7&type=motion.ended&zone=lawn",
            "five cameras, two types": "type=motion.started&type=motion.ended"
            + "".join(f"&camera=camera-{n}" for n in range(1, 6)),
            "100 cameras": "&".join(f"camera=camera-{n}" for n in range(100)),
            "one day": day,
            "one camera on one day": f"camera=camera-7&{day}",
            "no match": "zone=nowhere",
        }.items():
            bench.time(f"{count:,} messages: {name}", f"/api/v1/events?{query}")


def _fill_history(bench: Bench, count: int, start: datetime) -> tuple[datetime, str]:
    """Motion on 100 cameras. Returns the time and the id of the middle message once all are indexed."""
    rng, client, box = random.Random(0), bench.redis.client, (0.1234, 0.2345, 0.3456, 0.4567)
    track = Track(id=1, box=box, path=((0.1234, 0.2345),) * 8)
    writes = client.pipeline(transaction=False)
    for n in range(count):
        stamp = start + HISTORY_SPAN * n / count
        message = Message(
            id=f"{int(stamp.timestamp() * 1000)}-0",
            type=EVENT_LIFE[n % 4],
            camera=f"camera-{rng.randrange(1, 100) if n > 8 else 0}",
            time=stamp,
            event_id=f"{n // 4:029}",
            zones=tuple(rng.sample(("path", "lawn", "door"), rng.randrange(3))),
            boxes=(box,),
            tracks=(track,),
        )
        writes.xadd(keys.EVENTS, {"data": message.to_json()}, message.id)
        if n == count // 2:
            middle = stamp, message.id
        if len(writes) == 1000 or n == count - 1:
            writes.execute()
    wait_for(lambda: client.get(keys.INDEXED) == message.id.encode(), 600)
    return middle


def subscribers(bench: Bench) -> None:
    def publish(stamp: str) -> None:
        bench.worker.say("camera-0", reason=stamp)

    asyncio.run(_fan_out(bench, "200 SSE subscribers", 200, "/api/v1/events/stream", publish))


def viewers(bench: Bench) -> None:
    def publish(stamp: str) -> None:
        bench.worker.show("camera-0", "overlay", stamp.encode().rjust(JPEG_BYTES))

    asyncio.run(_fan_out(bench, "50 MJPEG viewers", 50, "/api/v1/cameras/camera-0/overlay.mjpg", publish))


async def _fan_out(bench: Bench, name: str, clients: int, path: str, publish: Callable[[str], None]) -> None:
    """The time from each publication to its arrival at each client."""

    async def listen() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", bench.api.port, limit=2**20)
        writer.write(f"GET {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        while True:
            stamp = (await reader.readuntil(b"=sent")).removesuffix(b"=sent").rpartition(b"<")[2]
            delays.append(time.perf_counter() - float(stamp))

    delays: list[float] = []
    with bench.worker:
        bench.add_cameras(range(1))
        listeners = [asyncio.create_task(listen()) for _ in range(clients)]
        await asyncio.sleep(2)
        cpu, start = bench.cpu_seconds(), time.perf_counter()
        for _ in range(STREAM_RATE * STREAM_SECONDS):
            publish(f"<{time.perf_counter()}=sent")
            await asyncio.sleep(1 / STREAM_RATE)
        share = (bench.cpu_seconds() - cpu) / (time.perf_counter() - start)
        arrived = len(delays) / (len(listeners) * STREAM_RATE * STREAM_SECONDS)
    report(f"{name}, {STREAM_RATE} a second, {arrived:.0%} arrived", delays, f"{share:.1%} of a core")


PARTS = {part.__name__: part for part in (idle, cameras, history, subscribers, viewers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    chosen = parser.parse_args().only
    print("| what | median | slowest | CPU, API and Redis |\n|---|---:|---:|---:|")
    for name in chosen:
        with bench() as fresh:
            PARTS[name](fresh)


if __name__ == "__main__":
    main()
