"""Columns' row in the table of games."""

from collections.abc import Iterator
from typing import cast

from gridsight.drawing.marks import Area, Badge, Caption, Ghost, Mark, PartBadge
from gridsight.engine.columns import (
    BOMBS,
    DIFFICULTIES,
    LEVELS,
    LONGEST,
    MODES,
    RULES,
    START_SECONDS,
    Drop,
    Settings,
    State,
    outcome,
    presses,
    row_is_due,
    unrest,
)
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, Cell, Grid, Json, counted
from gridsight.engine.limits import BOARDS, COLOURS
from gridsight.games.game import Game, Option, Part

SMALLEST, LARGEST = BOARDS[State.game]
MODE = Option("mode", "Mode", "The game's mode.", "classic", MODES)
LEVEL = Option("level", "Level", "The level, from 1 to 20.", 1, bounds=(1, LEVELS))
WITH_BOMBS = Option("bombs", "Bombs", "Four or more tiles in one step earn a bomb.", False)


def describe(before: State, step: Step[State]) -> str:
    move, chain = step.move, cast(Drop, step).chain
    what = f"the {BOMBS[move.tiles]} bomb" if move.tiles in BOMBS else "the piece"
    effect = ""
    if move.tiles in BOMBS:
        hit = len(step.phases[-1].cleared)
        effect = f" and destroys {counted(hit, 'tile')}" if hit else " and vanishes on the floor"
    elif chain:
        effect = f" and removes {sum(chain)} tiles"
        effect += f" in a chain of {len(chain)} steps" if chain[1:] else ""
    keys = presses(before, move).capitalize()
    return f"{keys}: {what} lands in column {move.column + 1}{effect}."


def why_no_step(state: State) -> str:
    if outcome(state) == "won":
        return f"All {LEVELS} levels are finished."
    if outcome(state):
        out_of_time = state.mode == "timer" and state.seconds <= 0
        return f"{'The time is up' if out_of_time else 'The well is full'}: the game is over."
    if row_is_due(state):
        return "The counter has run out: take another screenshot when the row has risen."
    return "There is no piece: enter the falling or the next one."


def summary(plan: Plan[State]) -> list[str]:
    start, end = plan.start, plan.end
    if not plan.steps:
        return [why_no_step(start)]
    lines = [f"{counted(plan.points, 'point')}."]
    if reason := unrest(start.board):
        lines.append(f"The plan is for the board once it has come to rest: {reason}.")
    if start.mode == "timer":
        lines.append(f"The clock changes by {end.seconds - start.seconds:+g} s.")
    if start.mode == "rising":
        rises = ", and a row rises" if row_is_due(end) else ""
        lines.append(f"The counter changes by {end.counter - start.counter:+}{rises}.")
    if ending := outcome(end):
        lines.append(
            "That finishes the last level." if ending == "won" else "No move saves the game."
        )
    elif (ready := plan.facts.get("chain_ready", 0)) > 1:
        lines.append(f"It leaves a chain of {ready} steps that one more tile sets off.")
    return [*lines, assumed(start)]


def assumed(state: State) -> str:
    """What a picture does not show, and the plan depends on."""
    meters = {"timer": f"{state.seconds:g} s left", "rising": f"the counter at {state.counter}"}
    meter = f" and {meters[state.mode]}" if state.mode in meters else ""
    return f"Planned for the {state.mode} mode, with {state.colors} kinds of tile{meter}."


def vanishing(step: Drop) -> Iterator[list[Cell]]:
    """For each step of the chain, where its tiles lie at the moment that the piece lands."""
    origin: dict[Cell, Cell | None] = {}
    for phase in step.phases[len(step.phases) - len(step.chain) :]:
        yield sorted(cell for gone in phase.cleared if (cell := origin.get(gone, gone)))
        origin |= {end: origin.get(start, start) for start, end in phase.moved}
        origin |= {cell: None for cell, _ in phase.placed}  # it fell in from above the well


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    drop = cast(Drop, step)
    landed = {c: x for c, x in zip(drop.landing, step.move.tiles, strict=True) if c[0] >= 0}
    yield from (Ghost(cell, tile) for cell, tile in landed.items())
    if step.move.tiles in BOMBS:
        yield Area(step.phases[-1].cleared, "hit")
    chain = list(vanishing(drop))
    yield from (Area(cells, "goes") for cells in chain if cells)
    yield Area(list(landed))
    for number, cells in enumerate(chain, 1):
        yield from (Badge(cell, str(number), small=True) for cell in cells)
    yield PartBadge("falling" if before.falling else "next")
    yield Caption(presses(before, step.move))


def status(state: State) -> dict[str, str]:
    shown = {"Level": str(state.level), "Tiles": f"{state.removed} of {state.target}"}
    if state.mode == "timer":
        shown["Time"] = "{}:{:02}".format(*divmod(round(state.seconds), 60))
    if state.mode == "rising":
        shown["Counter"] = str(state.counter)
    return shown


def palette(state: State) -> dict[str, str]:
    return {**{kind: f"tile {kind}" for kind in state.kinds}, EMPTY: "empty"}


def parts(state: State) -> tuple[Part, ...]:
    pieces = {"falling": state.falling.tiles if state.falling else "", "next": state.next or ""}
    bombs = tuple((bomb,) for bomb in BOMBS) if state.bombs else ()
    return tuple(
        Part(key, f"{key.title()} piece", tuple(piece), (LONGEST, 1), bombs)
        for key, piece in pieces.items()
    )


def with_part(position: Json, key: str, cells: Grid) -> Json:
    piece = "".join(code for row in cells for code in row if code != EMPTY)
    old = position.get(key)
    if piece and isinstance(old, dict):  # it stays where its lowest tile is
        row = old["row"] + len(old["tiles"]) - len(piece)
        return {**position, key: {**old, "row": row, "tiles": piece}}
    return {**position, key: piece or None}


GAME = Game(
    RULES,
    title="Columns",
    seconds=0.02,
    blank=State().to_json(),
    palette=palette,
    describe=describe,
    summary=summary,
    marks=marks,
    status=status,
    options=(
        MODE,
        LEVEL,
        Option("removed", "Tiles removed", "The tiles removed in this level.", 0),
        Option(
            "seconds",
            "Clock",
            "Timer's seconds left.",
            START_SECONDS,
            (),
            (0, 9999),
            "clock",
            applies=lambda state: state.mode == "timer",
        ),
        Option(
            "counter",
            "Counter",
            "Rising's counter.",
            20,
            bounds=(1, Settings.first_counter),
            applies=lambda state: state.mode == "rising",
        ),
        WITH_BOMBS,
        Option("colors", "Kinds of tile", "The kinds of tile in play.", 6, bounds=(3, COLOURS)),
    ),
    settings=(
        MODE,
        Option("length", "Piece length", "The tiles in a piece.", LONGEST, bounds=(1, LONGEST)),
        Option("difficulty", "Difficulty", "4, 5 or 6 kinds of tile.", "hard", tuple(DIFFICULTIES)),
        LEVEL,
        WITH_BOMBS,
        Option("rows", "Rows", "The grid's height.", 13, bounds=(SMALLEST[0], LARGEST[0])),
        Option("columns", "Columns", "The grid's width.", 6, bounds=(SMALLEST[1], LARGEST[1])),
    ),
    parts=parts,
    with_part=with_part,
    winnable=True,
    free_names=True,
    seen_keys={"falling": True, "next": True},
)
