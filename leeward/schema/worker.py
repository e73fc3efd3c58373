"""What a worker tells the fleet about itself, and which cameras that lets it take."""

from collections.abc import Sequence
from typing import Literal

from leeward.schema.address import Address
from leeward.schema.base import Record
from leeward.schema.camera import Camera

Stage = Literal["decode", "convert", "analyse", "publish"]
LATENCY_BOUNDS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0)  # seconds
UNMEASURED_COST = 0.03  # cores expected of a camera that has not run yet: a substream at 10 frames a second


class Latency(Record):
    counts: tuple[int, ...]
    """How many took at most each of LATENCY_BOUNDS and more than the one before; last, the slower ones."""
    seconds: float

    def __add__(self, other: "Latency") -> "Latency":
        counts = tuple(mine + theirs for mine, theirs in zip(self.counts, other.counts, strict=True))
        return Latency(counts=counts, seconds=self.seconds + other.seconds)


class Worker(Record):
    id: str
    node: str
    pid: int
    cameras: int = 0
    max_cameras: int
    load: float = 0
    """Cores that its cameras use, as measured."""
    capacity: float
    """Cores that its cameras may use."""
    leaving: bool = False
    """It is handing its cameras over."""

    def taking(self, cost: float) -> "Worker":
        """This worker with one more camera."""
        return self.model_copy(update={"cameras": self.cameras + 1, "load": self.load + cost})

    def has_room(self, cost: float) -> bool:
        fits = self.load + cost <= self.capacity or not self.cameras
        return fits and self.cameras < self.max_cameras and not self.leaving


def needs_node(camera: Camera, workers: Sequence[Worker]) -> bool:
    """A webcam's name means a different device on each machine."""
    return (
        camera.node is None
        and len({worker.node for worker in workers}) > 1
        and Address.parse(camera.source).scheme == "webcam"
    )


def eligible(camera: Camera, workers: Sequence[Worker]) -> list[Worker]:
    if needs_node(camera, workers):
        return []
    return [worker for worker in workers if camera.node in (None, worker.node) and not worker.leaving]


def why_pending(camera: Camera, workers: Sequence[Worker], cost: float) -> str:
    if not workers:
        return "no worker is running"
    if needs_node(camera, workers):
        return "a webcam needs a node once workers run on several nodes"
    candidates = eligible(camera, workers)
    if camera.node and not candidates:
        return f"no worker is running on node {camera.node}"
    if any(worker.has_room(cost) for worker in candidates):
        return "waiting for a worker to take it"
    return "every worker that may run it is at capacity"
