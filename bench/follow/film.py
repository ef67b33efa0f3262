"""A whole game of Block Blast as a phone records it, with the truth of every position.

It has drags, pieces held over the board, clear animations, banners, a score that counts up over a
beating heart, an advertisement that changes, and some that cover the screen.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np

import gridsight
from gridsight.art.brush import COLOURS, RGB, block, painted
from gridsight.drawing import pen
from gridsight.engine.blockblast import RULES, State
from gridsight.engine.core import Step
from gridsight.engine.grid import Cell, size, tiles
from gridsight.vision.picture import Pixels

THEMES: tuple[RGB, ...] = ((48, 74, 139), (60, 96, 170), (112, 60, 128), (36, 104, 100))
ASTRAY = 0.25  # the share of moves that are not the solver's
ADVERTISED = 0.03  # of the moves are followed by an advertisement over the whole screen
TRAY_SCALE = 0.45


@dataclass(frozen=True)
class Screen:
    """What one frame shows."""

    blocks: dict[Cell, RGB]
    tray: tuple[tuple[tuple[str, ...], RGB] | None, ...]
    score: int
    tray_scale: float = TRAY_SCALE
    hand: tuple[tuple[str, ...], RGB, float, float] | None = None  # a piece, and its row and column
    shadow: tuple[Cell, ...] = ()
    bursting: dict[Cell, float] = field(default_factory=dict)  # the size of each spark, in cells
    banner: str = ""
    advertisement: int = 0  # its seed, if one covers the screen


@dataclass(frozen=True)
class Truth:
    state: State
    score: int


class Film:
    """`frames()` plays the game; `truth` grows as it does."""

    def __init__(self, seed: int, moves: int, width: int, rate: int = 30, combo: int = 0) -> None:
        self.rng, self.moves, self.rate, self.combo = Random(seed), moves, rate, combo
        self.width, self.height = width, width * 16 // 9 // 2 * 2
        self.pitch = round(0.885 * width / 8)
        self.left, self.top = (width - 8 * self.pitch) // 2, round(0.22 * self.height)
        self.theme = self.rng.choice(THEMES)
        self.truth: list[Truth] = []

    def frames(self) -> Iterator[Pixels]:
        last, still = None, np.empty(0, np.uint8)
        for index, screen in enumerate(self.screens()):
            if screen is not last:
                last, still = screen, self.drawn(screen)
            yield self.enlivened(still.copy(), screen, index / self.rate)

    def during(self, seconds: float) -> list[float]:
        """How far each frame of an animation has got."""
        count = max(1, round(seconds * self.rate))
        return [(index + 1) / count for index in range(count)]

    def screens(self) -> Iterator[Screen]:
        rng = self.rng
        state = replace(RULES.new({}, rng), combo=self.combo)
        screen = Screen({}, self.dealt(state), 250 * self.combo)
        for _ in range(self.moves):
            self.truth.append(Truth(state, screen.score))
            yield from [screen] * len(self.during(rng.uniform(0.5, 2)))
            if rng.random() < ADVERTISED:
                for _ in range(3):
                    yield from [replace(screen, advertisement=rng.randint(1, 999))] * self.rate
                yield from [screen] * self.rate
            if RULES.outcome(state):
                return
            astray = rng.random() < ASTRAY and len(screen.blocks) < 20
            move = gridsight.solve(state).steps[0].move
            step = RULES.play(state, rng.choice(list(RULES.moves(state))) if astray else move)
            state = RULES.deal(step.state, rng)
            yield from self.drag(screen, step)
            *animation, screen = self.drop(screen, step, state)
            yield from animation
        self.truth.append(Truth(state, screen.score))
        yield from [screen] * self.rate

    def dealt(self, state: State) -> tuple[tuple[tuple[str, ...], RGB] | None, ...]:
        return tuple((p, self.rng.choice(COLOURS[:7])) if p else None for p in state.pieces or ())

    def drag(self, screen: Screen, step: Step[State]) -> Iterator[Screen]:
        slot, rng = step.move.piece, self.rng
        piece, colour = screen.tray[slot] or ((), pen.WHITE)
        lifted = replace(screen, tray=(*screen.tray[:slot], None, *screen.tray[slot + 1 :]))
        start = np.array([8, 1.37 + 2.63 * slot - size(piece)[1] / 2])
        end = np.array(step.move.at) + np.array([rng.uniform(-0.35, 0.35) for _ in "rc"])
        for share in self.during(rng.uniform(0.25, 0.7)):
            row, column = start + (end - start) * share
            shadow = tuple(dict(step.phases[0].placed)) if share > 0.9 else ()
            held = replace(lifted, hand=(piece, colour, row, column), shadow=shadow)
            yield held
        yield from [held] * len(self.during(rng.choice((0.05, 0.1, 0.2, 1.2))))

    def drop(self, screen: Screen, step: Step[State], dealt: State) -> Iterator[Screen]:
        """The last of these is at rest."""
        slot = step.move.piece
        _, colour = screen.tray[slot] or ((), pen.WHITE)
        placed = screen.blocks | dict.fromkeys(dict(step.phases[0].placed), colour)
        blocks = {cell: own for cell, own in placed.items() if cell not in step.cleared}
        renewed = dealt.pieces != step.state.pieces
        tray = (
            self.dealt(dealt) if renewed else (*screen.tray[:slot], None, *screen.tray[slot + 1 :])
        )
        seconds = 1.0 if step.cleared else 0.25
        for share in self.during(seconds):
            sparks = dict.fromkeys(step.cleared, 1 - 2.5 * share) if share < 0.4 else {}
            combo = (step.state.combo or 0) - 1
            yield Screen(
                blocks,
                tray,
                screen.score + round(step.points * share),
                TRAY_SCALE * (min(1, share * seconds / 0.2) if renewed else 1),
                bursting=sparks,
                banner=f"Combo {combo}" if step.cleared and combo > 0 and share < 0.8 else "",
            )

    def drawn(self, screen: Screen) -> Pixels:
        pixels = np.full((self.height, self.width, 3), self.theme, np.uint8)
        if screen.advertisement:
            return advertisement(screen.advertisement, self.height, self.width)
        for cell in np.ndindex(8, 8):
            r, c = cell
            self.stamp(pixels, r, c, screen.blocks.get((r, c)), 1)
        if screen.hand:
            piece, colour, row, column = screen.hand
            for r, c in screen.shadow:
                self.stamp(pixels, r, c, colour, 1, opacity=0.4)
        for slot, held in enumerate(screen.tray):
            for r, c in tiles(held[0]) if held else ():
                rows, columns = size(held[0] if held else ())
                y = 10 + (r - rows / 2) * screen.tray_scale
                x = 1.37 + 2.63 * slot + (c - columns / 2) * screen.tray_scale
                self.stamp(pixels, y, x, held and held[1], screen.tray_scale)
        for r, c in tiles(piece) if screen.hand else ():
            self.stamp(pixels, row + r, column + c, colour, 1)
        for (r, c), side in screen.bursting.items():
            self.stamp(pixels, r + (1 - side) / 2, c + (1 - side) / 2, pen.WHITE, side)
        if screen.banner:
            middle = self.width / 2, self.top + 4 * self.pitch
            pen.write(pixels, middle, pen.lettering(screen.banner, 3 * self.pitch // 2), COLOURS[2])
        return pixels

    def stamp(
        self,
        pixels: Pixels,
        r: float,
        c: float,
        colour: RGB | None,
        side: float,
        opacity: float = 1,
    ) -> None:
        tile = sprite(colour, max(1, round(side * self.pitch)))
        y, x = round(self.top + r * self.pitch), round(self.left + c * self.pitch)
        area = pixels[max(0, y) : y + len(tile), max(0, x) : x + len(tile)]
        if area.size:
            tile = tile[: area.shape[0], : area.shape[1]]
            area[:] = cv2.addWeighted(tile, opacity, area, 1 - opacity, 0)

    def enlivened(self, pixels: Pixels, screen: Screen, seconds: float) -> Pixels:
        """With what never rests."""
        if screen.advertisement:
            return pixels
        middle = self.width / 2, self.top - 1.5 * self.pitch
        pen.disc(pixels, middle, self.pitch * (0.9 + 0.1 * math.sin(6 * seconds)), (214, 64, 120))
        pen.write(pixels, middle, pen.lettering(str(screen.score), 5 * self.pitch // 4), pen.WHITE)
        strip = round(0.05 * self.height)
        pixels[-strip:] = advertisement(int(seconds / 1.5), strip, self.width)
        return pixels


@lru_cache(maxsize=256)
def sprite(colour: RGB | None, side: int) -> Pixels:
    return np.asarray(painted(side, (lambda ink: block(ink, colour)) if colour else None))


@lru_cache(maxsize=4)
def advertisement(seed: int, height: int, width: int) -> Pixels:
    blotches = np.random.default_rng(seed).integers(0, 256, (5, 4, 3), np.uint8)
    pixels = np.asarray(
        cv2.resize(blotches, (width, height), interpolation=cv2.INTER_CUBIC), np.uint8
    )
    pen.write(pixels, (width / 2, height / 2), pen.lettering("Play now!", width // 14), pen.WHITE)
    return pixels


CODECS = {
    "libx264": {"preset": "ultrafast", "crf": "28", "x264-params": "cabac=1:deblock=0,0"},
    "libx265": {"preset": "ultrafast", "crf": "28", "x265-params": "log-level=none:pools=1"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "36", "b": "0"},
}


def encode(
    path: Path, frames: Iterable[tuple[float, Pixels]], codec: str = "libx264", turn: int = 0
) -> Path:
    """Each frame comes with its time. With `turn`, they lie on their side, and a tag says so."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate=30, options=CODECS[codec])
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, 1000)
        if turn:
            stream.set_display_rotation(90 * turn)
        for index, (seconds, pixels) in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(
                np.ascontiguousarray(np.rot90(pixels, -turn)), "rgb24"
            )
            if not index:
                encoder.width, encoder.height = frame.width, frame.height
            frame.pts, frame.time_base = round(1000 * seconds), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def record(film: Film, path: Path, codec: str = "libx264") -> Path:
    return encode(path, ((i / film.rate, pixels) for i, pixels in enumerate(film.frames())), codec)
