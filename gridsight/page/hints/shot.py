"""A visitor's file, and what was read from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import BoundedSemaphore
from typing import Any

from gridsight.answers import Answer, Request, read_as, understood
from gridsight.drawing import scene
from gridsight.drawing.repaint import Tileset
from gridsight.engine.grid import Json, tiles
from gridsight.follow.tracker import Position
from gridsight.games import GAMES
from gridsight.page import pictures
from gridsight.solver.budget import cores
from gridsight.vision.geometry import Lattice
from gridsight.vision.loading import load
from gridsight.vision.reading import Reading

KEPT = 3000  # pixels a side: a phone's screenshot stays whole, and no visit holds over 27 MB of it
ORIGINAL = 720  # pixels
DECODING = BoundedSemaphore(cores())  # decoding 64 megapixels takes 600 MB, so visitors queue


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    data: bytes

    def understood(self, request: Request) -> Answer:
        with DECODING:
            return understood(self.name, self.data, request)

    def reading(self, request: Request) -> Reading[Any]:
        with DECODING:
            return read_as(self.data, request)

    @cached_property
    def preview(self) -> tuple[Json, tuple[int, int]]:
        """The whole picture for the browser, and its true width and height."""
        with DECODING:
            whole = load(self.data)
            small = pictures.within(whole.pixels, pictures.LONGEST)
        return pictures.picture(small), (whole.width, whole.height)


@dataclass(frozen=True, eq=False)
class Shot:
    upload: Upload
    request: Request
    answer: Answer
    # The board and its parts in the file's own pixels; `answer` may have a smaller copy.
    lattice: Lattice | None = None
    parts: Mapping[str, Lattice] = field(default_factory=dict)

    @classmethod
    def of(cls, upload: Upload, request: Request, position: Position) -> "Shot":
        reading = position.reading
        answer = Answer(upload.name, reading.state, lightened(reading), assumed=position.assumed)
        return cls(upload, request, answer, reading.lattice, reading.parts)

    @cached_property
    def original(self) -> Json | None:
        """The board and its parts with nothing drawn on them, to correct by."""
        if not self.answer.reading:
            return None
        view = scene.from_reading(self.answer.reading, True, ORIGINAL)
        return pictures.picture(view.pixels, {"": view.lattice})

    @cached_property
    def sprites(self) -> dict[str, str]:
        """The screenshot's own tiles by code, where codes only name colours.

        The editor shows these: our art for "colour c" need not look like the player's game.
        """
        reading, game = self.answer.reading, GAMES[self.answer.state.game]
        if not reading or not game.free_names:
            return {}
        tileset = Tileset(scene.from_reading(reading, True, pictures.LONGEST), reading.state)
        codes = set(tiles(reading.state.board).values())
        return {code: pictures.data_url(tileset[code]) for code in codes}


def lightened(reading: Reading[Any]) -> Reading[Any]:
    """The same reading on an image of at most KEPT pixels a side."""
    if max(reading.image.shape) <= KEPT:
        return reading
    view = scene.from_reading(reading, False, KEPT)
    evidence = {
        cell: replace(own, samples=tuple((x * view.scale, y * view.scale) for x, y in own.samples))
        for cell, own in reading.evidence.items()
    }
    masks = {title: pictures.within(mask, KEPT) for title, mask in reading.masks.items()}
    moved: Json = {"image": view.pixels, "lattice": view.lattice, "parts": view.parts}
    return replace(reading, evidence=evidence, masks=masks, **moved)
