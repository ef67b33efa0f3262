"""Every reader's figures on other people's screenshots, judged by the shared scorer."""

from collections import Counter
from random import Random

import pytest

import gridsight
from gridsight.games import GAMES
from tests.helpers import tool

# The least share of a game's ordinary variants that must be right.
VARIANT_SHARE = {"blockblast": 0.99, "columns": 0.95}


def outcomes(labels, named):
    """Counts by (difficulty, outcome), and the misses for a failure's message."""
    counts, misses = Counter(), []
    for path, label in labels.items():
        try:
            answer = gridsight.read(path, label["game"] if named else None).to_json()
        except gridsight.GridsightError as error:
            answer = {"error": str(error)}
        outcome, detail = tool("score_reading").judge(label, answer)
        kind = label.get("difficulty", "ordinary")
        counts.update([kind, outcome, (kind, outcome), detail])
        misses += [f"{outcome} {path.parent.name}/{path.name}: {detail}"] * bool(detail)
    return counts, misses


def labelled(*folders):
    return tool("score_reading").labelled(folders)


@pytest.mark.parametrize("game", GAMES)
def test_every_ordinary_image_is_right_and_no_miss_is_silent(shared, game):
    counts, misses = outcomes(labelled(shared / "screenshots" / game), named=True)
    assert counts["ordinary", "right"] == counts["ordinary"] > 0, misses
    assert counts["silent"] == 0, misses
    assert counts["false alarm"] <= 2, misses


def test_the_picture_decides_the_game(shared):
    counts, misses = outcomes(labelled(shared / "screenshots"), named=False)
    assert counts["ordinary", "right"] >= 0.97 * counts["ordinary"] > 0, misses
    assert counts["silent"] == 0, misses


@pytest.mark.parametrize("game", [None, "blockblast"])
def test_a_picture_with_no_board_is_refused(shared, game):
    pictures = labelled(shared / "screenshots" / "none")
    assert pictures
    for path in pictures:
        with pytest.raises(gridsight.NoBoard):
            gridsight.read(path, game)


@pytest.mark.parametrize("game", GAMES)
def test_a_seeded_part_of_the_variants(shared, game, tmp_path):
    vary, rng = tool("vary_images"), Random(2026)
    originals = labelled(shared / "screenshots" / game)
    ordinary = [item for item in originals.items() if item[1]["difficulty"] == "ordinary"]
    for name in vary.VARIANTS:
        some = rng.sample(ordinary, max(2, len(ordinary) // 6))
        vary.write_variants(dict(some), tmp_path, [name])
    counts, misses = outcomes(labelled(tmp_path), named=True)
    assert counts["ordinary", "right"] >= VARIANT_SHARE.get(game, 0.97) * counts["ordinary"], misses
    assert counts["silent"] == 0, misses
    if game == "blockblast":
        assert counts["hard", "right"] >= 0.8 * counts["hard"] > 0, misses
