"""These need PyTorch, which only the `train` extra installs."""

from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

from gridsight.games import GAMES
from gridsight.solver.weights import Layout, command_of, load

torch = pytest.importorskip("torch", reason="needs PyTorch: install the train extra")
loop = import_module("training.loop")
MODULES = [import_module(f"training.{game}") for game in GAMES if find_spec(f"training.{game}")]
TRAINERS = {name: make for module in MODULES for name, make in module.TRAINERS.items()}


@pytest.mark.parametrize("name", TRAINERS)
def test_trainer_and_kernel_compute_the_same(name):
    trainer = TRAINERS[name]()
    weights = load(trainer.file, trainer.layout)
    samples = trainer.play(weights, np.random.default_rng(0))
    by_torch = trainer.forward(loop.tensors(weights), loop.tensors(samples)).numpy()
    assert by_torch.std(axis=0).min() > 0
    np.testing.assert_allclose(trainer.kernel_forward(weights, samples), by_torch, 1e-3, 1e-3)
    assert torch.isfinite(trainer.loss(loop.tensors(weights), loop.tensors(samples)))


class Line(loop.Trainer):
    """Learns that y = 3x."""

    layout, rounds, rate, batch = Layout("x", {"slope": (1,)}), 60, 0.1, 16

    def __init__(self, file):
        self.file = file

    def first_weights(self, rng):
        return {"slope": np.zeros(1)}

    def play(self, weights, rng):
        return {"x": rng.standard_normal(32, np.float32)}

    def forward(self, weights, batch):
        return weights["slope"] * batch["x"]

    kernel_forward = forward

    def loss(self, weights, batch):
        return (self.forward(weights, batch) - 3 * batch["x"]).square().mean()


def test_the_loop_learns_and_replaces_shipped_weights_only_when_asked(tmp_path):
    shipped, out = tmp_path / "shipped.npz", tmp_path / "new.npz"

    def run(*words):
        loop.main("training.toy", {"line": lambda: Line(shipped)}, ["line", *map(str, words)])

    run("--out", out)
    assert load(out, Line.layout)["slope"] == pytest.approx(3, abs=0.01)
    with pytest.raises(SystemExit, match="--ship"):
        run("--out", shipped)
    assert not shipped.exists()
    run("--out", out, "--start", out, "--rounds", 1, "--ship")
    assert load(shipped, Line.layout)["slope"] == pytest.approx(3, abs=0.1)
    assert "--rounds 1 " in command_of(shipped)
    assert "--rounds 60 " in command_of(shipped)
