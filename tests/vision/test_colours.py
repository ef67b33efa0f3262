import cv2
import numpy as np
import pytest

from gridsight.art.brush import COLOURS
from gridsight.vision.colours import cluster, distances, lab, letters


def tiles(count, noise, seed=0, each=20):
    """Shuffled Lab colours of `count` kinds, and their kinds."""
    rng = np.random.default_rng(seed)
    kinds = rng.permutation(np.repeat(np.arange(count), each))
    return lab(COLOURS)[kinds] + rng.normal(0, noise, (len(kinds), 3)), kinds


def agree(labels, kinds):
    return len(set(zip(labels, kinds, strict=True))) == len(set(labels)) == len(set(kinds))


def test_lab_is_cielab():
    rgb = np.random.default_rng(0).integers(0, 256, (20, 20, 3))
    expected = cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    assert np.abs(lab(rgb) - expected).max() < 0.6
    assert lab((255, 255, 255)) == pytest.approx([100, 0, 0], abs=0.01)


@pytest.mark.parametrize("count", [1, 2, 5, 10])
@pytest.mark.parametrize("noise", [0, 1, 2.5])
def test_the_number_of_colours_is_found(count, noise):
    looks, kinds = tiles(count, noise)
    found = cluster(looks)
    assert agree(found.labels, kinds)
    assert found.doubtful.mean() < 0.02


def test_two_close_colours_stay_apart_among_distant_ones():
    looks, kinds = tiles(4, 0.7)
    looks[kinds == 3] += lab(COLOURS[0]) - lab(COLOURS[3]) + (12, 0, 0)
    assert agree(cluster(looks).labels, kinds)


def test_uneven_light_does_not_split_a_colour():
    looks, kinds = tiles(4, 0.5, each=40)
    looks[:, 0] += np.linspace(-14, 14, len(looks))
    assert agree(cluster(looks).labels, kinds)


def test_colours_too_close_to_call_are_doubtful():
    looks = np.array([(50, 20, 20)] * 9 + [(57.5, 20, 20)] * 4 + [(50, -40, 0)] * 9)
    assert np.flatnonzero(cluster(looks).doubtful).tolist() == [9, 10, 11, 12]


def test_tiles_joined_only_to_keep_to_the_limit_are_doubtful():
    looks, _ = tiles(3, 0.5)
    found = cluster(np.vstack([looks, lab(COLOURS[6])]), most=3)
    assert found.count == 3
    assert np.flatnonzero(found.doubtful).tolist() == [60]


def test_a_single_tile_can_be_a_colour():
    looks, _ = tiles(3, 0.5)
    assert cluster(np.vstack([looks, lab(COLOURS[3])])).sizes.tolist() == [20, 20, 20, 1]


def test_patterns_of_one_mean_colour_are_told_apart():
    striped = lab([[(200, 0, 0), (255, 255, 255)], [(255, 255, 255), (200, 0, 0)]])
    found = cluster(striped[[0, 1, 1, 0, 1]])
    assert found.labels.tolist() == [1, 0, 0, 1, 0]
    assert found.centres.shape == (2, 2, 3)
    assert distances([[(0, 0, 0)] * 4], [[(3, 4, 0)] * 4]) == pytest.approx(5)


def test_further_tiles_are_matched_or_doubted():
    found = cluster(lab([COLOURS[0]] * 3 + [COLOURS[1]] * 2))
    labels, confidence = found.match([lab(COLOURS[1]) + 2, found.centres.mean(axis=0)])
    assert labels[0] == 1
    assert confidence[0] > 0.9 > 0.1 > confidence[1]


def test_no_tiles_are_no_colours():
    assert cluster(np.zeros((0, 3))).count == 0


def test_letters_are_those_that_are_drawn_in_the_like_colour():
    assert letters(lab(COLOURS[::-1])) == "jihgfedcba"
    assert letters(lab([(255, 255, 0), (255, 0, 0), (0, 160, 0)])) == "cad"
    assert sorted(letters(lab([(255, 0, 0)] * 3), among=3)) == list("abc")
