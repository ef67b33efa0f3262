"""What surrounds a board: buttons, text, pictures and advertisements."""

import numpy as np

from training.reader.painter import shapes
from training.reader.painter.backdrops import backdrop, scenery
from training.reader.painter.canvas import Canvas, Sprite, over, resized, solid
from training.reader.painter.chance import BLACK, WHITE, Chance, Colour
from training.reader.painter.counters import OTHER, captioned, number
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Scene
from training.reader.painter.tiles import NOTHING, Art


def icon(chance: Chance, side: float, colour: Colour, fonts: bool) -> Sprite:
    if chance.often(0.3):
        return resized(
            Art(chance, chance.weighted(emoji=1, figure=1), fonts).tile(chance.vivid()), side, side
        )
    gear = np.minimum(shapes.figure(chance.choice((9, 10, 11)), 10), -shapes.disc(0.35))
    bars = np.minimum(shapes.box(0.8, 0.7), 0.1 - np.abs((shapes.Y + 0.9) % 0.6 - 0.3))
    depth = chance.choice((gear, bars, *(shapes.any_figure(chance, 0.9),) * 3))
    depth = np.minimum(depth, chance.choice((1, 0.2, 0.4)) - depth)
    return resized(solid(shapes.filled(depth), colour), side, side)


def advertisement(chance: Chance, width: int, height: int, fonts: bool) -> Sprite:
    paper = chance.choice((WHITE, chance.colour()))
    ad = (
        scenery(chance, width, height, paper)
        if chance.often(0.4)
        else backdrop(chance, width, height, paper, 0)
    )
    if chance.often(0.85):
        ad.put(icon(chance, height * 0.8, chance.vivid(), fonts), height * 0.1, height * 0.1)
        for y in (0.05, 0.5)[: chance.randint(1, 2)]:
            ad.put(
                Lettering(chance, fonts)(words(chance, 3), height / 4, chance.ink(paper)),
                height,
                y * height,
            )
        ad.panel(
            (width * 0.75, height * 0.25, width * 0.22, height / 2),
            chance.vivid(),
            chance.uniform(0, height),
        )
    return ad.pixels


def mascot(chance: Chance, fonts: bool) -> Sprite:
    """A character or a logo, made of the same things as tiles are."""
    if chance.often(0.4):
        return Art(chance, "emoji", fonts).tile(chance.vivid())
    art, logo = Art(chance, chance.weighted(ball=2, figure=1, letter=1), fonts), NOTHING
    for kind in range(chance.randint(3, 8)):
        size, (x, y) = chance.uniform(0.15, 0.5), chance.arrays.uniform(-0.55, 0.55, 2)
        logo = over(shapes.inset(art.tile(chance.vivid(), kind), size, x, y), logo)
    return logo


def wordmark(chance: Chance, width: float, height: float, fonts: bool) -> Sprite:
    """A few fat letters, each in its own bright colour, on a plate."""
    plate, font = Canvas(np.full((40, 60, 3), chance.ground(), np.uint8)), Lettering(chance, fonts)
    font.bold, name = 4, words(chance).upper()[: chance.randint(2, 4)]
    for n, letter in enumerate(name):
        sprite = resized(font(letter, 30, chance.vivid()), 70 / len(name), chance.uniform(35, 55))
        plate.centre(sprite, 60 * (n + 0.5) / len(name), 20)
    return resized(plate.pixels, width, height)


def logo(chance: Chance, scene: Scene, x: float, top: float) -> None:
    """The game's name above the board, which may be a number too. (x, top) is the board's."""
    font, height = Lettering(chance, scene.fonts), scene.pitch * chance.uniform(0.4, 1.1)
    name = chance.choice(("1010", "1010!", "10x10", "Block Puzzle", words(chance), words(chance)))
    if name[0].isdigit():
        font.bold, font.outline = 4, chance.choice((BLACK, WHITE, chance.vivid()))
    title, y = font(name, height, chance.vivid()), top * chance.uniform(0.2, 0.6)
    if scene.canvas.is_free(x - title.shape[1] / 2, y - height / 2, title.shape[1], height):
        if chance.often(0.4) and y + 2.2 * height < top:
            figure = resized(mascot(chance, scene.fonts), 1.5 * height, 1.5 * height)
            scene.canvas.take(scene.canvas.centre(figure, x, y + 1.2 * height))
        scene.canvas.take(rect := scene.canvas.centre(title, x, y))
        if name.startswith("1010"):
            scene.numbers.append(number(font, name, rect, wanted=False))


def status_bar(chance: Chance, scene: Scene) -> None:
    """A phone's clock and battery, whose numbers are no score."""
    canvas, font, u = scene.canvas, Lettering(chance, scene.fonts), chance.uniform
    strip, height = (0, 0, canvas.width, scene.pitch * 0.7), max(7, scene.pitch * u(0.22, 0.42))
    paper = chance.choice((chance.ground(), canvas.colour_at(0, 0)))
    canvas.panel(strip, paper)
    time = f"{chance.randint(1, 23)}:{chance.randrange(60):02}"
    other = chance.choice((words(chance, 2), f"{chance.randint(5, 99)}%"))
    swapped = other[0].isdigit() and chance.often(0.5)
    places = sorted((u(0.03, 0.2), u(0.45, 0.85)), reverse=swapped)
    for text, x in zip((time, other), places, strict=True):
        sprite = font(text, height, chance.ink(paper))
        rect = canvas.put(sprite, canvas.width * x, (strip[3] - len(sprite)) / 2)
        if text[0].isdigit():
            scene.numbers.append(number(font, text, rect, wanted=False))
    canvas.take(strip)


def button_row(chance: Chance, scene: Scene, font: Lettering) -> None:
    """A web page's buttons, close under the tray or the board."""
    canvas, u, height = scene.canvas, chance.uniform, scene.pitch * chance.uniform(0.5, 1.1)
    (x, y, width, depth), colour = scene.tray or canvas.taken[0], chance.colour()
    top, radius = y + depth + scene.pitch * u(0.1, 0.7), height * chance.choice((0, 0.2, 0.5))
    ink = chance.ink(colour)
    captions = [font(words(chance), height / 3, ink) for _ in range(chance.randint(1, 3))]
    widths = [caption.shape[1] + height for caption in captions]
    left = x + (width - sum(widths)) / 2
    if canvas.is_free(left, top, sum(widths), height):
        canvas.take((left, top, sum(widths), height))
        for caption, own in zip(captions, widths, strict=True):
            canvas.panel((left + height / 8, top, own - height / 4, height), colour, radius)
            canvas.centre(caption, left + own / 2, top + height / 2)
            left += own


def by_the_tray(chance: Chance, scene: Scene, font: Lettering) -> None:
    """An advertisement or large lettering that touches the tray, and covers none of it."""
    assert scene.tray
    canvas, u, (x, y, width, depth) = scene.canvas, chance.uniform, scene.tray
    height = int(scene.pitch * u(0.9, 1.9))
    top = y - height - 1 if depth > width and chance.often(0.75) else y + depth + 1
    if width > depth and chance.often(0.6):
        x, width = (x, width) if chance.often(0.5) else (0, canvas.width)
        if canvas.is_free(x, top, width, min(height, canvas.height - top)):
            canvas.take(canvas.put(advertisement(chance, width, height, scene.fonts), x, top))
    elif canvas.is_free(x, top, width, height):
        lines, ink = chance.randint(1, 3), chance.ink(canvas.colour_at(x + width / 2, top))
        for n in range(lines):
            line = font(words(chance, 2).upper(), 0.75 * height / lines, ink)[:, :width]
            canvas.put(line, x, top + n * height / lines)
        canvas.take((x, top, width, height))


def boosters(chance: Chance, scene: Scene) -> None:
    """Buttons at the corners of the tray, just above or below it."""
    assert scene.tray
    canvas, u, (x, y, width, depth) = scene.canvas, chance.uniform, scene.tray
    colour = chance.choice((chance.colour(), chance.near(scene.ground, u(20, 60))))
    side, above = scene.pitch * u(0.7, 1.3), chance.often(0.7)
    for left in chance.sample(
        (x + u(0, side / 2), x + width - u(1, 1.5) * side), chance.randint(1, 2)
    ):
        if canvas.is_free(*(rect := (left, y - side - 1 if above else y + depth + 1, side, side))):
            canvas.panel(rect, colour, side * chance.choice((0.2, 0.5)))
            symbol = icon(chance, 0.6 * side, chance.ink(colour), scene.fonts)
            canvas.centre(symbol, left + side / 2, rect[1] + side / 2)
            canvas.take(rect)


def clutter(chance: Chance, scene: Scene, count: int) -> None:
    """Things in the free places of the screen."""
    canvas, pitch, u = scene.canvas, scene.pitch, chance.uniform
    font, counter = Lettering(chance, scene.fonts), captioned(chance, scene)
    if chance.often(0.35) and canvas.is_free(0, 0, canvas.width, pitch * 0.7):
        status_bar(chance, scene)
    if scene.tray and chance.often(0.15, "boosters"):
        boosters(chance, scene)
    if scene.tray and chance.often(0.3, "crowded"):
        by_the_tray(chance, scene, font)
    width, height = int(canvas.width * u(0.7, 1)), int(pitch * u(1, 1.7))
    ad = (canvas.width - width) // 2, canvas.height - height - int(pitch * u(0, 0.8)), width, height
    if chance.often(0.35) and canvas.is_free(*ad):
        canvas.take(canvas.put(advertisement(chance, width, height, scene.fonts), *ad[:2]))
    if count and scene.board and chance.often(0.3):
        button_row(chance, scene, font)
    for _ in range(count):
        kind = chance.weighted(
            text=3,
            button=3,
            icon=4,
            counter=1.5,
            card=0.7,
            picture=0.5,
            mascot=1,
            lines=0.8,
            wordmark=0.8,
        )
        side, colour = (
            pitch * chance.scale(0.5, 1.7),
            chance.choice((chance.colour(), chance.ground())),
        )
        if kind == "counter":
            counter.anywhere(int(chance.scale(1, 3000)), chance.choice(OTHER), side / 2.5)
            continue
        caption = font(
            words(chance, chance.randint(1, 3 if kind == "text" else 1)),
            side * u(0.3, 0.45),
            chance.ink(scene.ground if kind == "text" else colour),
        )
        size = {
            "icon": (side, side),
            "text": caption.shape[1::-1],
            "button": (caption.shape[1] + side / 2, side),
        }.get(kind, (pitch * u(1.5, 5), pitch * u(1.5, 5)))
        if not (place := canvas.room(chance, *size)):
            continue
        x, y = place[0] + size[0] / 2, place[1] + size[1] / 2
        if kind == "mascot":
            canvas.put(resized(mascot(chance, scene.fonts), *size), *place)
        elif kind == "wordmark":
            canvas.put(wordmark(chance, size[0], size[1], scene.fonts), *place)
        elif kind == "lines":
            ink = chance.ink(canvas.colour_at(x, y))
            for top in np.arange(0, size[1] - side / 2, side / 2):
                line = font(words(chance, 2), side / 4, ink)[:, : int(size[0])]
                canvas.put(line, place[0], place[1] + top)
        elif kind == "picture":
            canvas.put(scenery(chance, int(size[0]), int(size[1]), colour).pixels, *place)
        elif kind == "icon" and chance.often(0.5):
            canvas.centre(icon(chance, side, chance.ink(scene.ground), scene.fonts), x, y)
        elif kind != "text":
            canvas.panel((*place, *size), colour, side * chance.choice((0, 0.2, 0.5)))
            if kind == "icon":
                canvas.centre(icon(chance, side * 0.6, chance.ink(colour), scene.fonts), x, y)
        if kind in ("text", "button") or (kind == "card" and caption.shape[1] < size[0]):
            canvas.centre(caption, x, y)
