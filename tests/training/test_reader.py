"""The painter, and with PyTorch the reader's training."""

import subprocess
import sys
from collections import Counter
from importlib import import_module

import cv2
import numpy as np
import pytest

import gridsight
from bench.reading.drawn import KINDS
from bench.reading.outcomes import outcome
from gridsight.vision import networks
from tests.helpers import ROOT
from training.reader.belief import logistic_regression
from training.reader.painter import paint


def test_a_seed_gives_one_picture():
    first, again, other = (paint(seed, fonts=False).canvas.pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("game", ["blockblast", "lines", "columns"])
def test_painted_positions_are_legal(game):
    for seed in range(10):
        label = paint(seed, game, fonts=False, spoil=False).label
        board = [row.replace("?", ".") for row in label["board"]]
        assert list(gridsight.parse({"game": game, "board": board}).board) == board


def test_logistic_regression_finds_the_weights_that_made_the_data():
    rng, weights = np.random.default_rng(0), np.array([2, -1, 0.5])
    features = rng.normal(size=(5000, 3)).astype("f4")
    truths = (features @ weights + rng.logistic(size=5000) > 0).astype("f4")
    assert logistic_regression(features, truths) == pytest.approx(weights, abs=0.15)


def test_other_programs_screens_are_refused():
    counts = Counter(outcome(*KINDS["none"](seed)) for seed in range(20))
    assert counts["right"] >= 17, counts


def test_the_weights_fit_their_budget():
    assert 0 < sum(path.stat().st_size for path in networks.WEIGHTS.iterdir()) <= 5e6


def test_training_resumes_and_the_reader_computes_what_pytorch_does(tmp_path):
    torch = pytest.importorskip("torch", reason="needs PyTorch: install the train extra")
    command = [sys.executable, "-m", "training.reader", "--folder", tmp_path, "--pictures", "40"]
    for steps in "1", "2":
        subprocess.run([*command, "--steps", steps], cwd=ROOT, check=True, capture_output=True)
    nets = import_module("training.reader.networks")

    def trained(name, net):
        step, state, *_ = torch.load(tmp_path / f"{name}.pt")
        assert step == 2
        net.load_state_dict(state)
        return net.eval()

    for name, net, output, shape in [
        ("finder", nets.Finder(), "maps", (1, 4, 448, 224)),
        ("phase", nets.Phase(), "phase", (3, 4, 64, 80)),
        ("digits", nets.Digits(), "columns", (2, 4, 48, 192)),
    ]:
        pixels = torch.randn(shape)
        expected = trained(name, net)(pixels)
        exported = cv2.dnn.readNetFromONNX(str(tmp_path / "weights" / f"{name}.onnx"))
        exported.setInput(pixels.numpy())
        first = expected[0] if isinstance(expected, tuple) else expected
        np.testing.assert_allclose(exported.forward(output), first.detach().numpy(), atol=1e-3)

    pixels = torch.randn(50, 20, 20, 4)
    expected = trained("cells", nets.Cells()).patch(pixels.permute(0, 3, 1, 2)).flatten(1)
    codes = networks.patch_codes(dict(np.load(tmp_path / "weights" / "cells.npz")), pixels.numpy())
    np.testing.assert_allclose(codes, expected.detach().numpy(), atol=1e-3)
