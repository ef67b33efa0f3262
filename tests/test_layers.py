"""Data flows one way, and only the table of games knows them by name."""

import ast
import re
import subprocess
import sys

import pytest

from gridsight.games import GAMES
from tests.helpers import ROOT

OURS = {"engine", "solver", "vision", "gridsight", "bench", "samples", "training", "tests"}
MAY_IMPORT = {
    "engine": {"engine"},
    "solver": {"engine", "solver"},
    "vision": {"engine", "vision"},
    "gridsight": {"engine", "solver", "vision", "gridsight"},
}


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imports(path):
    """Each imported name, from its layer on."""
    return [re.sub(r"^gridsight\.(?=(engine|solver|vision)\b)", "", n) for n in full_names(path)]


def full_names(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def sources(layer):
    files = sorted((ROOT / layer).rglob("*.py"))
    assert files
    return files


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    for path in sources(layer):
        assert {name.split(".")[0] for name in imports(path)} & OURS <= MAY_IMPORT[layer], path


def test_the_layers_are_imported_as_parts_of_gridsight():
    for top in ("bench", "samples", "tests", *MAY_IMPORT):
        for path in sources(top):
            tops = {name.split(".")[0] for name in full_names(path)}
            assert not tops & {"engine", "solver", "vision"}, path


def test_the_engine_is_plain_python():
    for path in sources("engine"):
        assert {n.split(".")[0] for n in imports(path)} <= {"engine", *sys.stdlib_module_names}, (
            path
        )


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_only_a_games_own_modules_import_that_game(layer):
    for path in sources(layer):
        own = set(path.relative_to(ROOT).with_suffix("").parts)
        named = {part for name in imports(path) for part in name.split(".")[:3]}
        ours = {p for n in imports(path) if n.split(".")[0] in OURS for p in n.split(".")}
        assert named & ours & set(GAMES) <= own, path


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_nothing_branches_on_a_games_name(layer):
    for path in sources(layer):
        tests = [node for node in nodes(path) if isinstance(node, ast.Compare | ast.MatchValue)]
        for node in tests:
            words = {x.value for x in ast.iter_child_nodes(node) if isinstance(x, ast.Constant)}
            assert not words & set(GAMES), f"{path}:{node.lineno}"


def modules_after(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0, run.stderr
    return set(run.stderr.split())


def test_help_imports_nothing_heavy():
    loaded = modules_after("from gridsight.cli import cli; cli(['solve', '--help'])")
    assert "gridsight.cli.solve" in loaded
    assert not loaded & {"cv2", "numba", "numpy", "PIL", "streamlit"}


def test_solving_one_game_loads_no_other_games_solver():
    loaded = modules_after("import gridsight as g; g.solve(g.parse(g.GAMES['blockblast'].blank))")
    assert {game for game in GAMES if f"gridsight.solver.{game}" in loaded} == {"blockblast"}
    assert "cv2" not in loaded
