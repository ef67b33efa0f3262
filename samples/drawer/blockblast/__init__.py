"""Block Blast screenshots with their labels: a seeded generator, and the shipped samples."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from PIL import Image

from gridsight.engine.blockblast import BLOCK, SHAPES, SIDE, SLOTS, Piece, State, moves, play
from gridsight.engine.blockblast.dealers import chance, new
from gridsight.engine.grid import EMPTY, Json
from samples.drawer.blockblast.moments import MOMENTS
from samples.drawer.blockblast.screen import Layout, Screen, random_layout
from samples.drawer.blockblast.themes import RAINBOW, Theme, random_theme
from samples.drawer.damage import damaged, photographed
from samples.drawer.scene import Box

ODD_SHAPES: tuple[Piece, ...] = (
    (".#.", "###", ".#."), ("#.#", "###"), ("###", ".#.", ".#."), ("##", "##", "#."),
    ("#...", "####"), ("##.", ".#.", ".##"), ("####", "####"),
)  # fmt: skip


def random_position(rng: Random) -> State:
    density = rng.choice((0, 0.1, 0.3, 0.4, 0.5, 0.6, 0.75, 0.95))
    gaps = rng.sample(range(SIDE), SIDE)  # one in every row and column, so that no line is full
    board = tuple(
        "".join(BLOCK if c != gap and rng.random() < density else EMPTY for c in range(SIDE))
        for gap in gaps
    )
    used = rng.sample(range(SLOTS), rng.choice((0, 0, 0, 1, 1, 2)))
    shapes = (rng.choice(ODD_SHAPES if rng.random() < 0.05 else SHAPES) for _ in range(SLOTS))
    return State(board, tuple(None if i in used else shape for i, shape in enumerate(shapes)))


def label(state: State, box: Box, difficulty: str = "ordinary", *tags: str) -> Json:
    return {**state.to_json(), "box": list(box), "difficulty": difficulty, "tags": list(tags)}


def staged(seed: int) -> tuple[Screen, State, list[str]]:
    rng = Random(seed)
    theme, layout = random_theme(rng), random_layout(rng)
    tags = [theme.style, theme.flooring, theme.backdrop, *sorted(layout.extras)]
    return Screen(rng, theme, layout), random_position(rng), tags


def draw(seed: int) -> tuple[Image.Image, Json]:
    """A still screen in any theme and layout, as people send it."""
    screen, state, tags = staged(seed)
    image, box, damage = damaged(screen.rng, screen.paint(state), screen.layout.box)
    return image, label(state, box, "ordinary", *tags, damage)


def draw_photo(seed: int) -> tuple[Image.Image, Json]:
    screen, state, tags = staged(seed)
    image, box = photographed(screen.rng, screen.paint(state), screen.layout.box)
    return image, label(state, box, "hard", *tags, "photographed")


def draw_moment(seed: int) -> tuple[Image.Image, Json]:
    """A screen caught in mid-drag or mid-clear, or under a banner or a dialog."""
    screen, state, tags = staged(seed)
    moment = MOMENTS[seed % len(MOMENTS)]
    moment(screen, state)
    return screen.image, label(state, screen.layout.box, "hard", *tags, moment.__name__)


def played(seed: int, trays: int) -> State:
    """A board as careless play leaves it, with a tray that can be placed."""
    rng = Random(seed)
    while True:
        state = new({}, rng)
        for _ in range(trays * SLOTS):
            steps = [play(state, move) for move in moves(state)]
            if not steps:
                break
            best = max(steps, key=lambda step: step.points + snugness(step.state) + rng.random())
            state = chance(best.state, rng).state
        else:
            return State(state.board, state.pieces)


def snugness(state: State) -> int:
    lines = [*state.board, *map("".join, zip(*state.board, strict=True))]
    return -sum(f"#{line}#".count("#.") for line in lines)


def samples() -> Iterator[tuple[str, Image.Image, Json]]:
    classic = Theme((54, 78, 142), (32, 38, 72), RAINBOW)
    candy = Theme((244, 176, 190), (132, 66, 78), ((238, 98, 142), (250, 208, 120)), "glossy")
    wood = Theme((168, 120, 80), (62, 34, 20), ((178, 84, 48), (226, 190, 148)))
    paper = Theme((246, 241, 232), (226, 220, 208), RAINBOW, "rounded", "wells", "flat", 0.6, 0.08)
    neon = Theme((16, 16, 30), (24, 24, 44), RAINBOW[1:5], "neon", ruling=0.08, gap=0.08)
    quest = replace(classic, page=(44, 104, 96), floor=(22, 52, 52))
    looks = {
        "classic": (classic, {"ad"}),
        "candy": (replace(candy, gap=0.05), {"lights"}),
        "wood": (wood, set()),
        "paper": (replace(paper, shadow=False), {"panel"}),
        "neon": (neon, {"buttons"}),
        "gems": (quest, {"gems"}),
    }
    for seed, (name, (theme, extras)) in enumerate(looks.items()):
        state, layout = played(seed, 4 + seed), Layout(extras=frozenset(extras))
        yield name, Screen(Random(seed), theme, layout).paint(state), label(state, layout.box)
