"""What surrounds a board: counters, buttons, text, advertisements and windows."""

import numpy as np

from gridsight.vision.crops import scaling
from training.reader.painter import shapes
from training.reader.painter.backdrops import backdrop, scenery
from training.reader.painter.canvas import Lettering, Sprite, glyph, over, resized, solid, words
from training.reader.painter.chance import BLACK, WHITE, Chance, Colour, hsv, mix
from training.reader.painter.scene import Number, Scene
from training.reader.painter.tiles import NOTHING, Art

SCORE = ("Score", "Score", "Score", "Points", "Your score", "Current")
BEST = ("Best", "Best", "High score", "Best score", "Record", "Top", "Hi", "Highscore")
MOVES = ("Moves", "Move", "Moves left", "Turns")
OTHER = ("Level", "Combo", "Lines", "Time", "Coins", "Goal", "Target", "Round", "Streak", "fps")
CROWN = [(-0.8, 0.7), (-1, -0.5), (-0.45, 0), (0, -0.8), (0.45, 0), (1, -0.5), (0.8, 0.7)]
CUP = [
    (-0.9, -0.8),
    (0.9, -0.8),
    (0.5, 0.1),
    (0.15, 0.3),
    (0.5, 0.9),
    (-0.5, 0.9),
    (-0.15, 0.3),
    (-0.5, 0.1),
]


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


class Counter:
    """How a theme shows its numbers: bare or on a card, with a caption above, below or before."""

    def __init__(self, chance: Chance, scene: Scene, caption: str, card: bool) -> None:
        self.chance, self.scene, self.caption = chance, scene, caption
        self.font = Lettering(chance, scene.fonts)
        self.small = self.font if chance.often(0.6) else Lettering(chance, scene.fonts)
        self.card = (
            chance.choice((chance.ground(), chance.near(scene.ground, 25))) if card else None
        )
        self.commas = chance.choice(",,. ") if chance.often(0.25) else ""
        self.zeros = chance.randint(4, 6) if chance.often(0.05) else 0
        self.case = chance.choice((str.upper, str.upper, str.title, str))
        self.ratio, self.radius = chance.uniform(0.4, 0.85), chance.choice((0, 0.3, 1))

    def show(
        self, value: int, title: str, x: float, y: float, height: float, wanted: bool = False,
        prize: bool = False, glow: bool = False,
    ) -> bool:  # fmt: skip
        """Centred on (x, y), if there is room. `prize` puts a crown or a cup before the number."""
        chance, canvas, height = self.chance, self.scene.canvas, max(height, 7)
        text = f"{value:,}".replace(",", self.commas).zfill(self.zeros)
        paper = canvas.colour_at(x, y) if self.card is None else self.card
        ink = chance.ink(paper)
        yellow = hsv(chance.uniform(0.09, 0.15), chance.uniform(0.6, 1), 1)
        digits = self.font(
            text, height, yellow if prize and chance.often(0.5) and paper.mean() < 160 else ink
        )
        parts, wide = [(digits, 0.0, 0.0)], digits.shape[1] / 2
        if prize:
            cup = solid(
                shapes.filled(shapes.polygon(chance.choice((CROWN, CUP)))),
                chance.choice((yellow, yellow, ink)),
            )
            side = height * chance.uniform(1.1, 2)
            parts.append(
                (
                    resized(cup, side * 1.1, side),
                    -wide - side * chance.uniform(0.55, 1),
                    chance.uniform(-0.3, 0) * height,
                )
            )
        elif title and self.caption in ("above", "below"):
            caption = self.small(
                self.case(title),
                max(5, height * self.ratio),
                mix(ink, paper, chance.uniform(0, 0.3)),
            )
            parts.append(
                (
                    caption,
                    0,
                    height * (0.9 + self.ratio / 2) * (1 if self.caption == "below" else -1),
                )
            )
        elif title and self.caption == "before":
            caption = self.font(self.case(title) + (": " if self.ratio > 0.5 else " "), height, ink)
            parts.append((caption, -wide - caption.shape[1] / 2, 0))
        elif title and self.caption == "after":
            caption = self.font(" " + title.lower(), height, ink)
            parts.append((caption, wide + caption.shape[1] / 2, 0))
        pad = height * (0.1 if self.card is None else 0.25 + self.ratio / 2)
        left, right = (
            f(dx + s * p.shape[1] / 2 + s * pad for p, dx, _ in parts)
            for f, s in ((min, -1), (max, 1))
        )
        top, bottom = (
            f(dy + s * p.shape[0] / 3 + s * pad for p, _, dy in parts)
            for f, s in ((min, -1), (max, 1))
        )
        x = min(max(x - (left + right) / 2, -left), canvas.width - right)
        rect = x + left, y + top, right - left, bottom - top
        if not canvas.is_free(*rect):
            return False
        if glow:
            art = Art(chance, "figure", fonts=False, emblems=0)
            art.figures, side = [chance.choice((2, 12, 12, 7, 16))], height * chance.uniform(1.6, 3)
            canvas.centre(
                resized(art.tile(mix(chance.vivid(), paper, chance.uniform(0, 0.4))), side, side),
                x,
                y - height / 6,
            )
        if self.card is not None:
            canvas.panel(rect, self.card, self.radius * height)
        canvas.take(rect)
        placed = [canvas.centre(part, x + dx, y + dy) for part, dx, dy in parts]
        widths = np.array([4, *(glyph(self.font.font, c).shape[1] for c in text), 4])
        ends = placed[0][0] + np.cumsum(widths) * digits.shape[1] / widths.sum()
        centres = [float(ends[n] + ends[n + 1]) / 2 for n, c in enumerate(text) if c.isdigit()]
        box = float(ends[0]), placed[0][1] + digits.shape[0] / 6, float(ends[-2] - ends[0]), height
        self.scene.numbers.append(Number(box, "".join(filter(str.isdigit, text)), centres, wanted))
        return True

    def anywhere(
        self, value: int, title: str, height: float, wanted: bool = False, prize: bool = False
    ) -> bool:
        canvas, u = self.scene.canvas, self.chance.uniform
        places = ((u(0, canvas.width), canvas.height * u(0, 0.25 + n / 12)) for n in range(9))
        return any(self.show(value, title, x, y, height, wanted, prize) for x, y in places)


def any_score(chance: Chance) -> int:
    return 0 if chance.often(0.05) else int(chance.scale(1, chance.choice((3e3, 1e5, 9e6))))


def captioned(chance: Chance, scene: Scene) -> Counter:
    return Counter(
        chance, scene, chance.weighted(above=4, before=4, below=0.6, after=0.5), chance.often(0.4)
    )


def score_display(chance: Chance, scene: Scene, x: float, top: float) -> None:
    """A block game's score, often with the best score beside it. (x, top) is the board's."""
    u, pitch, score = chance.uniform, scene.pitch, any_score(chance)
    best = chance.choice((score, score + any_score(chance), score + any_score(chance)))
    y = top - chance.choice((u(0.6, 1.8) * pitch, u(0.3, 0.8) * top))
    form = chance.weighted(big=5, pair=2.5, bare_pair=1.2, anywhere=2, stacked=0.6, nothing=1)
    bare, shown = Counter(chance, scene, "", chance.often(0.15)), False
    if form == "big":
        height = pitch * u(0.4, 1.1)
        shown = bare.show(score, "", x, y, height, wanted=True, glow=chance.often(0.3))
        if chance.often(0.55):
            bare.show(
                best,
                "",
                x - pitch * u(1.5, 3.5),
                y - pitch * u(0.3, 2),
                height * u(0.35, 0.7),
                prize=True,
            )
        elif chance.often(0.4):
            captioned(chance, scene).anywhere(best, chance.choice(BEST), height * u(0.35, 0.8))
    elif form == "stacked":
        height, x = pitch * u(0.35, 0.7), x + pitch * chance.choice((0, u(-4, 4)))
        shown = bare.show(score, "", x, y - height * 0.7, height, wanted=True)
        bare.show(best, "", x, y + height * u(0.7, 1.2), height * u(0.55, 0.8))
    elif form != "nothing":
        counter, height = (
            bare if form == "bare_pair" else captioned(chance, scene),
            pitch * u(0.25, 0.7),
        )
        apart = pitch * u(1.1, 3) * (1 if chance.often(0.85) else -1)
        if form == "anywhere":
            shown = counter.anywhere(score, chance.choice(SCORE), height, wanted=True)
        else:
            shown = counter.show(score, chance.choice(SCORE), x - apart, y, height, wanted=True)
        if form != "anywhere" or chance.often(0.4):
            counter.show(
                best,
                chance.choice(BEST),
                x + apart,
                y,
                height * chance.choice((1, u(0.6, 1))),
                prize=form == "bare_pair",
            )
    if shown:
        scene.label["score"] = score


def moves_display(chance: Chance, scene: Scene, top: float) -> None:
    moves, u = chance.randint(1, chance.choice((40, 40, 99))), chance.uniform
    counter = Counter(
        chance, scene, chance.weighted(above=6, before=1.5, below=1, none=1), chance.often(0.75)
    )
    counter.zeros, counter.ratio, height = 0, u(0.35, 0.7), scene.pitch * u(0.4, 1.2)
    x, y = scene.canvas.width * chance.choice((0.85, 0.85, 0.15, 0.5)), top * u(0.15, 0.7)
    title = chance.choice(MOVES)
    if counter.show(moves, title, x, y, height, wanted=True) or counter.anywhere(
        moves, title, height, wanted=True
    ):
        scene.label["moves"] = moves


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


def clutter(chance: Chance, scene: Scene, count: int) -> None:
    """Things in the free places of the screen."""
    canvas, pitch, u = scene.canvas, scene.pitch, chance.uniform
    font, counter = Lettering(chance, scene.fonts), captioned(chance, scene)
    if chance.often(0.35) and canvas.is_free(0, 0, canvas.width, pitch * 0.7):
        bar = chance.choice((chance.ground(), canvas.colour_at(0, 0)))
        canvas.panel((0, 0, canvas.width, pitch * 0.7), bar)
        time = f"{chance.randint(1, 23)}:{chance.randint(10, 59)}"
        for text, x in (
            (time, 0.05),
            (chance.choice((words(chance, 2), f"{chance.randint(5, 99)}%")), u(0.4, 0.85)),
        ):
            canvas.put(font(text, pitch * 0.3, chance.ink(bar)), canvas.width * x, pitch * 0.1)
        canvas.take((0, 0, canvas.width, pitch * 0.7))
    elif chance.often(0.25) and (place := canvas.room(chance, pitch * 1.8, pitch * 0.5)):
        dot, size = Art(chance, "ball", False, emblems=0), pitch * u(0.25, 0.4)  # a window's lights
        for n, hue in enumerate((0, 0.12, 0.35)):
            light = resized(dot.tile(hsv(hue, 0.7, 0.95)), size, size)
            canvas.centre(
                light, place[0] + pitch * 0.9 + (n - 1) * size * 1.5, place[1] + pitch / 4
            )
    width, height = int(canvas.width * u(0.7, 1)), int(pitch * u(1, 1.7))
    ad = (canvas.width - width) // 2, canvas.height - height - int(pitch * u(0, 0.8)), width, height
    if chance.often(0.35) and canvas.is_free(*ad):
        canvas.take(canvas.put(advertisement(chance, width, height, scene.fonts), *ad[:2]))
    for _ in range(count):
        kind = chance.weighted(
            text=3, button=3, icon=4, counter=1.5, card=0.7, picture=0.5, mascot=1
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


def on_desktop(chance: Chance, scene: Scene) -> None:
    """Makes the screen a window, a phone in a mock-up, or a part of a web page."""
    inner, u = scene.canvas, chance.uniform
    height = int(inner.height * chance.choice((u(1.05, 1.25), u(1.05, 1.8))))
    width = int(max(inner.width * u(1.03, 1.3), height * chance.choice((0, 1.33, 1.6, 1.78))))
    ground = chance.choice((scene.ground, chance.ground(), chance.ground()))
    desktop = Scene(
        "none", backdrop(chance, width, height, ground, 0.7), ground, scene.fonts, scene.pitch
    )
    x = int((width - inner.width) * chance.choice((0.5, chance.random())))
    y = int((height - inner.height) * u(0.3, 1))
    rect, bar, paper = (x, y, inner.width, inner.height), scene.pitch * u(0.5, 1), chance.ground()
    desktop.canvas.take(rect, bar)
    clutter(chance, desktop, chance.choice((0, 0, 4, 14)))
    if chance.often(0.6):
        desktop.canvas.frame(rect, chance.choice((paper, BLACK)), chance.scale(1, 10))
        desktop.canvas.panel((x, y - bar, inner.width, bar), paper)
        title = Lettering(chance, scene.fonts)(words(chance, 2), bar * 0.4, chance.ink(paper))
        desktop.canvas.centre(title, x + inner.width * u(0.3, 0.5), y - bar / 2)
        start, dot = (
            chance.choice((x + bar / 2, x + inner.width - 3 * bar)),
            Art(chance, "ball", False),
        )
        for n in range(3):
            desktop.canvas.centre(
                resized(dot.tile(chance.colour()), bar / 2, bar / 2),
                start + n * bar * 0.8,
                y - bar / 2,
            )
    desktop.canvas.put(inner.pixels, x, y)
    inner.pixels, inner.width, inner.height = desktop.canvas.pixels, width, height
    scene.view = scaling(x, y, 1, 1) @ scene.view
