"""`leeward events`: a running server's past messages, or its new ones as they come."""

import json
from datetime import datetime
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leeward_cli.remote import DataDirOption, TokenOption, UrlOption, connected, printable

if TYPE_CHECKING:
    from leeward.schema.message import Message

DEFAULT_LIMIT = 20
ROW = "{:19}  {:14}  {:16}  {}"  # fixed widths, since rows are printed as they come


def events(
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Print new messages until Ctrl-C.")] = False,
    camera: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only its. Repeatable.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Such as motion.started. Repeatable.")
    ] = None,
    zone: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only in it. Repeatable.")] = None,
    since: Annotated[
        datetime | None,
        typer.Option(
            parser=datetime.fromisoformat,
            metavar="TIME",
            help="Past messages from then on, such as 2027-01-02T18:00; local time unless it has a zone.",
        ),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10_000_000,
            metavar="N",
            help=f"At most the last N past messages: {DEFAULT_LIMIT}, all with --since, none with --follow.",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")] = False,
    url: UrlOption = None,
    token: TokenOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show a running server's events, oldest first."""
    filters: dict[str, Any] = {"camera": camera or (), "type": types or (), "zone": zone or ()}
    if limit is None and not since:
        limit = 0 if follow else DEFAULT_LIMIT
    with connected(url, token, data_dir) as client:
        new = client.events(**filters) if follow else None
        past = list(islice(client.history(**filters, since=since), limit))[::-1]
        if new and past:
            new = client.events(**filters, after=past[-1].id)
        if not as_json:
            typer.echo(ROW.format("time", "type", "camera", "details") if past or new else "No events.")
        for message in chain(past, new or ()):
            typer.echo(json.dumps(json.loads(message.to_json())) if as_json else _row(message))


def _row(message: "Message") -> str:
    details = [
        f"{message.duration:.1f} s" if message.duration else None,
        f"in {', '.join(message.zones)}" if message.zones else None,
        f"({message.reason})" if message.reason else None,
    ]
    time = f"{message.time.astimezone():%Y-%m-%d %H:%M:%S}"
    return printable(ROW.format(time, message.type, message.camera, " ".join(filter(None, details))).rstrip())
