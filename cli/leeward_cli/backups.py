"""`leeward backup` and `leeward restore`."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leeward_cli.data_folder import DataFolder
from leeward_cli.errors import one_line_errors
from leeward_cli.server_options import DataDir, OptionalRedisUrl

if TYPE_CHECKING:
    from leeward.store.backup import Totals
    from leeward.store.connection import Client


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write. It will hold passwords.")],
    data_dir: DataDir = None,
    redis_url: OptionalRedisUrl = None,
) -> None:
    """Save cameras, webhooks and history to a file, with the service running or not."""
    from leeward.store.backup import Totals, dump

    folder, totals = DataFolder.at(data_dir), Totals()
    with one_line_errors():
        if not redis_url and not folder.redis.exists():
            raise ValueError(f"{folder.path} holds no Leeward data; give --data-dir or --redis-url")
        with _store(redis_url, folder) as client, tempfile.TemporaryDirectory(dir=file.parent) as scratch:
            draft = Path(scratch, file.name)
            draft.touch(mode=0o600)
            with draft.open("w", encoding="utf-8") as out:
                out.writelines(dump(client, totals))
                out.flush()
                os.fsync(out.fileno())
            draft.replace(file)
    _report("Saved", totals)


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file from `leeward backup`.")],
    data_dir: DataDir = None,
    redis_url: OptionalRedisUrl = None,
) -> None:
    """Load a backup into an empty store."""
    from leeward.store.backup import restore

    with (
        one_line_errors(),
        _store(redis_url, DataFolder.at(data_dir)) as client,
        file.open(encoding="utf-8-sig") as lines,
    ):
        totals = restore(client, lines)
    _report("Restored", totals)


@contextlib.contextmanager
def _store(url: str | None, folder: DataFolder) -> Iterator["Client"]:
    from leeward.store.connection import StoreError, connect, public_url
    from leeward.store.format import stamp
    from leeward_cli.embedded import embedded_server, running_server

    url = url or running_server(folder)
    with contextlib.nullcontext(url) if url else embedded_server(folder) as chosen, connect(chosen) as client:
        try:
            stamp(client)
            yield client
        except StoreError as error:
            raise OSError(f"Redis at {public_url(chosen)} failed: {error}") from None


def _report(verb: str, totals: "Totals") -> None:
    typer.echo(f"{verb} {totals.cameras} cameras, {totals.webhooks} webhooks and {totals.messages} messages")
