"""How a tray shows that a piece was used, or cannot be played."""

import numpy as np

from training.reader.painter.chance import Chance
from training.reader.painter.lettering import Lettering
from training.reader.painter.slots import Slots

VISIBLE = 20  # the contrast that a faded piece keeps


def fade(chance: Chance, slots: Slots, contrasts: dict[int, float]) -> None:
    """Games fade a piece that was used or fits nowhere, and dim those that are not selected.

    `contrasts` has each piece's against its slot.
    """
    shown, own, u = list(contrasts), slots.scene.slots, chance.uniform
    chance.shuffle(shown)
    assert slots.scene.board
    if faint := bool(chance.often(0.2, "faded") and slots.scene.board.holds.any()):
        chosen, opacity = shown[: chance.randint(1, 2)][: len(shown) - 1], u(0.15, 0.55)
    else:
        chosen, opacity = shown[1:] * chance.often(0.05), u(0.45, 0.85)
    greyed, pixels = faint and chance.often(0.3, "greyed"), slots.scene.canvas.pixels
    framed = slots.backing not in ("nothing", "panel") and chance.often(0.6)
    for n in (n for n in chosen if contrasts[n] * opacity > VISIBLE):
        x, y, width, height = own[n].rect
        if greyed and slots.backing != "nothing" and np.ptp(slots.paper) < 40:
            part = pixels[max(y, 0) : y + height, max(x, 0) : x + width]
            shades = part.mean(-1, keepdims=True) - slots.paper.mean()
            # Not the median, as a piece may fill only a third of its box.
            if part.size and np.percentile(np.abs(shades), 70) * opacity > VISIBLE:
                part[:] = (slots.paper + shades).clip(0, 255)
        shadowed = x, y, width + slots.scene.pitch // 5, height + slots.scene.pitch // 5
        slots.fade(slots.rects[n] if framed else shadowed, opacity, framed)
        own[n].opacity, own[n].faded = opacity, faint


def emptied(chance: Chance, slots: Slots, used: set[int], pitch: int) -> None:
    """A used slot stays as it is, or it fades, vanishes or gets a word."""
    look, scene = chance.weighted(kept=5, faint=2, gone=1.2, worded=0.8), slots.scene
    opacity = chance.uniform(0.25, 0.6) * (look == "faint")
    word, ink = chance.choice(("USED", "Empty", "-", "x", "?")), chance.near(slots.paper, 60)
    for n in used:
        x, y, width, height = slots.rects[n]
        if look == "worded":
            sprite = Lettering(chance, scene.fonts)(word, 0.7 * pitch, ink)
            scene.canvas.centre(sprite, x + width / 2, y + height / 2)
        elif look != "kept":
            slots.fade(slots.rects[n], opacity, framed=True)
