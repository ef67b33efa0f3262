"""What tests of several layers share."""

import importlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SAMPLES = ROOT / "samples"
COMMAND = [sys.executable, "-m", "gridsight"]


def tool(name):
    """A module of ../shared/tools. Ask for the `shared` fixture first."""
    if str(SHARED / "tools") not in sys.path:
        sys.path.append(str(SHARED / "tools"))
    return importlib.import_module(name)


def referee(*words):
    """The figures of a refereed match against our stream; a foul fails the test."""
    call = [sys.executable, SHARED / "tools" / "referee.py", *map(str, words)]
    run = subprocess.run([*call, "--command", shlex.join(COMMAND)], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)
