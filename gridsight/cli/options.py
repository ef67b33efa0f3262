"""The flags that several commands share, and the flags that come from the table of games."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import click

from gridsight.answers import Request
from gridsight.engine import limits
from gridsight.engine.grid import Json
from gridsight.games import GAME_CHOICES, GAMES
from gridsight.games.game import Option

Decorator = Callable[[Any], Any]


class Numbers(click.ParamType):  # type: ignore[type-arg]  # generic only in recent versions
    """A fixed count of whole numbers with anything between them."""

    def __init__(self, name: str, example: str) -> None:
        self.name, self.example = name, example

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[int, ...]:
        parts = re.split(r"[,x×\s]+", str(value).lower().strip("[]() "))
        count = len(re.findall(r"\d+", self.example))
        if len(parts) != count or not all(re.fullmatch(r"-?[0-9]{1,6}", part) for part in parts):
            self.fail(f"give {count} whole numbers, as in {self.example}", param, ctx)
        return tuple(map(int, parts))


class Seconds(click.FloatRange):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        seconds = super().convert(value, param, ctx)
        if seconds != seconds:  # NaN passes every comparison of a range
            self.fail("give a number of seconds", param, ctx)
        return seconds


def together(decorators: Iterable[Decorator]) -> Decorator:
    listed = list(decorators)

    def decorate(command: Any) -> Any:
        for decorator in reversed(listed):
            command = decorator(command)
        return command

    return decorate


def flag_of(option: Option) -> str:
    return "--" + (option.flag or option.key).lstrip("-").replace("_", "-")


def game_flag(uses: list[Option], help_text: str) -> Decorator:
    """One flag for an option that one game has, or several."""
    option, flag = uses[0], flag_of(uses[0])
    if isinstance(option.default, bool):
        return click.option(f"{flag}/--no-{flag[2:]}", option.key, default=None, help=help_text)
    if option.choices:
        choices = list(dict.fromkeys(choice for use in uses for choice in use.choices))
        words = click.Choice(choices, case_sensitive=False)
        return click.option(flag, option.key, type=words, help=help_text)
    if isinstance(option.default, int):
        count = click.IntRange(min=min(use.bounds[0] for use in uses))
        return click.option(flag, option.key, type=count, metavar="N", help=help_text)
    return click.option(flag, option.key, help=help_text)


def position_flags() -> Decorator:
    """Every game's options. They arrive under their keys, prefixed so as not to clash with ours."""
    uses: dict[str, dict[str, Option]] = {}
    for game in GAMES.values():
        for option in game.options:
            uses.setdefault(option.key, {})[game.title] = prefixed(option)
    return together(
        game_flag([*use.values()], " ".join(f"{title}: {o.help}" for title, o in use.items()))
        for use in uses.values()
    )


def prefixed(option: Option) -> Option:
    return replace(option, key=f"key_{option.key}", flag=option.flag or option.key)


def given_keys(flags: Json) -> Json:
    keys = {key.removeprefix("key_"): v for key, v in flags.items() if key.startswith("key_")}
    return {key: value for key, value in keys.items() if value is not None}


def request_of(flags: Json) -> Request:
    ours = {key: value for key, value in flags.items() if not key.startswith("key_")}
    return Request(**ours, options=given_keys(flags))


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
game = click.option(
    "--game",
    type=click.Choice(GAME_CHOICES, case_sensitive=False),
    help="The game. Without it, the input decides.",
)
grid = together(
    [
        click.option(
            "--box",
            type=Numbers("X0,Y0,X1,Y1", "66,540,1104,1578"),
            help="Where the grid lies, in pixels, if it is not found.",
        ),
        click.option(
            "--size",
            type=Numbers("ROWSxCOLUMNS", "13x6"),
            metavar="ROWSxCOLUMNS",
            help="The grid's size, if it cannot be seen.",
        ),
    ]
)
DEFAULT_TIMES = ", ".join(f"{row.name} {row.seconds:g}" for row in GAMES.values())
thinking = together(
    [
        click.option(
            "--seconds",
            type=Seconds(0, limits.SECONDS),
            metavar="S",
            help=f"Thinking time for one position. Default: {DEFAULT_TIMES}.",
        ),
        click.option(
            "--threads",
            type=click.IntRange(1, limits.THREADS),
            metavar="N",
            help="The most cores that a solver may use.",
        ),
        click.option(
            "--seed",
            type=int,
            default=0,
            metavar="N",
            help="Seeds the solver, and the deals of `play`. A search against the clock can still "
            "differ from run to run.",
        ),
    ]
)
solving = together([thinking, grid, position_flags()])
