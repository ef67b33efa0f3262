from dataclasses import replace

import numpy as np
import pytest

from gridsight.engine.errors import BadFile
from gridsight.solver.compiled import kernel
from gridsight.solver.network import dense, output, rectify, sum_rows
from gridsight.solver.weights import Layout, command_of, load, save

LAYOUT = Layout(["rows", np.arange(5)], {"table": (5, 64), "bias": (32,)}, halved=("table",))
ARRAYS = {"table": np.full((5, 64), 0.5), "bias": np.full(32, 0.1)}


@kernel
def through(table, rows, weights, bias, last, leak):
    first, second = np.empty(table.shape[1], np.float32), np.empty(len(bias), np.float32)
    sum_rows(table, rows, len(rows), first)
    rectify(first, leak)
    dense(weights, bias, first, len(weights), second)
    rectify(second, leak)
    return output(last, 0, second), output(last, 1, second)


@pytest.mark.parametrize(("width", "count", "leak"), [(32, 1, 0.0), (64, 8, 0.0), (96, 7, 0.05)])
def test_the_layers_compute_what_numpy_does(width, count, leak):
    rng = np.random.default_rng(0)
    shapes = (20, width), (count + 20, 64), (64,), (2, 64)
    table, weights, bias, last = (rng.standard_normal(shape, np.float32) for shape in shapes)
    rows = rng.integers(20, size=count)
    first = table[rows].sum(axis=0)
    second = np.maximum(first, leak * first)[: len(weights)] @ weights + bias
    wanted = last @ np.maximum(second, leak * second)
    assert through(table, rows, weights, bias, last, leak) == pytest.approx(wanted, rel=1e-4)


def test_a_layouts_step_rounds_only_its_large_arrays(tmp_path):
    layout = replace(LAYOUT, step=0.375)
    save(tmp_path / "net.npz", layout, ARRAYS, "train it")
    arrays = load(tmp_path / "net.npz", layout)
    assert (arrays["table"].max(), arrays["bias"].max()) == pytest.approx((0.375, 0.1))


@pytest.fixture
def file(tmp_path):
    save(tmp_path / "net.npz", LAYOUT, ARRAYS, "train it")
    return tmp_path / "net.npz"


def test_weights_come_back_as_aligned_floats_with_their_command(file):
    for name, array in load(file, LAYOUT).items():
        assert (array == ARRAYS[name].astype(np.float32)).all()
        assert (array.dtype, array.ctypes.data % 64) == (np.float32, 0)
    assert command_of(file) == "train it"


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        (Layout(["rows", np.arange(5)[::-1]], LAYOUT.shapes), "for other features"),
        (Layout(LAYOUT.features, {"table": (6, 64), "bias": (32,)}), "table has the shape"),
        (Layout(LAYOUT.features, {"table": (5, 64)}), "has the arrays"),
    ],
)
def test_weights_of_another_network_are_refused(file, layout, words):
    with pytest.raises(BadFile, match=words):
        load(file, layout)


@pytest.mark.parametrize("kept", [0, 10, 300, None])
def test_a_cut_or_missing_file_is_refused(file, kept):
    file.unlink() if kept is None else file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(BadFile, match="cannot be read"):
        load(file, LAYOUT)


def test_weights_that_have_diverged_do_not_replace_good_ones(file):
    with pytest.raises(ValueError, match="no finite numbers"):
        save(file, LAYOUT, ARRAYS | {"bias": np.full(32, np.nan)}, "again")
    assert command_of(file) == "train it"
