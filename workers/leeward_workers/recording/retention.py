"""Deleting old recordings. Any number of workers may do so in one folder at the same time."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, get_args

from leeward.schema.message import EVENT_ID_PATTERN
from leeward.schema.recording import Recording

UNFINISHED = ".part"
ABANDONED_AFTER = 3600.0  # seconds; an unfinished file that is older has lost its worker

_KINDS = "|".join(map(re.escape, get_args(Recording)))
_OURS = re.compile(rf"{EVENT_ID_PATTERN}-({_KINDS})({re.escape(UNFINISHED)})?")


class _File(NamedTuple):
    modified: float
    path: str
    size: int


def prune(folder: Path, max_age_seconds: float, max_bytes: int, now: float) -> int:
    """Delete recordings that are too old, then the oldest until the rest fit. Returns how many went.

    Only files named as Leeward names them are counted or touched, and no link is followed.
    """
    files = sorted(_recordings(folder))
    excess = sum(file.size for file in files) - max_bytes
    deleted = 0
    for file in files:
        age = now - file.modified
        if age > ABANDONED_AFTER if file.path.endswith(UNFINISHED) else age > max_age_seconds or excess > 0:
            with suppress(OSError):  # one file that cannot go must not keep the others
                Path(file.path).unlink(missing_ok=True)
                excess -= file.size
                deleted += 1
    return deleted


def _recordings(folder: Path | str) -> Iterator[_File]:
    for camera in _entries(folder):
        if camera.is_dir(follow_symlinks=False):
            for entry in _entries(camera.path):
                if _OURS.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                    with suppress(FileNotFoundError):
                        facts = entry.stat(follow_symlinks=False)
                        yield _File(facts.st_mtime, entry.path, facts.st_size)


def _entries(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        yield from entries
