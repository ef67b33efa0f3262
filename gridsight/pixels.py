"""Where in the screenshot a bot taps for each step, or drags from and to."""

from collections.abc import Mapping
from math import dist
from typing import TYPE_CHECKING, Any

from gridsight.drawing.marks import PartBadge
from gridsight.engine.core import Plan, State, Step
from gridsight.engine.grid import Json, size, tiles
from gridsight.games import GAMES

if TYPE_CHECKING:
    from gridsight.vision.geometry import Lattice, Point

CELL_KEYS = ("tap", "from", "to")


def with_pixels(plan: Plan[Any], board: "Lattice", parts: Mapping[str, "Lattice"]) -> Json:
    """The plan's JSON, with "pixels" in each step."""
    record = plan.to_json()
    for index, (step, entry) in enumerate(zip(plan.steps, record["steps"], strict=True)):
        named = [board.centre(entry[key]) for key in CELL_KEYS if key in entry]
        points = named or drag(plan.before(index), step, board, parts)
        entry["pixels"] = [[int(x), int(y)] for x, y in points]
    if plan.alternatives:
        record["alternatives"] = [with_pixels(other, board, parts) for other in plan.alternatives]
    return record


def drag(
    before: State, step: Step[Any], board: "Lattice", parts: Mapping[str, "Lattice"]
) -> list["Point"]:
    """From the middle tile of the piece that is played, to the cell where that tile lands."""
    game = GAMES[before.game]
    landed = next((sorted(dict(phase.placed)) for phase in step.phases if phase.placed), [])
    landed = landed or [cell for phase in step.phases for cell in phase.path][-1:]
    if not landed:
        return []
    middle = min(range(len(landed)), key=lambda i: sum(dist(landed[i], cell) for cell in landed))
    target = board.centre(landed[middle])
    used = {mark.key for mark in game.marks(before, step) if isinstance(mark, PartBadge)}
    for part in game.parts(before):
        if part.key in used and (place := parts.get(part.key)):
            cells = list(tiles(part.cells))
            if place.size == size(part.cells) and len(cells) == len(landed):
                return [place.centre(cells[middle]), target]
            return [place.point(place.rows / 2, place.columns / 2), target]
    return [target]
