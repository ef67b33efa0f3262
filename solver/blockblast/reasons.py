"""Why a plan is good, in words that a player can learn from. Each phrase is a checked fact."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from engine.blockblast import SIDE, State, shape_name
from engine.core import Plan
from engine.grid import counted
from solver.blockblast.bitboard import COLUMN, EVERY, KNOWN, ROW, board_bits, cell_bits
from solver.blockblast.choice import Finalist

PHRASES = 3
NAMES = [shape_name(piece) for piece in KNOWN]
KINDS_NAMED = {name: sum(1 << i for i, n in enumerate(NAMES) if n == name) for name in NAMES}
ALL, TOP, LEFT = int(EVERY), int(ROW), int(COLUMN)
LINES = [TOP << SIDE * i for i in range(SIDE)] + [LEFT << i for i in range(SIDE)]
NEARLY_FULL = 2  # gaps


@lru_cache(maxsize=1024)
def names_of(kinds: int) -> tuple[str, ...]:
    """Shapes by name, largest first. A name can stand for several ways to turn a shape."""
    return tuple(
        name if kinds & all_turns == all_turns else f"{name} (some turns)"
        for name, all_turns in KINDS_NAMED.items()
        if kinds & all_turns
    )


def unfit_names(kinds: int) -> list[str]:
    return list(names_of(kinds))


def holes(board: int) -> int:
    """The number of empty cells with no empty neighbour."""
    free = ALL ^ board
    beside = free >> SIDE | free << SIDE | (free & ~LEFT) >> 1 | free << 1 & ~LEFT
    return (free & ~beside).bit_count()


def achievements(plan: Plan[State]) -> Iterator[str]:
    start = plan.start
    if gems := len(start.targets) - len(plan.end.targets):
        yield f"clears {counted(gems, 'gem')}"
    clears = [step for step in plan.steps if len(step.phases) > 1]
    if any(not board_bits(step.state.board) for step in clears):
        yield "empties the board"
    if clears and start.goal == "score" and not start.cleared:
        yield "starts a combo" if start.combo == 0 else "keeps the combo"
    if (most := max((lines_in(cell_bits(step.cleared)) for step in clears), default=0)) > 1:
        yield f"clears {most} lines at once"


def lines_in(cells: int) -> int:
    return sum(cells & line == line for line in LINES)


def prospects(plan: Plan[State], end: Finalist, rivals: list[Finalist]) -> Iterator[str]:
    """What the board is left with: first where it beats a rival's, then what is good anyway."""
    for rival in rivals:
        if lost := rival.unfit & ~end.unfit:
            yield f"leaves room for the {NAMES[(lost & -lost).bit_length() - 1]}"
            break
    mine, before = holes(end.board), holes(board_bits(plan.start.board))
    if mine < before:
        yield "gets rid of a one-cell hole"
    elif mine == before and any(holes(rival.board) > mine for rival in rivals):
        yield "avoids a one-cell hole"
    if plan.start.goal == "score":
        ready = sum((end.board & line).bit_count() >= SIDE - NEARLY_FULL for line in LINES)
        if ready:
            yield f"leaves {counted(ready, 'line')} nearly full for the next clear"
    if not end.risk:
        yield "leaves room for any three pieces"
    elif not end.unfit:
        yield "leaves room for every shape"


def reason(plan: Plan[State], end: Finalist, rivals: list[Finalist]) -> str:
    """What the plan does, to follow "It"; empty for a plan with no step."""
    if not plan.steps:
        return ""
    if any(plan.end.pieces or ()):
        return "places as many pieces as can be placed"
    done = list(islice(achievements(plan), PHRASES - 1))
    phrases = done + list(islice(prospects(plan, end, rivals), min(2, PHRASES - len(done))))
    *first, last = phrases or ["places every piece"]
    return f"{', '.join(first)} and {last}" if first else last
