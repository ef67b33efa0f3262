"""A plan's pictures, as files."""

import glob
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gridsight import api
from gridsight.drawing.overlay import is_crowded
from gridsight.engine.core import Plan, State
from gridsight.engine.errors import CannotWrite
from gridsight.files import check_writable, drawn_by_us, save_picture, writing
from gridsight.games import GAMES
from gridsight.vision.reading import Reading


def picture_names(plan: Plan[Any], out: Path, every_step: bool = False) -> dict[int | None, Path]:
    """The overlay (None), and each step if asked or if one picture of all would confuse."""
    names: dict[int | None, Path] = {None: out}
    if every_step or (GAMES[plan.start.game].together and is_crowded(plan)):
        digits = len(str(len(plan.steps)))
        for index in range(len(plan.steps)):
            names[index] = out.with_stem(f"{out.stem}-step{index + 1:0{digits}}")
    return names


def save_plan(
    source: Reading[Any] | State,
    plan: Plan[Any],
    out: Path,
    every_step: bool,
    is_input: Callable[[Path], bool],
) -> list[Path]:
    """Save those pictures, and remove the steps of an earlier plan.

    The user named `out` alone, so no other file is touched unless we drew it. Where one is in the
    way, steps that were not asked for are left out.
    """
    targets = picture_names(plan, out, every_step)
    with writing(out):
        ours = [path for path in step_files(out) if drawn_by_us(path) and not is_input(path)]
    if taken := [p for p in targets.values() if p != out and os.path.lexists(p) and p not in ours]:
        if every_step:
            raise CannotWrite(
                f"a step's picture would overwrite {taken[0]}: move it, or give --out another name"
            )
        targets = {None: out}
    stale = [path for path in ours if path not in targets.values()]
    for path in (*targets.values(), *stale):
        check_writable(path)
    for step, target in targets.items():
        save_picture(api.overlay(source, plan, step), target)
    for path in stale:
        with writing(path):
            path.unlink()
    return list(targets.values())


def step_files(out: Path) -> list[Path]:
    """The files beside `out` that are named as its steps are."""
    named = out.parent.glob(f"{glob.escape(out.stem)}-step*{out.suffix}")
    return [path for path in named if path.stem.rpartition("-step")[2].isdecimal()]
