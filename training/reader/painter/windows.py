"""What surrounds a game's screen: a program's bars, a phone's body, a desktop."""

import numpy as np

from gridsight.vision.crops import scaling
from training.reader.painter.backdrops import backdrop
from training.reader.painter.canvas import Canvas, resized
from training.reader.painter.chance import BLACK, WHITE, Chance, hsv
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Grid, Scene
from training.reader.painter.tiles import Art
from training.reader.painter.widgets import clutter, icon

MENUS = ("File", "Game", "Edit", "View", "Move", "Options", "Settings", "Help", "New game", "Undo")


def title_bar(
    chance: Chance, scene: Scene, top: int, height: int, paper: np.ndarray, font: Lettering
) -> Canvas:
    """Its three buttons are no queue. `top` is its place on the scene's canvas."""
    width, u, ink = scene.canvas.width, chance.uniform, chance.ink(paper)
    strip = Canvas(np.full((height, width, 3), paper, np.uint8))
    strip.centre(
        font(words(chance, 2), max(5, height * u(0.3, 0.5)), ink), width * u(0.3, 0.5), height / 2
    )
    lights, dot, side = (
        chance.often(0.6),
        Art(chance, "ball", False, emblems=0),
        height * u(0.4, 0.6),
    )
    if chance.often(0.75):
        dot.flatten()
        dot.size, dot.corner, dot.blocky = 0.95, 1, 0
    step, strength = side * u(1.4, 1.75), chance.choice((u(0.55, 0.85),) * 5 + (0,))
    start = side * u(0.9, 1.5) if lights and chance.often(0.85) else width - 3 * step
    for n, hue in enumerate((0.005, 0.115, 0.35)):
        light = resized(dot.tile(hsv(hue, strength, u(0.78, 1))), side, side)
        strip.centre(
            light if lights else icon(chance, side, ink, False), start + n * step, height / 2
        )
    if scene.board:
        corner = start - step / 2, top + (height - step) / 2
        scene.decoys.append(Grid.of(np.full((1, 3), -1), *corner, step, step))
    return strip


def bar(
    chance: Chance, kind: str, width: int, height: int, paper: np.ndarray, font: Lettering
) -> Canvas:
    """A menu, a toolbar or a status line."""
    strip, u = Canvas(np.full((height, width, 3), paper, np.uint8)), chance.uniform
    ink, size = chance.ink(paper), max(5, height * u(0.3, 0.5))
    x, boxed = u(2, height), chance.often(0.3)
    for word in chance.sample(MENUS, chance.randint(2, 7)):
        text = word if kind == "menu" else f"{word}: {chance.randint(0, 300)}"
        item = (
            icon(chance, height * 0.7, chance.vivid(), False)
            if kind == "tools"
            else font(text, size, ink)
        )
        if boxed:
            strip.frame((x - 2, 2, item.shape[1] + 4, height - 4), chance.near(paper, 60), 1)
        strip.put(item, x, (height - item.shape[0]) / 2)
        x += item.shape[1] + height * u(0.4, 3 if kind == "status" else 0.8)
    return strip


def in_window(chance: Chance, scene: Scene) -> None:
    """Adds a desktop program's bars above and below the screen."""
    canvas, u = scene.canvas, chance.uniform
    font, height = (
        Lettering(chance, scene.fonts),
        int(max(canvas.width, canvas.height) * u(0.03, 0.07)) + 3,
    )
    paper = chance.choice((WHITE - u(0, 50), WHITE - u(0, 50), BLACK + u(20, 70)))
    font.outline = None
    above = [
        bar(chance, kind, canvas.width, height, paper, font)
        for kind in ("menu", "tools")
        if chance.often(0.4)
    ]
    top = -height * (len(above) + 1)
    above.insert(
        0, title_bar(chance, scene, top, height, chance.choice((paper, chance.ground())), font)
    )
    below = [
        bar(chance, chance.choice(("status", "menu")), canvas.width, height, paper, font)
    ] * chance.often(0.4)
    canvas.pixels = np.vstack([part.pixels for part in (*above, canvas, *below)])
    canvas.height, scene.view = (
        len(canvas.pixels),
        scaling(0, len(above) * height, 1, 1) @ scene.view,
    )


def on_desktop(chance: Chance, scene: Scene) -> None:
    """Lays the screen on a desktop, in a mock-up of a phone, or on a web page."""
    inner, u = scene.canvas, chance.uniform
    height = int(inner.height * chance.choice((u(1.05, 1.25), u(1.05, 1.8))))
    width = int(max(inner.width * u(1.03, 1.3), height * chance.choice((0, 1.33, 1.6, 1.78))))
    ground = chance.choice((scene.ground, chance.ground(), chance.ground()))
    desktop = Scene(
        "none", backdrop(chance, width, height, ground, 0.7), ground, scene.fonts, scene.pitch
    )
    x = int((width - inner.width) * chance.choice((0.5, chance.random())))
    y = int((height - inner.height) * u(0.3, 1))
    rect, paper = (x, y, inner.width, inner.height), chance.ground()
    desktop.canvas.take(rect, scene.pitch / 2)
    clutter(chance, desktop, chance.choice((0, 0, 4, 14)))
    if chance.often(0.6):
        desktop.canvas.frame(rect, chance.choice((paper, BLACK)), chance.scale(1, 10))
    desktop.canvas.put(inner.pixels, x, y)
    inner.pixels, inner.width, inner.height = desktop.canvas.pixels, width, height
    scene.view = scaling(x, y, 1, 1) @ scene.view
