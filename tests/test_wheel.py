"""The wheel works away from the checkout: read-only, and with no home to write to."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from gridsight.games import GAMES
from tests.helpers import ROOT

LAYERS = ("engine", "solver", "vision")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--directory", folder, "--target"]
    subprocess.run([*build, "sdist"], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as sdist:
        sdist.extractall(folder / "source", filter="data")
    (source,) = (folder / "source").iterdir()
    subprocess.run([*build, "wheel"], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_under(top):
    found = (path for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(top) for path in found}


def test_it_holds_every_file_of_the_layers_and_the_samples(installed):
    assert files_under(ROOT / "gridsight") <= files_under(installed / "gridsight")
    for layer in LAYERS:
        assert files_under(ROOT / layer) == files_under(installed / "gridsight" / layer)
    assert [p.name for p in installed.iterdir() if p.suffix != ".dist-info"] == ["gridsight"]
    assert {p.suffix for p in files_under(installed / "gridsight" / "samples")} == {".png", ".json"}
    assert (installed / "gridsight" / "page" / "config.toml").is_file()
    assert all(list((installed / "gridsight" / "samples").glob(f"{game}-*.png")) for game in GAMES)


@pytest.fixture
def checkout_without_links(tmp_path):
    """As git writes it on Windows: each link is a small file."""
    for top in ("gridsight", *LAYERS):
        shutil.copytree(ROOT / top, tmp_path / top, ignore=shutil.ignore_patterns(*LAYERS))
    for layer in LAYERS:
        (tmp_path / "gridsight" / layer).write_text(f"../{layer}")
    return tmp_path


@pytest.mark.parametrize("where", ["installed", "checkout_without_links"])
def test_it_is_imported_beside_a_users_own_solver_vision_and_engine(where, request, tmp_path):
    site, bot = request.getfixturevalue(where), tmp_path / "bot"
    bot.mkdir()
    for layer in LAYERS:
        (bot / f"{layer}.py").write_text("MINE = True")
    (bot / "main.py").write_text(
        "import engine, solver, vision, gridsight, gridsight.vision.reading as reading\n"
        "assert engine.MINE and solver.MINE and vision.MINE\n"
        "print(gridsight.parse('samegame\\nab').game, reading.__file__)"
    )
    run = subprocess.run(
        [sys.executable, "-B", bot / "main.py"],
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert run.stdout.startswith(f"samegame {site}"), run.stderr


def test_it_solves_a_sample_with_no_home_and_writes_nothing_into_itself(installed, tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")  # below a file, where even root cannot write
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "GRIDSIGHT_CACHE"], nowhere)
    script = (
        "import sys, gridsight.cli as c, gridsight as g, gridsight.engine as engine;"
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
