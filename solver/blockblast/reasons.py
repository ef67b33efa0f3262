"""Why a plan is good, in words that a player can learn from. Each phrase is a checked fact."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

from gridsight.engine.blockblast import FAMILIES, State, shape_name
from gridsight.engine.blockblast.rules import board_bits
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import counted
from gridsight.solver.blockblast.choice import Candidate
from gridsight.solver.blockblast.geometry import Geometry, geometry_of

PHRASES = 3
NEARLY_FULL = 2  # gaps


@lru_cache(maxsize=1024)
def shape_names(geometry: Geometry, kinds: int) -> tuple[str, ...]:
    """Shapes by name, largest first. A name can stand for several ways to turn a shape."""
    among: dict[str, list[int]] = {}
    for kind, piece in enumerate(geometry.pieces):
        among.setdefault(shape_name(piece), []).append(kinds >> kind & 1)
    return tuple(
        name if all(turns) else f"{name} (turned some ways)"
        for name, turns in among.items()
        if any(turns)
    )


def holes(geometry: Geometry, board: int) -> int:
    """The number of empty cells with no empty neighbour."""
    free, side, left = geometry.every ^ board, geometry.side, geometry.column
    beside = free >> side | free << side | (free & ~left) >> 1 | free << 1 & ~left
    return (free & ~beside).bit_count()


def has_open_square(geometry: Geometry, board: int) -> bool:
    """Does the 3×3 fit?"""
    wide = board | board >> 1 | board >> 2
    return bool(~(wide | wide >> geometry.side | wide >> 2 * geometry.side) & geometry.inner_3x3)


def regions_in(geometry: Geometry, cells: int, gaps: int = 0) -> tuple[int, int]:
    """How many lines, and how many boxes, the cells fill but for so many gaps."""
    full = [(region & ~cells).bit_count() <= gaps for region in geometry.regions]
    return sum(full[: 2 * geometry.side]), sum(full[2 * geometry.side :])


def in_words(lines: int, boxes: int) -> str:
    named = [counted(lines, "line")] * bool(lines)
    return " with ".join(named + ["1 box" if boxes == 1 else f"{boxes} boxes"] * bool(boxes))


def cleared_by(geometry: Geometry, step: Step[State]) -> tuple[int, int]:
    return regions_in(geometry, geometry.bits(step.phases[-1].cleared))


def achievements(geometry: Geometry, plan: Plan[State]) -> Iterator[str]:
    start = plan.start
    if gems := start.gems - plan.end.gems:
        yield f"clears {counted(gems, 'gem')}"
    clears = [step for step in plan.steps if len(step.phases) > 1]
    if any(step.state.board == start.preset.empty for step in clears):
        yield "empties the board"
    most = max((cleared_by(geometry, step) for step in clears), key=sum, default=(0, 0))
    if clears and start.plays_for_combo and not start.cleared:
        if start.combo is not None:
            yield "keeps the combo" if start.combo else "starts a combo"
        elif sum(most) == 1:
            yield f"clears {counted(len(clears), 'line')}"
    if sum(most) > 1:
        yield f"clears {in_words(*most)} at once"


def prospects(
    geometry: Geometry, plan: Plan[State], end: Candidate, rivals: list[Candidate]
) -> Iterator[str]:
    """What the board is left with: first where it beats a rival's, then what is good anyway."""
    start, board = board_bits(plan.start.board), end.board
    if plan.start.plays_for_combo and plan.start.combo and plan.end.combo == 0:
        fuller = board.bit_count()  # than the board of any rival that clears a line
        if any(r.board.bit_count() < fuller and r.risk > end.risk for r in rivals):
            yield "gives up the combo for less risk"
    opened = has_open_square(geometry, board) and not has_open_square(geometry, start)
    if lost := reduce(or_, (rival.unfit for rival in rivals)) & ~end.unfit:
        yield f"leaves room for the {shape_name(geometry.pieces[(lost & -lost).bit_length() - 1])}"
    elif opened and FAMILIES["3×3"] in geometry.pieces:
        yield "makes room for the 3×3"
    mine, before = holes(geometry, board), holes(geometry, start)
    if mine < before:
        yield "gets rid of a one-cell hole"
    elif mine == before and any(holes(geometry, rival.board) > mine for rival in rivals):
        yield "avoids a one-cell hole"
    if plan.start.aim == "score" and any(ready := regions_in(geometry, board, NEARLY_FULL)):
        yield f"leaves {in_words(*ready)} nearly full for the next clear"
    if not end.risk:
        yield "leaves room for any three pieces"
    elif not end.unfit:
        yield "leaves room for every shape"


def reason(plan: Plan[State], end: Candidate, rivals: list[Candidate]) -> str:
    """What the plan does, to follow "This plan"; empty for a plan with no step."""
    if not plan.steps:
        return ""
    if any(plan.end.pieces or ()):
        return "places as many pieces as can be placed"
    geometry = geometry_of(plan.start.rules)
    done = list(islice(achievements(geometry, plan), PHRASES - 1))
    hopes = islice(prospects(geometry, plan, end, rivals), min(2, PHRASES - len(done)))
    *first, last = [*done, *hopes] or ["places every piece"]
    return f"{', '.join(first)} and {last}" if first else last
