"""The background ratio."""

import numpy as np
import pytest

from gridsight.vision.crops import Window, scaling
from gridsight.vision.picture import Picture
from gridsight.vision.sampling import second_opinion


@pytest.mark.parametrize(("noise", "differing"), [(0, [[2, 5]]), (6, [])])
def test_a_faint_cell_stands_out_only_from_an_exact_floor(noise, differing):
    levels = np.random.default_rng(0).integers(100 - noise, 101 + noise, (48, 48, 3))
    levels[12:18, 30:36] = 110
    picture, window = Picture(levels.astype(np.uint8)), Window(scaling(0, 0, 6, 6), 8, 8)
    opinion = second_opinion(picture, window, np.zeros((8, 8), bool))
    assert np.argwhere(~opinion.by_ratio).tolist() == differing
