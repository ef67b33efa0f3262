"""Columns screenshots: a seeded generator of looks, and the shipped samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from PIL import Image, ImageDraw, ImageFilter

from gridsight.art.brush import EMBLEMS, UNIT, ball, block, emblem
from gridsight.engine.columns import RULES, Falling, Move, State, heights, outcome, play
from gridsight.engine.grid import Json, tiles
from samples.drawer.scene import (
    BLACK,
    RGB,
    WHITE,
    backdrop,
    hsv,
    ink_on,
    mixed,
    shaded,
    status_bar,
    write,
)

HUES = (
    (226, 48, 48), (44, 96, 236), (248, 222, 52), (48, 184, 72),
    (176, 66, 214), (250, 140, 28), (70, 214, 224),
)  # fmt: skip
BODIES = ("flat", "outlined", "bevel", "block", "ball", "gem", "emblem", "ring", "letter")
GEMS = ("circle", "square", "triangle", "diamond", "hexagon", "wedge", "star")
GROUNDS = ("plain", "plain", "ruled", "ruled", "dotted", "chequer", "picture", "hollows")
LAYOUTS = ("phone", "window", "window", "bare")


@dataclass(frozen=True)
class Look:
    layout: str
    cell: tuple[int, int]  # width and height
    body: str
    colours: tuple[RGB, ...]
    ground: str
    well: RGB
    outside: RGB
    scenery: bool = False  # a picture outside the well too
    frame: float = 0.1  # in cells
    lid: bool = True  # the frame runs along the top too
    bricks: bool = False  # outside the well
    lit: bool = False  # the falling piece has a white outline
    margin: float = 0.0  # between the frame and the cells
    ghost: str = ""  # "outline" or "faint"
    preview: float = 1.0  # the size of the next piece's tiles, in cells
    boxed: float = 0.4  # the margin of its own panel, in cells; 0 for none
    on_left: bool = False
    between: float = 0.0  # how far the piece has fallen past its row


def some_look(rng: Random) -> Look:
    layout, hue = rng.choice(LAYOUTS), rng.random()
    side = rng.randint(36, 52) if layout == "phone" else rng.choice((10, 16, 20, 24, 32, 40))
    stretch = rng.choice((1, 1, 1, 1, rng.uniform(0.8, 1.25)))
    well = rng.choice((BLACK, hsv(hue, 0.5, 0.18), hsv(hue, 0.3, 0.28), hsv(hue, 0.04, 0.9)))
    outside = rng.choice((well, hsv(rng.random(), 0.5, 0.55), hsv(rng.random(), 0.2, 0.65)))
    tint = rng.choice((0, 0, 0.2, -0.15))
    return Look(
        layout=layout,
        cell=(round(side * stretch), side),
        body=rng.choice(BODIES),
        colours=tuple(shaded(colour, tint) for colour in rng.sample(HUES, len(HUES))),
        ground=rng.choice(GROUNDS),
        well=well,
        outside=outside,
        scenery=rng.random() < 0.25,
        frame=rng.choice((0.06, 0.12, 0.4, 1.0) if outside == well else (0, 0, 0.08, 0.3)),
        margin=rng.choice((0, 0, 0, 0.1, 0.2)),
        ghost=rng.choice(("", "", "", "outline", "faint")),
        preview=rng.choice((1, 1, rng.uniform(0.6, 1))),
        boxed=rng.choice((0, 0, 0.12, 0.4, 0.8)),
        lid=rng.random() < 0.75,
        bricks=outside != well and rng.random() < 0.25,
        lit=rng.random() < 0.12,
        on_left=rng.random() < 0.4,
        between=rng.choice((0, 0, 0.45, rng.uniform(0, 0.45))),
    )


def some_state(rng: Random, pieces: int, settings: Json) -> State:
    """After careless play, with the piece somewhere in the air."""
    state = RULES.new(settings, rng)
    for _ in range(pieces):
        tops = heights(state.board)
        column = min(rng.sample(range(len(tops)), 2), key=tops.__getitem__)
        after = play(state, Move(column, (state.falling or Falling(0, 0, "")).tiles)).state
        if outcome(after) or max(heights(after.board)) > len(state.board) - 4:
            break
        state = RULES.deal(after, rng)
    column = rng.randrange(len(state.board[0]))
    free = len(state.board) - heights(state.board)[column]
    piece = "".join(rng.choices(state.kinds, k=state.length))
    return replace(state, falling=Falling(column, rng.randint(0, free - len(piece) - 1), piece))


def sprite(look: Look, letter: str, size: tuple[int, int]) -> Image.Image:
    index = ord(letter) - ord("a")
    colour, last = look.colours[index], UNIT - 1
    image = Image.new("RGBA", (UNIT, UNIT), (*colour, 0))
    pen = ImageDraw.Draw(image)
    if look.body in ("flat", "outlined"):
        pen.rectangle((0, 0, last, last), colour, BLACK, 10 * (look.body == "outlined"))
    elif look.body == "bevel":
        pen.rectangle((0, 0, last, last), shaded(colour, -0.4))
        pen.polygon(((0, 0), (last, 0), (0, last)), shaded(colour, 0.45))
        pen.rectangle((34, 34, last - 34, last - 34), colour)
    elif look.body == "ring":
        pen.ellipse((14, 14, last - 14, last - 14), None, colour, 52)
    elif look.body == "letter":
        pen.rectangle((4, 4, last - 4, last - 4), colour)
        write(image, (UNIT / 2, UNIT / 2), "STVWXYZ"[index], 170, ink_on(colour))
    elif look.body == "gem":
        for radius, light in ((104, -0.3), (88, 0), (44, 0.4)):
            emblem(
                pen, GEMS[index], shaded(colour, light), radius * (1.25 if index % 7 == 1 else 1.05)
            )
    else:
        (ball if look.body == "ball" else block)(pen, colour)
        if look.body == "emblem":
            emblem(pen, EMBLEMS[index], shaded(colour, 0.7))
    return image.resize(size, Image.Resampling.BOX)


def scenery(rng: Random, size: tuple[int, int]) -> Image.Image:
    """Hills and discs under a sky, as a stand-in for a photograph."""
    image = backdrop(rng, (160, 160), hsv(rng.random(), 0.5, 0.85), "gradient")
    pen = ImageDraw.Draw(image)
    for _ in range(14):
        at = rng.uniform(0, 160), rng.uniform(30, 190), rng.uniform(8, 50)
        pen.regular_polygon(
            at, rng.choice((3, 30)), 0, hsv(rng.random(), 0.5, rng.uniform(0.3, 0.9))
        )
    return image.filter(ImageFilter.GaussianBlur(1)).resize(size, Image.Resampling.BICUBIC)


def lay_bricks(image: Image.Image, look: Look) -> None:
    pen, course = ImageDraw.Draw(image), look.cell[1] // 2
    for row, y in enumerate(range(0, image.height, course)):
        for x in range(-course * (row % 2), image.width, 2 * course):
            box = x, y, x + 2 * course, y + course
            pen.rectangle(box, None, shaded(look.outside, -0.5), max(1, course // 10))


def empty_well(rng: Random, look: Look, rows: int, columns: int) -> Image.Image:
    (width, height), ink = look.cell, ink_on(look.well)
    image = Image.new("RGB", (columns * width, rows * height), look.well)
    if look.ground == "picture":
        return Image.blend(image, scenery(rng, image.size), rng.uniform(0.15, 0.3))
    pen, line = ImageDraw.Draw(image), mixed(look.well, ink, rng.choice((0.08, 0.15, 0.4)))
    faint, thick = mixed(look.well, ink, 0.07), max(1, height // 24)
    for r in range(rows):
        for c in range(columns):
            x, y, right, bottom = c * width, r * height, (c + 1) * width - 1, (r + 1) * height - 1
            if look.ground == "ruled":
                pen.line(((x, bottom), (x, y), (right, y)), line, thick)
            elif look.ground == "dotted":
                pen.circle((x + width / 2, y + height / 2), height / 16, line)
            elif look.ground == "hollows":
                pen.rounded_rectangle(
                    (x + thick, y + thick, right - thick, bottom - thick), height / 7, faint
                )
            elif look.ground == "chequer" and (r + c) % 2:
                pen.rectangle((x, y, right, bottom), faint)
    return image


def paint_tiles(image: Image.Image, look: Look, state: State, falling: Falling) -> None:
    width, height = look.cell
    sprites = {letter: sprite(look, letter, look.cell) for letter in state.kinds}
    for (r, c), letter in tiles(state.board).items():
        image.paste(sprites[letter], (c * width, r * height), sprites[letter])
    x, landing = falling.column * width, len(state.board) - heights(state.board)[falling.column]
    for i, letter in enumerate(falling.tiles):
        tile, y = sprites[letter], (landing - len(falling.tiles) + i) * height
        if look.ghost and landing > falling.lowest + len(falling.tiles) + 1:
            if look.ghost == "faint":
                image.paste(tile, (x, y), tile.getchannel("A").point(lambda v: v // 3))
            else:
                box = x + 1, y + 1, x + width - 2, y + height - 2
                colour = look.colours[ord(letter) - ord("a")]
                ImageDraw.Draw(image).rectangle(box, None, colour, max(1, height // 14))
        y = round((falling.row + i + look.between) * height)
        image.paste(tile, (x, y), tile)
        if look.lit:
            box = x, y, x + width - 1, y + height - 1
            ImageDraw.Draw(image).rectangle(box, None, WHITE, max(1, height // 20))


def paint_panel(image: Image.Image, look: Look, state: State, x: float, y: float) -> None:
    """The next piece and the counts, centred on x and from y down."""
    (width, height), ink = look.cell, ink_on(look.outside)
    size = round(width * look.preview), round(height * look.preview)
    piece, top = state.next or "", round(y + 1.3 * height)
    write(image, (x, y + 0.4 * height), "NEXT", 0.5 * height, ink)
    if look.boxed:
        half, spare = size[0] / 2 + look.boxed * width, look.boxed * height
        box = x - half, top - spare, x + half, top + len(piece) * size[1] + spare
        ImageDraw.Draw(image).rounded_rectangle(
            box, height / 6, look.well, ink, max(1, height // 20)
        )
    for i, letter in enumerate(piece):
        tile = sprite(look, letter, size)
        image.paste(tile, (round(x - size[0] / 2), top + i * size[1]), tile)
    counts = {
        "SCORE": 40 * state.removed + 900 * (state.level - 1),
        "LEVEL": state.level,
        "TILES": state.removed,
    }
    for i, (word, number) in enumerate(counts.items()):
        write(image, (x, y + (5.7 + 1.7 * i) * height), word, 0.42 * height, ink)
        write(image, (x, y + (6.35 + 1.7 * i) * height), str(number), 0.62 * height, ink)


def screenshot(rng: Random, look: Look, state: State) -> tuple[Image.Image, Json]:
    (width, height), falling = look.cell, state.falling
    assert falling
    well = empty_well(rng, look, len(state.board), len(state.board[0]))
    paint_tiles(well, look, state, falling)
    if look.layout == "bare":
        return well, {**replace(state, next=None).to_json(), "box": [0, 0, *well.size]}
    margin, frame = round(look.margin * height), round(look.frame * height + 0.4)
    edge, phone = margin + frame, look.layout == "phone"
    spare = round((0.5 if phone else rng.uniform(0.5, 6)) * width) + edge
    panel = round((2.6 if phone else rng.uniform(3, 5)) * width) + edge
    x, y = (
        panel if look.on_left else spare,
        edge + round((3.2 if phone else rng.uniform(0, 2)) * height),
    )
    size = (
        spare + well.width + panel,
        y + well.height + edge + round((2.8 if phone else 0.6) * height),
    )
    kind = "flat" if look.outside == look.well else None
    image = scenery(rng, size) if look.scenery else backdrop(rng, size, look.outside, kind)
    if look.bricks:
        lay_bricks(image, look)
    pen, ink = ImageDraw.Draw(image), ink_on(look.outside)
    for grow, colour in ((edge, mixed(look.well, ink_on(look.well), 0.7)), (margin, look.well)):
        pen.rectangle(
            (x - grow, y - grow * look.lid, x + well.width + grow - 1, y + well.height + grow - 1),
            colour,
        )
    image.paste(well, (x, y))
    paint_panel(
        image, look, state, (panel - edge) / 2 + (0 if look.on_left else size[0] - panel + edge), y
    )
    if phone:
        status_bar(image, ink)
        write(image, (size[0] / 2, 2.1 * height), "COLUMNS", 0.8 * height, ink)
        for i, word in enumerate(("LEFT", "CYCLE", "DROP", "RIGHT")):
            middle, top = size[0] * (i + 0.5) / 4, size[1] - 2.1 * height
            key = middle - size[0] / 9.5, top, middle + size[0] / 9.5, top + 1.2 * height
            pen.rounded_rectangle(key, height / 3, mixed(look.outside, BLACK, 0.4))
            write(image, (middle, top + 0.6 * height), word, 0.42 * height, WHITE)
    return image, {**state.to_json(), "box": [x, y, x + well.width, y + well.height]}


def draw(seed: int) -> tuple[Image.Image, Json]:
    rng = Random(seed)
    rows, columns = rng.choice(
        (*[(13, 6)] * 5, (18, 6), (12, 6), (13, 7), (16, 8), (15, 7), (20, 10))
    )
    settings = {"rows": rows, "columns": columns, "colors": rng.choice((4, 5, 6, 6, 7))}
    settings["length"] = rng.choice((*[3] * 10, 2))
    return screenshot(
        rng, some_look(rng), some_state(rng, rng.choice((0, 2, 5, 10, 20, 30)), settings)
    )


def samples() -> Iterator[tuple[str, Image.Image, Json]]:
    night = Look("phone", (72, 72), "gem", HUES, "plain", (14, 14, 34), (44, 36, 96), between=0.4)
    day = Look("phone", (72, 72), "emblem", HUES, "hollows", (240, 238, 232), (38, 132, 150))
    for name, look, seed in (("jewels", night, 11), ("blocks", replace(day, ghost="faint"), 4)):
        rng = Random(seed)
        yield name, *screenshot(rng, look, some_state(rng, 16, {}))
