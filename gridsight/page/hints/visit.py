"""What one visitor has on the page, and all that they can do to it. No Streamlit here."""

from base64 import b64decode
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from secrets import token_hex
from typing import Any

import gridsight
from gridsight.answers import Request
from gridsight.engine.core import Plan
from gridsight.engine.errors import BadFile, BadPosition, NoBoard
from gridsight.engine.grid import Grid, Json
from gridsight.games import game_named
from gridsight.page.hints.draft import Draft
from gridsight.page.hints.search import Search
from gridsight.page.hints.shot import Shot, Upload
from gridsight.page.hints.slides import Slides
from gridsight.page.words import explained

UNDO_DEPTH = 200
PATIENCE = 0.35  # seconds: a plan that comes sooner is shown with no "Thinking" before it


class Visit:
    def __init__(self) -> None:
        self.screen = "start"  # or "plan", or "corners"
        self.problem = ""
        self.drafts: deque[Draft] = deque(maxlen=UNDO_DEPTH)
        self.source = ""  # changes when the position comes from somewhere new
        self.unread: Upload | None = None  # the picture whose corners are being marked
        self.favourite = ""  # the game that the player last named
        self.uploads = 0  # by which the browser knows that its file has arrived
        self.confirmed: Json = {"sender": "", "done": 0}
        self.search: Search | None = None
        self.slides: Slides | None = None
        self.alternative = 0

    @property
    def draft(self) -> Draft | None:
        return self.drafts[-1] if self.drafts else None

    @property
    def plans(self) -> tuple[Plan[Any], ...]:
        """The best plan so far, then its alternatives."""
        best = self.search and self.search.plan
        return (best, *best.alternatives) if best else ()

    def take(self, name: str, data: bytes | BadFile) -> None:
        """Read a new file. If that fails, the last good result stays."""
        self.uploads += 1
        with self.reporting():
            if isinstance(data, BadFile):
                raise data
            shot = self.read(Upload(name, data), Request())
            reading = shot.answer.reading
            if reading and self.favourite in reading.other_games:
                with suppress(NoBoard):
                    shot = shot.upload.read(Request(self.favourite))
            self.open_shot(shot)

    def obey(self, message: Json) -> None:
        """Do those of the browser's actions that are new; channel.js says why some are not."""
        if message["sender"] != self.confirmed["sender"]:
            self.confirmed = {"sender": message["sender"], "done": 0}
        for action in message["actions"]:
            if action["n"] > self.confirmed["done"]:
                self.confirmed["done"] = action["n"]
                with self.reporting(keep=action["verb"] == "show"):
                    getattr(self, f"do_{action['verb']}")(**action["details"])

    def planned(self) -> Slides | None:
        """The draft's slides, with the plan that there is after a short wait."""
        draft = self.draft
        if self.search and (not draft or draft.fault or draft.state != self.search.state):
            self.search.stop.set()
            self.search = None
        if not draft:
            return None
        if not self.search and not draft.fault:
            self.search, self.alternative = Search.of(draft.state), 0
            self.search.answered.wait(PATIENCE)
        plans = self.plans
        plan = plans[min(self.alternative, len(plans) - 1)] if plans else None
        if not self.slides or self.slides.draft is not draft or self.slides.plan is not plan:
            self.slides = Slides(draft, plan)
        return self.slides

    @contextmanager
    def reporting(self, keep: bool = False) -> Iterator[None]:
        if not keep:
            self.problem = ""
        try:
            yield
        except Exception as error:
            self.problem = explained(error)

    def read(self, upload: Upload, request: Request) -> Shot:
        try:
            return upload.read(request)
        except NoBoard:
            self.unread, self.screen = upload, "corners"
            raise

    def open_shot(self, shot: Shot) -> None:
        draft = Draft.of(shot.answer.state, shot=shot)
        if self.draft:
            draft = draft.after(self.draft, self.slides.plan if self.slides else None)
        self.drafts.clear()
        self.open(draft)

    def open(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.source, self.screen, self.unread = token_hex(4), "plan", None

    def edited(self) -> Draft:
        if not self.draft:  # the server has been restarted under an open page
            raise BadPosition("this position is no longer here: send the screenshot again")
        return self.draft

    # The actions, by their verbs.

    def do_screen(self, name: str) -> None:
        shot = self.draft and self.draft.shot
        self.unread = None
        if shot and name == "corners":
            self.unread, self.favourite = shot.upload, shot.answer.state.game
        self.screen = name if self.unread or (self.draft and name == "plan") else "start"

    def do_file(self, name: str, encoded: str) -> None:
        self.take(name, b64decode(encoded))

    def do_sample(self, name: str) -> None:
        for file in gridsight.sample_files():
            if file.name == name:
                self.take(name, file.read_bytes())

    def do_draw(self, game: str) -> None:
        self.drafts.clear()
        self.open(Draft.of(gridsight.parse(game_named(game).blank), unfinished=True))

    def do_game(self, name: str) -> None:
        draft, self.favourite = self.edited(), name
        if draft.shot and draft.reading:
            request = replace(draft.shot.request, game=name, size=None)
            self.open_shot(self.read(draft.shot.upload, request))
        else:
            self.open(Draft.of(gridsight.parse(game_named(name).blank), unfinished=True))

    def do_corners(self, shares: Sequence[float], size: list[int] | None, game: str | None) -> None:
        """`shares` is the box, in parts of the picture's width and height."""
        if self.unread:
            _, extent = self.unread.preview
            box = tuple(round(share * side) for share, side in zip(shares, extent * 2, strict=True))
            self.open_shot(self.unread.read(Request(game, box, tuple(size) if size else None)))

    def do_paint(self, key: str, cell: list[int], code: str) -> None:
        self.drafts.append(self.edited().painted(key, (cell[0], cell[1]), code))

    def do_fill(self, key: str, cells: Grid) -> None:
        self.drafts.append(self.edited().filled(key, cells))

    def do_mark(self, key: str, cell: list[int], on: bool) -> None:
        self.drafts.append(self.edited().marked(key, (cell[0], cell[1]), on))

    def do_option(self, key: str, value: object) -> None:
        self.drafts.append(self.edited().with_options({key: value}))

    def do_resize(self, size: list[int]) -> None:
        self.drafts.append(self.edited().resized(*size))

    def do_undo(self) -> None:
        if len(self.drafts) > 1:
            self.drafts.pop()

    def do_played(self, slide: int) -> None:
        if self.slides and self.slides.draft is self.draft:  # not after a second tap on the button
            self.open(self.slides.draft.played(self.slides.state_after(slide)))

    def do_show(self, slide: int, edition: str) -> None:
        if self.slides and self.slides.edition == edition and 0 <= slide < len(self.slides.steps):
            self.slides.shown, self.slides.ahead = slide, True
            if slide and self.search:  # the player follows this plan, so no better may replace it
                self.search.stop.set()

    def do_alternative(self, index: int) -> None:
        self.alternative = index

    def do_longer(self) -> None:
        if self.search:
            self.search, self.alternative = self.search.longer(), 0
