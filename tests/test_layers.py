"""Data flows one way, and only the table of games knows them by name."""

import ast
import re
import subprocess
import sys

import pytest

from gridsight.games import GAME_CHOICES, GAMES
from tests.helpers import ROOT

OURS = {"engine", "solver", "vision", "gridsight", "bench", "samples", "training", "tests"}
MAY_IMPORT = {
    "engine": {"engine"},
    "solver": {"engine", "solver"},
    "vision": {"engine", "vision"},
    "gridsight": {"engine", "solver", "vision", "gridsight"},
}
TABLES = {"engine/limits.py", "gridsight/games/__init__.py", "vision/classes.py"}
PLAIN_WORDS = {"lines", "columns"}  # names of games that are also keys of other things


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


def is_a_games_own(path):
    return any(re.split(r"[.-]", part)[0] in GAMES for part in path.relative_to(ROOT).parts)


def strings(tree):
    return {x.value for x in ast.walk(tree) if isinstance(x, ast.Constant)}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_only_the_tables_and_a_games_own_modules_name_it(layer):
    for path in sources(layer):
        if not is_a_games_own(path) and path.relative_to(ROOT).as_posix() not in TABLES:
            for node in nodes(path):
                compares = isinstance(node, ast.Compare | ast.MatchValue)
                if compares or isinstance(node, ast.Constant):
                    names = set(GAME_CHOICES) - (set() if compares else PLAIN_WORDS)
                    assert not strings(node) & names, f"{path}:{node.lineno}"


def test_only_a_games_own_scripts_and_styles_name_it():
    names = "|".join(GAME_CHOICES)
    named = re.compile(rf"""["'`/]({names})["'`.-]|(^|[\s,(])\.({names})\b""", re.MULTILINE)
    files = [p for suffix in ("js", "css") for p in (ROOT / "gridsight/page").rglob(f"*.{suffix}")]
    naming = [path for path in files if named.search(path.read_text(encoding="utf-8"))]
    assert len(naming) >= len(GAMES)
    assert [path for path in naming if not is_a_games_own(path)] == []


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
