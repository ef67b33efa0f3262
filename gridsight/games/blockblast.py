"""Block Blast's row in the table of games."""

from collections.abc import Iterator, Sequence
from math import dist

from gridsight.drawing.marks import Area, Badge, Mark, PartBadge
from gridsight.engine.blockblast import (
    BLOCK,
    BLOCK_BLAST,
    DEALERS,
    GOALS,
    PRESETS,
    RULES,
    SLOTS,
    State,
    shape_name,
    trimmed,
)
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, Cell, Grid, Json, counted, region, size, with_tiles
from gridsight.engine.limits import PIECE_SIDE
from gridsight.games.game import Game, Option, Part
from gridsight.games.words import listed

SIDES = ("left", "middle", "right")
NAMED = 5  # shapes in one sentence
SHADED = ","  # the face of an empty cell in every other box
GOAL_HELP = "Play for points, or only to stay alive."
RULES_HELP = "The game: " + ", ".join(f"{p.name} is {p.side}×{p.side}" for p in PRESETS.values())
TITLES = {name: preset.title for name, preset in PRESETS.items()}
PRESET = Option("rules", "Rules", f"{RULES_HELP}.", BLOCK_BLAST.name, tuple(PRESETS), titles=TITLES)


def regions_cleared(before: State, step: Step[State]) -> dict[str, tuple[Cell, ...]]:
    gone = step.cleared
    return {name: cells for name, cells in before.preset.regions.items() if gone.issuperset(cells)}


def span(word: str, first: int, length: int) -> str:
    return f"{word} {first + 1}" if length == 1 else f"{word}s {first + 1}–{first + length}"


def describe(before: State, step: Step[State]) -> str:
    slot, (top, left) = step.move.piece, step.move.at
    piece = (before.pieces or ())[slot] or ()
    rows, columns = size(piece)
    where = f"{span('row', top, rows)}, {span('column', left, columns)}"
    regions = list(regions_cleared(before, step))
    clears = f": it clears {listed(regions)}" if regions else ""
    return f"Put the {SIDES[slot]} piece ({shape_name(piece)}) in {where}{clears}."


def headline(plan: Plan[State]) -> str:
    pieces = sum(map(bool, plan.start.pieces or ()))
    if 0 < len(plan.steps) < pieces:
        return f"Only {len(plan.steps)} of {pieces} pieces can be placed"
    return ""


def risk_in_words(risk: float) -> str:
    """The figure comes first, so that plans can be told apart by their first words."""
    if not risk:
        return "Risk: none. Any three of the usual pieces will fit."
    level = (
        "very low" if risk < 0.001 else "low" if risk < 0.01 else "real" if risk < 0.1 else "high"
    )
    odds = f"{min(risk, 0.99):.0%}" if risk >= 0.01 else f"1 in {float(f'{1 / risk:.2g}'):,.0f}"
    return f"Risk: {odds} ({level}) that the next tray will not fit."


def points_in_words(plan: Plan[State]) -> str:
    start, points = plan.start, counted(plan.points, "point")
    # A streak that ran before this tray pays only if the first piece goes on with it.
    paid = plan.steps if start.preset.scoring.multiplies else plan.steps[:1]
    unsure = start.combo is None and start.preset.scoring.has_combo and any(s.cleared for s in paid)
    return f"About {points}{', or more if a combo is running' * unsure}."


def assumptions(state: State) -> str:
    """A picture shows neither the rules nor what the player wants."""
    goal = {"score": "for points", "survive": "to stay alive"}[state.goal]
    return (
        f"By the rules of {state.preset.title}, playing {'for the gems' if state.gems else goal}."
    )


def outlook(plan: Plan[State]) -> Iterator[str]:
    """What the plan leaves the player with."""
    start = plan.start
    if start.plays_for_combo and start.combo != 0 and plan.end.combo == 0:
        yield f"No line clears in this tray, which ends {'the' if start.combo else 'any'} combo."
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
    points, rules = points_in_words(plan), assumptions(plan.start)
    if shortfall := headline(plan):
        return [f"{shortfall}, in any order: the game ends with this tray.", points, rules]
    reason = [f"This plan {plan.facts['reason']}."] if plan.facts.get("reason") else []
    return [points, *reason, *outlook(plan), rules]


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    placed = dict(step.phases[0].placed)
    yield from (Area(line, "goes") for line in regions_cleared(before, step).values())
    yield Area(list(placed), filled=True)
    alone = with_tiles(before.preset.empty, placed)
    for bit in dict.fromkeys(region(alone, cell, BLOCK.__eq__) for cell in placed):
        yield Badge(min(sorted(bit), key=lambda cell: sum(dist(cell, other) for other in bit)))
    yield PartBadge(f"piece {step.move.piece}")


def parts(state: State) -> tuple[Part, ...]:
    room, shapes = (PIECE_SIDE,) * 2, state.preset.shapes
    gems = [tuple(sorted(cells)) for cells in state.piece_targets]
    return tuple(
        Part(f"piece {i}", f"{SIDES[i].title()} piece", piece or (), room, shapes, gems[i])
        for i, piece in enumerate(state.pieces or (None,) * SLOTS)
    )


def with_part(position: Json, key: str, cells: Grid) -> Json:
    tray = list(position.get("pieces") or [None] * SLOTS)
    slot, piece = int(key.removeprefix("piece ")), trimmed(cells)
    tray[slot] = piece and list(piece)
    return with_marked(position | {"pieces": tray}, key, ())  # another shape, without the old gems


def with_marked(position: Json, key: str, cells: Sequence[Cell]) -> Json:
    gems: list[object] = list(position.get("piece_targets") or [[]] * SLOTS)
    gems[int(key.removeprefix("piece "))] = [list(cell) for cell in cells]
    others = {k: value for k, value in position.items() if k != "piece_targets"}
    return others | ({"piece_targets": gems} if any(gems) else {})


def faces(state: State) -> Grid:
    if not (box := state.preset.box):
        return state.board
    return tuple(
        "".join(
            SHADED if x == EMPTY and (r // box + c // box) % 2 else x for c, x in enumerate(row)
        )
        for r, row in enumerate(state.board)
    )


def has_combo(state: State) -> bool:
    return state.preset.scoring.has_combo


def status(state: State) -> dict[str, str]:
    combo = "?" if state.combo is None else str(state.combo)
    return {"Combo": combo} if has_combo(state) else {}


GAME = Game(
    RULES,
    title="Block Blast",
    seconds=0.001,
    blank={"game": State.game, "board": list(BLOCK_BLAST.empty), "pieces": [None] * SLOTS},
    palette=lambda _: {BLOCK: "block", EMPTY: "empty"},
    describe=describe,
    summary=summary,
    marks=marks,
    headline=headline,
    status=status,
    faces=faces,
    options=(
        PRESET,
        Option("goal", "Goal", f"{GOAL_HELP} Its siblings stay alive by default.", "score", GOALS),
        Option("combo", "Combo", "The combo, which is 1 more than the app's banner shows.", 0),
        Option(
            "banner",
            "Combo on screen",
            'The number in the app\'s last "Combo" banner; 0 if no combo is running.',
            0,
            stands_for="combo",
            current=lambda state: state.banner,
            applies=has_combo,
        ),
        Option(
            "cleared",
            "This tray has cleared",
            "This tray has already cleared a line.",
            False,
            applies=has_combo,
        ),
    ),
    settings=(
        PRESET,
        Option("goal", "Goal", GOAL_HELP, "score", GOALS),
        Option("dealer", "Dealer", "How trays are dealt.", "fair", tuple(DEALERS)),
    ),
    parts=parts,
    with_part=with_part,
    marker=Option("targets", "Gems", "Tap the blocks that hold a gem.", ""),
    with_marked=with_marked,
    together=True,
    seen_keys={"pieces": True},
)
