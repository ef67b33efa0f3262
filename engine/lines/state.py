"""Color Lines' State and Move, and their JSON forms."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from string import ascii_lowercase, digits
from typing import Any, ClassVar, NamedTuple

from gridsight.engine import core, fields, limits
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Cell, Json, Rows, inside, name
from gridsight.engine.lines.balls import DYNAMITE, GRADIENT, Doubles, finished_lines
from gridsight.engine.notation import Notation
from gridsight.engine.tokens import Table


class Preset(NamedTuple):
    colours: int
    queues: tuple[int, ...]  # the lengths that a queue can have, equally likely


PRESETS = {"default": Preset(6, (2, 3)), "classic": Preset(7, (3,))}
# What so many balls pay that vanish together.
SCORINGS: dict[str, Callable[[int], int]] = {
    "balls": lambda n: n,
    "lines98": lambda n: 2 * n * n - 20 * n + 60,
    "gnome": lambda n: int(45 * math.log(n / 4)),
}
SIDE = 9
LINES = (4, 7)  # the shortest and the longest line that a game can ask for
QUEUE_LIMIT = 10
LEGEND = (
    "a letter for a colour, * for a gradient ball, ! for dynamite, or a digit that "
    '"doubles" names, as in {"1": "ab"}'
)

Arrival = tuple[Cell, str]


class QueueNotation(Notation):
    def specials(self, position: Json) -> Collection[str]:
        return {GRADIENT, DYNAMITE, *dict(doubles_from_json(position.get("doubles")))}

    def beside(self, position: Json, respell: Callable[[Any], Any]) -> Json:
        arrivals = [
            [*entry[:2], respell(entry[2:])] if type(entry) is list and len(entry) == 3 else entry
            for entry in fields.items(position, "arrivals")
        ]
        return {"next": respell(position.get("next")), "arrivals": arrivals}

    def likelihood(self, board: Table, position: Json) -> float:
        """A finished line would have vanished."""
        line = fields.whole(position, "line", State.line, *LINES)
        rows = tuple(map("".join, fields.table(board, "the board")))
        fields.check_size(State.game, len(board), len(board[0]))
        return super().likelihood(board, position) * (not any(finished_lines(rows, line)))


@dataclass(frozen=True)
class State(core.State):
    game: ClassVar[str] = "lines"
    notation: ClassVar[Notation] = QueueNotation()
    board: Rows = (EMPTY * SIDE,) * SIDE
    next: str = ""  # the queue; empty where it is not known
    colors: int = PRESETS["default"].colours
    line: int = 5
    doubles: Doubles = ()
    arrivals: tuple[Arrival, ...] = ()  # the balls of the queue whose cells are known
    preset: str = "default"
    specials: bool = False  # special balls are dealt
    due: bool = False  # the queue lands before the next move
    scoring: str = "balls"

    def points(self, balls: int) -> int:
        return SCORINGS[self.scoring](balls) if balls else 0

    @property
    def seen(self) -> set[str]:
        """The colours that the position shows."""
        codes = "".join([*self.board, self.next, *(pair for _, pair in self.doubles)])
        return set(codes).intersection(ascii_lowercase)

    @property
    def letters(self) -> str:
        """Every colour in play: those seen, and the first unused letters for the others."""
        seen = self.seen
        unseen = [letter for letter in ascii_lowercase if letter not in seen]
        return "".join(sorted([*seen, *unseen[: max(0, self.colors - len(seen))]]))

    def to_json(self) -> Json:
        keys = {
            "next": self.next,
            "colors": self.colors,
            "line": self.line != State.line and self.line,
            "doubles": dict(self.doubles),
            "arrivals": [[r, c, ball] for (r, c), ball in self.arrivals],
            "preset": self.preset != State.preset and self.preset,
            "scoring": self.scoring != State.scoring and self.scoring,
            "specials": self.specials,
            "due": self.due,
        }
        given = {key: value for key, value in keys.items() if value}
        return {"game": self.game, "board": list(self.board), **given}


@dataclass(frozen=True)
class Move:
    start: Cell
    target: Cell

    def to_json(self) -> Json:
        return {"from": list(self.start), "to": list(self.target)}


def from_json(position: Json) -> State:
    doubles = doubles_from_json(position.get("doubles"))
    balls = ascii_lowercase + GRADIENT + DYNAMITE + "".join(dict(doubles))
    board = fields.board(position, State.game, EMPTY + balls, f". for an empty cell, {LEGEND}")
    preset = fields.choice(position, "preset", State.preset, PRESETS)
    arrivals = arrivals_from_json(position, board, balls)
    state = State(
        board=board,
        next=queue_from_json(position.get("next"), balls, arrivals),
        colors=fields.whole(position, "colors", PRESETS[preset].colours, 2, limits.COLOURS),
        line=fields.whole(position, "line", State.line, *LINES),
        doubles=doubles,
        arrivals=arrivals,
        preset=preset,
        specials=fields.flag(position, "specials"),
        due=fields.flag(position, "due"),
        scoring=fields.choice(position, "scoring", State.scoring, SCORINGS),
    )
    check(state)
    return replace(state, colors=len(state.letters))


def check(state: State) -> None:
    if len(state.seen) > limits.COLOURS:
        raise BadPosition(
            f"the position has {len(state.seen)} colours: use at most {limits.COLOURS} letters"
        )
    if state.line > max(len(state.board), len(state.board[0])):
        raise BadPosition(f'no line of {state.line} fits on this board: give a smaller "line"')
    for first, *_, last in finished_lines(state.board, state.line, state.doubles):
        raise BadPosition(
            f"the balls from {name(first)} to {name(last)} are a finished line, which would have "
            'vanished: correct one of them, or give a longer "line"',
            row=first[0],
        )


def doubles_from_json(value: object) -> Doubles:
    """From {"1": "ab"}, or from `1=ab 2=cd` as it is typed into a field."""
    named = {} if value is None else value
    if isinstance(value, str):
        words = re.findall(r"\w+", value)
        if len(words) % 2 == 0:
            named = dict(zip(words[::2], words[1::2], strict=True))
    if isinstance(named, dict):
        pairs = [(str(key), two.lower() if type(two) is str else "") for key, two in named.items()]
        if all(d in set(digits) and re.fullmatch(r"([a-z])(?!\1)[a-z]", two) for d, two in pairs):
            return tuple(sorted(dict(pairs).items()))
    raise BadPosition(
        f'"doubles" is {fields.shown(value)}: give each digit two different colours, '
        'as in {"1": "ab"}'
    )


def ball_from_json(value: object, balls: str, what: str) -> str:
    if type(value) not in (str, int) or str(value).lower() not in set(balls):
        raise BadPosition(f"{what} holds {fields.shown(value)}: use {LEGEND}")
    return str(value).lower()


def queue_from_json(value: object, balls: str, arrivals: tuple[Arrival, ...]) -> str:
    """The queue, which takes in any arrival that it does not list."""
    if value is None or type(value) in (str, int):
        value = re.sub(r"[\s,]", "", "" if value is None else str(value))
    if not isinstance(value, str | list | tuple):
        raise BadPosition(f'"next" is {fields.shown(value)}: give the coming balls, as in "abc"')
    queue = [ball_from_json(ball, balls, '"next"') for ball in value]
    queue += (Counter(ball for _, ball in arrivals) - Counter(queue)).elements()
    if len(queue) > QUEUE_LIMIT:
        raise BadPosition(f"the queue has {len(queue)} balls: give at most {QUEUE_LIMIT}")
    return "".join(queue)


def arrivals_from_json(position: Json, board: Rows, balls: str) -> tuple[Arrival, ...]:
    arrivals: dict[Cell, str] = {}
    for entry in fields.items(position, "arrivals"):
        what = f"the arrival {fields.shown(entry)}"
        if not isinstance(entry, list | tuple) or len(entry) != 3:
            raise BadPosition(f'{what} is not understood: give [row, column, "a"], from 0')
        cell = fields.cell(entry[:2], "an arrival's cell")
        if not inside(board, cell):
            raise BadPosition(f"{what} is off the board: count rows and columns from 0")
        if cell in arrivals:
            raise BadPosition(f"two balls arrive at {name(cell)}: give each its own cell")
        arrivals[cell] = ball_from_json(entry[2], balls, what)
    return tuple(arrivals.items())


def claims(position: Json) -> bool:
    """It has a key of this game alone, or a queue and no falling piece on a square board."""
    board = position.get("board")
    square = isinstance(board, list) and all(
        isinstance(row, str | list) and len(row) == len(board) for row in board
    )
    queued = square and "next" in position and "falling" not in position
    return queued or bool(position.keys() & {"arrivals", "doubles", "line", "preset", "scoring"})


def move_from_json(move: Json) -> Move:
    return Move(fields.cell(move.get("from"), '"from"'), fields.cell(move.get("to"), '"to"'))
