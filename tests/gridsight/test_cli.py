"""The commands, as a user calls them."""

import errno
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import gridsight
from gridsight.cli import cli
from gridsight.files import writing
from gridsight.games import GAMES
from gridsight.labels import mismatch
from tests.helpers import COMMAND

SHOT = gridsight.sample_files("blockblast")[0]
POSITION = {"game": "blockblast", "board": ["." * 8] * 8, "pieces": [["##"], None, ["#"]]}
# The bar fits only once the single cell has cleared a row.
CROWDED = {
    "board": [".#######", *["#.#.#.#.", ".#.#.#.#"] * 3, "#.#.#.#."],
    "pieces": [["#####"], ["#"], None],
}


def call(*words, input=None):
    return CliRunner().invoke(cli, [*map(str, words)], input=input, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_version_and_help():
    assert gridsight.__version__ in call("--version").stdout
    assert "--dealer" in call("play", "blockblast", "--help").stdout


@pytest.mark.parametrize("game", GAMES)
def test_solve_finds_the_game_and_draws_on_its_sample(game, tmp_path):
    shot, out = gridsight.sample_files(game)[0], tmp_path / "new" / "hints.png"
    result = call("solve", shot, "--json", "--seconds", 0.01, "--out", out)
    (answer,) = records(result)
    assert (result.exit_code, answer["file"], answer["game"]) == (0, str(shot), game)
    assert answer["plan"]["steps"]
    assert gridsight.parse(answer).board == gridsight.read(shot).state.board
    assert Image.open(out).width >= Image.open(shot).width


@pytest.mark.parametrize("shot", gridsight.sample_files(), ids=lambda path: path.stem)
def test_every_sample_is_read_as_labelled_and_with_no_doubt(shot):
    (answer,) = records(call("read", "--json", shot))
    assert mismatch(json.loads(shot.with_suffix(".json").read_text()), answer) is None
    assert answer["doubtful"] == []
    if shot.stem == "samegame-fresh":  # a full board, which Collapse could show too
        assert answer["other_games"] == ["collapse"]
        assert all("may be Collapse" in warning for warning in answer["warnings"])
    else:
        assert answer["warnings"] == []


def test_typed_text_from_standard_input_gets_sentences():
    result = call("solve", "-", input=gridsight.parse(POSITION).to_text())
    assert "1. Put the" in result.stdout
    assert "2. Put the" in result.stdout


def test_options_reach_the_position():
    (answer,) = records(call("read", SHOT, "--json", "--combo", 7, "--goal", "survive"))
    assert (answer["combo"], answer["goal"]) == (7, "survive")


def test_a_plan_that_needs_a_clear_gets_a_picture_for_each_step(tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(CROWDED))
    call("solve", tmp_path / "p.json", "--out", tmp_path / "h.png")
    assert {path.name for path in tmp_path.glob("*.png")} == {"h.png", "h-step1.png", "h-step2.png"}


def test_a_screenshot_on_standard_input_is_not_overwritten(tmp_path):
    (tmp_path / "a.png").write_bytes(data := SHOT.read_bytes())
    result = call("solve", "-", "--out", tmp_path / "a.png", input=data)
    assert (result.exit_code, (tmp_path / "a.png").read_bytes()) == (2, data)


def test_a_read_only_file_is_not_replaced(tmp_path):
    (out := tmp_path / "h.png").write_text("mine")
    out.chmod(0o444)
    result = call("solve", "-", "--out", out, input=json.dumps(POSITION))
    assert (result.exit_code, out.read_text()) == (1, "mine")
    assert "read-only" in result.stderr


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_steps_replace_our_own_pictures_and_no_others(tmp_path, suffix):
    out, foreign = tmp_path / f"h[1]{suffix}", tmp_path / f"h[1]-step3{suffix}"
    Image.new("RGB", (9, 9)).save(foreign)

    def solve(count):
        position = json.dumps(POSITION | {"pieces": [["#"]] * count})
        result = call("solve", "-", "--out", out, "--steps", input=position)
        return result.exit_code, sorted(path.stem for path in tmp_path.iterdir())

    assert solve(3) == (1, ["h[1]-step3"])
    assert solve(2) == (0, ["h[1]", "h[1]-step1", "h[1]-step2", "h[1]-step3"])
    assert solve(1) == (0, ["h[1]", "h[1]-step1", "h[1]-step3"])
    assert Image.open(foreign).size == (9, 9)


@pytest.mark.parametrize(
    ("number", "advice"), [(errno.ENOSPC, "free"), (errno.EACCES, "may write")]
)
def test_the_advice_fits_the_write_error(number, advice):
    with pytest.raises(gridsight.CannotWrite) as raised, writing(SHOT):
        raise OSError(number, os.strerror(number))
    assert [word for word in ("free", "may write") if word in str(raised.value)] == [advice]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_on_standard_output_gets_one_line():
    with Path("/dev/full").open("w") as full:
        pipes = {"input": json.dumps(POSITION), "stdout": full, "stderr": subprocess.PIPE}
        run = subprocess.run([*COMMAND, "read", "-", "--json"], text=True, **pipes)
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert "No space left" in run.stderr


def test_an_unsure_reading_promises_nothing(monkeypatch, tmp_path):
    shot, written = gridsight.sample_files("collapse")[0], []
    monkeypatch.setattr("gridsight.drawing.pen.label", lambda *given: written.append(given[2]))

    def said():
        written.clear()
        result = call("solve", shot, "--moves", 20, "--seconds", 0.01, "--out", tmp_path / "h.png")
        return ["Chance to win" in text for text in (result.stdout, " ".join(written))]

    assert said() == [True, True]
    unsure = replace(gridsight.read(shot, moves=20), doubtful=((0, 0),))
    monkeypatch.setattr(gridsight.api, "read", lambda *_, **__: unsure)
    assert said() == [False, False]


def test_debug_keeps_two_images_of_one_name_apart(tmp_path):
    (tmp_path / SHOT.name).write_bytes(SHOT.read_bytes())
    call("read", SHOT, tmp_path / SHOT.name, "--debug", tmp_path / "debug")
    assert len(list((tmp_path / "debug").iterdir())) == 2


def test_bad_inputs_get_one_line_each_and_the_rest_are_answered(tmp_path):
    Image.open(SHOT).convert("RGB").save(tmp_path / "cut.jpg")
    Image.linear_gradient("L").save(tmp_path / "sky.png")
    Image.new("RGB", (3, 900)).save(tmp_path / "sliver.png")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:9000])
    (tmp_path / "empty.png").touch()
    (tmp_path / "words.png").write_text("Dear reader")
    causes = {
        "missing.png": "no such file",
        "empty.png": "empty",
        "words.png": "text, not an image",
        "cut.jpg": "cut off",
        "sky.png": "board",
        "sliver.png": "only 3×900",
        ".": "folder",
    }
    result = call("read", "--json", *(tmp_path / name for name in causes), SHOT)
    *bad, good = records(result)
    assert (result.exit_code, good["game"]) == (1, "blockblast")
    for (name, cause), answer in zip(causes.items(), bad, strict=True):
        assert cause in answer["error"]
        plain = call("solve", tmp_path / name)
        assert (plain.exit_code, plain.stdout, plain.stderr.count("\n")) == (1, "", 1)


@pytest.mark.parametrize(
    "words",
    [
        ["--seconds", "nan"],
        ["--seconds", "1e9"],
        ["--threads", "0"],
        ["--box", "1,2,3"],
        ["--size", "eight"],
        ["--game", "chess"],
        ["--out", "hints.txt"],
        ["--out", SHOT],
        ["--steps"],
    ],
)
def test_a_wrong_call_exits_with_2(words):
    assert call("solve", SHOT, *words).exit_code == 2


def test_a_box_outside_the_image_is_named():
    assert "not inside the image" in call("read", SHOT, "--box", "9000,9000,9900,9900").stderr


def test_a_file_name_cannot_steer_the_terminal():
    assert call("read", "a\x1b[2J.png").stderr.startswith(r"a\x1b[2J.png")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_stream_answers_each_line_at_once_and_survives_bad_ones(encoding):
    lines = [POSITION, "{broken", [1], "x" * 3 * 2**20, POSITION | {"board": ["#"]}, CROWDED]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "solve", "-", "--json"], **pipes) as process:
        answers = []
        for index, line in enumerate(lines):
            text = (line if isinstance(line, str) else json.dumps(line)) + "\r\n"
            process.stdin.write(text.encode(encoding)[2 * (index > 0 and encoding == "utf-16") :])
            process.stdin.flush()
            answers.append(json.loads(process.stdout.readline()))
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == (b"", 1)
    assert ["plan" in answer for answer in answers] == [True, False, False, False, False, True]
    assert answers[3]["error"].startswith("line 4: the text is over 1 MB")


def test_a_dos_console_gets_the_answer_all_the_same():
    square = json.dumps(POSITION | {"pieces": [["##", "##"]]}).encode()
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    run = subprocess.run(
        [*COMMAND, "solve", "-"], input=square, capture_output=True, env=environment
    )
    assert (run.returncode, b"(2?2)" in run.stdout) == (0, True)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_gives_the_best_plan_so_far(monkeypatch):
    solve = gridsight.api.solve

    def interrupted(state, progress, **rest):
        return solve(
            state,
            progress=lambda _: rest["stop"].is_set() or signal.raise_signal(signal.SIGINT),
            **rest,
        )

    monkeypatch.setattr(gridsight.api, "solve", interrupted)
    result = call("solve", gridsight.sample_files("samegame")[0], "--json", "--seconds", 3600)
    assert result.exit_code == 0
    assert len(records(result)[0]["plan"]["steps"]) > 5


@pytest.mark.parametrize("game", GAMES)
def test_play_prints_a_line_a_game(game):
    result = call("play", game, "--games", 2, "--turns", 6, "--seconds", 0.002, "--json")
    games = records(result)
    assert [one["seed"] for one in games] == [0, 1]
    assert all(0 < one["turns"] <= 6 and one["score"] >= 0 for one in games)
    assert all(("won" in one) == GAMES[game].winnable for one in games)


def test_the_picture_is_saved_though_nobody_reads_the_output(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    out = tmp_path / "hints.png"
    run = subprocess.run(
        [*COMMAND, "solve", SHOT, "--out", out], stdout=writer, stderr=subprocess.PIPE, text=True
    )
    os.close(writer)
    assert Image.open(out).size >= Image.open(SHOT).size
    assert "Traceback" not in run.stderr
