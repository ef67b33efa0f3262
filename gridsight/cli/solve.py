"""`gridsight solve`, for one input or as a stream."""

import io
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

import click

from gridsight.answers import Answer, Request, failure, understood
from gridsight.cli import options, output
from gridsight.engine import limits
from gridsight.engine.decoding import TOO_LONG, load_json
from gridsight.engine.errors import BadPosition, CannotWrite, GridsightError
from gridsight.files import WRITERS, bounded, contents, printable, same_file
from gridsight.games import GAMES
from gridsight.positions import parse

LONG_SEARCH = 1.0  # seconds, from which a search shows progress and can be cut short


@click.command()
@click.argument("file", metavar="INPUT")
@options.game
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PICTURE",
    help="Save the moves drawn on the picture (.png, .jpg or .webp).",
)
@click.option("--steps", is_flag=True, help="With --out, also save a picture of every step.")
@options.as_json
@options.solving
def solve(file: str, out: Path | None, steps: bool, as_json: bool, **flags: Any) -> None:
    """Find the best moves.

    INPUT is a screenshot, a position as JSON or typed text, or a level file; - is standard input.

    `solve - --json` is a stream for bots: one JSON position a line in, one answer a line out.
    """
    request = options.request_of(flags)
    check_out(file, out, steps, as_json)
    if file == "-" and as_json:
        sys.exit(int(stream(request)))
    try:
        data = bounded(sys.stdin.buffer) if file == "-" else contents(file)
        if out and is_input(out, file, data):
            raise click.UsageError("--out would overwrite the input: give another name")
        answer = watched(understood(file, data, request), request)
    except GridsightError as error:
        output.report_failure(file, error, as_json)
        sys.exit(1)
    assert answer.plan
    try:
        if as_json:
            output.emit(answer.to_json())
        else:
            output.print_position(answer)
            output.print_plan(answer)
    finally:  # also when a pipe closes early, as that of `| head` does
        if out:
            save(answer, out, steps, partial(is_input, file=file, data=data))


def save(answer: Answer, out: Path, steps: bool, is_input: Callable[[Path], bool]) -> None:
    from gridsight.drawing.saving import save_plan

    assert answer.plan
    try:
        saved = save_plan(answer.reading or answer.state, answer.plan, out, steps, is_input)
    except CannotWrite as error:
        raise click.ClickException(printable(str(error))) from None
    rest = f", and each step: {saved[1]} to {saved[-1].name}" if saved[1:] else ""
    output.note(f"Saved {out}{rest}")


def check_out(file: str, out: Path | None, steps: bool, as_json: bool) -> None:
    if steps and not out:
        raise click.UsageError("--steps needs --out PICTURE, after which the steps are named")
    if not out:
        return
    if file == "-" and as_json:
        raise click.UsageError("the stream draws no pictures: leave out --out, or --json")
    if out.suffix.lower() not in WRITERS:
        raise click.UsageError(f"end the name of --out in one of {', '.join(WRITERS)}")


def is_input(path: Path, file: str, data: bytes) -> bool:
    """Standard input has no name, so its bytes tell."""
    if file != "-":
        return same_file(path, file)
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except (OSError, ValueError):
        return False


def watched(answer: Answer, request: Request) -> Answer:
    """Solve. A long search shows its progress, and Ctrl-C ends it with the best plan so far."""
    output.announce_compiling()
    seconds = GAMES[answer.state.game].seconds if request.seconds is None else request.seconds
    if seconds < LONG_SEARCH:
        return answer.solved(request)
    stop = Event()

    def interrupt(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second one ends the program

    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        bar = stack.enter_context(output.progress_bar())
        title = f"Thinking for up to {seconds:g} s (Ctrl-C takes the best so far)"
        task = bar.add_task(title, total=None)
        return answer.solved(
            request,
            stop=stop,
            progress=lambda points: bar.update(task, description=f"{title}: {points:,} points"),
        )


def stream(request: Request) -> bool:
    """Answer each line of standard input. True if any could not be answered."""
    output.announce_compiling()
    failed = False
    for number, line in enumerate(input_lines(), 1):
        if not line.strip():
            continue
        try:
            if len(line) > limits.TEXT_BYTES:
                raise BadPosition(TOO_LONG)
            position = load_json(line.strip())
            if not isinstance(position, dict):
                raise BadPosition("this is no position: send one JSON object a line")
            state = parse(position, request.game, **request.options)
            output.emit(Answer("-", state).solved(request).to_json())
        except GridsightError as error:
            message = str(error).replace("line 1, column", "column", 1)
            output.emit(failure("-", BadPosition(f"line {number}: {message}")))
            failed = True
    return failed


def input_lines() -> Iterator[str]:
    """Each line as soon as it arrives. One that is too long is cut just past the limit."""
    raw = sys.stdin.buffer
    start = raw.peek(4) if isinstance(raw, io.BufferedReader) else b""
    text = io.TextIOWrapper(raw, json.detect_encoding(start), errors="replace", newline="\n")
    while line := text.readline(limits.TEXT_BYTES + 1):
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(limits.TEXT_BYTES)
