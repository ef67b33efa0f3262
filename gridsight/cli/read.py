"""`gridsight read`."""

import sys
from pathlib import Path
from typing import Any

import click

from gridsight import api
from gridsight.answers import understood
from gridsight.cli import options, output
from gridsight.engine.errors import GridsightError
from gridsight.files import bounded, contents, own_name, printable, save_picture


@click.command()
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True)
@options.game
@click.option(
    "--debug",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save each image's detection grid in this folder.",
)
@options.as_json
@options.grid
@options.position_flags()
def read(images: tuple[str, ...], debug: Path | None, as_json: bool, **flags: Any) -> None:
    """Read screenshots, and print their positions."""
    request, failed = options.request_of(flags), False
    for file in images:
        try:
            data = bounded(sys.stdin.buffer) if file == "-" else contents(file)
            answer = understood(file, data, request)
            record = answer.to_json()
            if debug and answer.reading:
                target = debug / own_name(file, "grid.png")
                save_picture(api.detection(answer.reading), target)
                record["debug"] = str(target)
        except GridsightError as error:
            output.report_failure(file, error, as_json)
            failed = True
            continue
        if as_json:
            output.emit(record)
            continue
        if len(images) > 1:
            click.echo(f"\nfile: {printable(file)}")
        output.print_position(answer)
        if "debug" in record:
            output.note(f"Saved {record['debug']}")
    sys.exit(int(failed))
