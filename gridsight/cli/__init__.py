"""The command line. Nothing here imports OpenCV or Numba before it needs them."""

import atexit
import gc
import io
import os
import sys

import click

from gridsight import __version__
from gridsight.cli.batch import batch
from gridsight.cli.follow import follow
from gridsight.cli.play import play
from gridsight.cli.read import read
from gridsight.cli.serve import serve
from gridsight.cli.solve import solve
from gridsight.files import REMEDIES


@click.group(
    commands=[serve, solve, follow, read, batch, play],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="gridsight")
def cli() -> None:
    """The best moves of a grid puzzle game, from a screenshot.

    \b
      gridsight serve                             open the page
      gridsight solve shot.png --out hints.png    draw the moves on a screenshot
      gridsight follow game.mp4 --out review      review a whole game

    Exit status: 0 all answered, 1 some input unreadable, 2 a wrong call.
    """


def main() -> None:
    # Our dependencies make some 200,000 objects at import. By default the collector walks them
    # again and again, and once more at exit, for a fifth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # not every console has "×"
            stream.reconfigure(errors="replace")
    try:
        cli(prog_name="gridsight")
    except OSError as error:  # our own files raise CannotWrite, and click minds a closed pipe
        if error.filename or error.errno not in REMEDIES:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        sys.exit(f"Error: cannot write the output ({error.strerror}): {REMEDIES[error.errno]}")
