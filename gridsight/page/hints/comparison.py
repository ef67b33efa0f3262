"""What sets a position's plans apart."""

from collections.abc import Sequence
from typing import Any

from gridsight.drawing.overlay import miniature
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json
from gridsight.games import GAMES
from gridsight.page.pictures import data_url

MINIATURE = 240  # pixels
CHANCES = {"risk": "Risk", "win_chance": "To win"}


def percent(chance: float) -> str:
    """Only a sure thing is shown as 0 % or 100 %."""
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "< 0.1 %" if chance < 0.5 else "> 99.9 %"
    return f"{100 * chance:.1f} %".replace(".0 ", " ")


def figures(plan: Plan[Any], sure: bool) -> dict[str, str]:
    chances = {name: plan.facts.get(key) for key, name in CHANCES.items() if sure}
    return {
        "Points": f"{plan.points:,}",
        **{name: percent(chance) for name, chance in chances.items() if chance is not None},
        **GAMES[plan.start.game].status(plan.end),
        "Moves": str(len(plan.steps)),
        "Cleared": str(sum(len(step.cleared) for step in plan.steps)),
    }


def alternatives(plans: Sequence[Plan[Any]], shown: Plan[Any] | None, sure: bool) -> list[Json]:
    """Each with its points, and those other figures in which the plans differ."""
    if len(plans) < 2:
        return []
    tables = [figures(plan, sure) for plan in plans]
    telling = [
        name for name in tables[0] if name == "Points" or len({t.get(name) for t in tables}) > 1
    ]
    return [
        {
            "title": f"Plan {index + 1}" if index else "Best",
            "picture": data_url(miniature(plan, range(len(plan.steps)), MINIATURE)),
            "figures": [(name, table.get(name, "–")) for name in telling],
            "chosen": plan is shown,
        }
        for index, (plan, table) in enumerate(zip(plans, tables, strict=True))
    ]
