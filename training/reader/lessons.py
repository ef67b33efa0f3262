"""Teaching trained networks a few new kinds of picture, with few pictures.

Small batches make a network forget more than they teach it. So only the new kinds are learnt from
their labels. On all others it learns to keep its old answers (Li and Hoiem, 2016).
"""

from argparse import ArgumentTypeError
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gridsight.vision.classes import GAMES
from training.reader.painter.chance import Chance
from training.reader.painter.scene import Scene
from training.reader.pictures import screenshot
from training.reader.task import Example, Examples

NEW = 0.5  # the share of the pictures that are painted for a lesson
TRIES = 50  # pictures, of which one must be of a lesson
KNOWN = "known"  # the key that an example has if it belongs to no lesson


@dataclass(frozen=True)
class Lesson:
    game: str
    choices: frozenset[str]  # of the painter, by their names in `Chance.weighted` or `Chance.often`

    @classmethod
    def parse(cls, text: str) -> "Lesson":
        """From the command line, as in "lines:header+spaced"."""
        game, _, choices = text.partition(":")
        lesson = cls(game, frozenset(choices.split("+")))
        if game not in GAMES or not choices:
            raise ArgumentTypeError(f"{text}: write GAME:CHOICE, with one of {', '.join(GAMES)}")
        if not any(lesson.is_in(lesson.painted(seed)) for seed in range(TRIES)):
            raise ArgumentTypeError(f"{text}: the painter makes no such picture; check the names")
        return lesson

    def painted(self, seed: int) -> Scene:
        return screenshot(seed, self.game, self.choices)

    def is_in(self, scene: Scene) -> bool:
        return scene.game == self.game and self.choices <= scene.choices


def picture(seed: int, game: str | None, lessons: Sequence[Lesson], chance: Chance) -> Scene:
    if lessons and chance.often(NEW):
        return chance.choice(lessons).painted(seed)
    return screenshot(seed, game)


def examples(
    source: Examples, scene: Scene, lessons: Sequence[Lesson], chance: Chance
) -> Iterator[Example]:
    known = lessons and not any(lesson.is_in(scene) for lesson in lessons)
    return (one | {KNOWN: 1} if known else one for one in source(scene, chance))
