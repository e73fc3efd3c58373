"""What `detect` and `evaluate` share: their options, and how they report progress."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

    from leeward.schema.detection import Detection

MOST_WARNINGS = 10

ModelOption = Annotated[str, typer.Option(metavar="NAME", help="The model: fused, covariance or fccv.")]
EveryOption = Annotated[int, typer.Option(min=1, metavar="N", help="Analyse only frames 1, 1+N, 1+2N, ...")]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="A model's parameter, or sensitivity, width, min_area, cooldown or zones (JSON). Repeatable.",
    ),
]


def detection_settings(model: str, assignments: list[str] | None) -> "Detection":
    """Raises ValueError, naming the key and the cause."""
    from pydantic import ValidationError

    from leeward.models.catalogue import parameters_for
    from leeward.schema.detection import Detection

    general = Detection.model_fields.keys() - {"model"}
    particular = type(parameters_for(model, {})).model_fields.keys() - {"type"}
    values = dict(map(_key_and_value, assignments or ()))
    for key in values:
        if key not in general | particular:
            known = ", ".join([*sorted(general), *sorted(particular)])
            raise ValueError(f"--set {key}: {model} has no such setting; it has {known}")
    try:
        parameters = parameters_for(model, {key: values[key] for key in values if key not in general})
        return Detection(model=parameters, **{key: values[key] for key in values if key in general})
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        raise ValueError(f"--set {key}".strip() + f": {fault['msg'].removeprefix('Value error, ')}") from None


def _key_and_value(assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals or not key:
        raise ValueError(f"--set takes KEY=VALUE, such as sensitivity=0.7, not {assignment!r}")
    try:
        return key, json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.startswith(("[", "{")):
            raise ValueError(f"--set {key}: this is not valid JSON: {error}") from None
        return key, text


def progress_bar() -> "Progress":
    """Drawn on standard error, and only if that is a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    return Progress(
        *columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal
    )


def warn(notes: list[str]) -> None:
    for note in notes[:MOST_WARNINGS]:
        typer.echo(f"Warning: {typer.format_filename(note)}", err=True)
    if len(notes) > MOST_WARNINGS:
        typer.echo(f"... and {len(notes) - MOST_WARNINGS} more warnings", err=True)
