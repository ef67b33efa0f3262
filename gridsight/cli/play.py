"""`gridsight play GAME`: one subcommand for each row of the table of games."""

from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any

import click

from gridsight import api, selfplay
from gridsight.answers import Request
from gridsight.cli import options, output
from gridsight.engine.decoding import decode, load_json
from gridsight.engine.errors import GridsightError
from gridsight.engine.grid import Json, counted
from gridsight.files import contents, printable
from gridsight.games import GAME_CHOICES, game_named, implied_keys
from gridsight.games.game import Game, Option

ENDINGS = {"won": "won", "lost": "lost", "over": "game over", None: "stopped, still alive"}


@click.group(subcommand_metavar="GAME [OPTIONS]")
def play() -> None:
    """Let the solver play whole games.

    `gridsight play GAME --help` lists that game's own options.
    """


def number_or_file(_context: click.Context, _flag: click.Parameter, value: str | None) -> Any:
    if value is None or value.isdecimal():
        return value
    try:
        return load_json(decode(contents(value)))
    except GridsightError as error:
        raise click.ClickException(printable(f"{value}: {error}")) from None


def setting_flag(option: Option) -> options.Decorator:
    own, help_text = options.prefixed(option), f"{option.help} Default: {option.default}."
    if not option.or_file:
        return options.game_flag([own], help_text)
    flag = options.flag_of(own)
    return click.option(flag, own.key, metavar="N|FILE", callback=number_or_file, help=help_text)


def one_game(game: Game[Any], request: Request, seed: int, most: int) -> Json:
    rng = Random(seed)
    try:
        state = game.rules.new(request.options, rng)
    except GridsightError as error:
        raise click.UsageError(str(error)) from None
    planner = partial(api.solve, seconds=request.seconds, threads=request.threads, seed=seed)
    score = count = 0
    with output.progress_bar() as bar:
        task = bar.add_task(game.title, total=None)
        for step, luck in islice(selfplay.turns(game.rules, state, rng, planner), most):
            state, count = luck.state, count + 1
            score += step.points + step.bonus + luck.points + luck.bonus
            bar.update(task, description=f"Move {count:,}: {counted(score, 'point')}")
    outcome = game.rules.outcome(state)
    record = {"game": game.name, "seed": seed, "score": score, "turns": count, "outcome": outcome}
    return record | ({"won": outcome == "won"} if game.winnable else {})


def add_game(name: str) -> None:
    game, implied = game_named(name), implied_keys(name)
    title = f"{name.capitalize()}, a sibling of {game.title}" if implied else game.title

    @play.command(name, help=f"Let the solver play {title}.")
    @click.option("--games", type=click.IntRange(1), default=1, metavar="N", help="How many games.")
    @click.option(
        "--turns",
        type=click.IntRange(1),
        default=1000,
        show_default=True,
        metavar="N",
        help="Stop a game after this many moves: a good player may never lose.",
    )
    @options.as_json
    @options.thinking
    @options.together(setting_flag(o) for o in game.settings if o.key not in implied)
    def command(games: int, turns: int, as_json: bool, **flags: Any) -> None:
        output.announce_compiling()
        request, scores = options.request_of(flags), []
        request = replace(request, options=request.options | implied)
        for index in range(games):
            record = one_game(game, request, request.seed + index, turns)
            scores.append(record["score"])
            if as_json:
                output.emit(record)
            else:
                click.echo(
                    f"Game {index + 1}: {counted(record['score'], 'point')} in "
                    f"{counted(record['turns'], 'move')}; {ENDINGS[record['outcome']]}."
                )
        if games > 1 and not as_json:
            click.echo(f"Mean score: {fmean(scores):,.0f}")


for choice in GAME_CHOICES:
    add_game(choice)
