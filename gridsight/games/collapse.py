"""Collapse's row in the table of games."""

from collections import Counter
from collections.abc import Iterator

from gridsight.drawing.marks import Area, Badge, Ghost, Mark, Ring
from gridsight.engine.collapse import (
    COLOURS,
    LEVELS,
    NEW_ROCKET,
    OBSTACLES,
    RULES,
    SPECIALS,
    TNT,
    UNKNOWN,
    State,
    bodies,
    group_at,
    hints,
    outcome,
    standing,
)
from gridsight.engine.collapse.items import reward
from gridsight.engine.collapse.state import MOST_MOVES, changed
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, Cell, Grid, counted, name, size, tiles
from gridsight.games.game import Game, Option
from gridsight.games.words import listed

CORNERS = ("bl", "br", "tl", "tr")  # in the order of a body's cells
PALETTE = {
    **COLOURS,
    **{code: words for code, words in SPECIALS.items() if code != NEW_ROCKET},
    "bo": "box",
    "s": "stone",
    "v": "vase",
    "v1": "cracked vase",
    "ch": "chalice box, shut",
    **{f"ch{left}": f"chalice box, {left} left" for left in range(10, 0, -1)},
    UNKNOWN: "unknown item",
    EMPTY: "empty",
}
MOVES = Option(
    "moves",
    "Moves left",
    "How many moves does the game show?",
    0,
    bounds=(0, MOST_MOVES),
    ask=True,
)
LEVEL = Option(
    "level", "Level", f"A level from 1 to {LEVELS}.", 1, bounds=(1, LEVELS), or_file=True
)


def faces(state: State) -> Grid:
    """The board for the art: "r-t" is a red cube with a TNT's icon, "ch7-tl" a box's top left."""
    details = hints(state)
    for body in bodies(state.board):
        if len(body) > 1:
            details |= dict(zip(body, CORNERS, strict=True))
    codes = {(r, c): f"{state.board[r][c]}-{detail}" for (r, c), detail in details.items()}
    return changed(state.board, codes)


def stamp(board: Grid, cell: Cell, code: str) -> dict[Cell, str]:
    """What the editor changes when it sets one cell, so that every chalice box stays whole."""
    side = OBSTACLES[code].side if code in OBSTACLES else 1
    old = list(bodies(board))
    cells = next((body for body in old if cell in body and len(body) == side**2), None)
    if cells is None:
        top, left = (min(at, most - side) for at, most in zip(cell, size(board), strict=True))
        cells = tuple((top + r, left + c) for r in range(side) for c in range(side))
    displaced = [part for body in old if set(body) & set(cells) for part in body]
    return dict.fromkeys(displaced, EMPTY) | dict.fromkeys(cells, code)


def several(number: int, noun: str) -> str:
    return f"{number} {noun}es" if noun.endswith("x") and number != 1 else counted(number, noun)


def obstacle_counts(codes: list[str]) -> Counter[str]:
    return Counter(OBSTACLES[code].name for code in codes)


def hit_cells(step: Step[State]) -> frozenset[Cell]:
    return frozenset(cell for phase in step.phases for cell in phase.hit)


def made(before: State, tap: Cell) -> str:
    """The special that the tap leaves, or an empty cell."""
    is_cube = before.board[tap[0]][tap[1]] in COLOURS
    return reward(len(group_at(before.board, tap))) if is_cube else EMPTY


def effects(before: State, step: Step[State]) -> Iterator[str]:
    board, tap = before.board, step.move.tap
    group = [board[r][c] for r, c in group_at(board, tap)]
    if group[0] in COLOURS:
        yield f"blasts {counted(len(group), 'cube')}"
    elif len(group) > 1:
        kinds = Counter("TNT" if code == TNT else "rocket" for code in group)
        yield f"fires a combo of {' with '.join(counted(n, k) for k, n in sorted(kinds.items()))}"
    if (special := made(before, tap)) != EMPTY:
        yield f"leaves a {'TNT' if special == TNT else 'rocket'} on that cell"
    if (explosions := sum(bool(phase.swept) for phase in step.phases)) > 1:
        yield f"sets off {counted(explosions - 1, 'more special')}"
    hit = hit_cells(step)
    struck = obstacle_counts([board[r][c] for (r, c), *_ in bodies(board) if (r, c) in hit])
    if struck:
        yield "hits " + listed([several(number, noun) for noun, number in struck.items()])


def describe(before: State, step: Step[State]) -> str:
    r, c = tap = step.move.tap
    does = list(effects(before, step)) or ["clears the way"]
    return f"Tap the {(COLOURS | SPECIALS)[before.board[r][c]]} at {name(tap)}: it {listed(does)}."


def percent(chance: float) -> str:
    """Only a sure result is shown as 0 % or 100 %."""
    if 0 < chance < 0.01:
        return "under 1 %"
    return "over 99 %" if 0.99 < chance < 1 else f"{chance * 100:.0f} %"


def unknown_items(state: State) -> int:
    return sum(code == UNKNOWN for code in tiles(state.board).values())


def why_no_step(state: State) -> str:
    if outcome(state) == "won":
        if unknown_items(state):
            return "No obstacle that we know is left: mark what the level asks for as one."
        return "No obstacle is left: the level is won."
    if state.moves == 0:
        return "No moves are left: the level is lost."
    if outcome(state) == "lost":
        return "Nothing can be tapped, and no shuffle can help: the level is lost."
    return "Nothing can be tapped: let the game refill or shuffle the board, then ask again."


def headline(plan: Plan[State]) -> str:
    chance = plan.facts.get("win_chance")
    return f"Chance to win: {percent(chance)}" if plan.steps and chance is not None else ""


def summary(plan: Plan[State]) -> list[str]:
    if not plan.steps:
        return [why_no_step(plan.start)]
    if not standing(plan.start.board):
        return [
            "No obstacle that we know is on the board, so this is the tap that removes most tiles.",
            "If the level asked only for obstacles, it is won.",
        ]
    lines, moves, unknown = [], plan.start.moves, unknown_items(plan.start)
    goal = "the obstacles that we know" if unknown else "the level"
    if outcome(plan.end) == "won":
        spare = f", with {counted(moves - 1, 'move')} to spare" if moves else ""
        lines.append(f"This tap {'clears' if unknown else 'wins'} {goal}{spare}.")
    elif moves is None:
        lines.append("This tap aims to win soonest. Give the moves left for a chance to win.")
    elif headline(plan):
        lines.append(f"{headline(plan)}, with {counted(moves, 'move')} left.")
    if (needed := plan.facts.get("moves_needed", 1)) > 1:
        lines.append(f"Clearing {goal} takes about {needed:.0f} moves from here.")
    if unknown:
        lines.append(f"The plan takes {counted(unknown, 'unknown item')} only to fall.")
    if plan.start.drawn:
        lines.append("The level's random cubes are one fixed draw: your game will show others.")
    return lines


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    tap, hit = step.move.tap, hit_cells(step)
    yield Area(step.cleared - hit, "goes")
    if hit:
        yield Area(hit, "hit")
    if (special := made(before, tap)) != EMPTY:
        yield Ghost(tap, special)
    yield Ring(tap)
    if special == EMPTY:  # it would hide the special
        yield Badge(tap, "Tap", small=True)


def status(state: State) -> dict[str, str]:
    left = obstacle_counts(standing(state.board))
    moves = "?" if state.moves is None else str(state.moves)
    return {"Moves": moves} | {noun.capitalize(): str(n) for noun, n in left.items()}


GAME = Game(
    RULES,
    title="Collapse",
    seconds=0.5,
    blank={"game": State.game, "board": [[EMPTY] * 9] * 9},
    palette=lambda _: PALETTE,
    describe=describe,
    summary=summary,
    marks=marks,
    status=status,
    faces=faces,
    headline=headline,
    options=(MOVES,),
    settings=(LEVEL,),
    stamp=stamp,
    winnable=True,
)
