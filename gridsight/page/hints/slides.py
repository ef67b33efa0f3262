"""A plan as pictures and sentences to step through."""

from dataclasses import dataclass, field, replace
from secrets import token_hex
from typing import Any

import gridsight
from gridsight.answers import summary
from gridsight.drawing.overlay import UNSURE, backdrop, draw_plan
from gridsight.engine.core import Plan
from gridsight.engine.grid import Json
from gridsight.page import pictures
from gridsight.page.hints.draft import BOARD, Draft

PLAYED = ("I played this", "I played these")


@dataclass(eq=False)
class Slides:
    draft: Draft
    plan: Plan[Any] | None
    shown: int = 0
    ahead: bool = False  # the browser has the first picture, so the next may be drawn too
    edition: str = field(default_factory=lambda: token_hex(4))
    drawn: dict[int, Json] = field(default_factory=dict)

    @property
    def steps(self) -> list[int | None]:
        """Each slide's step. None is all steps on one picture."""
        count = len(self.plan.steps) if self.plan else 0
        return [*([None] if self.draft.game.together and count > 1 else []), *range(count)]

    def until(self, slide: int) -> Plan[Any]:
        """The plan's steps up to those of this slide."""
        if not self.plan or not 0 <= slide < len(self.steps):
            return Plan(self.draft.state, ())
        step = self.steps[slide]
        return Plan(self.plan.start, self.plan.steps[: None if step is None else step + 1])

    def texts(self) -> list[Json]:
        lines = gridsight.explain(self.plan) if self.plan else []
        verdict = summary(self.plan, self.draft.sure)[0] if self.plan else ""
        return [slide_text(step, lines, verdict) for step in self.steps]

    def pictures(self) -> dict[int, Json]:
        """The slide that is shown, and the next. The browser keeps those that it has had."""
        wanted = [self.shown]
        if self.ahead and self.shown + 1 < len(self.steps):
            wanted.append(self.shown + 1)
        self.drawn = {slide: self.drawn.get(slide) or self.draw(slide) for slide in wanted}
        return self.drawn

    def draw(self, slide: int) -> Json:
        state, reading = self.draft.state, self.draft.reading
        # The page marks doubtful cells itself, as they go away while the player corrects. But the
        # picture also floats and is saved without the page, so it says that there are doubts.
        source = replace(reading, doubtful=(), warnings=()) if reading else state
        if self.plan and self.plan.steps:
            step, sure = self.steps[slide], self.draft.sure
            note = self.draft.assumed if sure else UNSURE
            scene = draw_plan(source, self.plan, step, True, pictures.LONGEST, sure, note)
        else:
            scene = backdrop(source, Plan(state, ()), 0, True, pictures.LONGEST).scene
        return pictures.picture(scene.pixels, {**scene.parts, BOARD: scene.lattice})


def slide_text(step: int | None, lines: list[str], verdict: str) -> Json:
    count = len(lines)
    if step is None:
        return {"title": f"All {count} moves", "text": verdict, "list": lines, "played": PLAYED[1]}
    title = f"Move {step + 1} of {count}" if count > 1 else "Your move"
    return {"title": title, "text": lines[step], "step": step, "played": PLAYED[step > 0]}
