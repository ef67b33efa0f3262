"""Loading the reader and compiling the solvers before a visitor needs them.

Numba compiles in Python and holds the GIL for many seconds, which would make the page crawl. So a
child process, this module run as a program, fills the cache on disk, and the server only loads it.
"""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from random import Random
from threading import Thread

import gridsight
from gridsight.games import GAME_CHOICES, game_named, implied_keys


@cache
def warm_up() -> None:
    """Start once, in the background. GRIDSIGHT_WARM_UP lists the games; by default all."""
    wanted = os.environ.get("GRIDSIGHT_WARM_UP", ",".join(GAME_CHOICES)).split(",")
    if names := [name for name in GAME_CHOICES if name in wanted]:
        Thread(target=load, args=(names,), name="warm-up", daemon=True).start()


def load(names: list[str]) -> None:
    command = [sys.executable, "-P", "-m", __name__, *names]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as compiler:
        for name in names:
            for sample in gridsight.sample_files(name)[:1]:
                gridsight.read(sample)
        for line in compiler.stdout or ():
            rehearse(line.strip())


def rehearse(name: str) -> None:
    gridsight.solve(game_named(name).rules.new(implied_keys(name), Random(0)), seconds=0.01)


def compile_all(names: list[str]) -> None:
    """Print each game's name when it is ready. That fails, and ends this, if the server is gone."""
    with suppress(KeyboardInterrupt, OSError):
        for name in names:
            rehearse(name)
            os.write(sys.stdout.fileno(), f"{name}\n".encode())


if __name__ == "__main__":
    compile_all(sys.argv[1:])
