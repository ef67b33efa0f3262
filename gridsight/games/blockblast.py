"""Block Blast's row in the table of games."""

from collections.abc import Iterator, Sequence
from math import dist

from gridsight.drawing.marks import Area, Badge, Mark, PartBadge
from gridsight.engine.blockblast import (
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
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, Cell, Grid, Json, counted, name, region, with_tiles
from gridsight.engine.limits import PIECE_SIDE
from gridsight.games.game import Game, Option, Part

SIDES = ("left", "middle", "right")
NAMED = 5  # shapes in one sentence
GOAL = Option("goal", "Goal", "Play for points, or only to stay alive.", "score", GOALS)


def lines_cleared(before: State, step: Step[State]) -> list[tuple[Cell, ...]]:
    return full_lines(with_tiles(before.board, dict(step.phases[0].placed)))


def describe(before: State, step: Step[State]) -> str:
    slot = step.move.piece
    piece = shape_name((before.pieces or ())[slot] or ())
    lines = [
        f"row {first[0] + 1}" if first[0] == last[0] else f"column {first[1] + 1}"
        for first, *_, last in lines_cleared(before, step)
    ]
    clears = f": it clears {listed(lines)}" if lines else ""
    return f"Put the {SIDES[slot]} piece ({piece}) at {name(step.move.at)}{clears}."


def headline(plan: Plan[State]) -> str:
    pieces = sum(map(bool, plan.start.pieces or ()))
    if 0 < len(plan.steps) < pieces:
        return f"Only {len(plan.steps)} of {pieces} pieces can be placed"
    return ""


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def risk_in_words(risk: float) -> str:
    if not risk:
        return "Risk: none. Any next tray will fit."
    if risk >= 0.1:
        return f"Risk: high. About {min(risk, 0.99):.0%} of next trays would not fit."
    level = "very low" if risk < 0.001 else "low" if risk < 0.01 else "real"
    return f"Risk: {level}. About 1 next tray in {float(f'{1 / risk:.2g}'):,.0f} would not fit."


def outlook(plan: Plan[State]) -> Iterator[str]:
    """What the plan leaves the player with."""
    if plan.start.combo != 0 and plan.end.combo == 0 and plan.start.goal == "score":
        yield "No line clears in this tray, which ends a combo."
    if "risk" in plan.facts:
        yield risk_in_words(plan.facts["risk"])
    if unfit := plan.facts.get("unfit"):
        more = [f"{len(unfit) - NAMED} more"] if len(unfit) > NAMED + 1 else unfit[NAMED:]
        yield f"No room is left for: {listed(unfit[:NAMED] + more)}."


def summary(plan: Plan[State]) -> list[str]:
    if not any(plan.start.pieces or ()):
        return ["There are no pieces to place: enter them, or use a screenshot with the tray."]
    if not plan.steps:
        return ["No piece fits: the game is over."]
    points = f"About {counted(plan.points, 'point')}."
    if shortfall := headline(plan):
        return [f"{shortfall}, in any order: the game ends with this tray.", points]
    reason = [f"This plan {plan.facts['reason']}."] if plan.facts.get("reason") else []
    return [points, *reason, *outlook(plan)]


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    placed = dict(step.phases[0].placed)
    yield from (Area(line, "goes") for line in lines_cleared(before, step))
    yield Area(list(placed), filled=True)
    alone = with_tiles(State.board, placed)
    for bit in dict.fromkeys(region(alone, cell, BLOCK.__eq__) for cell in placed):
        yield Badge(min(sorted(bit), key=lambda cell: sum(dist(cell, other) for other in bit)))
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
    headline=headline,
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
    seen_keys={"pieces": True},
)
