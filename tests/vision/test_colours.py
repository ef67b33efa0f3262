import numpy as np
import pytest

from gridsight.art.brush import COLOURS
from gridsight.vision.colours import NAMESAKES, cluster, letters
from gridsight.vision.layers import squared_distances


def tiles(count, gap=3.0, noise=0.15):
    """Shuffled points of `count` kinds, and their kinds."""
    rng = np.random.default_rng(0)
    kinds = rng.permutation(np.repeat(np.arange(count), 20))
    return (gap * np.eye(16)[kinds] + rng.normal(0, noise, (len(kinds), 16))).astype("f4"), kinds


def apart(points):
    return squared_distances(points, points)


def agree(labels, kinds):
    return len(set(zip(labels, kinds, strict=True))) == len(set(labels)) == len(set(kinds))


@pytest.mark.parametrize("count", [1, 2, 5, 10])
def test_the_number_of_kinds_is_found(count):
    points, kinds = tiles(count)
    found = cluster(apart(points))
    assert agree(found.labels, kinds)
    assert found.chance.min() > 0.95


def test_a_tile_between_two_kinds_is_doubtful():
    points, _ = tiles(3)
    points[0] = 1.5 * (np.eye(16)[0] + np.eye(16)[1])
    chances = cluster(apart(points)).chance
    assert chances[0] < 0.5 < 0.9 < chances[1:].min()


def test_kinds_that_are_joined_only_to_keep_the_limit_are_doubtful():
    found = cluster(apart(tiles(5)[0]), most=4)
    assert found.labels.max() == 3
    assert (found.chance < 0.6).sum() == 40


def test_a_kind_gets_the_letter_that_is_drawn_in_its_colour():
    assert NAMESAKES == COLOURS
    points, kinds = tiles(3)
    colours = np.array([(20, 200, 60), (255, 0, 0), (0, 60, 255)], np.float32)[kinds]
    assert letters(cluster(apart(points)), colours) == ["dab"[kind] for kind in kinds]
