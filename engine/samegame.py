"""SameGame: remove groups of one colour; tiles fall, and empty columns close to the left."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random
from string import ascii_lowercase, digits
from typing import ClassVar

from gridsight.engine import core, fields, limits
from gridsight.engine.core import Outcome, Phase, Rules, Step
from gridsight.engine.errors import BadPosition, IllegalMove
from gridsight.engine.grid import (
    EMPTY,
    Cell,
    Grid,
    Json,
    Rows,
    falls,
    inside,
    moved,
    name,
    region,
    tiles,
    without,
)
from gridsight.engine.notation import Notation, may_be_blank
from gridsight.engine.tokens import Table

LEGEND = "a letter for each colour and . for an empty cell"
NEW_COLOURS = 5
MIN_GROUPS = (2, 20)  # the least and the most that a position can ask of a group
NEW_MIN_GROUPS = (2, 5)  # beyond this a random board seldom has a move


@dataclass(frozen=True)
class RuleSet:
    """The search relies on two things: a group pays at least what its parts would, and fewer
    tiles left never pay less."""

    size: tuple[int, int]  # of a new board: rows, columns
    group: Callable[[int], int]  # the points for a group of so many tiles
    left: Callable[[int], int]  # those at the end, with so many tiles left
    colour_left: Callable[[int], int] = lambda _: 0  # and more, for the tiles of each colour

    @property
    def scores_groups(self) -> bool:
        return self.group(3) > 0


def squared(tiles: int) -> int:
    return max(tiles - 2, 0) ** 2


RULE_SETS = {
    "colorblast": RuleSet((10, 12), squared, lambda k: 0 if k else 1000),
    "standard": RuleSet((15, 15), squared, lambda k: 0 if k else 1000, lambda n: -squared(n)),
    "clear": RuleSet((16, 10), lambda _: 0, lambda k: -k),
    "jawbreaker": RuleSet((12, 11), lambda n: n * (n - 1), lambda _: 0),
    "popstar": RuleSet((10, 10), lambda n: 5 * n * n, lambda k: max(2000 - 20 * k * k, 0)),
}


class StackNotation(Notation):
    def likelihood(self, board: Table, position: Json) -> float:
        """Empty cells that lie as the rules leave them are hardly ever a colour by chance."""
        rows = tuple("".join(tile[0] for tile in row) for row in fields.table(board, "the board"))
        if EMPTY not in "".join(rows):
            return 1
        if not unrest(rows):
            return 2
        sides = rows, tuple(map("".join, zip(*rows, strict=True)))
        return 0.5 * any(not falls(side[::way]) for side in sides for way in (1, -1))


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "samegame"
    notation: ClassVar[Notation] = StackNotation()
    board: Rows
    rules: str = "colorblast"
    min_group: int = 2  # the smallest group that can be tapped

    @property
    def rule_set(self) -> RuleSet:
        return RULE_SETS[self.rules]

    def to_json(self) -> Json:
        least = {} if self.min_group == State.min_group else {"min_group": self.min_group}
        return {"game": self.game, "board": list(self.board), "rules": self.rules, **least}


@dataclass(frozen=True)
class Move:
    tap: Cell

    def to_json(self) -> Json:
        return {"tap": list(self.tap)}


def group_at(board: Rows, tap: Cell) -> frozenset[Cell]:
    colour = board[tap[0]][tap[1]]
    return region(board, tap, lambda tile: tile == colour)


def groups(board: Rows, min_group: int = State.min_group) -> Iterator[frozenset[Cell]]:
    """The groups that can be removed."""
    seen: set[Cell] = set()
    for cell in tiles(board):
        if cell not in seen:
            seen |= (group := group_at(board, cell))
            if len(group) >= min_group:
                yield group


def has_group(state: State) -> bool:
    board = state.board
    if state.min_group > 2:
        return any(groups(board, state.min_group))
    lines = [*board, *map("".join, zip(*board, strict=True))]
    text = EMPTY.join(lines)
    return any(colour * 2 in text for colour in set(text) - {EMPTY})


def visible(board: Grid) -> Rows:
    """The board without its empty top rows and right columns, which carry no meaning."""
    rows = ["".join(row) for row in board if set(row) - {EMPTY}]
    width = max((len(row.rstrip(EMPTY)) for row in rows), default=0)
    return tuple(row[:width] for row in rows)


def end_bonus(state: State) -> int:
    """What the end of the game pays or costs; 0 while it goes on."""
    if has_group(state):
        return 0
    rules, left = state.rule_set, Counter(tiles(state.board).values()).values()
    return rules.left(sum(left)) + sum(map(rules.colour_left, left))


def slides(board: Rows) -> dict[Cell, Cell]:
    """Where each tile goes when the empty columns to its left close."""
    standing = [c for c, tile in enumerate(board[-1]) if tile != EMPTY]
    return {
        (r, c): (r, to)
        for to, c in enumerate(standing)
        if to != c
        for r, row in enumerate(board)
        if row[c] != EMPTY
    }


def moves(state: State) -> Iterator[Move]:
    """One tap for each group."""
    return (Move(min(group)) for group in groups(state.board, state.min_group))


def checked_group(state: State, tap: Cell) -> frozenset[Cell]:
    board = state.board
    if not inside(board, tap) or board[tap[0]][tap[1]] == EMPTY:
        raise IllegalMove(f"there is no tile at {name(tap)}")
    group = group_at(board, tap)
    if len(group) < 2:
        raise IllegalMove(f"the tile at {name(tap)} touches no tile of its colour")
    if len(group) < state.min_group:
        raise IllegalMove(
            f"the group at {name(tap)} has {len(group)} tiles, and a tap needs {state.min_group}"
        )
    return group


def play(state: State, move: Move) -> Step[State]:
    """Remove the group at the tap, let tiles fall, and close empty columns."""
    group = checked_group(state, move.tap)
    board, phases = without(state.board, group), [Phase(cleared=group)]
    for settle in (falls, slides):
        if shifts := settle(board):
            board = moved(board, shifts)
            phases.append(Phase(moved=tuple(shifts.items())))
    after = replace(state, board=board)
    return Step(after, state.rule_set.group(len(group)), tuple(phases), move, end_bonus(after))


def chance(state: State, rng: Random) -> Step[State]:
    return Step(state)


def outcome(state: State) -> Outcome | None:
    if has_group(state):
        return None
    return "over" if tiles(state.board) else "won"


def unrest(board: Rows) -> str | None:
    """Why the board is not at rest by these rules, and what to do; None if it is."""
    if floating := falls(board):
        fault = f"the tile at {name(min(floating))} floats above an empty cell"
    elif slides(board):
        fault = f"column {board[-1].index(EMPTY) + 1} is empty but has tiles to its right"
    else:
        return None
    return (
        f"{fault}, which means an animation or another game's rules: "
        "give the board after tiles have fallen down and columns have closed to the left"
    )


def lettered(board: Rows) -> Rows:
    """The board with each digit replaced by a letter that it does not use."""
    used = set("".join(board))
    free = (letter for letter in ascii_lowercase if letter not in used)
    table = {ord(digit): next(free) for digit in digits if digit in used}
    return tuple(row.translate(table) for row in board)


def from_json(position: Json) -> State:
    board = fields.board(position, State.game, ascii_lowercase + digits + EMPTY, LEGEND)
    colours = len(set("".join(board)) - {EMPTY})
    if colours > limits.COLOURS:
        raise BadPosition(f"the board has {colours} colours: give at most {limits.COLOURS}")
    if fault := unrest(board):
        raise BadPosition(fault)
    rules = fields.choice(position, "rules", State.rules, RULE_SETS)
    min_group = fields.whole(position, "min_group", State.min_group, *MIN_GROUPS)
    return State(lettered(board), rules, min_group)


def claims(position: Json) -> bool:
    """It names its rules, or is a bare board at rest that reaches its top row and has a move."""
    if position.keys() & {"rules", "min_group"}:
        return True
    if position.keys() & {"pieces", "next", "falling", "colors", "moves"}:
        return False
    try:
        board = from_json(State.notation.respelt(position)[0]).board
    except BadPosition:
        return False
    counts = Counter(tile for row in position["board"] for tile in row)
    (commonest, most), *others = counts.most_common(2)
    # So many of one number, in no order, are the empty cells of another game.
    sparse = may_be_blank(commonest) and others and most > 1.5 * others[0][1]
    return set(board[0]) != {EMPTY} and has_group(State(board)) and not sparse


def move_from_json(move: Json) -> Move:
    return Move(fields.cell(move.get("tap"), '"tap"'))


def new(settings: Json, rng: Random) -> State:
    rules = fields.choice(settings, "rules", State.rules, RULE_SETS)
    letters = ascii_lowercase[: fields.whole(settings, "colors", NEW_COLOURS, 2, limits.COLOURS)]
    min_group = fields.whole(settings, "min_group", State.min_group, *NEW_MIN_GROUPS)
    rows, columns = RULE_SETS[rules].size
    while True:
        board = tuple("".join(rng.choices(letters, k=columns)) for _ in range(rows))
        if has_group(state := State(board, rules, min_group)):
            return state


RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal
