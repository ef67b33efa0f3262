"""Color Lines' row in the table of games."""

from collections.abc import Iterator

from gridsight.drawing.marks import Area, Arrow, Badge, Mark, Ring
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, Cell, Grid, Json, counted, moved, name, size, tiles
from gridsight.engine.limits import COLOURS
from gridsight.engine.lines import (
    DYNAMITE,
    GRADIENT,
    LINES,
    PRESETS,
    RULES,
    SCORINGS,
    State,
    colours_of,
    route,
    windows,
)
from gridsight.games.game import Game, Option, Part

SPECIAL_NAMES = {GRADIENT: "gradient ball", DYNAMITE: "dynamite"}
QUEUE = "next"
QUEUE_ROOM = 3
SCORING = Option(
    "scoring",
    "Scoring",
    "What n balls pay. balls: n. lines98 (also Kolor Lines): 10, 12, 18, 28, 42 for 5 to 9. "
    "gnome (Five or More): 10, 18, 25, 31, 36.",
    State.scoring,
    tuple(SCORINGS),
    titles={"balls": "1 a ball", "lines98": "Lines 98", "gnome": "GNOME"},
)


def line_built(before: State, step: Step[State]) -> tuple[int, tuple[Cell, ...]]:
    """The most promising window through the moved ball, and the balls that it has of a colour.

    It is (0, ()) where the move adds to no window that is worth showing.
    """
    start, target = step.move.start, step.move.target
    board = moved(before.board, {start: target})
    colours = set(colours_of(board[target[0]][target[1]], before.doubles)) & set(before.letters)
    found = []
    for window in windows(*size(board), before.line):
        if target in window and start not in window:
            balls = [board[r][c] for r, c in window if board[r][c] != EMPTY]
            own = max(sum(x in colours_of(ball, before.doubles) for ball in balls) for x in colours)
            strangers = len(balls) - own
            if own - strangers >= 2:
                found.append((own - strangers, own, window))
    return max(found, default=(0, 0, ()))[1:]


def describe(before: State, step: Step[State]) -> str:
    (r, c), target = step.move.start, step.move.target
    ball = SPECIAL_NAMES.get(before.board[r][c], "ball")
    if step.cleared:
        effect = f": it removes {counted(len(step.cleared), 'ball')}"
    elif own := line_built(before, step)[0]:
        effect = f": it makes {own} of a line of {before.line}"
    else:
        effect = ", out of the way"
    return f"Move the {ball} at {name((r, c))} to {name(target)}{effect}."


def can_finish(state: State) -> bool:
    """Some ball can reach the last gap of a line."""
    balls = {cell: set(colours_of(x, state.doubles)) for cell, x in tiles(state.board).items()}
    for window in windows(*size(state.board), state.line):
        gaps = [cell for cell in window if cell not in balls]
        if len(gaps) == 1:
            common = set.intersection(*(balls[cell] for cell in window if cell in balls))
            spare = (cell for cell in balls if cell not in window and balls[cell] & common)
            if any(route(state.board, cell, gaps[0]) for cell in spare):
                return True
    return False


def summary(plan: Plan[State]) -> list[str]:
    if RULES.outcome(plan.start):
        return ["The board is full: the game is over."]
    if not tiles(plan.start.board):
        return ["There is no ball to move: enter the balls, or wait until some have landed."]
    if not plan.steps:
        return ["New balls land before the next move: give the board as it is after that."]
    points = [f"{counted(plan.points, 'point')}."] if plan.points else []
    unknown = [] if plan.start.next else ["The queue is not known, so the plan is for any balls."]
    waits = not plan.steps[-1].cleared and can_finish(plan.before(len(plan.steps) - 1))
    points += ["A line could be finished now, but a longer one pays more."] if waits else []
    return [*points, "New balls land after the last move.", *unknown, assumed(plan.start)]


def assumed(state: State) -> str:
    """A picture does not show its rules."""
    scoring = "a point a ball" if state.scoring == State.scoring else f"{state.scoring} scoring"
    return f"Planned for {state.colors} colours, lines of {state.line} and {scoring}."


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    if step.cleared:
        yield Area(step.cleared, "goes")
    elif window := line_built(before, step)[1]:
        yield Area(window, "builds")
    yield Area([step.move.target], filled=True)
    yield Arrow(step.phases[0].path)
    yield Ring(step.move.start)
    yield Badge(step.move.start, small=True)


def palette(state: State) -> dict[str, str]:
    """The colours in play and one more, which a misread board may lack; then the special balls."""
    letters = State(state.board, state.next, state.colors + 1, doubles=state.doubles).letters
    plain = {x: f"colour {x}" for x in (letters if state.colors < COLOURS else state.letters)}
    doubles = {digit: f"double colour, {two[0]} and {two[1]}" for digit, two in state.doubles}
    return {**plain, **doubles, **SPECIAL_NAMES, EMPTY: "empty"}


def parts(state: State) -> tuple[Part, ...]:
    room = 1, max(QUEUE_ROOM, len(state.next))
    return (Part(QUEUE, "Next balls", (state.next,) if state.next else (), room),)


def with_part(position: Json, key: str, cells: Grid) -> Json:
    """The position with another queue, and only those arrivals that are still in it."""
    queue = "".join(tiles(cells).values())
    waiting, arrivals = list(queue), []
    for arrival in position.get("arrivals") or []:
        if arrival[2] in waiting:
            waiting.remove(arrival[2])
            arrivals.append(arrival)
    kept = {k: value for k, value in position.items() if k not in (key, "arrivals")}
    return kept | {k: value for k, value in ((key, queue), ("arrivals", arrivals)) if value}


GAME = Game(
    RULES,
    title="Color Lines",
    seconds=0.2,
    blank=State().to_json(),
    palette=palette,
    describe=describe,
    summary=summary,
    marks=marks,
    status=lambda state: {"Free cells": str("".join(state.board).count(EMPTY))},
    options=(
        SCORING,
        Option("colors", "Colours", "How many colours are dealt.", 6, bounds=(2, COLOURS)),
        Option("line", "Line", "How many balls make a line.", State.line, bounds=LINES),
        Option(
            "doubles",
            "Double colours",
            "Digits for double-colour balls: 1=ab 2=cd.",
            "",
            lasts=False,
        ),
    ),
    settings=(
        Option(
            "preset",
            "Preset",
            "default: 6 colours, 2 or 3 new balls. classic: 7 colours, 3 new balls.",
            State.preset,
            tuple(PRESETS),
        ),
        Option("specials", "Special balls", "Deal double, gradient and dynamite balls.", False),
        SCORING,
    ),
    parts=parts,
    with_part=with_part,
    free_names=True,
    seen_keys={QUEUE: False},
)
