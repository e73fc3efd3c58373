"""A worker's settings."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class WorkerConfig:
    redis_url: str = field(repr=False)
    node: str
    cores: float
    max_cameras: int
    media_dir: Path | None
    recordings_dir: Path
    recordings_days: float
    recordings_gb: float
    health_file: Path | None
    log_level: str
