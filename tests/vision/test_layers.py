"""NumPy's convolution against the definition."""

import numpy as np
import pytest

from gridsight.vision import layers


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("size", "stride", "dilation", "padded"),
    [
        ((3, 3), (1, 1), 1, True),
        ((4, 4), (2, 2), 1, True),
        ((3, 3), (2, 1), 1, False),
        ((1, 5), (1, 1), 3, True),
    ],
)
def test_a_convolution_sums_each_window(monkeypatch, count, size, stride, dilation, padded):
    monkeypatch.setattr(layers, "BAND", 700)  # several bands
    rng = np.random.default_rng(0)
    x, kernel, bias = (
        rng.normal(size=s).astype("f4") for s in [(count, 9, 14, 2), (*size, 2, 5), 5]
    )
    found = layers.Layers({"a": kernel, "a_bias": bias}).conv("a", x, stride, dilation, padded)

    spans = [(side - 1) * dilation + 1 for side in size]
    zeros = [((side - 1) // 2 * dilation * padded,) * 2 for side in size]
    x = np.pad(x, [(0, 0), *zeros, (0, 0)])
    starts = [range(0, x.shape[n + 1] - spans[n] + 1, stride[n]) for n in (0, 1)]
    assert found.shape == (count, *map(len, starts), 5)
    for i, r in enumerate(starts[0]):
        for j, c in enumerate(starts[1]):
            window = x[:, r : r + spans[0] : dilation, c : c + spans[1] : dilation]
            expected = np.maximum(np.tensordot(window, kernel, 3) + bias, 0)
            np.testing.assert_allclose(found[:, i, j], expected, atol=1e-4)
