"""Block Blast's row in the table of games."""

from collections.abc import Iterator

from engine.blockblast import (
    BLOCK,
    DEALERS,
    GOALS,
    RULES,
    SHAPES,
    SIDE,
    SLOTS,
    State,
    full_lines,
    shape_name,
    trimmed,
)
from engine.core import Plan, Step
from engine.grid import EMPTY, Cell, Grid, Json, counted, name, with_tiles
from engine.limits import PIECE_SIDE
from gridsight.drawing.marks import Area, Badge, Mark, PartBadge
from gridsight.games.game import Game, Option, Part

SIDES = ("left", "middle", "right")
GOAL = Option("goal", "Goal", "Play for points, or only to stay alive.", "score", GOALS)


def lines_cleared(before: State, step: Step[State]) -> list[tuple[Cell, ...]]:
    return full_lines(with_tiles(before.board, dict(step.phases[0].placed)))


def describe(before: State, step: Step[State]) -> str:
    slot = step.move.piece
    piece = shape_name(parts(before)[slot].cells)  # type: ignore[arg-type]
    lines = [
        f"row {first[0] + 1}" if first[0] == last[0] else f"column {first[1] + 1}"
        for first, *_, last in lines_cleared(before, step)
    ]
    clears = f": it clears {' and '.join(lines)}" if lines else ""
    return f"Put the {SIDES[slot]} piece ({piece}) at {name(step.move.at)}{clears}."


def summary(plan: Plan[State]) -> list[str]:
    if not any(plan.start.pieces or ()):
        return ["There are no pieces to place: enter them, or use a screenshot with the tray."]
    if not plan.steps:
        return ["No piece fits: the game is over."]
    return [f"About {counted(plan.points, 'point')}."]


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    cells = [cell for cell, _ in step.phases[0].placed]
    yield from (Area(line, "goes") for line in lines_cleared(before, step))
    yield Area(cells, filled=True)
    yield Badge(min(cells, key=lambda a: sum(abs(a[0] - r) + abs(a[1] - c) for r, c in cells)))
    yield PartBadge(f"piece {step.move.piece}")


def parts(state: State) -> tuple[Part, ...]:
    return tuple(
        Part(f"piece {i}", f"{SIDES[i].title()} piece", piece or (), (PIECE_SIDE,) * 2, SHAPES)
        for i, piece in enumerate(state.pieces or (None,) * SLOTS)
    )


def with_part(position: Json, key: str, cells: Grid) -> Json:
    tray = list(position.get("pieces") or [None] * SLOTS)
    piece = trimmed(cells)
    tray[int(key.removeprefix("piece "))] = piece and list(piece)
    return {**position, "pieces": tray}


GAME = Game(
    RULES,
    title="Block Blast",
    seconds=0.001,
    blank={"game": State.game, "board": [EMPTY * SIDE] * SIDE, "pieces": [None] * SLOTS},
    palette=lambda _: {BLOCK: "block", EMPTY: "empty"},
    describe=describe,
    summary=summary,
    marks=marks,
    status=lambda state: {"Combo": str(state.combo or 0)},
    options=(
        GOAL,
        Option("combo", "Combo", "The combo that the game shows.", 0),
        Option("cleared", "This tray has cleared", "This tray has already cleared a line.", False),
    ),
    settings=(GOAL, Option("dealer", "Dealer", "How trays are dealt.", "fair", tuple(DEALERS))),
    parts=parts,
    with_part=with_part,
    cell_lists=(Option("targets", "Gems", "Cells that the plan tries to clear.", ""),),
    together=True,
)
