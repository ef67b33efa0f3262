"""The layers of the reader's networks, in NumPy. `python -m training.reader` makes their weights.

On networks this small NumPy keeps up with OpenCV's engine, in a fraction of its memory. ONNX
Runtime takes a third less time, but 19 MB more before it has loaded a network.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridsight.vision.crops import Floats
from gridsight.vision.quantised import arrays

Array = Any  # of NumPy or of PyTorch
BAND = 100_000  # inputs that are unfolded at a time; so many stay in the processor's cache


def margins(size: tuple[int, ...], dilation: int, padded: bool) -> tuple[int, int]:
    """The zeros round a convolution's input, down and across."""
    down, across = ((side - 1) // 2 * dilation * padded for side in size)
    return down, across


@dataclass(frozen=True)
class Layers:
    """Pictures are batch × rows × columns × channels."""

    weights: Mapping[str, Floats]

    def conv(
        self, name: str, x: Floats, stride: tuple[int, int] = (1, 1), dilation: int = 1,
        padded: bool = True,
    ) -> Floats:  # fmt: skip
        """With its batch norm folded in, and a ReLU."""
        kernel = self.weights[name]
        (high, wide, inputs, outputs), (count, rows, columns, _) = kernel.shape, x.shape
        down, across = margins((high, wide), dilation, padded)
        if down or across:
            wider = np.zeros((count, rows + 2 * down, columns + 2 * across, inputs), np.float32)
            wider[:, down : down + rows, across : across + columns] = x
            x = wider
        # Each window as a view. `sliding_window_view` would take as long as a small layer does.
        x = np.ascontiguousarray(x, np.float32)
        picture, row, column, channel = x.strides
        rows = (x.shape[1] - (high - 1) * dilation - 1) // stride[0] + 1
        columns = (x.shape[2] - (wide - 1) * dilation - 1) // stride[1] + 1
        steps = row * stride[0], column * stride[1], row * dilation, column * dilation
        shape = count, rows, columns, high, wide, inputs
        windows: Floats = np.ndarray(shape, x.dtype, x, 0, (picture, *steps, channel))
        sums = np.empty((count, rows, columns, outputs), np.float32)
        matrix = kernel.reshape(-1, outputs)
        bands, results = (windows, sums) if count > 1 else (windows[0], sums[0])
        step = max(1, BAND // bands[0].size)
        for start in range(0, len(bands), step):
            band = bands[start : start + step].reshape(-1, len(matrix))
            np.matmul(band, matrix, out=results[start : start + step].reshape(-1, outputs))
        lines = sums.reshape(count * rows, -1)  # NumPy is slow on short last axes, and on scalars
        lines += self.weights[f"{name}_bias"][None].repeat(columns, 0).ravel()
        np.maximum(lines, np.zeros_like(lines[0]), out=lines)
        return sums

    def linear(self, name: str, x: Floats) -> Floats:
        """On the last axis."""
        sums = x.reshape(-1, x.shape[-1]) @ self.weights[name] + self.weights[f"{name}_bias"]
        return np.asarray(sums.reshape(*x.shape[:-1], -1), np.float32)

    def relu(self, x: Floats) -> Floats:
        return x.clip(min=0)

    def most(self, x: Floats, axis: int) -> Floats:
        return np.asarray(x.max(axis))

    def attended(self, query: Floats, key: Floats, value: Floats) -> Floats:
        return attended(query, key, value)


def trained(name: str) -> Layers:
    return Layers(arrays(name))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True), np.float32)


def attended(query: Floats, key: Floats, value: Floats) -> Floats:
    """The last axes of each are places × features."""
    shares = softmax(query * query.shape[-1] ** -0.5 @ key.swapaxes(-1, -2))
    return np.asarray(shares @ value, np.float32)


def squared_distances(points: Array, others: Array) -> Array:
    norms = (points**2).sum(-1)[..., None] + (others**2).sum(-1)[..., None, :]
    return norms - 2 * points @ others.swapaxes(-1, -2)
