from bench.collapse.strength import Result, greedy, honesty
from tests.engine.test_collapse import position


def test_the_greedy_player_takes_the_most_damage_then_the_largest_group():
    assert greedy(position("r r r g g / s s s bo s")).steps[0].move.tap == (0, 3)
    assert greedy(position("g g r r r / s s s s s")).steps[0].move.tap == (0, 2)


def test_each_stated_chance_is_held_against_its_games_end(capsys):
    honesty([Result(True, 1, [0.1, 0.9]), Result(False, 0, [0.15])])
    low, high = capsys.readouterr().out.splitlines()
    assert "12.5%" in low
    assert "1/2" in low
    assert "1/1" in high
