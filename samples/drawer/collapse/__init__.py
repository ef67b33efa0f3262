"""Screenshots of Collapse: a board on a panel or on bare scenery, under a bar with the moves."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from PIL import Image, ImageDraw

from gridsight.engine.collapse import OBSTACLES, RULES, SPECIALS, State, deal, outcome, standing
from gridsight.engine.grid import Json, size, tiles
from gridsight.games.collapse import faces
from samples.drawer.collapse.levels import random_level
from samples.drawer.collapse.sprites import Sprites
from samples.drawer.scene import RGB, WHITE, Size, backdrop, hsv, shaded, status_bar, write

CREAM: RGB = (252, 238, 190)


@dataclass(frozen=True)
class Look:
    screen: Size = (540, 1080)
    sky: RGB = (120, 200, 240)
    bar: RGB = (84, 48, 160)
    panel: RGB | None = (20, 22, 40)  # None: the scenery shows between the tiles
    frame: RGB = (236, 170, 50)
    span: float = 0.9  # the board's share of the screen's width
    aspect: float = 1.0  # a cell's height over its width
    fill: float = 0.98  # a tile's share of its cell
    bushes: int = 14
    sprites: Sprites = field(default_factory=Sprites)


def random_look(rng: Random) -> Look:
    width = rng.choice((360, 420, 540, 720))
    dark, light = hsv(rng.random(), 0.5, rng.uniform(0, 0.35)), hsv(rng.random(), 0.08, 0.98)
    return Look(
        screen=(width, round(width * rng.uniform(1.7, 2.2))),
        sky=hsv(rng.choice((0.55, rng.random())), rng.uniform(0.2, 0.7), rng.uniform(0.3, 1)),
        bar=hsv(rng.random(), 0.7, 0.6),
        panel=rng.choice((dark, dark, dark, dark, light, None)),
        frame=hsv(rng.choice((0.11, rng.random())), 0.8, 0.9),
        span=rng.uniform(0.68, 0.96),
        aspect=rng.choice((1, 1, rng.uniform(0.96, 1.14))),
        fill=rng.uniform(0.88, 1.02),
        bushes=rng.choice((0, 14, 90)),
        sprites=Sprites.random(rng) if rng.random() < 0.9 else Sprites(),
    )


def scenery(rng: Random, look: Look) -> Image.Image:
    image = backdrop(rng, look.screen, look.sky, None if look.bushes != Look.bushes else "flat")
    (width, height), pen = look.screen, ImageDraw.Draw(image)
    for y in sorted(rng.uniform(0.55, 1.05) * height for _ in range(look.bushes)):
        radius = width * rng.uniform(1, 3) / look.bushes**0.8
        green = hsv(rng.uniform(0.24, 0.36), 0.65, rng.uniform(0.45, 0.75))
        pen.circle((rng.random() * width, y), radius, green)
    return image


def top_bar(image: Image.Image, state: State, look: Look) -> None:
    """The goals on the left, and the moves on the right."""
    unit, pen, ink = image.width / 100, ImageDraw.Draw(image), shaded(look.bar, -0.4)
    pen.rectangle((0, 0, image.width, 37 * unit), look.bar)
    pen.rectangle((0, 36 * unit, image.width, 37.5 * unit), look.frame)
    status_bar(image, WHITE)
    for left, right, title in ((5, 63, "Goals"), (70, 95, "Moves")):
        pen.rounded_rectangle((left * unit, 17 * unit, right * unit, 32 * unit), 3 * unit, CREAM)
        write(image, ((left + right) / 2 * unit, 13 * unit), title, 4.6 * unit, WHITE)
    write(image, (82.5 * unit, 24.5 * unit), str(state.moves), 10 * unit, ink)
    kinds = [OBSTACLES[code].name for code in standing(state.board)]
    icons = {obstacle.name: code for code, obstacle in OBSTACLES.items() if code != "v1"}
    for n, kind in enumerate(dict.fromkeys(kinds)):
        icon = look.sprites.sprite(icons[kind]).resize((round(7.5 * unit),) * 2)
        image.paste(icon, (round((9.5 + 14 * n) * unit), round(18.5 * unit)), icon)
        write(image, ((13.2 + 14 * n) * unit, 29 * unit), str(kinds.count(kind)), 4 * unit, ink)


def screenshot(state: State, look: Look, rng: Random) -> tuple[Image.Image, Json]:
    image, (rows, columns) = scenery(rng, look), size(state.board)
    top_bar(image, state, look)
    room = image.height - 0.5 * image.width
    wide = min(look.span * image.width / columns, room / rows / look.aspect)
    tall = wide * look.aspect
    x0, y0 = (image.width - columns * wide) / 2, 0.44 * image.width + (room - rows * tall) / 2
    x1, y1, rim = x0 + columns * wide, y0 + rows * tall, 0.2 * wide
    if look.panel:
        panel = (x0 - rim, y0 - rim, x1 + rim, y1 + rim)
        ImageDraw.Draw(image).rounded_rectangle(panel, rim, look.panel, look.frame, round(rim / 2))
    scaled: dict[str, Image.Image] = {}
    for (r, c), face in reversed(tiles(faces(state)).items()):
        code = state.board[r][c]
        side = OBSTACLES[code].side if code in OBSTACLES else 1
        if side > 1 and not face.endswith("-tl"):
            continue
        if face not in scaled:
            share = side - 1 + look.fill * (look.sprites.special_size if code in SPECIALS else 1)
            shape = round(share * wide), round(share * tall)
            scaled[face] = look.sprites.sprite(face).resize(shape, Image.Resampling.LANCZOS)
        sprite, x, y = scaled[face], x0 + (c + side / 2) * wide, y0 + (r + side / 2) * tall
        image.paste(sprite, (round(x - sprite.width / 2), round(y - sprite.height / 2)), sprite)
    return image, {**state.to_json(), "box": [round(v) for v in (x0, y0, x1, y1)]}


def under_way(state: State, taps: int, rng: Random) -> State:
    """After some taps at random, stopping short of the level's end."""
    for _ in range(taps):
        if outcome(state):
            break
        after = deal(RULES.play(state, rng.choice(list(RULES.moves(state)))).state, rng)
        state = state if outcome(after) else after
    return state


def draw(seed: int) -> tuple[Image.Image, Json]:
    rng = Random(seed)
    return screenshot(under_way(random_level(rng), rng.randrange(12), rng), random_look(rng), rng)


def samples() -> Iterator[tuple[str, Image.Image, Json]]:
    dusk = Look(sky=(250, 176, 130), bar=(150, 50, 90), panel=(44, 24, 44))
    night = Look(sky=(34, 48, 104), bar=(24, 110, 130), frame=(150, 220, 230))
    for name, level, taps, look in (
        ("garden", 2, 3, Look()), ("quarry", 5, 3, dusk), ("chalices", 7, 0, night),
    ):  # fmt: skip
        rng = Random(level)
        state = under_way(RULES.new({"level": level}, rng), taps, rng)
        yield name, *screenshot(state, look, rng)
