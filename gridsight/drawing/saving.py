"""A plan's pictures, as files."""

from pathlib import Path
from typing import Any

from gridsight import api
from gridsight.drawing.overlay import is_crowded
from gridsight.engine.core import Plan, State
from gridsight.engine.errors import CannotWrite
from gridsight.files import same_file, save_picture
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
    source: Reading[Any] | State, plan: Plan[Any], out: Path, every_step: bool, keep: str
) -> list[Path]:
    """Save those pictures, but never over the file `keep`."""
    targets = picture_names(plan, out, every_step)
    if any(same_file(target, keep) for target in targets.values()):
        raise CannotWrite("a step's picture would overwrite the input: give --out another name")
    for step, target in targets.items():
        save_picture(api.overlay(source, plan, step), target)
    return list(targets.values())
