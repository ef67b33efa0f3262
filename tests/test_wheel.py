"""The wheel works away from the checkout: read-only, and with no home to write to."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from gridsight.games import GAMES
from tests.helpers import ROOT

LAYERS = ("engine", "gridsight", "solver", "vision")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_under(top):
    found = (path for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(top) for path in found}


def test_it_holds_every_file_of_the_layers_and_the_samples(installed):
    for layer in LAYERS:
        assert files_under(ROOT / layer) <= files_under(installed / layer)
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == set(LAYERS)
    assert (installed / "gridsight" / "page" / "config.toml").is_file()
    assert all(list((installed / "gridsight" / "samples").glob(f"{game}-*.png")) for game in GAMES)


def test_it_solves_a_sample_with_no_home_and_writes_nothing_into_itself(installed, tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")  # below a file, where even root cannot write
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "GRIDSIGHT_CACHE"], nowhere)
    script = (
        "import sys, gridsight.cli as c, gridsight as g, engine;"
        f"assert all(m.__file__.startswith({str(installed)!r}) for m in (g, engine));"
        "sys.argv[1:] = ['solve', str(g.sample_files('blockblast')[0]), '--json']; c.main()"
    )
    before = set(installed.rglob("*"))
    run = subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=tmp_path,
        env=os.environ | homes | {"PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["plan"]["steps"]
    assert "Compiling" in run.stderr
    assert set(installed.rglob("*")) == before
