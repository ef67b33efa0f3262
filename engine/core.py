"""The types that every game shares.

A *position* is the JSON form of a State. A *tile* is the code in one cell of a board.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Generic, Literal, Protocol, TypeVar

from gridsight.engine.grid import Cell, Grid, Json
from gridsight.engine.notation import Notation

Outcome = Literal["won", "lost", "over"]  # "over": the end of a game that cannot be won


@dataclass(frozen=True)
class State(ABC):
    """Everything that the rules need to go on. Immutable and hashable."""

    game: ClassVar[str]
    notation: ClassVar[Notation] = Notation()
    board: Grid
    # What had to be guessed of a typed position.
    warnings: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    @abstractmethod
    def to_json(self) -> Json:
        """The position, with "game" and "board" first."""

    def to_text(self) -> str:
        """The position as a person would type it."""
        return self.notation.write(self.to_json())


class Move(Protocol):
    def to_json(self) -> Json: ...


S = TypeVar("S", bound=State)
M = TypeVar("M", bound=Move)


@dataclass(frozen=True)
class Phase:
    """One beat of a Step, from which pictures and animations are made without the rules.

    The fields take effect in their order here. `path`, `swept` and `hit` change no tile.
    """

    path: tuple[Cell, ...] = ()  # the way that a tile travels, both ends included
    swept: frozenset[Cell] = frozenset()  # the cells that an explosion covers
    hit: frozenset[Cell] = frozenset()  # obstacles that take damage
    cleared: frozenset[Cell] = frozenset()
    moved: tuple[tuple[Cell, Cell], ...] = ()  # (from, to), all at once
    placed: tuple[tuple[Cell, str], ...] = ()  # new tiles, and tiles that change their code


@dataclass(frozen=True)
class Step(Generic[S]):
    """What a move, or chance, did. Its phases turn the old board into the new one."""

    state: S
    points: int = 0
    phases: tuple[Phase, ...] = ()
    move: Any = None  # the game's own Move; None for chance
    bonus: int = 0  # paid, or charged, because this step ends the game

    @property
    def cleared(self) -> frozenset[Cell]:
        """The cells that vanished, each where it lay at the time."""
        return frozenset(cell for phase in self.phases for cell in phase.cleared)

    def to_json(self) -> Json:
        return {**(self.move.to_json() if self.move else {}), "points": self.points}


@dataclass(frozen=True)
class Plan(Generic[S]):
    """Steps up to the first unknown. `Rules.replay` makes it, so every step is legal."""

    start: S
    steps: tuple[Step[S], ...]
    facts: Mapping[str, Any] = field(default_factory=dict)  # the game's own keys, such as "risk"
    alternatives: tuple["Plan[S]", ...] = ()
    bonus: int = 0  # the end bonus of a game that is over before the first step

    @property
    def points(self) -> int:
        return self.bonus + sum(step.points + step.bonus for step in self.steps)

    @property
    def end(self) -> S:
        return self.before(len(self.steps))

    def before(self, index: int) -> S:
        """The state on which step `index`, from 0, is played."""
        return self.steps[index - 1].state if index else self.start

    def to_json(self) -> Json:
        plan = {"steps": [step.to_json() for step in self.steps], "points": self.points}
        others = [other.to_json() for other in self.alternatives]
        return {**plan, **self.facts, **({"alternatives": others} if others else {})}


@dataclass(frozen=True)
class Rules(Generic[S, M]):
    """One game's table of functions. Each engine module ends with its `RULES`."""

    state_type: type[S]
    from_json: Callable[[Json], S]  # raises BadPosition, and nothing else
    claims: Callable[[Json], bool]  # is this position, which names no game, surely of this one?
    move_from_json: Callable[[Json], M]  # raises BadPosition, and nothing else
    new: Callable[[Json, Random], S]  # a fresh game from its settings, all of them optional
    moves: Callable[[S], Iterable[M]]
    play: Callable[[S, M], Step[S]]  # deterministic; raises IllegalMove
    chance: Callable[[S, Random], Step[S]]  # follows each move; changes nothing if none is due
    outcome: Callable[[S], Outcome | None]  # None while the game goes on
    # Presets that players know as games of their own: the value of "rules" for each.
    siblings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.state_type.game

    def deal(self, state: S, rng: Random) -> S:
        """The state after whatever chance is due."""
        return self.chance(state, rng).state

    def replay(self, state: S, moves: Iterable[M], **facts: Any) -> Plan[S]:
        """Play a solver's moves by the plain rules."""
        steps: list[Step[S]] = []
        for move in moves:
            steps.append(self.play(steps[-1].state if steps else state, move))
        return Plan(state, tuple(steps), facts)
