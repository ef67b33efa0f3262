"""What the commands print. Results go to standard output; all else to standard error."""

import json
import sys
from typing import TYPE_CHECKING

import click

from gridsight import api
from gridsight.answers import Answer, caveats, failure, summary
from gridsight.engine.grid import Json
from gridsight.files import printable

if TYPE_CHECKING:
    from rich.progress import Progress

INTERRUPTED = 130  # the shell's status for Ctrl-C


def emit(record: Json) -> None:
    print(json.dumps(record), flush=True)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def report_failure(file: str, error: Exception, as_json: bool) -> None:
    if as_json:
        emit(failure(file, error))
    else:
        note(f"{file}: {error}")


def print_position(answer: Answer) -> None:
    click.echo(answer.state.to_text())
    for caveat in caveats(answer.to_json()):
        click.echo(f"warning: {caveat}")


def print_plan(answer: Answer, most: int | None = None) -> None:
    assert answer.plan
    click.echo()
    for number, sentence in enumerate(api.explain(answer.plan)[:most], 1):
        click.echo(f"{number}. {sentence}")
    for sentence in summary(answer.plan, answer.sure):
        click.echo(sentence)


def announce_compiling() -> None:
    """Say so if a solver turns out to need compiling."""
    from gridsight.solver.compiled import on_compile

    on_compile(
        lambda: note("Compiling this game's solver: 10 to 20 seconds, the first time only...")
    )


def progress_bar() -> "Progress":
    """It shows on a terminal only, and leaves nothing behind."""
    from rich import progress as columns
    from rich.console import Console

    return columns.Progress(
        columns.TextColumn("{task.description}", markup=False),
        columns.BarColumn(),
        columns.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not sys.stderr.isatty(),
    )
