"""Whole games, played by a solver or by a baseline."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from gridsight.engine.core import Plan, Rules, S, Step


def turns(
    rules: Rules[S, Any], state: S, rng: Random, planner: Callable[[S], Plan[S]]
) -> Iterator[tuple[Step[S], Step[S]]]:
    """Each move and the chance that follows it, until the game ends. News ends a plan early."""
    while rules.outcome(state) is None:
        steps = planner(state).steps
        if not steps:
            return
        for step in steps:
            luck = rules.chance(step.state, rng)
            yield step, luck
            state = luck.state
            if state != step.state:
                break
