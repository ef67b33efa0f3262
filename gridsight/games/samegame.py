"""SameGame's row in the table of games."""

from collections.abc import Iterator
from string import ascii_lowercase

from gridsight.drawing.marks import Area, Badge, Caption, Mark
from gridsight.engine import limits
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import EMPTY, counted, name, tiles
from gridsight.engine.samegame import NEW_COLOURS, RULE_SETS, RULES, State, visible
from gridsight.games.game import Game, Option

RULE_SET = Option(
    "rules",
    "Rules",
    "colorblast pays for large groups and an empty board; standard also charges for what is left; "
    "clear only counts the tiles left.",
    State.rules,
    tuple(RULE_SETS),
)
COLOURS = Option("colors", "Colours", "How many colours.", NEW_COLOURS, bounds=(2, limits.COLOURS))


def worth(step: Step[State]) -> str:
    """The group's size, and its points where the rules pay any."""
    size = counted(len(step.cleared), "tile")
    paid = RULE_SETS[step.state.rules].scores_groups
    return f"{size}, {counted(step.points, 'point')}" if paid else size


def describe(before: State, step: Step[State]) -> str:
    return f"Tap {name(step.move.tap)}: {worth(step)}."


def ending(plan: Plan[State]) -> str:
    left = len(tiles(plan.end.board))
    bonus = plan.bonus + sum(step.bonus for step in plan.steps)
    if not left:
        return "The board ends empty" + (f", for a bonus of {bonus:,}." if bonus else ".")
    cost = f", at a cost of {counted(-bonus, 'point')}" if bonus else ""
    return f"The game ends with {counted(left, 'tile')} left{cost}."


def headline(plan: Plan[State]) -> str:
    taps = counted(len(plan.steps), "tap")
    if RULE_SETS[plan.start.rules].scores_groups:
        return f"{counted(plan.points, 'point')} in {taps}"
    return f"{counted(-plan.points, 'tile')} left after {taps}"


def summary(plan: Plan[State]) -> list[str]:
    if not plan.steps:
        return ["No group is left: the game is over.", ending(plan)]
    proof = ["This plan is optimal: no other does better."] if plan.facts.get("optimal") else []
    return [f"{headline(plan)}.", ending(plan), *proof]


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
    options=(RULE_SET,),
    settings=(RULE_SET, COLOURS),
    headline=headline,
    winnable=True,
    free_names=True,
    visible=visible,
)
