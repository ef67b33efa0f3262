"""Things that the stored pictures have too few of, drawn onto a flattened grid or a crop."""

import numpy as np

from gridsight.vision.crops import BORDER, CELL, Floats
from gridsight.vision.picture import Pixels
from training.reader.painter.canvas import Canvas
from training.reader.painter.chance import Chance
from training.reader.painter.covers import floating_button
from training.reader.painter.lettering import Lettering, words

UNKNOWN = -1  # a truth that is not taught


def caption(flat: Pixels, inside: Floats, visible: Floats, chance: Chance) -> None:
    """Writes a title, or lays a toolbar, in the margin just above or below a board."""
    row, u = chance.choice((0, 0, len(inside) - 1)), chance.uniform
    if inside[row].any() or visible[row].mean() < 0.7:
        return
    strip = Canvas(flat[BORDER + row * CELL : BORDER + (row + 1) * CELL])
    if chance.often(0.3):
        strip.panel((0, 0, strip.width, CELL), chance.ground())
    for _ in range(chance.randint(1, 3)):
        x, y = u(0, strip.width), CELL * u(0.2, 0.7)
        if chance.often(0.3):
            strip.panel(
                (x - CELL / 3, y - CELL / 3, CELL * u(0.6, 2), CELL * 0.6), chance.ground(), 2
            )
        text = chance.choice((words(chance, 2), f"Score {chance.randint(0, 999)}"))
        strip.centre(
            Lettering(chance)(text, CELL * u(0.2, 0.6), chance.ink(strip.colour_at(x, y))), x, y
        )


def title(flat: Pixels, inside: Floats, chance: Chance) -> None:
    """Writes a word that ends just before a queue, or begins just after it."""
    rows, columns = np.nonzero(inside > 0)
    if not len(rows):
        return
    canvas, u = Canvas(flat), chance.uniform
    left, right = (BORDER + CELL * at for at in (columns.min(), columns.max() + 1))
    y, gap = BORDER + CELL * (chance.choice(rows.tolist()) + u(0.35, 0.65)), CELL * u(-0.1, 0.6)
    inks = chance.ink(canvas.colour_at(left - CELL / 2, y)), canvas.colour_at(left + CELL / 2, y)
    word = chance.choice(("Next:", "NEXT", f"{words(chance)}:", str(chance.randrange(999))))
    text = Lettering(chance)(word, CELL * u(0.35, 0.8), chance.choice(inks))
    x = left - gap - text.shape[1] if chance.often(0.75) else right + gap
    canvas.put(text, x, y - len(text) / 2)


def button(flat: Pixels, truth: dict[str, Floats], chance: Chance) -> None:
    """Lays a floating button squarely on one cell, where it most resembles a tile."""
    r, c = chance.choice(np.argwhere(truth["inside"] > 0).tolist() or [(0, 0)])
    x, y = (BORDER + CELL * (at + 0.5 + chance.gauss(0, 0.06)) for at in (c, r))
    Canvas(flat).centre(floating_button(chance, CELL * chance.uniform(1.15, 1.5), True), x, y)
    truth["covered"][max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2] = UNKNOWN
    truth["covered"][r, c] = 1
    for name in "holds", "kinds", "gems", "cubes":
        truth[name][r, c] = UNKNOWN


def over_an_end(crop: Pixels, number: tuple[float, ...], digits: int, chance: Chance) -> None:
    """Lays a button over a number's first or last digits, given the number's middle and size."""
    (x, y, width, height), u = number, chance.uniform
    side = height * u(1.4, 3.2)
    reach = side / 2 + width * u(-0.1, 0.5 - 0.4 / digits)
    place = x + chance.choice((-1, 1)) * reach, y + height * u(-0.3, 0.3)
    Canvas(crop).centre(floating_button(chance, side, True), *place)
