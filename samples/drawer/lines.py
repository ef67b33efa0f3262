"""Color Lines screenshots in many looks: boards, balls, queues, previews and a selected ball."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from gridsight.art.lines import tile
from gridsight.engine.grid import EMPTY, Cell, Json, size, tiles, with_tiles, without
from gridsight.engine.lines import State, finished_lines
from gridsight.engine.lines.dealer import with_queue
from samples.drawer import scene
from samples.drawer.scene import BLACK, RGB, WHITE, Box, hsv, shaded

FLOORS = ("ruled", "bevelled", "tiles", "chequered", "sockets")
BALLS = ("flat", "shaded", "shaded", "outlined", "marble", "shapes")
QUEUES = ("above", "above", "below", "beside", "previews", "previews", "none")
SELECTIONS = ("none", "none", "lit", "framed", "bouncing")
OWN = "own"  # as floor and as balls: the art of our own page, which alone has special balls
PALETTES: tuple[tuple[RGB, ...], ...] = (
    ((230, 30, 30), (30, 60, 230), (240, 220, 30), (30, 180, 50), (220, 40, 220),
     (40, 215, 225), (125, 45, 25), (250, 140, 20), (120, 60, 190), (245, 245, 245)),
    ((244, 96, 96), (80, 150, 245), (250, 214, 90), (100, 205, 120), (170, 115, 235),
     (90, 220, 215), (250, 155, 70), (248, 150, 205), (150, 105, 75), (50, 65, 150)),
)  # fmt: skip
LARGE = 96  # balls are drawn this large, then reduced


@dataclass(frozen=True)
class Look:
    cell: int
    wall: RGB
    ground: RGB
    floor: str
    balls: str
    palette: tuple[RGB, ...]
    ball_size: float  # in cells
    queue: str
    queue_size: float  # in balls
    selection: str = "none"
    phone: bool = True
    backdrop: str | None = None
    boxed: bool = False  # each ball of the queue is on a cell of its own
    shadows: bool = False


def sphere(colour: RGB, marbled: bool) -> Image.Image:
    y, x = np.mgrid[-1 : 1 : LARGE * 1j, -1 : 1 : LARGE * 1j]
    light = (-0.4 * x - 0.5 * y + 0.77 * np.sqrt((1 - x * x - y * y).clip(0))).clip(0)[..., None]
    body = np.array(colour) * (0.35 + 0.7 * light)
    gleam = 0.85 * light**28 + marbled * 0.4 * (np.sin(7 * x + 3 * np.sin(4 * y)) > 0.6)[..., None]
    return Image.fromarray((body + (255 - body) * gleam).clip(0, 255).astype(np.uint8))


def sprite(look: Look, letter: str) -> Image.Image:
    index = ord(letter) - ord("a")
    colour, middle = look.palette[index], (LARGE / 2 - 0.5, LARGE / 2 - 0.5)
    image = Image.new("RGBA", (LARGE, LARGE))
    pen = ImageDraw.Draw(image)
    if look.balls == "shapes":
        pen.regular_polygon((*middle, LARGE / 2), 4 + index % 4, 45 * index, colour, BLACK, 3)
    else:
        pen.circle(middle, LARGE / 2 - 0.5, colour, BLACK, 4 * (look.balls == "outlined"))
    if look.balls in ("shaded", "marble"):
        image.paste(sphere(colour, look.balls == "marble"), mask=image.getchannel("A"))
    return image


def put_ball(
    image: Image.Image, look: Look, state: State, code: str, at: tuple[float, float], scale: float
) -> None:
    side = max(4, round(look.cell * scale * (1 if look.balls == OWN else look.ball_size)))
    x, y = round(at[0] - side / 2), round(at[1] - side / 2)
    if look.balls == OWN:
        image.paste(tile(state, code, side), (x, y))
        return
    ball = sprite(look, code).resize((side, side), Image.Resampling.LANCZOS)
    if look.shadows:
        shadow = ball.getchannel("A").point(lambda alpha: alpha // 4)
        image.paste(BLACK, (x + side // 14, y + side // 14), shadow)
    image.paste(ball, (x, y), ball)


def put_floor(image: Image.Image, look: Look, x: int, y: int, odd: bool, ground: RGB) -> None:
    if look.floor == OWN:
        image.paste(tile(State(), EMPTY, look.cell), (x, y))
        return
    pen, side, thin = ImageDraw.Draw(image), look.cell, max(1, look.cell // 28)
    contrast = shaded(ground, -0.3 if sum(ground) > 300 else 0.22)
    square = x, y, x + side - 1, y + side - 1
    if look.floor == "ruled":
        pen.rectangle((x, y, x + side, y + side), ground, contrast, thin)
    elif look.floor == "bevelled":
        pen.rectangle(square, shaded(ground, -0.45))
        pen.polygon([(x, y), (square[2], y), (x, square[3])], shaded(ground, 0.6))
        pen.rectangle((x + 2 * thin, y + 2 * thin, *(v - 2 * thin for v in square[2:])), ground)
    elif look.floor == "tiles":
        pen.rectangle(square, contrast)
        inner = x + thin, y + thin, square[2] - thin, square[3] - thin
        pen.rounded_rectangle(inner, side // 8, ground)
    elif look.floor == "chequered":
        pen.rectangle(square, scene.mixed(ground, contrast, 0.45 * odd))
    else:
        pen.rectangle((x, y, x + side, y + side), ground, contrast, thin)
        pen.circle((x + side / 2, y + side / 2), 0.3 * side, scene.mixed(ground, contrast, 0.5))


def put_board(image: Image.Image, look: Look, state: State, box: Box, rng: Random) -> None:
    balls, side = tiles(state.board), look.cell
    selected = rng.choice(list(balls))

    def centre(cell: Cell) -> tuple[float, float]:
        return box[0] + (cell[1] + 0.5) * side, box[1] + (cell[0] + 0.5) * side

    for r, c in product(*map(range, size(state.board))):
        lit = look.selection == "lit" and (r, c) == selected
        ground = shaded(look.ground, 0.35) if lit else look.ground
        put_floor(image, look, box[0] + c * side, box[1] + r * side, (r + c) % 2 == 1, ground)
    for cell, code in balls.items():
        x, y = centre(cell)
        hop = 0.08 * side * (look.selection == "bouncing" and cell == selected)
        put_ball(image, look, state, code, (x, y - hop), 1)
    for cell, code in state.arrivals:
        put_ball(image, look, state, code, centre(cell), 0.3 + 0.12 * look.queue_size)
    if look.selection == "framed":
        (x, y), half = centre(selected), side / 2 - 1
        frame = x - half, y - half, x + half, y + half
        ImageDraw.Draw(image).rectangle(frame, None, (255, 170, 0), max(2, side // 20))


def put_queue(image: Image.Image, look: Look, state: State, box: Box) -> None:
    side, beside = look.cell, look.queue == "beside"
    step = side if look.boxed else math.ceil(1.2 * side * look.queue_size)
    x = box[2] + 1.3 * side if beside else (box[0] + box[2] - step * (len(state.next) - 1)) / 2
    y = {"above": box[1] - side, "below": box[3] + side, "beside": box[1] + 1.5 * side}[look.queue]
    words = (x, y - side) if beside else (x - step / 2 - 0.7 * side, y)
    scene.write(image, words, "Next", 0.42 * side, scene.ink_on(look.wall))
    for place, code in enumerate(state.next):
        at = (x, y + place * step) if beside else (x + place * step, y)
        if look.boxed:
            corner = round(at[0] - side / 2), round(at[1] - side / 2)
            put_floor(image, look, *corner, False, look.ground)
        scale = min(1, look.queue_size) if look.boxed else look.queue_size
        put_ball(image, look, state, code, at, scale)


def picture(look: Look, state: State, rng: Random) -> tuple[Image.Image, Json]:
    (rows, columns), side, ink = size(state.board), look.cell, scene.ink_on(look.wall)
    left, top = side // 3, round(side * (4.5 if look.phone else 2.6))
    box = left, top, left + columns * side, top + rows * side
    width = box[2] + (round(2.6 * side) if look.queue == "beside" else left)
    height = box[3] + round(side * (5 if look.phone else 1.9))
    image = scene.backdrop(rng, (width, height), look.wall, look.backdrop)
    score = f"Score {rng.randrange(40, 900)}     Best {rng.randrange(1000, 4000)}"
    scene.write(image, (width / 2, top - 2.1 * side), score, 0.55 * side, ink)
    if look.phone:
        scene.status_bar(image, ink)
        banner = scene.advertisement(rng, (width, round(1.3 * side)))
        image.paste(banner, (0, height - banner.height))
    if look.queue == "none":
        state = replace(state, next="")
    elif look.queue == "previews":
        free = [
            (r, c) for r, c in product(range(rows), range(columns)) if state.board[r][c] == EMPTY
        ]
        cells = sorted(rng.sample(free, len(state.next)))
        state = replace(state, arrivals=tuple(zip(cells, state.next, strict=True)))
    else:
        put_queue(image, look, state, box)
    put_board(image, look, state, box, rng)
    shown = replace(state, specials=False, colors=max(State.colors, len(state.seen)))
    return image, {**shown.to_json(), "box": list(box)}


def scattered(state: State, share: float, rng: Random) -> State:
    """The state with balls on this share of its cells, and a queue."""
    rows, columns = size(state.board)
    cells = list(product(range(rows), range(columns)))
    chosen = rng.sample(cells, min(max(3, round(share * len(cells))), len(cells) - 4))
    state = with_queue(state, rng, len(chosen))
    board = with_tiles(state.board, dict(zip(chosen, state.next, strict=True)))
    lines = finished_lines(board, state.line, state.doubles)
    state = replace(state, board=without(board, (line[0] for line in lines)))
    return with_queue(state, rng)


def random_look(rng: Random, side: int) -> Look:
    dark = rng.random() < 0.4
    value = rng.uniform(0.03, 0.3) if dark else rng.uniform(0.55, 1)
    palette = list(rng.choice(PALETTES))
    if rng.random() < 0.3:
        turn = rng.random()
        palette[:7] = (hsv(turn + i / 7, rng.uniform(0.6, 1), 1 - i % 2 / 4) for i in range(7))
    look = Look(
        cell=rng.randint(300, 640) // side + 4,
        wall=rng.choice(
            (WHITE, BLACK, hsv(rng.random(), rng.uniform(0, 0.6), rng.uniform(0.1, 1)))
        ),
        ground=hsv(rng.random(), rng.choice((0, rng.uniform(0, 0.3))), value),
        floor=rng.choice(FLOORS),
        balls=rng.choice(BALLS),
        palette=tuple(palette),
        ball_size=rng.uniform(0.62, 0.9),
        queue=rng.choice(QUEUES),
        queue_size=rng.uniform(0.5, 1.3),
        selection=rng.choice(SELECTIONS),
        phone=rng.random() < 0.5,
        boxed=rng.random() < 0.4,
        shadows=rng.random() < 0.3,
    )
    return in_own_art(look) if rng.random() < 0.1 else look


def in_own_art(look: Look) -> Look:
    queue = "below" if look.queue == "previews" else look.queue
    return replace(
        look, floor=OWN, balls=OWN, queue=queue, queue_size=1, boxed=True, selection="none"
    )


def draw(seed: int) -> tuple[Image.Image, Json]:
    rng = Random(f"lines/{seed}")
    rows = 9 if rng.random() < 0.6 else rng.randint(5, 15)
    columns = rows if rng.random() < 0.85 else min(15, max(5, rows + rng.randint(-3, 3)))
    look = random_look(rng, max(rows, columns))
    blank = State(
        (EMPTY * columns,) * rows,
        colors=rng.choice((5, 6, 7, 7, 7, 8, 9)),
        preset=rng.choice(("default", "classic", "classic")),
        specials=look.balls == OWN,
    )
    return picture(look, scattered(blank, rng.uniform(0.05, 0.85), rng), rng)


def samples() -> Iterator[tuple[str, Image.Image, Json]]:
    grey = Look(
        cell=72, wall=(24, 40, 64), ground=(188, 190, 196), floor="bevelled", balls="shaded",
        palette=PALETTES[0], ball_size=0.76, queue="above", queue_size=0.8, backdrop="flat",
    )  # fmt: skip
    light = replace(
        grey, wall=(250, 244, 232), ground=WHITE, floor="tiles", balls="flat",
        palette=PALETTES[1], queue="previews", shadows=True,
    )  # fmt: skip
    classic = State(colors=7, preset="classic")
    for name, look, blank, seed in (
        ("classic", grey, classic, 3),
        ("previews", light, classic, 5),
        ("specials", in_own_art(grey), State(specials=True), 22),
    ):
        rng = Random(seed)
        yield name, *picture(look, scattered(blank, 0.42, rng), rng)
