"""The review of a game: a folder with a page, a picture of each move, and the answers."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from gridsight import api
from gridsight.answers import caveats
from gridsight.drawing.overlay import draw_plan
from gridsight.engine.core import Plan
from gridsight.engine.errors import CannotWrite
from gridsight.files import check_writable, drawn_by_us, save, save_picture, writing
from gridsight.follow.advice import Advice
from gridsight.follow.review.costs import Cost, agrees, cost, danger
from gridsight.follow.review.plot import plot
from gridsight.games import GAMES
from gridsight.templates import rendered

PAGE, ANSWERS, PICTURES = "index.html", "positions.jsonl", "pictures"
GENERATOR = "Gridsight review"  # in the page's head, by which we know a folder for ours
LONGEST = 640  # pixels
DECISIVE = 5  # mistakes
BREAKS = {"gap": "Some moves before this position were not seen.", "new game": "A new game begins."}


@dataclass
class Entry:
    number: int
    clock: str
    status: str
    score: int
    danger: float | None
    notes: list[str]
    best: list[str]
    picture: str
    played: list[str] | None = None  # None: not known
    played_picture: str = ""  # none where it was the best move
    cost: Cost | None = None  # None: not judged


class Review:
    """Pictures and answers go to disk as they come; only a few words of each position are kept."""

    def __init__(self, folder: Path, title: str) -> None:
        self.folder, self.title = folder, title
        self.entries: list[Entry] = []
        self.last: Advice | None = None
        with writing(folder):
            check_ours(folder)
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()

    def replace_earlier(self) -> None:
        """Not before there is a position: a source with none must not cost the last review."""
        with writing(self.folder):
            for old in filter(drawn_by_us, (self.folder / PICTURES).glob("[0-9]*-*.jpg")):
                old.unlink()
        self.write_page()
        save(self.folder / ANSWERS, b"")

    def add(self, advice: Advice) -> None:
        answer, position, record = advice.answer, advice.rest.position, advice.to_json()
        assert answer.plan
        if not self.last:
            self.replace_earlier()
        elif position.played:
            self.judge(self.last, position.played, advice)
        number, game = len(self.entries) + 1, GAMES[answer.state.game]
        status = ", ".join(f"{key} {value}" for key, value in game.status(answer.state).items())
        entry = Entry(
            number,
            "{}:{:02}".format(*divmod(int(advice.rest.seconds), 60)),
            status,
            self.score_at(advice),
            danger(answer.plan) if answer.sure else None,
            [*filter(None, [BREAKS.get(position.link)]), *caveats(record)],
            api.explain(answer.plan)[: None if game.together else 1] or game.summary(answer.plan),
            self.drawn(advice, answer.plan, f"{number:04}-best", True),
        )
        self.entries.append(entry)
        self.last = advice
        with writing(self.folder / ANSWERS), (self.folder / ANSWERS).open("a") as lines:
            lines.write(json.dumps(record) + "\n")

    def score_at(self, advice: Advice) -> int:
        """As the screen shows it, or else as the moves add up."""
        position = advice.rest.position
        if position.reading.score is not None:
            return position.reading.score
        if position.link == "new game" or not self.entries:
            return 0
        return self.entries[-1].score + (position.played.points if position.played else 0)

    def judge(self, before: Advice, played: Plan[Any], after: Advice) -> None:
        entry, best, following = self.entries[-1], before.answer.plan, after.answer.plan
        assert best and following
        entry.played = api.explain(played)
        if before.answer.sure and after.answer.sure:
            entry.cost = cost(best, played, following)
        if not agrees(best, played):
            entry.played_picture = self.drawn(before, played, f"{entry.number:04}-played", False)

    def drawn(self, advice: Advice, plan: Plan[Any], name: str, is_advice: bool) -> str:
        view = draw_plan(advice.rest.position.reading, plan, None, True, LONGEST, is_advice)
        save_picture(view.image(), self.folder / PICTURES / f"{name}.jpg")
        return f"{PICTURES}/{name}.jpg"

    @property
    def mistakes(self) -> list[Entry]:
        """The few that weigh most, in the order of the game."""
        weights = {e.number: e.cost.weight for e in self.entries if e.cost and e.cost.is_mistake}
        worst = sorted(weights, key=weights.__getitem__, reverse=True)[:DECISIVE]
        return [self.entries[number - 1] for number in sorted(worst)]

    def write_page(self) -> Path:
        marked = [entry.number for entry in self.mistakes]
        scores = {e.number: float(e.score) for e in self.entries}
        risks = {e.number: 100 * e.danger for e in self.entries if e.danger is not None}
        curves = (("Score", "", scores), ("Risk of losing", " %", risks))
        page = rendered(
            "follow/review/page.html",
            generator=GENERATOR,
            title=self.title,
            entries=self.entries,
            mistakes=self.mistakes,
            plots=[
                plot(*curve, len(self.entries), marked) for curve in curves if len(curve[2]) > 1
            ],
        )
        save(self.folder / PAGE, page.encode())
        return self.folder / PAGE


def check_ours(folder: Path) -> None:
    page = folder / PAGE
    if page.is_file():
        with page.open("rb") as file:
            if f'content="{GENERATOR}"'.encode() in file.read(500):
                return check_writable(page)
    for path in (page, folder / ANSWERS):
        if path.exists():
            raise CannotWrite(f"{path} is no review's, and would be lost: choose another --out")
    return None
