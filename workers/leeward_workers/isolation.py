"""Which cameras share a process.

All do, until it fails. A group that keeps failing is halved until the camera at fault is alone,
so finding one among n costs the others about log2(n) short restarts.
"""

import itertools
from collections.abc import Collection
from dataclasses import dataclass

SHARED = 0
FORGIVE_SECONDS = 3600.0  # a group that runs this long rejoins the shared one
MAX_PAUSE_SECONDS = 60.0


@dataclass
class _History:
    failed_at: float
    failures: int = 0
    resume_at: float = 0


class Isolation:
    def __init__(self) -> None:
        self._groups: dict[str, int] = {}
        self._histories: dict[int, _History] = {}
        self._new_groups = itertools.count(SHARED + 1)

    def group(self, camera: str) -> int:
        return self._groups.get(camera, SHARED)

    def paused(self, group: int, now: float) -> bool:
        """Whether its process, having failed with no one else to blame, must wait to start again."""
        return group in self._histories and now < self._histories[group].resume_at

    def failed(self, group: int, cameras: Collection[str], stuck: Collection[str], now: float) -> None:
        """A group's process failed while it ran `cameras`. Those in `stuck` are known to be at fault."""
        again = group in self._histories
        if stuck and (len(cameras) > 1 or group == SHARED):
            for camera in stuck:
                self._set_apart([camera], now)
        elif again and cameras and (len(cameras) > 1 or group == SHARED):
            suspects = sorted(cameras)
            self._set_apart(suspects[::2], now)
            self._set_apart(suspects[1::2], now)
        else:
            history = self._histories.setdefault(group, _History(now))
            history.failed_at, history.failures = now, min(history.failures + 1, 10)
            history.resume_at = now + (min(2.0**history.failures, MAX_PAUSE_SECONDS) if again else 0)

    def forgive(self, cameras: Collection[str], now: float) -> None:
        """Forget old failures, and cameras other than these."""
        self._histories = {
            group: history
            for group, history in self._histories.items()
            if now - history.failed_at < FORGIVE_SECONDS
        }
        self._groups = {
            camera: group
            for camera, group in self._groups.items()
            if camera in cameras and group in self._histories
        }

    def _set_apart(self, cameras: list[str], now: float) -> None:
        group = next(self._new_groups)
        self._histories[group] = _History(now)
        self._groups |= dict.fromkeys(cameras, group)
