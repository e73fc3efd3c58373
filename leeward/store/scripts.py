"""The Lua scripts, which make each change to the store in one atomic step."""

import re
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

from leeward.store import keys

LEASE_SECONDS = 3.0  # a worker unheard for this long is dead


@cache
def script(name: str) -> str:
    """lua/NAME.lua, after the files that its `-- uses` line names and the keys that they mention."""
    text = _read(name)
    uses = re.search(r"^-- uses (.+)$", text, re.MULTILINE)
    text = "".join(map(_read, uses[1].split() if uses else [])) + text
    names = [key for key in vars(keys) if key.isupper() and re.search(rf"\b{key}\b", text)]
    constants = "".join(f"local {key} = '{getattr(keys, key)}'\n" for key in names)
    return f"{constants}local LEASE_MS = {round(LEASE_SECONDS * 1000)}\n{text}"


def timestamp(time: datetime | None = None) -> str:
    """RFC 3339, which Lua cannot write by itself."""
    return (time or datetime.now(UTC)).isoformat(timespec="microseconds").replace("+00:00", "Z")


def _read(name: str) -> str:
    return files(__package__).joinpath("lua", f"{name}.lua").read_text(encoding="utf-8")
