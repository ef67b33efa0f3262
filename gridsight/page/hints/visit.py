"""What one visitor has on the page, and all that they can do to it. No Streamlit here."""

import time
from base64 import b64decode
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from secrets import token_hex, token_urlsafe
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any

import gridsight
from gridsight.answers import Request
from gridsight.engine.core import Plan
from gridsight.engine.decoding import is_text
from gridsight.engine.errors import BadFile, BadPosition, NoBoard
from gridsight.engine.grid import Grid, Json
from gridsight.files import contents
from gridsight.follow.advice import Adviser
from gridsight.follow.games import succession_of
from gridsight.follow.recording import Recording
from gridsight.follow.tracker import Position, Tracker
from gridsight.follow.watcher import Frame, Watcher
from gridsight.games import GAMES, game_named, implied_keys
from gridsight.page.batches.job import Job
from gridsight.page.hints.draft import Draft
from gridsight.page.hints.reviewing import Reviewing
from gridsight.page.hints.shot import DECODING, Shot, Upload
from gridsight.page.hints.slides import Slides
from gridsight.page.search import Search
from gridsight.page.words import explained
from gridsight.vision.loading import load
from gridsight.vision.reading import Reading

UNDO_DEPTH = 200
SHOT_BYTES = 40 * 2**20  # a screenshot with its file and its pictures
WINDOW = "the shared window"
QUIET = ("show", "refresh", "remember")  # actions that leave a problem on the screen
PATIENCE = 0.35  # seconds: a plan that comes sooner is shown with no "Thinking" before it


class Visit:
    """The page's script and its routes run in different threads, so they take `lock`."""

    def __init__(self) -> None:
        self.name, self.lock = token_urlsafe(9), RLock()
        self.screen = "start"  # or "plan", "corners" or "review"
        self.problem = ""
        self.drafts: deque[Draft] = deque(maxlen=UNDO_DEPTH)
        self.source = ""  # changes when the position comes from somewhere new
        self.unread: Upload | None = None  # the picture whose corners are being marked
        self.favourite = ""  # the game that the player last named
        self.uploads = 0  # by which the browser knows that its file has arrived
        self.confirmed: dict[str, int] = {}  # the last action done, by the tab that sent it
        self.search: Search | None = None
        self.slides: Slides | None = None
        self.alternative = 0
        self.tracker = Tracker(Request())
        self.tracked: Draft | None = None  # the draft that the tracker's last position is
        self.share = ""  # the browser's name for the window that it shares
        self.watcher = Watcher(self.tracker)
        self.review: Reviewing | None = None
        self.batch: Job | None = None

    @property
    def draft(self) -> Draft | None:
        return self.drafts[-1] if self.drafts else None

    @property
    def plans(self) -> tuple[Plan[Any], ...]:
        """The best plan so far, then its alternatives."""
        best = self.search and self.search.plan
        return (best, *best.alternatives) if best else ()

    @property
    def weight(self) -> int:
        """About the bytes that it holds."""
        return SHOT_BYTES * bool(self.drafts or self.unread) + (
            self.batch.weight if self.batch else 0
        )

    def take(self, name: str, data: bytes | BadFile) -> None:
        """Read a new file. If that fails, the last good result stays."""
        self.uploads += 1
        with self.lock, self.reporting():
            if isinstance(data, BadFile):
                raise data
            upload = Upload(name, data)
            if is_text(data):
                self.open_shot(Shot(upload, Request(), upload.understood(Request())))
                return
            self.tell_tracker()
            with self.marking(upload):
                reading = self.tracker.sighted(upload.reading)
            if self.favourite in reading.other_games:
                with suppress(NoBoard):
                    reading = upload.reading(Request(self.favourite))
            self.open_reading(upload, Request(), reading)

    def see(self, share: str, data: bytes) -> Json:
        """Take a frame of a shared window. Returns the picture of the hint, if it is a new one."""
        with DECODING:
            frame = Frame(load(data).pixels, 0, time.monotonic())
        with self.lock:
            if share != self.share:
                self.share, self.watcher = share, Watcher(self.tracker)
            self.tell_tracker()
            searching = not self.watcher.found
            if rests := list(self.watcher.see(frame)):
                self.open_live(rests[-1].position, data)
            elif not (searching and self.watcher.found):  # it may find the position that we have
                return {}
            self.screen, self.problem, slides = "plan", "", self.planned()
            return {"picture": slides.pictures()[slides.shown]["url"]} if slides else {}

    def open_live(self, position: Position, data: bytes) -> None:
        """With a plan that comes at once, and then stays."""
        plan = Adviser(self.tracker).answer(WINDOW, position).plan
        self.open_shot(Shot.of(Upload(WINDOW, data), Request(), position))
        if self.search:
            self.search.stop.set()
        self.search, self.alternative = Search(position.state, (), plan), 0

    def take_recording(self, name: str, folder: TemporaryDirectory[str], path: Path) -> None:
        """Begin its review, which then owns the folder. A GIF of one frame is a screenshot."""
        recording = Recording(path)
        if not recording.seconds:
            with folder:
                return self.take(name, contents(path))
        with self.lock:
            if self.review:
                self.review.stop.set()
            tracker = Tracker(Request())
            tracker.settings = dict(self.tracker.settings)
            self.review = Reviewing(name, folder, recording, tracker)
            self.screen, self.problem, self.uploads = "review", "", self.uploads + 1
        return None

    def obey(self, message: Json) -> None:
        """Do those of the browser's actions that are new; channel.js says why some are not."""
        for action in message["actions"]:
            if action["n"] > self.confirmed.get(message["sender"], 0):
                self.confirmed[message["sender"]] = action["n"]
                with self.reporting(keep=action["verb"] in QUIET):
                    getattr(self, f"do_{action['verb']}")(**action["details"])
                self.note_choices()

    def note_choices(self) -> None:
        """The options that the player has set last to the game's next screenshots."""
        if (draft := self.draft) and not draft.fault and draft is not self.tracked:
            transient = succession_of(draft.state.game).transient
            self.tracker.settings[draft.state.game] = {
                key: value
                for key, value in draft.given.items()
                if key not in transient and value not in draft.game.rules.siblings  # a size tells
            }

    def tell_tracker(self) -> None:
        """What the player has changed, and what they were advised, since its last position."""
        draft = self.draft
        if draft and draft is not self.tracked and not draft.fault:
            score = draft.reading.score if draft.reading else None
            self.tracker.correct(draft.state, score, draft.doubtful)
            self.tracked = draft
        if self.slides and self.slides.draft is draft:
            self.tracker.hint = self.slides.plan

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

    @contextmanager
    def marking(self, upload: Upload) -> Iterator[None]:
        """Where no board is found, ask for its corners."""
        try:
            yield
        except NoBoard:
            self.unread, self.screen = upload, "corners"
            raise

    def open_reading(self, upload: Upload, request: Request, reading: Reading[Any]) -> None:
        position = self.tracker.accept(self.tracker.weigh(reading))
        self.open_shot(Shot.of(upload, request, position))

    def open_shot(self, shot: Shot) -> None:
        state = shot.answer.state
        given = dict(self.tracker.settings.get(state.game, {}))
        self.tracked = Draft.of(state, shot=shot, given=given)
        self.drafts.clear()
        self.open(self.tracked)

    def open_blank(self, game: str) -> None:
        blank = Draft.of(gridsight.parse(game_named(game).blank), unfinished=True)
        chosen = blank.with_options(self.tracker.settings.get(blank.state.game, {}))
        self.open((blank if chosen.fault else chosen).with_options(implied_keys(game)))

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
        there = {"corners": self.unread, "plan": self.draft, "review": self.review}
        self.screen = name if there.get(name) else "start"

    def do_refresh(self) -> None:
        """Nothing: the browser only wants the view as it is now."""

    def do_remember(self, choices: dict[str, Json]) -> None:
        """Take the options that the browser has kept from an earlier visit."""
        for name, game in GAMES.items():
            lasting = {option.key for option in game.options} - succession_of(name).transient
            kept = {key: value for key, value in choices.get(name, {}).items() if key in lasting}
            self.tracker.settings.setdefault(name, kept)

    def do_stop_review(self) -> None:
        if self.review:
            self.review.stop.set()

    def do_confirm(self) -> None:
        self.drafts.append(replace(self.edited(), confirmed=True))

    def do_file(self, name: str, encoded: str) -> None:
        self.take(name, b64decode(encoded))

    def do_sample(self, name: str) -> None:
        for file in gridsight.sample_files():
            if file.name == name:
                self.take(name, file.read_bytes())

    def do_draw(self, game: str) -> None:
        self.drafts.clear()
        self.open_blank(game)

    def do_game(self, name: str) -> None:
        draft, self.favourite = self.edited(), name
        if draft.shot and draft.reading:
            request = replace(draft.shot.request, game=name, size=None)
            with self.marking(draft.shot.upload):
                self.open_reading(draft.shot.upload, request, draft.shot.upload.reading(request))
        else:
            self.open_blank(name)

    def do_corners(self, shares: Sequence[float], size: list[int] | None, game: str | None) -> None:
        """`shares` is the box, in parts of the picture's width and height."""
        if self.unread:
            _, extent = self.unread.preview
            box = tuple(round(share * side) for share, side in zip(shares, extent * 2, strict=True))
            request = Request(game, box, tuple(size) if size else None)
            self.open_reading(self.unread, request, self.unread.reading(request))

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
            self.open(self.slides.draft.played(self.slides.until(slide)))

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
