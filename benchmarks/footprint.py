"""What Leeward costs besides analysis: starting, idling, and Redis's work for each camera.

    python -m benchmarks.footprint [VIDEO...]

Each VIDEO is also timed through `leeward detect`.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.capacity import cpu_seconds
from tests.support.leeward import LEEWARD, Service
from tests.support.processes import wait_for
from tests.support.rtsp import quiet, walk, write_footage

CAMERAS = 16
SECONDS = 20


def row(what: str, value: str) -> None:
    print(f"| {what} | {value} |", flush=True)


def command_seconds(*command: object, runs: int = 5) -> str:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return f"{statistics.median(times):.2f} s"


def start_up(folder: Path, label: str, env: dict[str, str]) -> None:
    began = time.monotonic()
    with Service(folder / label, "--demo", env=env) as service:
        ready = time.monotonic() - began
        wait_for(lambda: service.status("garden")["counters"]["frames_analysed"] > 1, 300, 0.1)
        row(
            f"`serve`, {label} cache: API ready, first mask",
            f"{ready:.1f} s, {time.monotonic() - began:.1f} s",
        )


def idle(folder: Path) -> None:
    with Service(folder / "idle") as service:
        time.sleep(10)
        family = service.family()
        before = cpu_seconds(family)
        time.sleep(SECONDS)
        megabytes = sum(process.memory_full_info().pss for process in family) / 1e6
        row(
            "no cameras: CPU, memory",
            f"{(cpu_seconds(family) - before) / SECONDS:.2%} of a core, {megabytes:.0f} MB",
        )


def redis_load(folder: Path, footage: Path) -> None:
    """The worker's and the API's own traffic is counted in with the cameras'."""
    with Service(folder / footage.stem, "--media-dir", footage.parent) as service, service.redis as redis:
        for number in range(CAMERAS):
            service.add(f"camera-{number}", f"file://{footage.name}")
        service.wait_for_state(f"camera-{CAMERAS - 1}", "online")
        time.sleep(10)
        server = [psutil.Process(redis.info()["process_id"])]
        before, cpu = redis.info(), cpu_seconds(server)
        time.sleep(SECONDS)
        after, cpu = redis.info(), cpu_seconds(server) - cpu
        requests, received, written = (
            (after[name] - before[name]) / SECONDS / CAMERAS
            for name in ("total_reads_processed", "total_net_input_bytes", "aof_current_size")
        )
        masks = redis.memory_usage("leeward:masks:camera-0")
        row(
            f"Redis, each {footage.stem} camera of {CAMERAS}",
            f"{cpu / SECONDS / CAMERAS:.3%} of a core, {requests:.1f} requests/s, {received / 1000:.1f} kB/s in, "
            f"{written * 3600 / 1e6:.2f} MB/h to disk, {masks / 1000:.0f} kB of masks",
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("videos", nargs="*", type=Path)
    videos = parser.parse_args().videos
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    subprocess.run([*LEEWARD, "compile"], check=True)
    print("| what | measured |\n|---|---|")
    row("`import leeward`, with Python's own start", command_seconds(sys.executable, "-c", "import leeward"))
    row("`leeward --help`", command_seconds(*LEEWARD, "--help"))
    for video in videos:
        row(f"`leeward detect {video.name}`", command_seconds(*LEEWARD, "detect", video, runs=3))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        start_up(folder, "cold", {"NUMBA_CACHE_DIR": str(folder / "kernels")})
        start_up(folder, "warm", {})
        idle(folder)
        redis_load(folder, write_footage(folder / "quiet.mp4", quiet))
        redis_load(folder, write_footage(folder / "busy.mp4", lambda at: walk(at, enters=0), seconds=3))


if __name__ == "__main__":
    main()
