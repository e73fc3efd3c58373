"""The version of what is stored, so that no release misreads a later one's data."""

from leeward.store import keys
from leeward.store.connection import AsyncClient, Client

FORMAT_VERSION = 1


class FormatError(ValueError):
    """Stored data that this release must not touch."""


def check_version(version: int, holder: str) -> None:
    if version > FORMAT_VERSION:
        raise FormatError(
            f"{holder} holds data in format {version}, and this Leeward reads up to {FORMAT_VERSION}; "
            "upgrade Leeward"
        )


def stamp(client: Client) -> None:
    """Mark an empty store as ours, and refuse a newer one."""
    client.set(keys.FORMAT, FORMAT_VERSION, nx=True)
    _check_stored(client.get(keys.FORMAT) or b"")


async def stamp_async(client: AsyncClient) -> None:
    await client.set(keys.FORMAT, FORMAT_VERSION, nx=True)
    _check_stored(await client.get(keys.FORMAT) or b"")


def _check_stored(stored: bytes | str) -> None:
    if not stored.isdigit():
        raise FormatError(f"Redis holds data in an unknown format: {keys.FORMAT} is not a number")
    check_version(int(stored), "Redis")
