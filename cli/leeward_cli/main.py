"""The table of commands. Each imports what it needs when it runs, so that `--help` is instant."""

import typer

from leeward_cli.backups import backup, restore
from leeward_cli.cameras import cameras
from leeward_cli.detect import detect
from leeward_cli.evaluate import evaluate
from leeward_cli.events import events
from leeward_cli.servers import api, compile_kernels, serve, worker

app = typer.Typer(
    help="Motion detection for outdoor cameras that ignores trees, waves and clouds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve)
app.command()(api)
app.command()(worker)
app.add_typer(cameras, name="cameras")
app.command()(events)
app.command()(detect)
app.command()(evaluate)
app.command()(backup)
app.command()(restore)
app.command("compile")(compile_kernels)


def main() -> None:
    app()
