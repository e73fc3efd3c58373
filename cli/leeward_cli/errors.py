"""How a command fails: with one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        typer.echo(f"Error: {typer.format_filename(cause)}", err=True)
        raise typer.Exit(1) from None
