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
from gridsight.follow.games import succession_of
from gridsight.follow.succession import Seen, Turn
from gridsight.games import GAMES
from gridsight.games.game import Game, Part
from gridsight.page.hints.shot import Shot
from gridsight.vision.reading import Reading

BOARD = ""  # the key of the main grid; the others are the parts'
UNCHECKED = "this goes on from a reading that was unsure: check the board"


@dataclass(frozen=True, eq=False)
class Draft:
    position: Json
    state: State  # the last one that the rules took
    shot: Shot | None = None
    fault: str = ""  # why they refuse `position`
    rooms: Mapping[str, Grid] = field(default_factory=dict)  # parts, as the player drew them
    checked: frozenset[Cell] = frozenset()  # cells that the player has set
    given: Mapping[str, object] = field(default_factory=dict)  # options that the player has set
    inherited: tuple[str, ...] = ()  # warnings of the draft from which it was played
    confirmed: bool = False  # the player has said that the reading is right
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
        return [] if self.confirmed else [cell for cell in read if cell not in self.checked]

    @property
    def warnings(self) -> tuple[str, ...]:
        return () if self.confirmed else self.reading.warnings if self.reading else self.inherited

    @property
    def assumed(self) -> str:
        """What the tracker has assumed, until the player gives the counters or agrees."""
        settled = self.confirmed or self.given.keys() & succession_of(self.game.name).counters
        return self.shot.answer.assumed if self.shot and not settled else ""

    @property
    def sure(self) -> bool:
        return not self.doubtful and not self.warnings

    def grid(self, key: str) -> list[list[str]]:
        if key == BOARD:
            return [list(row) for row in self.position["board"]]
        part = self.part(key)
        return padded(self.rooms.get(key, part.cells), *part.room)

    def part(self, key: str) -> Part:
        return {part.key: part for part in self.game.parts(self.state)}[key]

    def marks(self, key: str) -> list[Cell] | None:
        """A grid's marked cells; None if it takes no marks."""
        if key == BOARD:
            marker = self.game.marker
            return [(r, c) for r, c in self.position.get(marker.key, ())] if marker else None
        (top, left), marked = corner(self.grid(key)), self.part(key).marked
        return None if marked is None else [(top + r, left + c) for r, c in marked]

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
        draft = replace(self, checked=checked).filled(key, cells)
        return draft.with_marks(key, marks) if (marks := self.marks(key)) else draft

    def filled(self, key: str, cells: Grid) -> "Draft":
        cells = padded(cells, *size(self.grid(key)))
        if key == BOARD:
            return self.changed({**self.position, "board": cells})
        position = self.game.with_part(self.position, key, cells)
        return self.changed(position, rooms={**self.rooms, key: cells})

    def marked(self, key: str, cell: Cell, on: bool) -> "Draft":
        others = [own for own in self.marks(key) or () if own != cell]
        return self.with_marks(key, [*others, cell] if on else others)

    def with_marks(self, key: str, cells: list[Cell]) -> "Draft":
        """Those of a part lie on its tiles, and count from its corner."""
        if key == BOARD and self.game.marker:
            return self.changed(self.position | {self.game.marker.key: list(map(list, cells))})
        grid = self.grid(key)
        top, left = corner(grid)
        own = [(r - top, c - left) for r, c in cells if (r, c) in tiles(grid)]
        return self.changed(self.game.with_marked(self.position, key, own))

    def with_options(self, values: Json) -> "Draft":
        """A value of None takes the option back."""
        draft, spelt = self, {o.key: o.stands_for for o in self.game.options if o.stands_for}
        for key, value in values.items():
            if key in spelt:
                meant = draft.changed(draft.position | {key: value}).state.to_json()
                key, value = spelt[key], None if value is None else meant.get(spelt[key])
            if value in self.game.rules.siblings:  # each has a board of its own size
                draft = draft.resized(*size(self.game.rules.new({key: value}, Random(0)).board))
            position = {k: v for k, v in draft.position.items() if k != key}
            given = {k: v for k, v in draft.given.items() if k != key}
            chosen = {} if value is None else {key: value}
            draft = draft.changed(position | chosen, given=given | chosen)
        return draft

    def resized(self, rows: int, columns: int) -> "Draft":
        """The bottom left corner stays, as tiles fall toward it."""
        if (rows, columns) == size(self.position["board"]):
            return self
        fields.check_size(self.game.name, rows, columns)
        board = padded(self.grid(BOARD)[::-1], rows, columns)[::-1]
        stale = {self.game.marker and self.game.marker.key, self.game.rules.siblings and "rules"}
        position = {key: value for key, value in self.position.items() if key not in stale}
        return self.changed(position | {"board": board}, shot=None)

    def played(self, plan: Plan[Any]) -> "Draft":
        """The draft that goes on after these moves, with only what the editor can change."""
        game, state = self.game, plan.end
        count = succession_of(game.name).count([Turn(plan.start)], [plan], Seen(state))
        known = state.to_json() | count.counters
        keys = ("board", *(option.key for option in game.givens))
        position = game.blank | {key: known[key] for key in keys if known.get(key) is not None}
        for part in game.parts(state):
            position = game.with_part(position, part.key, part.cells)
            position = game.with_marked(position, part.key, part.marked or ())
        due = succession_of(game.name).chance_is_due(state)
        inherited = () if self.sure else (UNCHECKED,)
        draft = Draft.of(state, given=self.given, inherited=inherited, unfinished=due)
        return draft.changed(position)


def corner(cells: Grid) -> Cell:
    """The top left of the tiles' bounding box."""
    found = tiles(cells)
    return min((r for r, _ in found), default=0), min((c for _, c in found), default=0)


def padded(cells: Grid, rows: int, columns: int) -> list[list[str]]:
    """Exactly that size, from the top left."""
    return [
        [cells[r][c] if inside(cells, (r, c)) else EMPTY for c in range(columns)]
        for r in range(rows)
    ]
