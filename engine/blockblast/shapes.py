"""The 41 known shapes and how often each is dealt. They are a prior, never a filter."""

from gridsight.engine.grid import Grid, Rows, size, tiles, with_tiles

Piece = Rows  # "#" and ".", with no empty row or column at its edges

# One orientation of each family, and its count among 978 logged pieces of the real app
# (github.com/Kucze3205/ReinforcmentBlockBlast). Orientations are about equally likely.
FAMILIES: dict[str, tuple[Piece, int]] = {
    "L": (("#..", "###"), 141),
    "bar of 4": (("####",), 135),
    "2×3": (("###", "###"), 116),
    "2×2": (("##", "##"), 100),
    "T": (("###", ".#."), 89),
    "S": ((".##", "##."), 79),
    "bar of 2": (("##",), 60),
    "bar of 5": (("#####",), 58),
    "bar of 3": (("###",), 56),
    "3×3": (("###", "###", "###"), 53),
    "small corner": (("##", "#."), 33),
    "big corner": (("###", "#..", "#.."), 32),
    "single cell": (("#",), 13),
    "diagonal of 2": (("#.", ".#"), 7),
    "diagonal of 3": (("#..", ".#.", "..#"), 6),
}


def orientations(piece: Piece) -> list[Piece]:
    found = []
    for _ in range(4):
        piece = tuple("".join(column) for column in zip(*reversed(piece), strict=True))
        found += [piece, piece[::-1]]
    return sorted(set(found))


FAMILY_OF = {shape: name for name, (one, _) in FAMILIES.items() for shape in orientations(one)}
SHAPES = tuple(FAMILY_OF)
DEALT = sum(count for _, count in FAMILIES.values())
OBSERVED = {  # each shape's chance
    shape: count / DEALT / len(orientations(one))
    for one, count in FAMILIES.values()
    for shape in orientations(one)
}


def shape_name(piece: Piece) -> str:
    rows, columns = size(piece)
    family = FAMILY_OF.get(piece)
    if family is None:
        return f"{len(tiles(piece))}-cell piece"
    if family.startswith("bar") or family == "2×3":
        return f"{'upright' if rows > columns else 'flat'} {family}"
    return family


def trimmed(cells: Grid) -> Piece | None:
    """The piece that some cells hold; None if all are empty."""
    filled = tiles(cells)
    if not filled:
        return None
    top, left = (min(axis) for axis in zip(*filled, strict=True))
    bottom, right = (max(axis) for axis in zip(*filled, strict=True))
    blank = ("." * (right - left + 1),) * (bottom - top + 1)
    return with_tiles(blank, {(r - top, c - left): "#" for r, c in filled})
