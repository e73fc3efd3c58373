"""Keeping the recordings folder within its limits."""

import logging
import threading
import time

from leeward_workers.config import WorkerConfig
from leeward_workers.recording.retention import prune

log = logging.getLogger(__name__)

PRUNE_SECONDS = 60.0


def start_pruning(config: WorkerConfig) -> None:
    """On a thread of its own, since a network volume can stall for longer than a lease lasts."""

    def prune_for_ever() -> None:
        max_age, max_bytes = config.recordings_days * 86400, round(config.recordings_gb * 1e9)
        while True:
            try:
                prune(config.recordings_dir, max_age, max_bytes, time.time())
            except OSError as error:
                log.warning("Old recordings cannot be deleted: %s", error)
            time.sleep(PRUNE_SECONDS)

    threading.Thread(target=prune_for_ever, name="retention", daemon=True).start()
