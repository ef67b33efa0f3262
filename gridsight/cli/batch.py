"""`gridsight batch`."""

import sys
from pathlib import Path
from typing import Any

import click

from gridsight.cli import options, output
from gridsight.engine import limits
from gridsight.engine.errors import CannotWrite
from gridsight.engine.grid import Json, counted
from gridsight.files import printable

GO_ON = "What is finished is kept, and the same command goes on from there."


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The folder for the results.",
)
@options.game
@click.option(
    "--jobs",
    type=click.IntRange(1, limits.THREADS),
    metavar="N",
    help="Worker processes. Default: one a core.",
)
@options.as_json
@options.solving
def batch(paths: tuple[str, ...], out: Path, jobs: int | None, as_json: bool, **flags: Any) -> None:
    """Solve whole folders of screenshots.

    Writes an overlay for each image, results.jsonl, results.csv and a contact sheet, index.html.
    Running it again skips what is done. Where a label (NAME.json) lies beside an image, it reports
    the accuracy.
    """
    from gridsight.batch import find_items, run, tally

    items = find_items(paths)
    if not items:
        raise click.ClickException("there are no screenshots there: check the folder's name")
    earlier: list[bool] = []
    try:
        with output.progress_bar() as bar:
            task = bar.add_task("Starting", total=len(items))

            def progress(record: Json, skipped: bool) -> None:
                earlier.append(skipped)
                count = f"{len(earlier)}/{len(items)}"
                bar.update(task, advance=1, description=count)
                if as_json:
                    output.emit(record)
                elif "error" in record:
                    output.note(f"{record['file']}: {record['error']}")
                if bar.disable and len(earlier) % max(1, len(items) // 10) == 0:
                    output.note(f"{count} done")

            request = options.request_of(flags)
            rows = run(items, out, request, jobs, progress, output.announce_compiling)
    except KeyboardInterrupt:
        output.note(f"Stopped after {len(earlier)} of {counted(len(items), 'file')}. {GO_ON}")
        sys.exit(output.INTERRUPTED)
    except CannotWrite as error:
        raise click.ClickException(printable(f"{error}. {GO_ON * bool(earlier)}")) from None
    skipped = f" Skipped {sum(earlier)} done before." if any(earlier) else ""
    click.echo(printable(f"{tally(rows)}{skipped} See {out / 'index.html'}"), err=as_json)
    sys.exit(int(any(row.status == "failed" for row in rows)))
