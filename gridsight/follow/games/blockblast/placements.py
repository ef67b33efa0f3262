"""Every way to place some of the tray's pieces so that a given board results."""

from collections.abc import Iterable, Iterator

from gridsight.engine.blockblast import Move, State, fits
from gridsight.engine.blockblast.rules import board_bits, cells_of, region_bits
from gridsight.engine.grid import Cell, Rows


def placements(
    before: State, used: set[int], board: Rows, loose: Iterable[Cell]
) -> Iterator[tuple[Move, ...]]:
    """The cells `loose` may end as they like. Boards are integers here, a bit for each cell."""
    side, regions = len(board), list(region_bits(before.preset))

    def bits(cells: Iterable[Cell]) -> int:
        return sum(1 << side * r + c for r, c in cells)

    unknown, wanted = bits(loose), board_bits(board)
    blocks, gaps = wanted & ~unknown, ~wanted & ~unknown
    pieces = {slot: (before.pieces or ())[slot] or () for slot in used}
    sizes = {slot: len(cells_of(piece)) for slot, piece in pieces.items()}
    places = {
        slot: [
            (Move(slot, (r, c)), bits(cells_of(piece)) << side * r + c)
            for r, c in fits(before.preset.empty, piece)
        ]
        for slot, piece in pieces.items()
    }

    def reachable(now: int, cells: int) -> bool:
        """So many more cells can fill what is missing, and complete a region over each extra."""
        if (blocks & ~now).bit_count() > cells:
            return False
        extra = now & gaps
        for region in regions:
            if extra & region and (region & ~now).bit_count() <= cells:
                extra &= ~region
        return not extra

    def onward(now: int, left: frozenset[int]) -> Iterator[tuple[Move, ...]]:
        if not left:
            yield ()
        for slot in sorted(left):
            rest = left - {slot}
            cells = sum(sizes[other] for other in rest)
            for move, piece in places[slot]:
                if now & piece:
                    continue
                after = filled = now | piece
                if (blocks & ~filled).bit_count() > cells:
                    continue
                for region in regions:
                    if filled & region == region:
                        after &= ~region
                if reachable(after, cells):
                    yield from ((move, *moves) for moves in onward(after, rest))

    return onward(board_bits(before.board), frozenset(used))
