"""What the commands that talk to a running server share: finding it, signing in, and printing safely."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from leeward.client import Client

PANEL = "Server"
UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url",
        envvar="LEEWARD_URL",
        metavar="URL",
        help="The server; http://127.0.0.1:8000 by default.",
        rich_help_panel=PANEL,
    ),
]
TokenOption = Annotated[
    str | None,
    typer.Option(
        "--token",
        envvar="LEEWARD_TOKEN",
        metavar="TOKEN",
        help="Its token; for a server on this machine, the one in the data folder by default.",
        rich_help_panel=PANEL,
    ),
]
DataDirOption = Annotated[
    Path | None,
    typer.Option(
        envvar="LEEWARD_DATA_DIR",
        metavar="DIR",
        help="The data folder, if `leeward serve` was given one.",
        rich_help_panel=PANEL,
    ),
]


@contextmanager
def connected(url: str | None, token: str | None, data_dir: Path | None) -> Iterator["Client"]:
    """A client. Whatever it raises ends the command with one line."""
    from leeward.client import Client, LeewardError, is_loopback, server_url

    try:
        if not token and is_loopback(server_url(url)):
            token = _local_token(data_dir)
        with Client(url, token) as client:
            yield client
    except (LeewardError, ValueError) as error:
        cause = str(error)
        if isinstance(error, LeewardError) and error.status == 401:
            cause = "the server refused the token" if token else "the server needs a token"
            cause += "; give it with --token or LEEWARD_TOKEN, or a local server's folder with --data-dir"
        typer.echo(f"Error: {printable(cause)}", err=True)
        raise typer.Exit(1) from None


def _local_token(data_dir: Path | None) -> str | None:
    from leeward_cli.data_folder import DataFolder

    file = DataFolder.at(data_dir).token_file
    try:
        return file.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ValueError(f"{file}: {error.strerror}") from None


def printable(text: str) -> str:
    """One line that a terminal shows and never obeys."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # one row a line, for grep
    console.print(table)
