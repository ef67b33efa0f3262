"""`gridsight follow screen` on a display of its own, with the real Same Game of Simon Tatham."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import COMMAND, tool

PATIENCE = 120  # seconds for an answer; the first may wait for the solver to compile


@pytest.fixture
def sgt(shared):
    module = tool("play_sgt")
    try:
        for name in ("Xvfb", "xdotool", "sgt-samegame"):
            module.program(name)
    except module.Failure as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    return module


def test_clicking_our_pixels_plays_the_real_same_game_to_its_end(sgt, tmp_path):
    with ThreadPoolExecutor(1) as reader, sgt.display() as display:
        own = {
            "PATH": sgt.SEARCH_PATH,
            "HOME": str(tmp_path),
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
        }
        own |= {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory"}
        start = [sgt.program("sgt-samegame"), "--game", sgt.DEFAULT_GAME]
        follow = [*COMMAND, "follow", "screen", "--json", "--game", "samegame"]
        with (
            sgt.running(start, env=own, stderr=subprocess.DEVNULL) as process,
            sgt.running(
                follow, env=os.environ | {"DISPLAY": display}, stdout=subprocess.PIPE
            ) as us,
        ):
            game, answers = sgt.Game(process, own), []
            while not answers or len(answers[-1]["plan"]["steps"]) > 1:
                answers.append(json.loads(reader.submit(us.stdout.readline).result(PATIENCE)))
                ((x, y),) = answers[-1]["plan"]["steps"][0]["pixels"]
                game.run("xdotool", "mousemove", x, y, "click", "--repeat", 2, "--delay", 200, 1)
            result = sgt.outcome(game.save(tmp_path / "game.sav"), answers[0]["board"])
    assert [answer["link"] for answer in answers] == ["start"] + ["follows"] * (len(answers) - 1)
    assert (result["board_correct"], result["moves"]) == (True, len(answers))
    assert result["score"] == sum(answer["plan"]["steps"][0]["points"] for answer in answers)
    assert result["cleared"] == answers[-1]["plan"]["cleared"]
