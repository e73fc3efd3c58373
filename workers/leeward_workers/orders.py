"""What a worker and its pool processes say to each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from leeward.schema.camera import Registration
from leeward.schema.worker import Latency, Stage
from leeward.store.leases import Lease

Latencies = dict[Stage, Latency]


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    registration: Registration


@dataclass(frozen=True)
class Orders:
    number: int
    cameras: dict[str, Assignment]
    """All that the pool is to run."""
    reasons: dict[str, str]
    """Why those that it ran until now are to stop."""


@dataclass(frozen=True)
class CameraReport:
    cores: float | None
    """None until it has run long enough to tell."""
    motion: bool
    stuck: bool


@dataclass(frozen=True)
class Report:
    orders: int = 0
    """The number of the last orders taken."""
    cameras: dict[str, CameraReport] = field(default_factory=dict)
    """All that may still publish."""
    latencies: Latencies = field(default_factory=dict)


def total(parts: Iterable[Latencies]) -> Latencies:
    sums: Latencies = {}
    for part in parts:
        for stage, latency in part.items():
            sums[stage] = sums[stage] + latency if stage in sums else latency
    return sums
