"""Bad moments for a screenshot. Each paints a position; a reader must be right, or say so."""

from collections.abc import Callable
from dataclasses import replace

from gridsight.engine.blockblast import SIDE, State
from samples.drawer.blockblast.screen import Screen
from samples.drawer.scene import WHITE, hsv, write


def dragging(screen: Screen, state: State) -> None:
    """A piece has left its slot, and hangs at full size over the board or just below it."""
    rng, tray = screen.rng, state.pieces or ()
    slot, piece = rng.choice([(i, piece) for i, piece in enumerate(tray) if piece])
    screen.paint(replace(state, pieces=tuple(None if i == slot else p for i, p in enumerate(tray))))
    centre = rng.uniform(1.5, 6.5), rng.uniform(1.5, 8.5)
    screen.piece(piece, centre, 1, rng.choice(screen.theme.blocks))


def banner(screen: Screen, state: State) -> None:
    screen.paint(state)
    rng, layout = screen.rng, screen.layout
    y, colour = rng.uniform(2, 6), hsv(rng.random(), 0.8, 0.95)
    if rng.random() < 0.5:
        screen.pen.rounded_rectangle(layout.around(4, y, 3.2, 0.8), layout.cell / 2, colour)
    write(screen.image, layout.at(4, y), f"Combo {rng.randint(2, 19)}", 1.3 * layout.cell, WHITE)


def dialog(screen: Screen, state: State) -> None:
    screen.paint(state)
    rng, layout = screen.rng, screen.layout
    screen.pen.rectangle((0, 0, *screen.image.size), (0, 0, 0, rng.randint(60, 170)))
    box = layout.around(4, 4.3, rng.uniform(2.4, 3.7), rng.uniform(1.6, 3.4))
    screen.pen.rounded_rectangle(box, layout.cell / 3, hsv(rng.random(), 0.4, rng.uniform(0.4, 1)))
    screen.pen.rounded_rectangle(layout.around(4, 5, 1.6, 0.45), layout.cell / 4, (60, 180, 80))
    write(screen.image, layout.at(4, 3.6), "Paused", 0.8 * layout.cell, WHITE)
    write(screen.image, layout.at(4, 5), "Resume", 0.5 * layout.cell, WHITE)


def clearing(screen: Screen, state: State) -> None:
    """An empty row still glows, and its blocks fly apart."""
    screen.paint(state)
    rng, layout = screen.rng, screen.layout
    y = min(range(SIDE), key=lambda r: state.board[r].count("#")) + 0.5
    colour = rng.choice(screen.theme.blocks)
    screen.pen.rectangle(layout.around(4, y, 4, 0.5), (*colour, rng.randint(60, 230)))
    for _ in range(14):
        screen.piece(
            ("#",), (rng.uniform(0, SIDE), rng.gauss(y, 0.5)), rng.uniform(0.1, 0.4), colour
        )


MOMENTS: tuple[Callable[[Screen, State], None], ...] = (dragging, banner, dialog, clearing)
