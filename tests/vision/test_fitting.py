import numpy as np
import pytest

from gridsight.vision.crops import Window, crop, mapped, scaling
from gridsight.vision.fitting import Phases
from gridsight.vision.numbers import chance_of
from gridsight.vision.picture import Picture


def noisy_phases(matrix, noise=0.3):
    y, x = (np.indices((36, 30)) - [[[17.5]], [[14.5]]]) / 3
    errors = np.random.default_rng(0).normal(0, noise, (2, *x.shape))
    return Phases(np.exp(2j * np.pi * mapped(matrix, x, y) + 1j * errors), x, y)


def error(phases, found, matrix):
    return np.abs(mapped(found, phases.x, phases.y) - mapped(matrix, phases.x, phases.y)).max()


@pytest.mark.parametrize(("across", "down"), [(1, 1), (0.75, 1.3)])
def test_a_straight_lattice_is_found_from_a_wrong_pitch(across, down):
    matrix = scaling(0.3, -0.2, across, down)
    phases = noisy_phases(matrix)
    assert error(phases, phases.straight(0.1), matrix) < 0.03


def test_a_lattice_in_perspective():
    matrix = np.array([[1.05, 0.12, 0.1], [-0.1, 0.95, -0.3], [0.012, -0.015, 1]])
    phases = noisy_phases(matrix)
    assert phases.coherence(phases.straight(0.1)) < 0.6
    assert error(phases, phases.perspective(), matrix) < 0.05


@pytest.mark.parametrize("column", range(40, 48))
def test_no_thin_line_is_lost_in_a_small_crop(column):
    pixels = np.zeros((96, 96, 3), np.uint8)
    pixels[:, column] = 255
    assert crop(Picture(pixels), scaling(0, 0, 6, 6), 16, 16).max() > 10


def test_the_visible_share_of_a_cell():
    window = Window(scaling(-5, 0, 10, 10), 1, 4)
    assert window.visible(Picture(np.zeros((10, 22, 3), np.uint8)))[0] == pytest.approx(
        [0.5, 1, 0.7, 0]
    )


def test_the_chance_of_a_text_sums_all_its_spacings():
    chances = np.array([[0.4, 0.6], [0.3, 0.7], [0.9, 0.1]])
    texts = [chance_of(chances, labels) for labels in ([], [1], [1, 1])]
    assert texts[2] == pytest.approx(0.6 * 0.3 * 0.1)
    assert sum(texts) == pytest.approx(1)
