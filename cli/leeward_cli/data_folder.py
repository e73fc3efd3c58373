"""What `leeward serve` keeps on disk."""

import fcntl
import os
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

LOCK_PATIENCE_SECONDS = 5.0  # a server whose parent was killed takes a moment to save and exit


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @classmethod
    def at(cls, path: Path | None) -> "DataFolder":
        """The given folder, or the user's default one."""
        return cls((path or user_data_path("leeward")).expanduser().absolute())

    @property
    def token_file(self) -> Path:
        return self.path / "token"

    @property
    def recordings(self) -> Path:
        return self.path / "recordings"

    @property
    def redis(self) -> Path:
        return self.path / "redis"

    def token(self) -> str:
        """The stored token, made on first use."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.token_file.touch(mode=0o600)
        token = self.token_file.read_text(encoding="utf-8-sig").strip()
        if not token:
            token = secrets.token_urlsafe(32)
            self.token_file.write_text(token + "\n", encoding="utf-8")
        return token

    def lock(self) -> int:
        """A descriptor that keeps other servers out for as long as any process holds it."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.redis.mkdir(mode=0o700, exist_ok=True)
        descriptor = os.open(self.redis, os.O_RDONLY)
        deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    os.close(descriptor)
                    raise OSError(
                        f"another Leeward is using {self.path}; stop it or choose another --data-dir"
                    ) from None
                time.sleep(0.05)
            else:
                return descriptor
