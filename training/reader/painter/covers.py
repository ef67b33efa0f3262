"""What gets in the way of a game."""

import cv2
import numpy as np

from gridsight.vision.crops import mapped
from training.reader.painter import shapes
from training.reader.painter.backdrops import scenery
from training.reader.painter.canvas import Canvas, Sprite, faded, resized, solid
from training.reader.painter.chance import BLACK, WHITE, Chance, hsv, rgb
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Scene
from training.reader.painter.tiles import Art
from training.reader.painter.widgets import advertisement, icon

POINTER = [(-0.6, -1), (0.6, 0.3), (0.1, 0.3), (0.35, 0.9), (0.1, 1), (-0.15, 0.45), (-0.6, 0.8)]
HAND = [
    (-0.35, -1),
    (0, -1),
    (0, -0.3),
    (0.8, -0.1),
    (0.6, 1),
    (-0.3, 1),
    (-0.85, 0.1),
    (-0.35, 0.2),
]


def hide(scene: Scene, sprite: Sprite, x: float, y: float, whole: bool = False) -> None:
    """Lays something over the game. `whole` counts its faint and small parts too."""
    canvas = scene.canvas
    canvas.put(sprite, x, y)
    if scene.cover is None:
        scene.cover = np.zeros((canvas.height, canvas.width, 3), np.uint8)
    mask = (
        sprite[..., 3] > (20 if whole else 100)
        if sprite.shape[2] == 4
        else np.ones(sprite.shape[:2])
    )
    dilated = cv2.dilate(mask.astype(np.uint8), np.ones((3, 3)), iterations=2 * whole)
    Canvas(scene.cover).put(solid(rgb(dilated), WHITE), x, y)


def board_rect(scene: Scene) -> tuple[float, float, float, float]:
    assert scene.board
    (across, _, x), (_, down, y), _ = scene.board.matrix
    return x, y, across * scene.board.holds.shape[1], down * scene.board.holds.shape[0]


def window(chance: Chance, width: float, height: float, fonts: bool, pitch: int) -> Sprite:
    """A notification, a dialog or a floating video."""
    size = max(8, int(width)), max(8, int(height))
    paper = chance.choice(
        (
            WHITE - chance.uniform(0, 25),
            BLACK + chance.uniform(20, 70),
            chance.ground(),
            chance.colour(),
        )
    )
    if chance.often(0.15):
        inside = Canvas(
            chance.choice(
                (scenery(chance, *size, paper).pixels, advertisement(chance, *size, fonts))
            )
        )
    else:
        inside, font = (
            Canvas(np.full((size[1], size[0], 3), paper, np.uint8)),
            Lettering(chance, fonts),
        )
        line, start = pitch * chance.uniform(0.25, 0.6), chance.random()
        for n in range(chance.randint(0, 3)):
            text = font(words(chance, chance.randint(1, 4)), line, chance.ink(paper))
            inside.put(text, pitch * (0.3 + start), height * start / 2 + n * line * 1.8)
        if chance.often(0.3):
            inside.put(icon(chance, pitch * 0.8, chance.vivid(), fonts), pitch * 0.2, pitch * 0.2)
    outline = Canvas(np.zeros_like(inside.pixels))
    outline.panel((0, 0, *size), WHITE, pitch * chance.uniform(0, 0.5))
    return faded(
        solid(rgb(outline.pixels[..., 0]) / 255, rgb(inside.pixels)),
        chance.choice((1, 1, chance.uniform(0.8, 1))),
    )


def floating_button(chance: Chance, side: float, fonts: bool) -> Sprite:
    dark = chance.choice(
        (BLACK + chance.uniform(10, 90), BLACK + chance.uniform(10, 90), chance.colour())
    )
    face = Canvas(np.full((shapes.SIDE, shapes.SIDE, 3), dark, np.uint8))
    if chance.often(0.6):
        for n, radius in enumerate(sorted(chance.arrays.uniform(0.35, 0.85, 3), reverse=True)):
            face.put(
                solid(
                    shapes.filled(shapes.disc(radius)),
                    dark + (255 - dark) * (n + chance.random()) / 3,
                ),
                0,
                0,
            )
    else:
        face.centre(icon(chance, 28, chance.ink(dark), fonts), 24, 24)
    outline = shapes.filled(shapes.box(1, 1, chance.choice((1, 1, 0.5)))) * chance.choice(
        (1, 1, chance.uniform(0.7, 1))
    )
    return resized(solid(outline, rgb(face.pixels)), side, side)


def hide_about(scene: Scene, sprite: Sprite, x: float, y: float) -> None:
    hide(scene, sprite, x - sprite.shape[1] / 2, y - len(sprite) / 2)


def obstacle(chance: Chance, scene: Scene) -> Sprite:
    """Something that lies anywhere: a button, a toast, a slider, a marker's scrawl or a finger."""
    u, pitch = chance.uniform, scene.pitch
    kind = chance.weighted(button=5, toast=2.5, slider=0.7, scrawl=2, finger=1.5)
    if kind == "button":
        return floating_button(chance, pitch * u(0.9, 1.9), scene.fonts)
    if kind in ("toast", "slider"):
        long, short = pitch * u(1.5, 5), pitch * u(0.6, 1.4)
        width, height = (long, short) if kind == "toast" else (short, long)
        return window(chance, width, height, scene.fonts, pitch)
    mask = np.zeros((16 * pitch if kind == "finger" else 3 * pitch,) * 2, np.uint8)
    middle = np.full(2, len(mask) / 2)
    if kind == "finger":
        points, thickness = middle + pitch * np.array([(0, 0), (u(-9, 9), 9)]), pitch * u(1, 1.8)
        ink = hsv(u(0.02, 0.09), u(0.2, 0.55), u(0.35, 1))
    else:
        turns = chance.arrays.uniform(-1, 1, (chance.randint(4, 10), 2))
        points, thickness = middle + pitch * u(0.4, 1.1) * turns, pitch * u(0.15, 0.4)
        ink = chance.choice((rgb((255, 0, 0)), BLACK, WHITE, chance.vivid()))
    cv2.polylines(mask, [points.astype(np.int32)], False, (255,), round(thickness), cv2.LINE_AA)
    soft = cv2.blur(mask, (chance.randint(1, 1 + pitch // 6 * (kind == "finger")),) * 2)
    return solid(rgb(soft) / 255, ink)


def over_a_piece(chance: Chance, scene: Scene) -> None:
    """An obstacle on it or at its edge, or a sheet that reaches it from the screen's edge."""
    piece, u, canvas = chance.choice(scene.pieces), chance.uniform, scene.canvas
    rows, columns = piece.holds.shape
    r, c = chance.choice(np.argwhere(piece.holds > 0).tolist())
    if chance.often(0.6):  # outward from the middle, where a hidden tile is least missed
        r, c = chance.choice(((r, columns), (r, -1), (rows, c), (-1, c)))
    x, y = mapped(piece.matrix, c + u(0, 1), r + u(0, 1))
    _, top, _, height = board_rect(scene)
    if rows > 1 and chance.often(0.2, "row"):  # a toast that ends just between two of its rows
        toast = window(
            chance, scene.pitch * u(2.5, 6), scene.pitch * u(0.6, 1.4), scene.fonts, scene.pitch
        )
        below = chance.often(0.6)
        y = mapped(piece.matrix, 0, (rows - 1 if below else 1) + u(-0.15, 0.15))[1]
        hide_about(scene, toast, x, y + len(toast) * (below - 0.5))
        return
    if chance.often(0.75) or top < y < top + height:
        hide_about(scene, obstacle(chance, scene), x, y)
        return
    y = mapped(piece.matrix, 0, rows * u(0.1, 0.9))[1]
    depth, out = scene.pitch * u(1.2, 8), scene.pitch * u(-0.5, 1)
    sheet = window(chance, canvas.width + 2 * out, depth, scene.fonts, scene.pitch)
    hide(scene, sheet, -out, y if y > top else y - len(sheet))


def over_a_number(chance: Chance, scene: Scene) -> None:
    """A button or a toast hides one end of it."""
    for number in [number for number in scene.numbers if number.wanted and number.digits[1:]]:
        (x, y, width, height), u, side = number.rect, chance.uniform, chance.choice((-1, 1))
        size = max(scene.pitch * u(1, 1.8), 1.7 * height)
        sprite = floating_button(chance, size, scene.fonts)
        if chance.often(0.3):
            sprite = window(chance, size * u(1, 3), size, scene.fonts, scene.pitch)
        reach = sprite.shape[1] / 2 + width * u(-0.2, 0.5 - 0.5 / len(number.digits))
        hide_about(scene, sprite, x + width / 2 + side * reach, y + height * u(0.2, 0.8))


def cover(chance: Chance, scene: Scene) -> None:
    (x, y, width, height), u, pitch = board_rect(scene), chance.uniform, scene.pitch
    kind = chance.weighted(
        button=4, banner=4, dialog=1.5, words=1.5, any=2, glare=2.5, tray=5 * bool(scene.tray)
    )
    if kind == "button":
        side = pitch * chance.choice((u(1.15, 1.5), u(1.15, 2.2)))
        a, b = u(0, width), u(0, height)
        if chance.often(0.5):
            down = scene.board.matrix[1, 1] if scene.board else pitch
            a, b = (a // pitch + 0.5) * pitch, (b // down + 0.5) * down
        hide(scene, floating_button(chance, side, scene.fonts), x + a - side / 2, y + b - side / 2)
    elif kind == "banner":
        out, depth, spill = (
            pitch * chance.choice((0, u(-0.5, 1))),
            pitch * u(0.4, 2.6),
            pitch * u(0.2, 1.5),
        )
        banner = window(chance, width + 2 * out, depth + spill, scene.fonts, pitch)
        hide(scene, banner, x - out, y - spill if chance.often(0.75) else y + height - depth)
    elif kind == "dialog":
        w, h = width * u(0.25, 0.9), height * u(0.15, 0.6)
        hide(
            scene,
            window(chance, w, h, scene.fonts, pitch),
            x + u(-0.2, 1.2) * (width - w),
            y + u(-0.2, 1.2) * (height - h),
        )
    elif kind == "words":
        font = Lettering(chance, scene.fonts)
        font.bold, font.outline = 3, chance.choice((BLACK, WHITE))
        text = font(
            chance.choice((words(chance, 2), f"+{chance.randint(10, 999)}")),
            pitch * u(0.7, 1.4),
            chance.vivid(),
        )
        hide(scene, text, x + u(0, 1) * (width - text.shape[1]), y + u(0, 0.9) * height, whole=True)
    elif kind == "glare":  # a lamp in the screen's glass, which only pales the cells round it
        light = solid(np.exp(-4 * shapes.RADIUS**2) * u(0.3, 1), chance.near(WHITE, 8))
        light = resized(light, *(pitch * u(3, 8) for _ in "xy"))
        hide_about(scene, light, x + u(0, width), y + u(0, height))
    elif kind == "any":
        hide_about(scene, obstacle(chance, scene), x + u(0, width), y + u(0, height))
    elif scene.tray:
        a, b, w, h = scene.tray
        size = max(w, h) * u(0.25, 0.55), max(w, h) * u(0.25, 0.5)
        along = chance.choice((0.15, 0.85, chance.random()))
        place = (along, u(0.35, 0.8)) if w > h else (u(0.35, 0.65), along)
        hide(
            scene,
            window(chance, *size, scene.fonts, pitch),
            a + place[0] * w - size[0] / 2,
            b + place[1] * h - size[1] / 2,
        )


def marks(chance: Chance, scene: Scene) -> None:
    """A pointer, sparkles, fading points or a pen's marks, which leave the cells readable."""
    (x, y, width, height), u, pitch = board_rect(scene), chance.uniform, scene.pitch
    a, b = x + u(0, width), y + u(0, height * 1.15)
    kind = chance.weighted(pointer=5, loop=2, scribble=1, sparkles=1, points=4)
    ink = chance.choice((rgb((255, 0, 0)), BLACK, WHITE, chance.vivid())).tolist()
    thickness = max(1, round(pitch * u(0.04, 0.15)))
    if scene.pieces and chance.often(0.25):  # round or over a piece
        piece = chance.choice(scene.pieces)
        a, b = mapped(piece.matrix, *np.multiply(piece.holds.shape[::-1], (u(0, 1), u(0, 1))))
        kind, thickness = chance.weighted(loop=1, scribble=1, boxes=1), max(1, thickness // 2)
    if scene.pieces and kind in ("loop", "boxes") and chance.often(0.5):  # and a name for each
        for piece in scene.pieces:
            name = Lettering(chance, scene.fonts)(
                chance.choice("ABC123"), pitch * u(0.4, 1), rgb(ink)
            )
            left, top = mapped(piece.matrix, piece.holds.shape[1] * u(0, 1), -0.7)
            scene.canvas.centre(name, left, top - len(name) / 2)
    if kind == "boxes":  # as another program draws round what it has found
        for piece in scene.pieces:
            low = mapped(piece.matrix, -u(0.1, 1.2), -u(0.1, 1.2))
            high = mapped(
                piece.matrix, *np.add(piece.holds.shape[::-1], (u(0.1, 1.2), u(0.1, 1.2)))
            )
            scene.canvas.frame((*low, *(high - low)), rgb(ink), thickness)
    elif kind == "pointer":
        depth, first = shapes.polygon(chance.choice((POINTER, HAND))), chance.choice((BLACK, WHITE))
        paint = first + (255 - 2 * first) * shapes.filled(depth - u(0.08, 0.2))[..., None]
        if chance.often(0.6):  # players point at the middle of a cell
            a = x + ((a - x) // pitch + chance.gauss(0.55, 0.1)) * pitch
            b = y + ((b - y) // pitch + chance.gauss(0.55, 0.1)) * pitch
        scene.canvas.centre(
            resized(solid(shapes.filled(depth), paint), *[pitch * u(0.3, 0.7)] * 2), a, b
        )
    elif kind == "points":
        text = Lettering(chance, scene.fonts)(
            str(chance.randint(10, 99)), pitch * u(0.3, 0.75), chance.vivid()
        )
        if chance.often(0.4):
            glow = solid(np.exp(-5 * shapes.RADIUS**2) * u(0.1, 0.4), chance.vivid())
            scene.canvas.centre(resized(glow, 2.5 * pitch, 2 * pitch), a, b)
        scene.canvas.centre(faded(text, u(0.3, 0.85)), a, b)
    elif kind == "loop":
        axes = int(pitch * u(0.8, 2.6)), int(pitch * u(0.7, 1.6))
        cv2.ellipse(
            scene.canvas.pixels,
            (int(a), int(b)),
            axes,
            u(-15, 15),
            0,
            360,
            ink,
            thickness,
            cv2.LINE_AA,
        )
    elif kind == "scribble":
        strokes = chance.arrays.normal(0, pitch * 1.5, (chance.randint(2, 4), 2))
        path = np.cumsum(strokes, 0) + np.array([a, b])
        cv2.polylines(
            scene.canvas.pixels, [path.astype(np.int32)], False, ink, thickness, cv2.LINE_AA
        )
    else:
        spark = Art(chance, "figure", False, emblems=0).tile(rgb(ink))
        for _ in range(chance.randint(2, 15)):
            scene.canvas.centre(
                resized(spark, *[pitch * u(0.08, 0.22)] * 2), x + u(0, width), y + u(0, height)
            )
