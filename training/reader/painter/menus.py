"""Screens with no board: menus, charts, and a tray alone."""

import cv2
import numpy as np

from training.reader.painter.backdrops import backdrop
from training.reader.painter.canvas import Canvas
from training.reader.painter.chance import WHITE, Chance
from training.reader.painter.lettering import Lettering, words
from training.reader.painter.scene import Grid, Scene
from training.reader.painter.tiles import Art, tiled
from training.reader.painter.tray import any_piece
from training.reader.painter.widgets import clutter


def empty_panel(chance: Chance, scene: Scene, rect: tuple[float, ...]) -> None:
    (x, y, width, height), edge = rect, chance.scale(1, 16)
    radius = chance.choice((0, chance.uniform(0, 40)))
    scene.canvas.panel(rect, chance.colour(), radius + edge * bool(radius))
    inner = x + edge, y + edge, width - 2 * edge, height - 2 * edge
    scene.canvas.panel(inner, chance.ground(), radius)
    if chance.often(0.4):
        picture = backdrop(chance, int(inner[2]), int(inner[3]), chance.ground(), 4)
        scene.canvas.put(picture.pixels, *inner[:2])


def chart(chance: Chance, scene: Scene, rect: tuple[float, ...]) -> None:
    """Curves or bars, on ruled axes."""
    (x, y, width, height), paper = map(int, rect), chance.choice((WHITE, scene.ground))
    plot, ink = Canvas(np.full((height, width, 3), paper, np.uint8)), chance.near(paper, 40)
    for at in range(0, width, max(8, width // chance.randint(4, 12))):
        plot.panel((at, 0, 1, height), ink)
    for at in range(0, height, max(8, height // chance.randint(4, 12))):
        plot.panel((0, at, width, 1), ink)
    for _ in range(chance.randint(1, 3)):
        count, colour = chance.randint(6, 60), chance.vivid()
        walk = (
            np.cumsum(chance.arrays.normal(0, 0.7 * height / count**0.7, count))
            + height * chance.random()
        )
        points = np.stack([np.linspace(0, width, count), walk], 1).astype(np.int32)
        if chance.often(0.3):
            for left, top in points.tolist():
                plot.panel((left, top, 0.7 * width / count, height), colour)
        else:
            cv2.polylines(
                plot.pixels, [points], False, colour.tolist(), chance.randint(1, 2), cv2.LINE_AA
            )
    scene.canvas.frame(scene.canvas.put(plot.pixels, x, y), chance.ink(paper), 1)


def game_list(chance: Chance, scene: Scene) -> None:
    """Buttons whose icons are tiny boards."""
    canvas, font, paper = scene.canvas, Lettering(chance, scene.fonts), chance.ground()
    side, pitch = chance.randint(3, 5), chance.randint(6, 13)
    for _ in range(chance.randint(2, 5)):
        name, height = font(words(chance, 2), 1.3 * pitch, chance.ink(paper)), (side + 1) * pitch
        if place := canvas.room(chance, height + name.shape[1], height):
            looks = Art(chance, chance.weighted(block=2, ball=1), scene.fonts).tiles(4, paper)
            kinds = chance.arrays.integers(chance.choice((0, -3)), 4, (side, side)).clip(-1)
            canvas.panel((*place, height + name.shape[1], height), paper, pitch / 2)
            canvas.put(tiled(looks, kinds, pitch, pitch), *np.add(place, pitch / 2))
            canvas.put(name, place[0] + height, place[1] + (height - len(name)) / 2)


def title_screen(chance: Chance, scene: Scene) -> None:
    """A few tiles in a row or a square, over the game's name."""
    canvas, pitch = scene.canvas, chance.randint(12, 45)
    art = Art(chance, chance.weighted(block=3, ball=1), scene.fonts)
    shape = chance.choice(((1, chance.randint(3, 7)),) * 3 + ((2, 2), (3, 3), (2, 4)))
    kinds = chance.arrays.permutation(np.prod(shape)).reshape(shape) % chance.randint(3, 7)
    emblem = tiled(art.tiles(7, scene.ground), kinds, pitch, pitch)
    name = Lettering(chance, scene.fonts)(
        words(chance, 2), chance.uniform(14, 34), chance.ink(scene.ground)
    )
    x, y = canvas.width / 2, canvas.height * chance.uniform(0.2, 0.5)
    canvas.take(rect := canvas.centre(emblem, x, y))
    canvas.take(canvas.centre(name, x, y + len(emblem) / 2 + len(name) * chance.uniform(0.5, 1.2)))
    scene.decoys.append(Grid.of(np.full(shape, -1), *rect[:2], pitch, pitch))


def menu(chance: Chance, fonts: bool) -> Scene:
    width, height = chance.choice(((300, 620), (340, 600), (640, 400), (420, 420), (340, 460)))
    ground = chance.ground()
    scene = Scene(
        "none", backdrop(chance, width, height, ground, 3), ground, fonts, chance.randint(22, 50)
    )
    if chance.often(0.25):
        title_screen(chance, scene)
    for _ in range(chance.choice((0, 0, 1, 1, 2, 4))):
        size = width * chance.uniform(0.3, 0.95), height * chance.uniform(0.25, 0.95)
        if place := scene.canvas.room(chance, *size):
            chance.choice((empty_panel, chart))(chance, scene, (*place, *size))
    if chance.often(0.35):  # a logo of blocks, or a tray without its board
        looks, pitch = Art(chance, "block", fonts).tiles(5, ground), chance.randint(12, 50)
        for _ in range(chance.randint(1, 4)):
            sprite = tiled([chance.choice(looks)], any_piece(chance, 8) - 1, pitch, pitch)
            if place := scene.canvas.room(chance, sprite.shape[1], sprite.shape[0]):
                scene.canvas.put(sprite, *place)
    if chance.often(0.2):
        game_list(chance, scene)
    clutter(chance, scene, chance.choice((0, 2, chance.randint(2, 25))))
    return scene
