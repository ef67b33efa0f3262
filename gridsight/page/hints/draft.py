"""A position while it is being edited. Each edit returns a new Draft, so undo is a list.

On the way from one legal position to another, a draft may be one that the rules refuse. It keeps
the cells as the player set them, and says what is wrong.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from gridsight.engine import fields
from gridsight.engine.core import Plan, State
from gridsight.engine.errors import BadPosition
from gridsight.engine.grid import EMPTY, Cell, Grid, Json, inside, size, tiles
from gridsight.games import GAMES
from gridsight.games.game import Game
from gridsight.page.hints.shot import Shot
from gridsight.vision.reading import Reading

BOARD = ""  # the key of the main grid; the others are the parts'
# The share of a plan's last tiles that the next screenshot has if the plan was played. Not all:
# chance turns a new rocket, and no picture shows an obstacle's life.
FOLLOWED = 0.85


@dataclass(frozen=True, eq=False)
class Draft:
    position: Json
    state: State  # the last one that the rules took
    shot: Shot | None = None
    fault: str = ""  # why they refuse `position`
    rooms: Mapping[str, Grid] = field(default_factory=dict)  # parts, as the player drew them
    checked: frozenset[Cell] = frozenset()  # cells that the player has set
    given: frozenset[str] = frozenset()  # options that the player has set
    unfinished: bool = False  # it waits for tiles or pieces that only the player can see

    @classmethod
    def of(cls, state: State, **others: Any) -> "Draft":
        return cls(state.to_json(), state, **others)

    @property
    def game(self) -> Game[Any]:
        return GAMES[self.state.game]

    @property
    def reading(self) -> Reading[Any] | None:
        return self.shot.answer.reading if self.shot else None

    @property
    def doubtful(self) -> list[Cell]:
        read = self.reading.doubtful if self.reading else ()
        return [cell for cell in read if cell not in self.checked]

    def grid(self, key: str) -> list[list[str]]:
        if key == BOARD:
            return [list(row) for row in self.position["board"]]
        part = {part.key: part for part in self.game.parts(self.state)}[key]
        return padded(self.rooms.get(key, part.cells), *part.room)

    def changed(self, position: Json, **others: Any) -> "Draft":
        try:
            state, fault = self.game.rules.from_json(position), ""
        except BadPosition as error:
            state, fault = self.state, str(error)
        return replace(self, position=position, state=state, fault=fault, **others)

    def painted(self, key: str, cell: Cell, code: str) -> "Draft":
        cells = self.grid(key)
        if not inside(cells, cell):
            return self
        changes = self.game.stamp(cells, cell, code) if key == BOARD else {cell: code}
        for (r, c), tile in changes.items():
            cells[r][c] = tile
        checked = self.checked.union(changes if key == BOARD else ())
        return replace(self, checked=checked).filled(key, cells)

    def filled(self, key: str, cells: Grid) -> "Draft":
        cells = padded(cells, *size(self.grid(key)))
        if key == BOARD:
            return self.changed({**self.position, "board": cells})
        position = self.game.with_part(self.position, key, cells)
        return self.changed(position, rooms={**self.rooms, key: cells})

    def marked(self, key: str, cell: Cell, on: bool) -> "Draft":
        others = [own for own in self.position.get(key, []) if tuple(own) != cell]
        return self.changed({**self.position, key: [*others, list(cell)] if on else others})

    def with_options(self, values: Json) -> "Draft":
        """A value of None takes the option back."""
        unset = {key for key, value in values.items() if value is None}
        position = {k: value for k, value in (self.position | values).items() if k not in unset}
        return self.changed(position, given=self.given.union(values) - unset)

    def resized(self, rows: int, columns: int) -> "Draft":
        """The bottom left corner stays, as tiles fall toward it."""
        fields.check_size(self.game.name, rows, columns)
        board = padded(self.grid(BOARD)[::-1], rows, columns)[::-1]
        return self.changed({**self.position, "board": board}, shot=None)

    def played(self, state: State) -> "Draft":
        """The draft that goes on from `state`, with only what the editor can change."""
        game, known = self.game, state.to_json()
        keys = ("board", *(option.key for option in (*game.options, *game.cell_lists)))
        position = game.blank | {key: known[key] for key in keys if key in known}
        for part in game.parts(state):
            position = game.with_part(position, part.key, part.cells)
        due = game.rules.deal(state, Random(0)) != state
        return Draft.of(state, given=self.given, unfinished=due).changed(position)

    def after(self, earlier: "Draft", plan: Plan[Any] | None) -> "Draft":
        """With the options that the player gave for the screenshot before.

        One that moves change, such as the moves left, goes on only if this board follows the plan.
        """
        if earlier.game is not self.game or earlier.fault:
            return self
        end = plan.end if plan and self.state.board != earlier.state.board else earlier.state
        before, later = earlier.state.to_json(), end.to_json()
        expected = tiles(end.board).items()
        followed = len(expected & tiles(self.state.board).items()) >= FOLLOWED * len(expected)
        kept = [key for key in earlier.given if followed or before.get(key) == later.get(key)]
        carried = self.with_options({key: later.get(key) for key in kept})
        return self if carried.fault else carried


def padded(cells: Grid, rows: int, columns: int) -> list[list[str]]:
    """Exactly that size, from the top left."""
    return [
        [cells[r][c] if inside(cells, (r, c)) else EMPTY for c in range(columns)]
        for r in range(rows)
    ]
