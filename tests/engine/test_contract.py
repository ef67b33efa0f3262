"""What every row of the table of games promises, checked along seeded random games."""

import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridsight
from gridsight.engine.errors import BadPosition, IllegalMove
from gridsight.engine.grid import EMPTY, inside, size, tiles
from gridsight.games import GAMES

pytestmark = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
seeds = st.integers(0, 2**32)
few = settings(max_examples=8)


def random_settings(game, rng):
    def value(option):
        if option.choices:
            return rng.choice(option.choices)
        if isinstance(option.default, bool):
            return rng.random() < 0.5
        return rng.randint(*option.bounds) if isinstance(option.default, int) else option.default

    return {option.key: value(option) for option in game.settings}


def random_game(game, seed, length=25):
    """(state, step) for each move and for the chance after it."""
    rng = Random(seed)
    state = game.rules.new(random_settings(game, rng), rng)
    for _ in range(length):
        if game.rules.outcome(state):
            return
        step = game.rules.play(state, rng.choice(list(game.rules.moves(state))))
        luck = game.rules.chance(step.state, rng)
        yield from ((state, step), (step.state, luck))
        state = luck.state


@few
@given(seeds)
def test_states_round_trip_through_json_and_text(game, seed):
    for _, step in random_game(game, seed):
        state = step.state
        assert gridsight.parse(json.dumps(state.to_json())) == state
        assert gridsight.parse(state.to_text()) == state
        assert hash(gridsight.parse(state.to_json() | {"unknown": [1]})) == hash(state)


@few
@given(seeds)
def test_phases_turn_the_old_board_into_the_new(game, seed):
    for state, step in random_game(game, seed):
        board = tiles(state.board)
        for phase in step.phases:
            for cell in phase.cleared:
                del board[cell]
            board |= {to: board.pop(start) for start, to in phase.moved}
            board |= dict(phase.placed)
        assert board == tiles(step.state.board)
        assert size(state.board) == size(step.state.board)


@few
@given(seeds)
def test_play_is_deterministic_and_chance_follows_its_seed(game, seed):
    played = list(random_game(game, seed))
    assert played == list(random_game(game, seed))
    for state, step in played[::2]:
        move = game.rules.move_from_json(json.loads(json.dumps(step.to_json())))
        assert game.rules.play(state, move) == step


@few
@given(seeds)
def test_a_move_is_played_only_if_it_is_as_good_as_a_listed_one(game, seed):
    played = list(random_game(game, seed))[::2]
    state = played[-1][0]
    reachable = {game.rules.play(state, move).state for move in game.rules.moves(state)}
    ends = set()
    for _, step in played:  # the earlier moves may be illegal by now; the last is not
        with suppress(IllegalMove):
            ends.add(game.rules.play(state, step.move).state)
    assert played[-1][1].state in ends and ends <= reachable


@few
@given(seeds)
def test_every_step_has_words_and_marks(game, seed):
    for state, step in list(random_game(game, seed))[::2]:
        assert game.describe(state, step).endswith(".")
        assert list(game.marks(state, step))
        assert size(game.faces(state)) == size(state.board)
        assert all(inside(state.board, cell) for cell in step.cleared)


def test_the_editor_can_start_from_the_blank_and_keep_each_part(game):
    assert EMPTY in game.palette(gridsight.parse(game.blank))
    state = game.rules.new({}, Random(1))
    for part in game.parts(state):
        edited = gridsight.parse(game.with_part(state.to_json(), part.key, part.cells))
        assert game.parts(edited) == game.parts(state)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab#.1*!-r², ", max_size=9),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["1", "row", "column", "tiles", "a"]), inner, max_size=3)
    ),
    max_leaves=8,
)
EXTRA_KEYS = ["next", "falling", "arrivals", "doubles", "grid", "grid_width", "targets", "combo"]


@settings(max_examples=150)
@given(seeds, st.data())
def test_damaged_json_raises_only_bad_position(game, seed, data):
    state, step = next(random_game(game, seed % 5))
    position, move = state.to_json(), step.move.to_json()
    keys = sorted({*position, *EXTRA_KEYS, *(option.key for option in game.options)})
    damage = data.draw(st.dictionaries(st.sampled_from(keys), values, min_size=1, max_size=2))
    with suppress(BadPosition):
        parsed = gridsight.parse(position | damage)
        assert gridsight.parse(parsed.to_json()) == parsed
    assert gridsight.parse(position) == state  # so only the damage is refused
    move[data.draw(st.sampled_from(sorted(move)))] = data.draw(values)
    with suppress(BadPosition, IllegalMove):
        assert game.rules.play(state, game.rules.move_from_json(move)).move


@settings(max_examples=150)
@given(seeds, st.data())
def test_damaged_text_raises_only_bad_position(game, seed, data):
    text = game.rules.new({}, Random(seed % 5)).to_text()
    text = text if data.draw(st.booleans()) else text.partition("\n")[2]
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        slip = data.draw(st.text('\n\t ,:[]{}"#.ab1/-', max_size=4) | st.text(max_size=2))
        text = text[:at] + slip + text[at + data.draw(st.integers(0, 3)) :]
    with suppress(BadPosition):
        parsed = gridsight.parse(text)
        assert gridsight.parse(parsed.to_text()) == parsed
