"""The reader on other people's screenshots and on web clones, with no game named."""

from collections import Counter
from random import Random

import pytest

import gridsight
from bench.reading import drags, obstacles
from bench.reading.clones import shot
from bench.reading.outcomes import outcome
from tests.helpers import tool


def answer(path, game=None):
    try:
        return gridsight.read(path, game).to_json()
    except gridsight.GridsightError as error:
        return {"error": str(error)}


def outcomes(answers, labels):
    """Counts by difficulty and outcome, and the misses for a failure's message."""
    counts, misses = Counter(), []
    for path, label in labels.items():
        result, detail = tool("score_reading").judge(label, answers[path])
        kind = label.get("difficulty", "ordinary")
        counts.update([kind, result, (kind, result), (kind, detail)])
        misses += [f"{result} {path.parent.name}/{path.name}: {detail}"] * bool(detail)
    return counts, misses


def read_all(*folders):
    labels = tool("score_reading").labelled(folders)
    return {path: answer(path) for path in labels}, labels


@pytest.fixture(scope="module")
def real(shared):
    return read_all(shared / "screenshots", shared / "more-screenshots")


def test_real_screenshots_are_right_and_no_miss_is_silent(real):
    counts, misses = outcomes(*real)
    assert counts["ordinary", "right"] >= 0.99 * counts["ordinary"] > 0, misses
    assert counts["silent"] == 0, misses
    assert counts["ordinary", "false alarm"] <= 0.03 * counts["ordinary"], misses


def test_no_number_is_wrong(real):
    counts = tool("score_reading").numbers(*reversed(real))
    assert counts["wrong"] == 0
    assert counts["right"] >= 0.9 * counts.total() > 0


def test_a_picture_of_no_game_is_refused(real):
    answers, labels = real
    foreign = [path for path, label in labels.items() if label["game"] is None]
    assert foreign
    for path in foreign:
        assert "error" in answers[path], path
        assert "error" in answer(path, "blockblast"), path


def test_a_seeded_part_of_the_variants(shared, tmp_path):
    vary, rng = tool("vary_images"), Random(2026)
    originals = tool("score_reading").labelled([shared / "screenshots" / "blockblast"])
    ordinary = [item for item in originals.items() if item[1]["difficulty"] == "ordinary"]
    for name in vary.VARIANTS:
        vary.write_variants(dict(rng.sample(ordinary, 4)), tmp_path, [name])
    counts, misses = outcomes(*read_all(tmp_path))
    assert counts["ordinary", "right"] >= 0.97 * counts["ordinary"] > 0, misses
    assert counts["hard", "right"] >= 0.75 * counts["hard"] > 0, misses
    assert counts["silent"] == 0, misses


@pytest.mark.parametrize("kind", ["button", "toast", "scrawl", "sheet"])
def test_an_obstacle_over_a_piece_is_noticed(shared, kind):
    covered = obstacles.kinds(shared / "screenshots" / "blockblast")[kind]
    counts = Counter(outcome(*covered(seed)) for seed in range(0, 50, 5))
    assert counts["silent"] == 0 < counts["flagged"], counts


@pytest.mark.parametrize("kind", ["dragged", "overhanging"])
def test_a_piece_close_to_the_grid_is_noticed(shared, kind):
    moving = drags.kinds(shared / "screenshots" / "blockblast")[kind]
    counts = Counter(outcome(*moving(seed)) for seed in range(0, 50, 5))
    assert counts["flagged"] >= 9, counts  # one that lies just on the grid cannot be told


@pytest.mark.parametrize("game", ["blockblast", "samegame", "collapse"])
def test_web_clones(browser, game):
    counts = Counter(outcome(*shot(browser, game, seed)) for seed in range(5))
    assert counts["right"] >= 4, counts
    assert counts["silent"] == 0, counts
