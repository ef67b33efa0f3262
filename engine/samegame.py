"""SameGame: remove groups of one colour; tiles fall, and empty columns close to the left."""

from collections import Counter
from collections.abc import Iterator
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


@dataclass(frozen=True)
class RuleSet:
    size: tuple[int, int]  # of a new board: rows, columns
    scores_groups: bool = True
    bonus: int = 1000  # for an empty board
    charges_colours: bool = False  # each colour that is left costs what it would score as a group
    charges_tiles: bool = False  # each tile that is left costs a point


RULE_SETS = {
    "colorblast": RuleSet((10, 12)),
    "standard": RuleSet((15, 15), charges_colours=True),
    "clear": RuleSet((16, 10), scores_groups=False, bonus=0, charges_tiles=True),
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

    def to_json(self) -> Json:
        return {"game": self.game, "board": list(self.board), "rules": self.rules}


@dataclass(frozen=True)
class Move:
    tap: Cell

    def to_json(self) -> Json:
        return {"tap": list(self.tap)}


def group_at(board: Rows, tap: Cell) -> frozenset[Cell]:
    colour = board[tap[0]][tap[1]]
    return region(board, tap, lambda tile: tile == colour)


def groups(board: Rows) -> Iterator[frozenset[Cell]]:
    """The groups that can be removed."""
    seen: set[Cell] = set()
    for cell in tiles(board):
        if cell not in seen:
            seen |= (group := group_at(board, cell))
            if len(group) > 1:
                yield group


def has_group(board: Rows) -> bool:
    lines = [*board, *map("".join, zip(*board, strict=True))]
    text = EMPTY.join(lines)
    return any(colour * 2 in text for colour in set(text) - {EMPTY})


def visible(board: Grid) -> Rows:
    """The board without its empty top rows and right columns, which carry no meaning."""
    rows = ["".join(row) for row in board if set(row) - {EMPTY}]
    width = max((len(row.rstrip(EMPTY)) for row in rows), default=0)
    return tuple(row[:width] for row in rows)


def group_points(size: int) -> int:
    return max(size - 2, 0) ** 2


def end_bonus(state: State) -> int:
    """What the end of the game pays or costs; 0 while it goes on."""
    if has_group(state.board):
        return 0
    rules, left = RULE_SETS[state.rules], Counter(tiles(state.board).values()).values()
    if not left:
        return rules.bonus
    return -rules.charges_colours * sum(map(group_points, left)) - rules.charges_tiles * sum(left)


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
    return (Move(min(group)) for group in groups(state.board))


def checked_group(board: Rows, tap: Cell) -> frozenset[Cell]:
    if not inside(board, tap) or board[tap[0]][tap[1]] == EMPTY:
        raise IllegalMove(f"there is no tile at {name(tap)}")
    group = group_at(board, tap)
    if len(group) < 2:
        raise IllegalMove(f"the tile at {name(tap)} touches no tile of its colour")
    return group


def play(state: State, move: Move) -> Step[State]:
    """Remove the group at the tap, let tiles fall, and close empty columns."""
    group = checked_group(state.board, move.tap)
    board, phases = without(state.board, group), [Phase(cleared=group)]
    for settle in (falls, slides):
        if shifts := settle(board):
            board = moved(board, shifts)
            phases.append(Phase(moved=tuple(shifts.items())))
    after = replace(state, board=board)
    points = group_points(len(group)) if RULE_SETS[state.rules].scores_groups else 0
    return Step(after, points, tuple(phases), move, end_bonus(after))


def chance(state: State, rng: Random) -> Step[State]:
    return Step(state)


def outcome(state: State) -> Outcome | None:
    if has_group(state.board):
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
    return State(lettered(board), fields.choice(position, "rules", State.rules, RULE_SETS))


def claims(position: Json) -> bool:
    """It names its rules, or is a bare board at rest that reaches its top row and has a move."""
    if "rules" in position:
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
    return set(board[0]) != {EMPTY} and has_group(board) and not sparse


def move_from_json(move: Json) -> Move:
    return Move(fields.cell(move.get("tap"), '"tap"'))


def new(settings: Json, rng: Random) -> State:
    rules = fields.choice(settings, "rules", State.rules, RULE_SETS)
    letters = ascii_lowercase[: fields.whole(settings, "colors", NEW_COLOURS, 2, limits.COLOURS)]
    rows, columns = RULE_SETS[rules].size
    while True:
        board = tuple("".join(rng.choices(letters, k=columns)) for _ in range(rows))
        if has_group(board):
            return State(board, rules)


RULES = Rules(State, from_json, claims, move_from_json, new, moves, play, chance, outcome)
deal = RULES.deal
