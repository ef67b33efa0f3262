"""Block Blast and its siblings: a board of blocks, and a tray of pieces below or beside it."""

import numpy as np

from gridsight.engine.blockblast import BY_SIDE
from training.reader.painter import shapes
from training.reader.painter.canvas import Sprite, faded, over, resized, solid
from training.reader.painter.chance import BLACK, WHITE, Chance, distance, is_light, mix
from training.reader.painter.damage import hide
from training.reader.painter.floors import Floor, cell_size, staged
from training.reader.painter.items import gem
from training.reader.painter.scene import Grid, Indices, Scene
from training.reader.painter.tiles import Art, tiled
from training.reader.painter.widgets import icon, score_display


def any_piece(chance: Chance, side: int) -> Indices:
    """1 where the piece has a block."""
    if chance.often(0.92):
        preset = BY_SIDE[side if chance.often(0.6) else chance.choice(list(BY_SIDE))]
        return np.array([[c == "#" for c in row] for row in chance.choice(preset.shapes)], np.int64)
    cells = [(0, 0)]
    for _ in range(chance.randint(2, 7)):
        (r, c), (down, across) = (
            chance.choice(cells),
            chance.choice(((0, 1), (1, 0), (0, -1), (-1, 0))),
        )
        cells.append((min(2, max(-2, r + down)), min(2, max(-2, c + across))))
    places = np.array(cells) - np.min(cells, 0)
    piece = np.zeros(places.max(0) + 1, np.int64)
    piece[tuple(places.T)] = 1
    return piece


def position(chance: Chance, side: int, colours: int) -> Indices:
    kinds = np.full((side, side), -1)
    share = 0 if chance.often(0.06) else chance.uniform(0.03, 0.8)
    for _ in range(300):
        if (kinds >= 0).mean() >= share:
            break
        piece = any_piece(chance, side)
        r, c = (int(np.clip(chance.randint(-1, side - n + 1), 0, side - n)) for n in piece.shape)
        under = kinds[r : r + piece.shape[0], c : c + piece.shape[1]]
        under[(piece > 0) & (under < 0)] = chance.randrange(colours)
    if chance.often(0.15):
        kinds[chance.arrays.random(kinds.shape) < 0.25] = -1
    for region in BY_SIDE[side].regions.values():
        cells = tuple(np.array(region).T)
        if (kinds[cells] >= 0).all():
            kinds[cells if chance.often(0.4) else chance.choice(region)] = -1
    return kinds


def cells_of(mask: np.ndarray) -> list[list[int]]:
    return [[int(r), int(c)] for r, c in np.argwhere(mask)]


def text(mask: np.ndarray) -> list[str]:
    return ["".join(".#"[int(v)] for v in row) for row in mask]


def paint(chance: Chance, fonts: bool) -> Scene:
    u = chance.uniform
    side = chance.choice((8, 8, 8, 9, 9, 10))
    style = chance.weighted(ruled=5, hollows=5, rings=0.5, checked=0.5, dots=0.2, raised=0.15)
    floor = Floor(chance, style, boxes=side == 9 and chance.often(0.85))
    floor.opacity = max(floor.opacity, 0.7)
    across, down = cell = cell_size(chance, (side, side), uneven=0.03)
    ratio = chance.choice((u(0.38, 0.55), u(0.38, 0.55), u(0.3, 0.7), u(0.22, 1)))
    where = chance.weighted(below=14, right=2.5, left=1, above=0.6, nowhere=1.3)
    empty_tray = where == "nowhere" and chance.often(0.5)
    depth = across * (5 * ratio + u(0.2, 1.2))
    gap = across * u(0.15, 1.6)
    room = [(depth + gap) * (where == name) for name in ("left", "above", "right", "below")]
    room[3] += depth * empty_tray
    room[1] += across * chance.choice((0, u(1, 3), u(1.5, 3.5), u(1.5, 3.5)))
    slot = max(side * across * u(0.28, 0.36), across * ratio * u(4.2, 5.6))
    extra = max(0, 3 * slot - side * across) / 2
    for n in (0, 2) if where in ("below", "above") else (1, 3):
        room[n] = max(room[n], extra)
    scene, x, y = staged(
        "blockblast", floor, fonts, (side, side), cell, (room[0], room[1], room[2], room[3]), 0.35
    )

    art = Art(
        chance, chance.weighted(block=30, ball=0.5, figure=0.3, emoji=0.3), fonts, emblems=0.1
    )
    count = chance.choice((1, 1, 2, 5, 7, 7))
    colours = chance.palette(count, floor.colour)
    if count < 3 and chance.often(0.4):  # a theme in one hue, whose blocks may match its backdrop
        colours[0] = chance.near(floor.colour, u(50, 130))
    elif count < 3 and chance.often(0.2):
        colours[0] = mix(floor.colour, BLACK if is_light(floor.colour) else WHITE, u(0.8, 1))
    elif chance.often(0.1):  # woods or stones, from dark to pale
        first = mix(colours[0], floor.colour, 0.5) if chance.often(0.5) else floor.colour
        pole = BLACK if is_light(floor.colour) else WHITE
        colours = [mix(first, pole, u(0.25, 0.9)) for _ in colours]
    elif count > 2 and chance.often(0.2):  # one grey or pale piece among bright ones
        colours[0] = chance.near(floor.colour, u(35, 80))
    if art.body == "block" and chance.often(0.35):
        art.bevel, art.relief, art.size, art.corner = (
            u(0.18, 0.34),
            u(0.25, 0.55),
            u(0.96, 1),
            u(0, 0.08),
        )
    looks = [art.tile(colour, kind) for kind, colour in enumerate(colours)]
    gems = chance.often(0.16) and art.body == "block" and not art.emblem
    if gems:
        base = art.tile(chance.palette(1, floor.colour)[0]) if chance.often(0.4) else None
        jewels = [gem(chance, fonts) for _ in range(chance.randint(1, 3))]
        looks += [over(chance.choice(jewels), look if base is None else base) for look in looks]
    kinds = position(chance, side, count)
    if where == "nowhere" and chance.often(0.5):  # a game starts or ends by filling its rows
        risen = np.arange(side)[:, None] >= chance.arrays.integers(2, size=side) + u(-1, side - 3)
        kinds = np.where(risen, np.where(kinds < 0, 0, kinds), -1)
    scene.board = Grid.of(kinds, x, y, *cell)
    scene.board.gems = (kinds >= 0) & (
        chance.arrays.random(kinds.shape) < gems * chance.scale(0.04, 0.6)
    )
    scene.board.kinds[scene.board.gems] = -1
    scene.canvas.put(tiled(looks, kinds + count * scene.board.gems, *cell), x, y)
    scene.label = {"board": text(kinds >= 0), "pieces": None, "targets": cells_of(scene.board.gems)}
    if (kinds >= 0).all(1).any():
        scene.label["difficulty"] = "hard"
    scene.label["rules"] = BY_SIDE[side].name
    if where != "nowhere":
        start = {"below": y + side * down + gap, "above": y - gap - depth,
                 "right": x + side * across + gap, "left": x - gap - depth}[where]  # fmt: skip
        middle = x + side * across / 2 if where in ("below", "above") else y + side * down / 2
        rect = int(middle - 1.5 * slot), int(start), int(3 * slot), int(depth)
        scene.tray = rect if where in ("below", "above") else (rect[1], rect[0], rect[3], rect[2])
        tray(chance, scene, floor, looks, colours, ratio, gems)
    score_display(chance, scene, x + side * across / 2, y - (depth + gap) * (where == "above"))
    if chance.often(0.07):
        drag(chance, scene, chance.choice(looks[:count]), x, y, cell)
    return scene


def tray(
    chance: Chance, scene: Scene, floor: Floor, looks: list[Sprite], colours: list[np.ndarray],
    ratio: float, gems: bool,
) -> None:  # fmt: skip
    assert scene.tray and scene.board
    canvas, u, (x, y, width, height) = scene.canvas, chance.uniform, scene.tray
    level = width > height
    if level and chance.often(0.08):  # a button in line with the pieces
        side, left = scene.pitch * u(0.8, 1.4), chance.often(0.5)
        button = icon(chance, side, chance.colour(), scene.fonts)
        canvas.centre(button, x + (0.08 if left else 0.92) * width, y + height / 2)
        x, width = x + left * width // 5, width * 4 // 5
    slots = [
        (x + n * width / 3, y, width / 3, height)
        if level
        else (x, y + n * height / 3, width, height / 3)
        for n in range(3)
    ]
    paper = canvas.colour_at(x + width / 2, y + height / 2)
    backing = chance.weighted(nothing=6, panel=1.5, cards=1.5, outlines=0.5, grids=0.5)
    if (
        backing == "nothing"
        and canvas.pixels[y : y + height : 4, x : x + width : 4].std((0, 1)).max() > 25
    ):
        backing = "panel"
    if backing in ("panel", "cards"):
        paper = chance.choice((chance.near(paper, chance.scale(8, 50)), floor.colour))
        radius = scene.pitch * chance.choice((0, 0.3))
        for a, b, w, h in slots if backing == "cards" else [scene.tray]:
            canvas.panel((a + 2, b + 2, w - 4, h - 4), paper, radius)
    ink, usual = chance.near(paper, u(15, 80)), round(scene.pitch * ratio)
    shadow, aligned = u(0.1, 0.4) * chance.often(0.3), chance.weighted(centre=8, corner=1)
    greyed = chance.often(0.12)
    if chance.often(0.1):  # some themes draw the tray's blocks plainer than the board's
        plain = Art(chance, "block", scene.fonts, emblems=0)
        looks = [plain.tile(colour) for colour in colours] + looks[len(colours) :]
    pieces: list[list[str] | None] = [None] * 3
    present = [chance.often(0.78) for _ in slots]
    present[chance.randrange(3)] = True
    fits = int(min(*slots[0][2:]) / 5.3)
    shapes_ = [any_piece(chance, len(scene.board.holds)) for _ in slots]
    for n, ((a, b, w, h), piece) in enumerate(zip(slots, shapes_, strict=True)):
        pitch = max(
            5,
            min(usual, fits)
            if backing == "grids"
            else min(usual, int(min((w - 3) / piece.shape[1], (h - 3) / piece.shape[0]))),
        )
        left, top = a + (w - piece.shape[1] * pitch) / 2, b + (h - piece.shape[0] * pitch) / 2
        if backing == "outlines":
            canvas.frame((a + 2, b + 2, w - 4, h - 4), ink, 1)
        if backing == "grids":
            left, top = round(a + w / 2 - 2.5 * pitch), round(b + h / 2 - 2.5 * pitch)
            if distance(floor.colour, paper) > 8 or floor.style == "ruled":
                canvas.panel(
                    (left, top, 5 * pitch, 5 * pitch),
                    floor.gaps if floor.style == "hollows" else floor.colour,
                )
            floor.boxes = False
            floor.cells(canvas, left, top, 5, 5, pitch, pitch)
            if aligned == "centre":
                left, top = (
                    left + (5 - piece.shape[1]) // 2 * pitch,
                    top + (5 - piece.shape[0]) // 2 * pitch,
                )
        elif aligned == "corner":
            left, top = (left, b + 3) if level else (a + 3, top)
        if not present[n]:
            continue
        kind = chance.randrange(len(colours))
        jewelled = (piece > 0) & (chance.arrays.random(piece.shape) < 0.3 * gems)
        sprite = tiled(looks, np.where(piece, kind + len(colours) * jewelled, -1), pitch, pitch)
        if distance(colours[kind], paper) < 35:
            darker = resized(
                solid(shapes.filled(shapes.box(2, 2)), mix(paper, 255 - paper, 0.3)), 1, 1
            )
            canvas.put(tiled([darker], piece - 1, pitch, pitch), left + 1, top + 2)
            sprite = over(
                tiled(
                    [
                        solid(
                            shapes.filled(-shapes.box(0.8, 0.8)) * 0.35,
                            BLACK if paper.mean() > 90 else BLACK + 255,
                        )
                    ],
                    piece - 1,
                    pitch,
                    pitch,
                ),
                sprite,
            )
        elif greyed and chance.often(0.6) and distance(colours[kind], paper) > 90:
            sprite = faded(sprite, u(0.35, 0.7))
        elif shadow:
            canvas.put(
                solid(sprite[..., 3] * np.float32(shadow / 255), BLACK),
                left + pitch * 0.15,
                top + pitch * 0.25,
            )
        left, top, _, _ = canvas.put(sprite, left, top)
        grid = Grid.of(piece * (kind + 1) - 1, left, top, pitch, pitch)
        grid.gems, grid.kinds[:] = jewelled, -1
        scene.pieces.append(grid)
        pieces[n] = text(piece)
    scene.label["pieces"] = pieces
    canvas.take(scene.tray)


def drag(chance: Chance, scene: Scene, look: Sprite, x: int, y: int, cell: tuple[int, int]) -> None:
    """A piece on its way, its ghost where it would land, or a line in the middle of clearing."""
    assert scene.board
    side, u = len(scene.board.holds), chance.uniform
    piece = any_piece(chance, side)
    r, c = (chance.randint(0, side - n) for n in piece.shape)
    free = scene.board.holds[r : r + piece.shape[0], c : c + piece.shape[1]] == 0
    what = chance.weighted(piece=3, both=3, ghost=1, clearing=1.5)
    if what == "clearing":
        line = scene.board.holds[r : r + 1] == 0
        small = tiled(
            [shapes.inset(look, u(0.25, 0.65), degrees=chance.choice((0, u(0, 90))))],
            line - 1,
            *cell,
        )
        hide(scene, small, x, y + r * cell[1], whole=True)
        return
    if what != "piece":
        hide(
            scene,
            faded(tiled([look], piece * free - 1, *cell), u(0.25, 0.55)),
            x + c * cell[0],
            y + r * cell[1],
            whole=True,
        )
    if what != "ghost":
        off = [chance.choice((-1, 1)) * u(0.2, 0.5), u(-0.5, 0.5)]
        chance.shuffle(off)
        grown = chance.choice((1, 1, u(0.6, 1.1)))
        sprite = tiled([look], piece - 1, round(cell[0] * grown), round(cell[1] * grown))
        hide(
            scene,
            sprite,
            x + (c + off[0]) * cell[0],
            y + (r + off[1] + chance.choice((0, 0, 1, 2))) * cell[1],
        )
