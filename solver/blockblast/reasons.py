"""Why a plan is good, in words that a player can learn from. Each phrase is a checked fact."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import islice
from operator import or_

from gridsight.engine.blockblast import BLOCK_BLAST, SIDE, State, shape_name
from gridsight.engine.core import Plan, Step
from gridsight.engine.grid import counted
from gridsight.solver.blockblast.bitboard import COLUMN, EVERY, KNOWN, board_bits, cell_bits
from gridsight.solver.blockblast.choice import Finalist
from gridsight.solver.blockblast.features import INNER_3X3

PHRASES = 3
NAMES = [shape_name(piece) for piece in KNOWN]
KINDS_NAMED = {name: sum(1 << i for i, n in enumerate(NAMES) if n == name) for name in NAMES}
ALL, LEFT = int(EVERY), int(COLUMN)
LINES = list(BLOCK_BLAST.regions.values())
LINE_BITS = [cell_bits(line) for line in LINES]
NEARLY_FULL = 2  # gaps


@lru_cache(maxsize=1024)
def shape_names(kinds: int) -> tuple[str, ...]:
    """Shapes by name, largest first. A name can stand for several ways to turn a shape."""
    return tuple(
        name if kinds & all_turns == all_turns else f"{name} (turned some ways)"
        for name, all_turns in KINDS_NAMED.items()
        if kinds & all_turns
    )


def holes(board: int) -> int:
    """The number of empty cells with no empty neighbour."""
    free = ALL ^ board
    beside = free >> SIDE | free << SIDE | (free & ~LEFT) >> 1 | free << 1 & ~LEFT
    return (free & ~beside).bit_count()


def has_open_square(board: int) -> bool:
    """Does the 3×3 fit?"""
    wide = board | board >> 1 | board >> 2
    return bool(~(wide | wide >> SIDE | wide >> 2 * SIDE) & int(INNER_3X3))


def achievements(plan: Plan[State]) -> Iterator[str]:
    start = plan.start
    if gems := len(start.targets) - len(plan.end.targets):
        yield f"clears {counted(gems, 'gem')}"
    clears = [step for step in plan.steps if len(step.phases) > 1]
    if any(step.state.board == State.board for step in clears):
        yield "empties the board"
    if clears and start.goal == "score" and not start.cleared:
        yield "starts a combo" if start.combo == 0 else "keeps the combo"
    if (most := max(map(lines_in, clears), default=0)) > 1:
        yield f"clears {most} lines at once"


def lines_in(step: Step[State]) -> int:
    gone = step.phases[-1].cleared
    return 1 if len(gone) == SIDE else sum(map(gone.issuperset, LINES))


def prospects(plan: Plan[State], end: Finalist, rivals: list[Finalist]) -> Iterator[str]:
    """What the board is left with: first where it beats a rival's, then what is good anyway."""
    if plan.start.goal == "score" and plan.start.combo != 0 and plan.end.combo == 0:
        fuller = end.board.bit_count()  # than the board of any rival that clears a line
        if any(r.board.bit_count() < fuller and r.risk > end.risk for r in rivals):
            yield "gives up the combo for less risk"
    start = board_bits(plan.start.board)
    if lost := reduce(or_, (rival.unfit for rival in rivals)) & ~end.unfit:
        yield f"leaves room for the {NAMES[(lost & -lost).bit_length() - 1]}"
    elif has_open_square(end.board) and not has_open_square(start):
        yield "makes room for the 3×3"
    mine, before = holes(end.board), holes(start)
    if mine < before:
        yield "gets rid of a one-cell hole"
    elif mine == before and any(holes(rival.board) > mine for rival in rivals):
        yield "avoids a one-cell hole"
    if plan.start.goal == "score":
        ready = sum((end.board & line).bit_count() >= SIDE - NEARLY_FULL for line in LINE_BITS)
        if ready:
            yield f"leaves {counted(ready, 'line')} nearly full for the next clear"
    if not end.risk:
        yield "leaves room for any three pieces"
    elif not end.unfit:
        yield "leaves room for every shape"


def reason(plan: Plan[State], end: Finalist, rivals: list[Finalist]) -> str:
    """What the plan does, to follow "This plan"; empty for a plan with no step."""
    if not plan.steps:
        return ""
    if any(plan.end.pieces or ()):
        return "places as many pieces as can be placed"
    done = list(islice(achievements(plan), PHRASES - 1))
    phrases = done + list(islice(prospects(plan, end, rivals), min(2, PHRASES - len(done))))
    *first, last = phrases or ["places every piece"]
    return f"{', '.join(first)} and {last}" if first else last
