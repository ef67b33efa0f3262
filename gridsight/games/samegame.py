"""SameGame's row in the table of games."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_lowercase

from gridsight.drawing.marks import Area, Badge, Caption, Mark
from gridsight.engine import limits
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, counted, name, tiles
from gridsight.engine.samegame import (
    MIN_GROUPS,
    NEW_COLOURS,
    NEW_MIN_GROUPS,
    RULE_SETS,
    RULES,
    State,
    visible,
)
from gridsight.games.game import Game, Option

RULE_SET = Option(
    "rules",
    "Rules",
    "What n tiles pay. colorblast: (n − 2)², and 1000 for an empty board. standard: the same, less "
    "what is left. clear: only the tiles left count. jawbreaker: n(n − 1). popstar: 5n², and up "
    "to 2000 for few tiles left.",
    State.rules,
    tuple(RULE_SETS),
    titles={"colorblast": "ColorBlast", "popstar": "PopStar"},
)
MIN_GROUP = Option(
    "min_group",
    "Smallest group",
    "The fewest tiles that can be tapped.",
    State.min_group,
    bounds=MIN_GROUPS,
)
COLOURS = Option("colors", "Colours", "How many colours.", NEW_COLOURS, bounds=(2, limits.COLOURS))


def worth(step: Step[State]) -> str:
    """The group's size, and its points where the rules pay any."""
    size = counted(len(step.cleared), "tile")
    paid = step.state.rule_set.scores_groups
    return f"{size}, {counted(step.points, 'point')}" if paid else size


def describe(before: State, step: Step[State]) -> str:
    return f"Tap {name(step.move.tap)}: {worth(step)}."


def ending(plan: Plan[State]) -> str:
    left = len(tiles(plan.end.board))
    bonus = plan.bonus + sum(step.bonus for step in plan.steps)
    if not left:
        return "The board ends empty" + (f", for a bonus of {bonus:,}." if bonus else ".")
    pay = f", {'for a bonus' if bonus > 0 else 'at a cost'} of {counted(abs(bonus), 'point')}"
    return f"The game ends with {counted(left, 'tile')} left{pay if bonus else ''}."


def assumed(state: State) -> str:
    """A picture does not show its rules."""
    return f"Planned for the {state.rules} rules, with groups of {state.min_group} or more."


def result(plan: Plan[State]) -> str:
    taps = counted(len(plan.steps), "tap")
    if plan.start.rule_set.scores_groups:
        return f"{counted(plan.points, 'point')} in {taps}"
    return f"{counted(-plan.points, 'tile')} left after {taps}"


def headline(plan: Plan[State]) -> str:
    state = plan.start
    least = "" if state.min_group == State.min_group else f", groups of {state.min_group}+"
    return f"{result(plan)} ({state.rules} rules{least})"


def summary(plan: Plan[State]) -> list[str]:
    if not plan.steps:
        return ["No group is left: the game is over.", ending(plan), assumed(plan.start)]
    proof = ["This plan is optimal: no other does better."] if plan.facts.get("optimal") else []
    return [f"{result(plan)}.", ending(plan), *proof, assumed(plan.start)]


def marks(before: State, step: Step[State]) -> Iterator[Mark]:
    yield Area(step.cleared)
    yield Badge(step.move.tap)
    yield Caption(worth(step))


def palette(state: State) -> dict[str, str]:
    """The board's own colours, then unused letters up to the limit."""
    used = sorted(set(tiles(state.board).values()))
    letters = [*used, *(letter for letter in ascii_lowercase if letter not in used)]
    return {**{x: f"colour {x}" for x in sorted(letters[: limits.COLOURS])}, EMPTY: "empty"}


def blank_board() -> list[str]:
    rows, columns = RULE_SETS[State.rules].size
    return [EMPTY * columns] * rows


GAME = Game(
    RULES,
    title="SameGame",
    seconds=2.0,
    blank={"game": State.game, "board": blank_board()},
    palette=palette,
    describe=describe,
    summary=summary,
    marks=marks,
    status=lambda state: {"Tiles": str(len(tiles(state.board)))},
    options=(RULE_SET, MIN_GROUP),
    settings=(RULE_SET, COLOURS, replace(MIN_GROUP, bounds=NEW_MIN_GROUPS)),
    headline=headline,
    winnable=True,
    free_names=True,
    visible=visible,
)
