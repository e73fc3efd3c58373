"""The whole fleet's figures for Prometheus, read from Redis at each scrape."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import get_args

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from leeward.schema.status import State, Status
from leeward.schema.worker import LATENCY_BOUNDS, Latency, Stage, Worker
from leeward_service.backend import Back

router = APIRouter(tags=["Operation"])

CAMERA_COUNTERS = {
    "frames_decoded": "Frames decoded.",
    "frames_analysed": "Frames analysed.",
    "frames_unchanged": "Analysed frames that were like the one before, which the model was spared.",
    "frames_skipped": "Frames decoded but not analysed.",
    "packets_damaged": "Packets that could not be decoded.",
    "reconnects": "Times that the source was opened again.",
    "previews_encoded": "JPEGs encoded for viewers.",
    "messages_dropped": "Messages pushed out of the full buffer while Redis was away.",
}
CAMERA_GAUGES: dict[str, tuple[str, Callable[[Status], float | None]]] = {
    "motion": ("1 while a motion event is open.", lambda status: status.motion),
    "fps": ("Frames analysed in a second, lately.", lambda status: status.fps),
    "lag_seconds": ("From a frame's arrival to its mask, lately.", lambda status: status.lag_seconds),
    "recording_failing": ("1 while recordings cannot be saved.", lambda status: bool(status.recording_error)),
}
WORKER_GAUGES: dict[str, tuple[str, Callable[[Worker], float]]] = {
    "cameras": ("Cameras that the worker runs.", lambda worker: worker.cameras),
    "max_cameras": ("The most cameras that the worker takes.", lambda worker: worker.max_cameras),
    "load_cores": ("Cores that the worker's cameras use.", lambda worker: worker.load),
    "capacity_cores": ("Cores that the worker's cameras may use.", lambda worker: worker.capacity),
}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(backend: Back) -> Response:
    """Every replica reports the whole fleet, so scrape one."""
    fleet = backend.fleet
    scrape = Scrape(
        await fleet.statuses(await backend.cameras.all()),
        await fleet.message_counts(),
        await fleet.workers(),
        await fleet.latencies(),
    )
    return Response(await asyncio.to_thread(generate_latest, scrape), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@dataclass(frozen=True)
class Scrape:
    statuses: dict[str, Status]
    message_counts: dict[tuple[str, str], int]
    workers: list[Worker]
    latencies: dict[str, dict[Stage, Latency]]

    def collect(self) -> Iterator[Metric]:
        yield from self._states()
        yield from self._by_camera()
        yield self._messages()
        yield from self._by_worker()
        yield self._stages()

    def _states(self) -> Iterator[Metric]:
        totals = GaugeMetricFamily("leeward_cameras", "Cameras in each state.", labels=["state"])
        counts = Counter(status.state for status in self.statuses.values())
        for state in get_args(State):
            totals.add_metric([state], counts[state])
        each = GaugeMetricFamily(
            "leeward_camera_state", "1 for its present state.", labels=["camera", "state"]
        )
        for camera, status in self.statuses.items():
            each.add_metric([camera, status.state], 1)
        yield from (totals, each)

    def _by_camera(self) -> Iterator[Metric]:
        for name, meaning in CAMERA_COUNTERS.items():
            counter = CounterMetricFamily(f"leeward_{name}", meaning, labels=["camera"])
            for camera, status in self.statuses.items():
                counter.add_metric([camera], getattr(status.counters, name))
            yield counter
        for name, (meaning, read) in CAMERA_GAUGES.items():
            gauge = GaugeMetricFamily(f"leeward_camera_{name}", meaning, labels=["camera"])
            for camera, status in self.statuses.items():
                if (value := read(status)) is not None:
                    gauge.add_metric([camera], value)
            yield gauge

    def _messages(self) -> Metric:
        """Starts are there from zero, so that `increase` sees a camera's first event."""
        counter = CounterMetricFamily("leeward_events", "Messages published.", labels=["camera", "type"])
        zeros = {(camera, "motion.started"): 0 for camera in self.statuses}
        for labels, count in (zeros | self.message_counts).items():
            counter.add_metric(labels, count)
        return counter

    def _by_worker(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("leeward_workers", "Live worker processes.", len(self.workers))
        for name, (meaning, read) in WORKER_GAUGES.items():
            gauge = GaugeMetricFamily(f"leeward_worker_{name}", meaning, labels=["worker", "node"])
            for worker in self.workers:
                gauge.add_metric([worker.id, worker.node], read(worker))
            yield gauge

    def _stages(self) -> Metric:
        histogram = HistogramMetricFamily(
            "leeward_stage_seconds", "Time that a frame takes in each stage.", labels=["worker", "stage"]
        )
        bounds = [*map(str, LATENCY_BOUNDS), "+Inf"]
        for worker, stages in self.latencies.items():
            for stage, latency in stages.items():
                buckets = list(zip(bounds, accumulate(latency.counts), strict=True))
                histogram.add_metric([worker, stage], buckets, latency.seconds)
        return histogram
