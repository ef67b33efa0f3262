"""The painter, and with PyTorch the reader's training."""

import subprocess
import sys
from importlib import import_module

import cv2
import numpy as np
import pytest

import gridsight
from gridsight.vision import networks
from tests.helpers import ROOT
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


def test_the_weights_fit_their_budget():
    assert 0 < sum(path.stat().st_size for path in networks.WEIGHTS.iterdir()) <= 5e6


def test_training_resumes_and_opencv_computes_what_pytorch_does(tmp_path):
    torch = pytest.importorskip("torch", reason="needs PyTorch: install the train extra")
    command = [sys.executable, "-m", "training.reader", "--folder", tmp_path, "--pictures", "40"]
    for steps in "1", "2":
        subprocess.run([*command, "--steps", steps], cwd=ROOT, check=True, capture_output=True)
    nets = import_module("training.reader.networks")
    for name, net, file, shape in [
        ("finder", nets.Finder(), "finder", (1, 4, 448, 224)),
        ("phase", nets.Phase(), "phase", (3, 4, 64, 80)),
        ("digits", nets.Digits(), "digits", (2, 4, 48, 192)),
        ("cells", nets.Cells(), "patch", (50, 4, 20, 20)),
    ]:
        step, state, *_ = torch.load(tmp_path / f"{name}.pt")
        net.load_state_dict(state)
        pixels = torch.randn(shape)
        expected = getattr(net, "patch", net).eval()(pixels)
        exported = cv2.dnn.readNetFromONNX(str(tmp_path / "weights" / f"{file}.onnx"))
        exported.setInput(pixels.numpy())
        output = {"finder": "maps", "phase": "phase", "digits": "columns", "cells": "code"}[name]
        first = expected[0] if isinstance(expected, tuple) else expected
        assert step == 2
        np.testing.assert_allclose(exported.forward(output), first.detach().numpy(), atol=1e-3)
