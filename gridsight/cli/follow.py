"""`gridsight follow`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridsight import api
from gridsight.answers import Request
from gridsight.cli import options, output
from gridsight.engine.errors import CannotWrite, GridsightError
from gridsight.engine.grid import counted
from gridsight.files import printable

if TYPE_CHECKING:
    from gridsight.follow.advice import Advice
    from gridsight.follow.review import Review
    from gridsight.follow.watcher import Frame

SCREEN = "screen"
HEADINGS = {"gap": ", after moves that were not seen", "new game": ", of a new game"}
NEXT_STEPS = 3  # that are printed: a longer plan would push the board off the terminal


@click.command()
@click.argument("source")
@options.game
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save the review of the game in this folder.",
)
@options.as_json
@options.solving
def follow(source: str, out: Path | None, as_json: bool, **flags: Any) -> None:
    """Follow a whole game, with a hint for each new position.

    SOURCE is a recording (MP4, MOV, WebM or GIF), a folder into which screenshots are synced, or
    the word screen. A folder or the screen is followed until Ctrl-C.
    """
    from gridsight.follow.review import Review

    output.announce_compiling()
    live, status = source == SCREEN or Path(source).is_dir(), 0
    try:
        with ExitStack() as stack:
            outcomes = opened(source, options.request_of(flags))
            review = Review(out, Path(source).name) if out else None
            if review:
                stack.callback(conclude, review, as_json)
            for outcome in outcomes:
                if isinstance(outcome, tuple):
                    output.report_failure(*outcome, as_json)
                    status = 1
                    continue
                if review:
                    review.add(outcome)
                if as_json:
                    output.emit(outcome.to_json())
                elif live or not review:
                    print_advice(outcome)
    except KeyboardInterrupt:
        status = status if live else output.INTERRUPTED
    except CannotWrite as error:
        raise click.ClickException(printable(str(error))) from None
    except GridsightError as error:
        output.report_failure(source, error, as_json)
        status = 1
    sys.exit(status)


def conclude(review: "Review", as_json: bool) -> None:
    if not review.entries:
        return
    page = review.write_page()
    for entry in () if as_json else review.mistakes:
        click.echo(f"Position {entry.number}, at {entry.clock}: {entry.cost}")
    output.note(f"Saved the review of {counted(len(review.entries), 'position')}: {page}")


def opened(source: str, request: Request) -> Iterator["Advice | tuple[str, GridsightError]"]:
    """Check the source, and give what will come of it."""
    from gridsight.follow import screen, sources
    from gridsight.follow.advice import Adviser
    from gridsight.follow.folder import Folder
    from gridsight.follow.recording import Recording
    from gridsight.follow.tracker import Tracker

    adviser = Adviser(Tracker(request))
    if source == SCREEN:
        output.note("Following the screen (Ctrl-C stops it). Keep the whole board in sight.")
        return sources.from_frames(source, screen.frames(), adviser)
    if Path(source).is_dir():
        folder = Folder(Path(source))
        output.note(f"Following the screenshots that arrive in {source} (Ctrl-C stops it)")
        return sources.from_screenshots(folder, adviser)
    recording = Recording(Path(source))
    return sources.from_frames(
        source, with_progress(recording.frames(), recording.seconds), adviser
    )


def with_progress(frames: Iterator["Frame"], seconds: float) -> Iterator["Frame"]:
    with output.progress_bar() as bar:
        task = bar.add_task("Following", total=seconds)
        for frame in frames:
            done = min(1, frame.seconds / seconds) if seconds else 1
            bar.update(task, completed=frame.seconds, description=f"Following: {done:.0%}")
            yield frame


def print_advice(advice: "Advice") -> None:
    position = advice.rest.position
    click.echo(f"\nAt {advice.rest.seconds:.1f} s{HEADINGS.get(position.link, '')}:")
    for sentence in api.explain(position.played) if position.played else ():
        click.echo(f"played: {sentence}")
    output.print_position(advice.answer)
    output.print_plan(advice.answer, NEXT_STEPS)
