"""The table of commands. Each imports what it needs when it runs, so that `--help` is instant."""

import typer

app = typer.Typer(
    help="Motion detection for outdoor cameras that ignores trees, waves and clouds.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    app()
