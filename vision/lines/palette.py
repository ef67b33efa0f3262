"""The colours of a board, and the naming of further balls by them."""

from dataclasses import dataclass, field
from string import digits

import numpy as np

from gridsight.engine.limits import COLOURS
from gridsight.engine.lines import GRADIENT
from gridsight.vision.cells import Floats
from gridsight.vision.colours import SURE, cluster, distances, lab, letters
from gridsight.vision.lines.specials import DOUBLE, halves, has_star, kinds
from gridsight.vision.lines.things import Flags, Things

USUAL = 7  # colours; few games have more
APART = 7.0  # ΔE between two colours; balls are copies of one sprite, so they differ very little
NEAR = 12.0  # a lone ball this near to another colour may be one of those, selected
# A ball of another size is of a colour if it is nearer than SAME, and of a new one beyond OTHER.
SAME, OTHER = 11.0, 22.0
BLURS = np.array([0, 0.1, 0.2, 0.3], np.float32)  # how much floor may be mixed into a small ball
# Of a look's bands and channels. A ball's extremes and its lightness change most with its size.
WEIGHTS = np.array([0.5, 1, 1.3, 1, 0.5], np.float32)[:, None] * np.array([0.65, 1, 1], np.float32)

Ball = str | int | tuple[int, int]  # a special ball's code, a colour, or a double's two colours
Named = tuple[Ball, float]  # with its confidence


@dataclass
class Palette:
    looks: list[Floats] = field(default_factory=list)
    examples: list[int] = field(default_factory=list)  # a ball of each colour that the board has

    @property
    def seen_on_board(self) -> int:
        return len(self.examples)

    def apart(self, looks: Floats, floors: Floats, blur: float = 0) -> Floats:
        """From each look to each colour. A small ball has up to `blur` of its floor mixed in."""
        known = np.array(self.looks, np.float32).reshape(-1, 1, *WEIGHTS.shape)
        to_floor = lab(floors)[:, None, None, None] - known
        mixed = known + BLURS[blur >= BLURS, None, None] * to_floor
        errors = (mixed - looks[:, None, None]) * WEIGHTS
        return np.asarray(np.sqrt((errors**2).sum(axis=-1).mean(axis=-1).min(axis=-1)))

    def colour(self, look: Floats, floor: Floats, blur: float = 0) -> tuple[int, float]:
        """The colour of a further ball, which is added if it is new, and the confidence."""
        far = self.apart(look[None], floor[None], blur)[0]
        nearest, second = np.sort(np.append(far, [99, 99]))[:2].tolist()
        complete = self.seen_on_board >= USUAL
        limit = (SAME + OTHER) / 2 * (1 + 0.5 * complete)
        if nearest > limit and len(self.looks) < COLOURS:
            self.looks.append(look)
            return len(self.looks) - 1, min(1, SURE * nearest / max(OTHER, 1.1 * limit))
        lead = min(1 - nearest / (second + 1e-3), 1.05 - nearest / limit)
        return int(far.argmin()), float(np.clip(SURE * lead / 0.3, 0, 1))

    def further(self, things: Things, blur: float = 0) -> list[Named]:
        """Balls beside the board, or smaller than its own, each with its confidence."""
        found: list[Named] = []
        for i, kind in enumerate([""] * len(things) if blur else kinds(things).tolist()):
            if kind:
                found.append(self.special(things[[i]], kind))
            else:
                found.append(self.colour(things.looks[i], things.floors[i], blur))
        return found

    def special(self, thing: Things, kind: str) -> Named:
        if kind != DOUBLE:
            return kind, 0.8 * SURE if kind == GRADIENT and not has_star(thing) else 1
        (a, sure_a), (b, sure_b) = (self.colour(h, thing.floors[0]) for h in halves(thing)[0])
        return (a, 0) if a == b else ((a, b), min(sure_a, sure_b))

    def codes(self, balls: list[Ball]) -> tuple[list[str], dict[str, str]]:
        """The balls as a position has them, and what its digits stand for."""
        names = letters([look[len(look) // 2] for look in self.looks], among=USUAL)
        pairs = {b: "".join(sorted(names[i] for i in b)) for b in balls if isinstance(b, tuple)}
        digit = dict(zip(sorted(set(pairs.values())), digits[1:] + "0", strict=False))

        def code(ball: Ball) -> str:
            if isinstance(ball, tuple):
                return digit.get(pairs[ball], names[ball[0]])
            return ball if isinstance(ball, str) else names[ball]

        return [code(ball) for ball in balls], {d: pair for pair, d in digit.items()}


def motley(looks: Floats) -> Floats:
    """How far the hues within each look lie apart, in ΔE."""
    low, middle, high = (looks[:, i, 1] + 1j * looks[:, i, 2] for i in (0, 2, 4))
    spread = high - low
    # Shading makes a hue paler or deeper, which is no other hue.
    turned = np.abs(np.abs(spread.real * middle.imag) - np.abs(spread.imag * middle.real))
    return np.asarray(np.where(abs(middle) > 25, turned / (abs(middle) + 1), abs(spread)))


def is_paler(looks: Floats, others: Floats) -> Flags:
    """Of the same hue, and lighter."""
    hues, other_hues = (one[:, 2, 1] + 1j * one[:, 2, 2] for one in (looks, others))
    same = np.abs(np.angle(hues * other_hues.conj(), deg=True)) < 10
    return np.asarray(same & (looks[:, 2, 0] > others[:, 2, 0]))


def colours(things: Things) -> tuple[list[int], list[float]]:
    """Each plain ball's colour, numbered from 0, and its confidence."""
    clusters = cluster(things.stencilled(), apart=APART)
    numbers, sizes = np.arange(clusters.count), clusters.sizes
    gaps = distances(clusters.centres, clusters.centres)
    gaps[numbers[:, None] <= numbers] = np.inf  # leaves the more frequent colours
    nearest = gaps.argmin(axis=1)
    glowing = is_paler(clusters.centres, clusters.centres[nearest]) & (sizes[nearest] > 1)
    near = gaps.min(axis=1) < np.where(glowing | (numbers >= USUAL), 1.6 * NEAR, NEAR)
    mixture = motley(clusters.centres)
    strange = mixture > 2.5 * np.median(mixture) + 25
    # A selected ball glows or turns. Figures, though, can differ by as little as that.
    selected = near & (sizes == 1) & things.all_round
    doubtful = selected | (strange | near & (not things.all_round)) & (sizes <= 2)
    labels = np.where(selected, nearest, numbers)[clusters.labels]
    confidence = np.where(doubtful[clusters.labels], 0.8 * SURE, clusters.confidence)
    return np.unique(labels, return_inverse=True)[1].tolist(), confidence.tolist()


def sort_balls(things: Things) -> tuple[Palette, list[Named]]:
    """The palette of a board's balls, and each ball with its confidence."""
    special = kinds(things).tolist()
    plain = [i for i, kind in enumerate(special) if not kind]
    labels, confidence = colours(things[plain]) if plain else ([], [])
    members = [np.array(plain)[np.equal(labels, k)] for k in sorted(set(labels))]
    palette = Palette([things.looks[m].mean(axis=0) for m in members], [m[0] for m in members])
    named = zip(labels, confidence, strict=True)
    return palette, [
        palette.special(things[[i]], kind) if kind else next(named)
        for i, kind in enumerate(special)
    ]
