"""`leeward cameras`: add, list and remove the cameras of a running server."""

import json
import sys
from typing import Annotated

import typer

from leeward_cli.analysis_options import ModelOption, SetOption, detection_settings
from leeward_cli.remote import DataDirOption, TokenOption, UrlOption, connected, print_table, printable

cameras = typer.Typer(help="Add, list and remove a running server's cameras.", no_args_is_help=True)

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@cameras.command()
def add(
    camera: Annotated[str, typer.Argument(metavar="ID", help="Letters, digits, - and _.")],
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="Such as rtsp://192.0.2.10/stream2.")],
    name: Annotated[str | None, typer.Option(help="A name for people.")] = None,
    username: Annotated[str | None, typer.Option(help="The camera's user.")] = None,
    password: Annotated[
        str | None,
        typer.Option(help="Its password. Left out, a user's is asked for, or read from standard input."),
    ] = None,
    fps: Annotated[float | None, typer.Option(help="The most frames to analyse in a second.")] = None,
    node: Annotated[str | None, typer.Option(help="Run it only on workers with this node name.")] = None,
    model: ModelOption = "fused",
    assignments: SetOption = None,
    as_json: JsonOption = False,
    url: UrlOption = None,
    token: TokenOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Add a camera."""
    from leeward.schema.address import Address

    with connected(url, token, data_dir) as client:
        settings = detection_settings(model, assignments).model_dump(mode="json", exclude_unset=True)
        settings["model"]["type"] = model
        address = Address.parse(source)
        if (user := username or address.username) and password is None and not address.password:
            password = _ask_password(user)
        given = {"name": name, "username": username, "password": password, "fps": fps, "node": node}
        settings |= {field: value for field, value in given.items() if value is not None}
        added = client.add_camera(camera, source, **settings)
    typer.echo(json.dumps(added.model_dump(mode="json"), indent=2) if as_json else f"Added {added.id}.")


def _ask_password(user: str) -> str:
    if sys.stdin.isatty():
        prompt = f"Password of {printable(user)}"
        return str(typer.prompt(prompt, default="", show_default=False, hide_input=True, err=True))
    if line := sys.stdin.readline():
        return line.rstrip("\r\n")
    raise ValueError(f"give the password of {user} on standard input or with --password")


@cameras.command("list")
def list_(
    as_json: JsonOption = False,
    url: UrlOption = None,
    token: TokenOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """List the cameras, and how each is doing."""
    with connected(url, token, data_dir) as client:
        registered, statuses = client.cameras(), client.statuses()
    pairs = [(camera, statuses[camera.id]) for camera in registered if camera.id in statuses]
    if as_json:
        listed = [{**c.model_dump(mode="json"), "status": s.model_dump(mode="json")} for c, s in pairs]
        typer.echo(json.dumps(listed, indent=2))
    elif not pairs:
        typer.echo("No cameras yet. Add one with: leeward cameras add ID SOURCE")
    else:
        print_table(
            ("id", "name", "state", "motion", "fps", "source"),
            (
                (c.id, c.name or "", s.state, "yes" if s.motion else "no", f"{s.fps:.1f}", c.source)
                for c, s in pairs
            ),
        )
        for camera, status in pairs:
            if status.error:
                typer.echo(printable(f"{camera.id} is {status.state}: {status.error}"))


@cameras.command()
def remove(
    camera: Annotated[str, typer.Argument(metavar="ID")],
    as_json: JsonOption = False,
    url: UrlOption = None,
    token: TokenOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Remove a camera. Its past events stay."""
    with connected(url, token, data_dir) as client:
        client.remove_camera(camera)
    typer.echo(json.dumps({"removed": camera}) if as_json else f"Removed {camera}.")
