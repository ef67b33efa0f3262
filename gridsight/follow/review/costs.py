"""What a move cost beside the solver's. It claims only what the two plans show."""

from dataclasses import dataclass
from typing import Any

from gridsight import api
from gridsight.engine.core import Plan
from gridsight.engine.grid import counted
from gridsight.follow.games import succession_of
from gridsight.games import GAMES

NOTABLE = 0.02  # of the chance to lose; less is within the solvers' own error
FORFEIT = 0.05  # what the loss of a combo weighs, as such a chance


@dataclass(frozen=True)
class Cost:
    points: int = 0
    danger: float = 0.0  # how much likelier the game is lost
    forfeit: str = ""  # what else is lost

    @property
    def weight(self) -> tuple[float, int]:
        """Mistakes are ranked by this: danger first."""
        danger = self.danger if self.danger >= NOTABLE else 0
        return danger + FORFEIT * bool(self.forfeit), self.points

    @property
    def is_mistake(self) -> bool:
        return self.weight > (0, 0)

    def __str__(self) -> str:
        losses = [
            self.danger >= NOTABLE and f"adds {self.danger:.0%} to the risk of losing",
            self.forfeit,
            self.points > 0 and f"gives up {counted(self.points, 'point')}",
        ]
        named = " and ".join(loss for loss in losses if loss)
        return f"It {named}." if named else "It costs nothing that the solver can measure."


def danger(plan: Plan[Any]) -> float | None:
    """The chance to lose, as far as the game's solver gives one."""
    if (chance := plan.facts.get("win_chance")) is not None:
        return 1 - float(chance)
    return plan.facts.get("risk")


def agrees(best: Plan[Any], played: Plan[Any]) -> bool:
    return len(played.steps) <= len(best.steps) and (
        best.before(len(played.steps)).board == played.end.board
    )


def cost(best: Plan[Any], played: Plan[Any], following: Plan[Any]) -> Cost:
    """`following` is the solver's plan for the position to which `played` and chance led."""
    succession = succession_of(best.start.game)
    if agrees(best, played):
        return Cost()
    if not succession.chance_is_due(played.end):
        sequel, points = following, best.points - played.points - following.points
    else:  # a risk is of what chance will bring, so it is taken before that
        sequel = api.solve(played.end, seconds=0) if "risk" in best.facts else following
        compared = best if GAMES[best.start.game].together else Plan(best.start, best.steps[:1])
        points = compared.points - played.points
        following = Plan(played.end, ())
    before, after = danger(best), danger(sequel)
    added = after - before if before is not None and after is not None else 0
    return Cost(points, added, succession.forfeit(best.end, following.end))
