"""What the table of games holds for each. Commands, pictures and the page ask only this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, cast

from gridsight.drawing.marks import Mark
from gridsight.engine.core import Plan, Rules, S, Step
from gridsight.engine.grid import Cell, Grid, Json
from gridsight.solver.budget import Budget

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Option:
    """A value that the player gives: a flag of the commands, and a field of the page.

    The engine checks it. Its type is its default's: bool, int or str.
    """

    key: str  # in the position, or in a new game's settings
    label: str
    help: str
    default: bool | int | str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] = (0, 999)  # of a number's field on the page
    flag: str = ""  # on the command line, where --key would clash
    ask: bool = False  # the plan depends on it, so the page asks after each screenshot
    applies: Callable[[Any], bool] = lambda _: True  # to a State: else the page has no field for it
    lasts: bool = True  # to the next picture; one that names a picture's colours does not
    or_file: bool = False  # the command line also takes a JSON file, and passes its contents
    stands_for: str = ""  # another option that this spells as the screen does; the page shows this
    current: Callable[[Any], object] | None = None  # its value in a State, if no position holds it
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)  # of choices, for people

    def title_of(self, choice: str) -> str:
        return self.titles.get(choice, choice.capitalize())


@dataclass(frozen=True)
class Part:
    """A small grid beside the board: a slot of the tray, the queue, the next piece."""

    key: str
    label: str
    cells: Grid  # () while it is empty or unknown
    room: tuple[int, int]  # the rows and columns that the editor offers
    presets: tuple[Grid, ...] = ()  # contents to pick from
    marked: tuple[Cell, ...] | None = None  # its cells for the game's `marker`; None: it takes none


@dataclass(frozen=True)
class Game(Generic[S]):
    rules: Rules[S, Any]
    title: str
    seconds: float  # the default thinking time
    blank: Json  # the position from which one is drawn by hand
    palette: Callable[[S], Mapping[str, str]]  # each tile that the editor can set → its name
    describe: Callable[[S, Step[S]], str]  # a step in one plain sentence
    summary: Callable[[Plan[S]], list[str]]  # points, risk and reasons; or why there is no step
    marks: Callable[[S, Step[S]], Iterable[Mark]]  # a step, drawn on the board before it
    status: Callable[[S], Mapping[str, str]] = lambda _: {}  # beside the score: "Combo" → "3"
    faces: Callable[[S], Grid] = lambda state: state.board  # each cell's code for `tile`
    headline: Callable[[Plan[S]], str] = lambda _: ""  # of the whole plan, on its picture
    options: tuple[Option, ...] = ()  # what a picture does not show
    settings: tuple[Option, ...] = ()  # of a new game
    parts: Callable[[S], tuple[Part, ...]] = lambda _: ()
    with_part: Callable[[Json, str, Grid], Json] = lambda position, _key, _cells: position
    # The cells that change when the editor sets one: a tile may cover several.
    stamp: Callable[[Grid, Cell, str], Mapping[Cell, str]] = lambda _, cell, code: {cell: code}
    marker: Option | None = None  # the key that lists the cells which the editor marks, as gems
    with_marked: Callable[[Json, str, Sequence[Cell]], Json] = lambda position, *_: (
        position
    )  # a part's
    together: bool = False  # all steps fit on one picture; otherwise it shows the first
    winnable: bool = False
    # How a reading is compared with a label.
    free_names: bool = False  # any consistent naming of the colours is right
    seen_keys: Mapping[str, bool] = field(default_factory=dict)  # key → does its order count?
    visible: Callable[[Grid], Grid] = lambda board: board  # without what no picture can show

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def givens(self) -> tuple[Option, ...]:
        """All keys that the player can give."""
        return (*self.options, *filter(None, [self.marker]))

    def marked(self, state: S) -> list[Cell]:
        """The board's marked cells."""
        return [(r, c) for r, c in state.to_json().get(self.marker.key, ())] if self.marker else []

    # The other layers have a module of the game's name. They are slow to import, so that waits.

    def solve(self, state: S, budget: Budget) -> Plan[S]:
        return cast(Plan[S], import_module(f"gridsight.solver.{self.name}").solve(state, budget))

    def tile(self, state: S, code: str, side: int) -> "Image":
        """Our own drawing of a tile, or of an empty cell: opaque RGB, `side` pixels square."""
        return cast("Image", import_module(f"gridsight.art.{self.name}").tile(state, code, side))
