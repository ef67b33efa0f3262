"""The known shapes and their names. They are a prior, never a filter."""

from gridsight.engine.grid import Grid, Rows, size, tiles, with_tiles

Piece = Rows  # "#" and ".", with no empty row or column at its edges

# One orientation of each family.
FAMILIES: dict[str, Piece] = {
    "L": ("#..", "###"),
    "bar of 4": ("####",),
    "2×3": ("###", "###"),
    "2×2": ("##", "##"),
    "T": ("###", ".#."),
    "S": (".##", "##."),
    "bar of 2": ("##",),
    "bar of 5": ("#####",),
    "bar of 3": ("###",),
    "3×3": ("###", "###", "###"),
    "small corner": ("##", "#."),
    "big corner": ("###", "#..", "#.."),
    "single cell": ("#",),
    "diagonal of 2": ("#.", ".#"),
    "diagonal of 3": ("#..", ".#.", "..#"),
    "big T": ("###", ".#.", ".#."),
    "U": ("#.#", "###"),
    "plus": (".#.", "###", ".#."),
}


def orientations(piece: Piece) -> list[Piece]:
    found = []
    for _ in range(4):
        piece = tuple("".join(column) for column in zip(*reversed(piece), strict=True))
        found += [piece, piece[::-1]]
    return sorted(set(found))


FAMILY_OF = {shape: name for name, one in FAMILIES.items() for shape in orientations(one)}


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
