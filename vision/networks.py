"""Running the trained networks. `python -m training.reader` makes their files."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from threading import Lock

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gridsight.vision.crops import Floats

WEIGHTS = Path(__file__).with_name("weights")
ONE_AT_A_TIME = Lock()  # a network of OpenCV's keeps its buffers to itself
PATCH_STRIDES = 2, 2, 1, 1


@cache
def network(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS / f"{name}.onnx", np.uint8))


@cache
def arrays(name: str) -> dict[str, Floats]:
    with np.load(WEIGHTS / f"{name}.npz") as named:
        return dict(named)


def run(name: str, batch: Floats, *outputs: str) -> list[Floats]:
    """`batch` has its planes along the last axis; each output has its channels along the second."""
    with ONE_AT_A_TIME:
        net = network(name)
        net.setInput(np.ascontiguousarray(batch.transpose(0, 3, 1, 2)))
        return [np.array(output, np.float32) for output in net.forward(outputs)]


def patch_codes(weights: Mapping[str, Floats], patches: Floats) -> Floats:
    """The first half of the cell network. On so many small pictures NumPy outruns OpenCV."""
    x = patches
    for n, stride in enumerate(PATCH_STRIDES):
        kernel = weights[f"kernel{n}"]  # rows × columns × inputs × outputs
        windows = sliding_window_view(x, kernel.shape[:3], (1, 2, 3))[:, ::stride, ::stride, 0]
        sums = windows.reshape(-1, kernel[..., 0].size) @ kernel.reshape(-1, kernel.shape[3])
        sums += weights[f"offset{n}"]
        x = np.maximum(sums, 0).reshape(*windows.shape[:3], -1)
    return np.asarray(sums + patches.reshape(len(patches), -1) @ weights["colour"], np.float32)


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True), np.float32)


def squared_distances(points: Floats, others: Floats) -> Floats:
    squares = (points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T
    return np.asarray(squares, np.float32)
