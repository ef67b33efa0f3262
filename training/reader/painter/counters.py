"""The numbers on a screen: the score, the best score, the moves left and others."""

import numpy as np

from training.reader.painter import shapes
from training.reader.painter.canvas import Rect, resized, solid
from training.reader.painter.chance import WHITE, Chance, hsv, mix
from training.reader.painter.lettering import MARGIN, Lettering
from training.reader.painter.scene import Number, Scene
from training.reader.painter.tiles import Art

SCORE = (
    *["Score"] * 9, "Points", "Your score", "Current", "Pts", "Count", "Счёт", "Очки", "Punkte",
    "Puan", "Pontos", "Puntos", "Punti", "Skor", "Wynik", "分数",
)  # fmt: skip
BEST = (
    *["Best"] * 5, "High score", "High Score", "Best score", "Record", "Top", "Hi", "High",
    "Highscore", "Hi-score", "Рекорд", "Лучший", "Rekord", "Meilleur", "Mejor", "Melhor",
)  # fmt: skip
MOVES = (
    "Moves", "Moves", "Moves", "Moves", "Move", "Moves left", "Moves left", "Move count", "Turns",
    "Turns left", "Steps", "Taps", "Ходы", "Hamle",
)  # fmt: skip
OTHER = (
    "Level", "Level", "Combo", "Lines", "Time", "Coins", "Goal", "Target", "Round", "Streak", "fps",
    "Stage", "Lives", "Left", "Time left", "Tiles", "Blocks left", "Remaining", "Selected",
    "Colors", "Bonus", "Mode", "Marked",
)  # fmt: skip
TALLIES = (  # that a block game shows beside its score
    *["Combo", "Lines", "Level"] * 4, "Streak", "Cleared", "Multiplier", "Max combo", "Coins",
    "Комбо", "Линии", "Уровень", "Nivel", "Niveau", "Lignes", "Líneas",
)  # fmt: skip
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
STAR = [(r * np.sin(n * np.pi / 5), -r * np.cos(n * np.pi / 5)) for n, r in enumerate((1, 0.5) * 5)]


def number(font: Lettering, text: str, rect: Rect, wanted: bool) -> Number:
    """Where the digits of `text` lie, whose sprite was put at `rect`."""
    x, y, width, height = rect
    ends = x + font.ends(text) * width / (font.ends(text)[-1] + MARGIN)
    centres = [float(ends[n] + ends[n + 1]) / 2 for n, c in enumerate(text) if c.isdigit()]
    box = float(ends[0]), y + height / 6, float(ends[-1] - ends[0]), height * 30 / 48
    return Number(box, "".join(filter(str.isdigit, text)), centres, wanted)


class Counter:
    """How a theme shows its numbers: bare or on a card, with a caption above, below or before."""

    def __init__(self, chance: Chance, scene: Scene, caption: str, card: bool) -> None:
        self.chance, self.scene, self.caption = chance, scene, caption
        self.font = Lettering(chance, scene.fonts)
        self.small = self.font if chance.often(0.6) else Lettering(chance, scene.fonts)
        self.card = (
            chance.choice((chance.ground(), chance.near(scene.ground, 25))) if card else None
        )
        self.commas = chance.choice(",,,. ") if chance.often(0.35) else ""
        self.zeros = chance.randint(4, 6) if chance.often(0.05) else 0
        self.case = chance.choice((str.upper, str.upper, str.title, str))
        self.ratio, self.radius = chance.uniform(0.3, 0.9), chance.choice((0, 0.3, 1))
        self.lead = chance.choice((0.9, *chance.arrays.uniform(0.7, 1.5, 2)))  # to its caption
        self.colon = chance.choice((": ", ": ", ": ", " : ", ":", " "))
        self.hollow = self.font.bold > 2 and chance.often(0.25)  # only its outline stands out

    def show(
        self, value: int, title: str, x: float, y: float, height: float, wanted: bool = False,
        prize: bool = False, glow: bool = False,
    ) -> bool:  # fmt: skip
        """Centred on (x, y), if there is room. `prize` puts a star, a crown or a cup before it."""
        chance, canvas, height = self.chance, self.scene.canvas, max(height, 7)
        text = f"{value:,}".replace(",", self.commas).zfill(self.zeros)
        paper = canvas.colour_at(x, y) if self.card is None else self.card
        ink = WHITE if glow and chance.often(0.5) else chance.ink(paper)
        yellow = hsv(chance.uniform(0.09, 0.15), chance.uniform(0.6, 1), 1)
        own = yellow if prize and chance.often(0.5) and paper.mean() < 160 else ink
        if self.hollow:
            self.font.outline, own = ink, WHITE if paper.mean() > 160 else paper
        digits = self.font(text, height, own)
        parts, wide = [(digits, 0.0, 0.0)], digits.shape[1] / 2
        if prize:
            cup = solid(
                shapes.filled(shapes.polygon(STAR if wanted else chance.choice((CROWN, CUP)))),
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
                    height * (self.lead + self.ratio / 2) * (1 if self.caption == "below" else -1),
                )
            )
        elif title and self.caption == "before":
            caption = self.font(self.case(title) + self.colon, height, ink)
            parts.append((caption, -wide - caption.shape[1] / 2 + height / 3, 0))
            if chance.often(0.1):  # what the last move paid
                gain = self.font(f" (+{int(chance.scale(1, 300))})", height, ink)
                parts.append((gain, wide + gain.shape[1] / 2 - height / 3, 0))
        elif title and self.caption == "after":
            caption = self.font(" " + title.lower(), height, ink)
            parts.append((caption, wide + caption.shape[1] / 2 - height / 4, 0))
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
            art = Art(chance, chance.weighted(figure=1, ball=1), fonts=False, emblems=0)
            art.figures, side = (
                [chance.choice((2, 12, 12, 7, 16))],
                height * chance.uniform(1.6, 3.6),
            )
            canvas.centre(
                resized(art.tile(mix(chance.vivid(), paper, chance.uniform(0, 0.4))), side, side),
                x,
                y - height / 6,
            )
        if self.card is not None:
            canvas.panel(rect, self.card, self.radius * height)
        canvas.take(rect)
        placed = [canvas.centre(part, x + dx, y + dy) for part, dx, dy in parts]
        self.scene.numbers.append(number(self.font, text, placed[0], wanted))
        return True

    def anywhere(
        self, value: int, title: str, height: float, wanted: bool = False, prize: bool = False
    ) -> bool:
        canvas, u = self.scene.canvas, self.chance.uniform
        places = ((u(0, canvas.width), canvas.height * u(0, 0.25 + n / 12)) for n in range(9))
        return any(self.show(value, title, x, y, height, wanted, prize) for x, y in places)


def any_score(chance: Chance) -> int:
    return 0 if chance.often(0.1) else int(chance.scale(1, chance.choice((3e3, 1e5, 9e6))))


def captioned(chance: Chance, scene: Scene) -> Counter:
    return Counter(
        chance, scene, chance.weighted(above=4, before=4, below=1, after=0.5), chance.often(0.4)
    )
