"""Cameras per core over real RTSP, with every frame analysed: Leeward, a hand-written script, and decoding alone.

    python -m benchmarks.capacity FOOTAGE... [--cameras 1 8 32]

FOOTAGE is an H.264 or H.265 file, or `quiet` for a generated scene in which nothing moves. Every camera has a
publisher of its own, so frames do not arrive in step. CPU time counts all of a contender's processes and its Redis.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import av
import psutil

from benchmarks.rivals import FRAMES_KEY
from leeward.schema.detection import Detection
from leeward.video.scenes import SCENES
from tests.support.docs import ROOT
from tests.support.leeward import Role, Service
from tests.support.processes import wait_for
from tests.support.rtsp import RtspServer, write_footage
from tests.support.servers import RedisServer

WIDTH = Detection().width
SETTLING_SECONDS = 6
KEEPING_UP = 0.97  # of the source's frames


@dataclass
class Usage:
    cores: float
    frames: float
    """Analysed in a second, by all cameras."""
    megabytes: float


def cpu_seconds(processes: list[psutil.Process]) -> float:
    """From each process's CPU clock, which unlike its tick counts is exact."""
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


def measure(processes: list[psutil.Process], frame_rate: Callable[[float], float], seconds: float) -> Usage:
    """`frame_rate` waits for the given time, and says how fast frames were analysed meanwhile."""
    time.sleep(SETTLING_SECONDS)
    cpu, began = cpu_seconds(processes), time.monotonic()
    frames = frame_rate(seconds)
    cores = (cpu_seconds(processes) - cpu) / (time.monotonic() - began)
    return Usage(cores, frames, sum(process.memory_full_info().pss for process in processes) / 1e6)


def run_rival(name: str, urls: list[str], folder: Path, seconds: float) -> Usage:
    with RedisServer(folder / name, "--appendonly", "no") as redis:

        def count() -> list[float]:
            return [float(word) for word in (redis.client.get(FRAMES_KEY) or b"0 0").split()]

        def frame_rate(seconds: float) -> float:
            before = count()
            time.sleep(seconds)
            after = count()
            return (after[0] - before[0]) / (after[1] - before[1])

        command = [sys.executable, "-m", "benchmarks.rivals", name, redis.url, WIDTH, *urls]
        with Role(command, folder / f"{name}.log", env={"PYTHONPATH": str(ROOT)}) as rival:
            wait_for(lambda: count()[0], 120)
            return measure([*rival.family(), psutil.Process(redis.pid)], frame_rate, seconds)


def run_leeward(urls: list[str], folder: Path, seconds: float) -> tuple[Usage, float]:
    """Also returns the 99th percentile of ms from decoding to a subscriber."""
    cameras = [f"camera-{number}" for number in range(len(urls))]
    with Service(Path(tempfile.mkdtemp(dir=folder)), "--cores", 100) as service, service.redis as redis:
        for camera, url in zip(cameras, urls, strict=True):
            service.add(camera, url, fps=120)
        for camera in cameras:
            service.wait_for_state(camera, "online")

        def newest_masks() -> Iterator[tuple[int, float]]:
            for camera in cameras:
                [(_, fields)] = redis.xrevrange(f"leeward:masks:{camera}", count=1)
                yield int(fields[b"seq"]), datetime.fromisoformat(fields[b"time"].decode()).timestamp()

        def frame_rate(seconds: float) -> float:
            before = list(newest_masks())
            time.sleep(seconds)
            return sum((b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(before, newest_masks(), strict=True))

        usage = measure(service.family(), frame_rate, seconds)

        cursors = {f"leeward:masks:{camera}".encode(): f"{time.time() * 1000:.0f}" for camera in cameras}
        delays, end = [], time.monotonic() + seconds / 2
        while time.monotonic() < end:
            found, now = redis.xread(cursors, block=2000), time.time()
            for key, entries in found:
                cursors[key] = entries[-1][0]
                delays += [now - datetime.fromisoformat(f[b"time"].decode()).timestamp() for _, f in entries]
        return usage, 1000 * statistics.quantiles(delays, n=100, method="inclusive")[-1]


def quiet_footage(folder: Path) -> Path:
    """Like a substream: 640x360, 15 frames a second, 800 kbit/s."""
    clean = write_footage(folder / "clean.mp4", SCENES["still"]().render, seconds=20, fps=15)
    encoding = ["-c:v", "libx264", "-b:v", "800k", "-g", "30", "-bf", "0"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", clean, *encoding, folder / "quiet.mp4"], check=True)
    return folder / "quiet.mp4"


def compare(footage: Path, count: int, folder: Path, seconds: float) -> str:
    with av.open(str(footage)) as container:
        rate = float(container.streams.video[0].average_rate)
    with RtspServer(folder) as server, contextlib.ExitStack() as publishers:
        for number in range(count):
            publishers.enter_context(server.publish(footage, f"camera-{number}"))
        urls = [server.url(f"camera-{number}") for number in range(count)]
        ours, p99 = run_leeward(urls, folder, seconds)
        script, limit = (run_rival(name, urls, folder, seconds) for name in ("script", "decoding"))

    def per_core(usage: Usage) -> float:
        return usage.frames / rate / usage.cores

    def cell(usage: Usage) -> str:
        done = usage.frames / (count * rate)
        return f"{per_core(usage):.1f}" + (f" ({done:.0%} of frames)" if done < KEEPING_UP else "")

    cells = [
        footage.stem,
        count,
        cell(ours),
        cell(script),
        cell(limit),
        f"{per_core(ours) / per_core(script):.2f}x",
    ]
    cells += [f"{ours.cores:.2f}", f"{ours.megabytes:.0f}", f"{p99:.1f}"]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("footage", nargs="+")
    parser.add_argument("--cameras", nargs="+", type=int, default=[1, 8, 32])
    parser.add_argument("--seconds", type=float, default=20, help="of each measurement")
    options = parser.parse_args()
    print("| footage | cameras | Leeward | script | decoding alone | against script | cores | MB | p99 ms |")
    print("|---|" + "---:|" * 8)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.footage:
            footage = quiet_footage(Path(scratch)) if name == "quiet" else Path(name).resolve()
            for count in options.cameras:
                print(compare(footage, count, Path(scratch), options.seconds), flush=True)


if __name__ == "__main__":
    main()
