"""Recordings and folders, from their files to the command's answers and the review."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gridsight
from bench.follow.film import Film, encode, record
from bench.follow.outcomes import outcomes
from gridsight.cli import cli
from gridsight.follow import folder, recording
from gridsight.follow.recording import Recording
from tests.helpers import COMMAND

SHOT = gridsight.sample_files("blockblast")[0]


def call(*words):
    return CliRunner().invoke(cli, ["follow", *map(str, words)], catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def shades(path, codec="libx264", turn=0, times=(0, 0.03, 0.06, 1, 1.03, 3)):
    """Frame n is grey 40 n, with a white top."""
    frames = [np.full((96, 64, 3), 40 * n, np.uint8) for n in range(len(times))]
    for frame in frames:
        frame[:16] = 255
    return encode(path, zip(times, frames, strict=True), codec, turn)


@pytest.mark.parametrize(
    ("name", "codec", "turn"),
    [("a.mp4", "libx264", 1), ("a.mov", "libx265", 0), ("a.webm", "libvpx-vp9", 0)],
)
def test_each_tick_gets_the_upright_frame_that_is_shown_then(tmp_path, name, codec, turn):
    path = shades(tmp_path / name, codec, turn).rename(tmp_path / "no suffix, 100%d é")
    frames = {frame.seconds: frame for frame in Recording(path).frames()}
    assert [frames[t].index for t in (0, 0.125, 0.875, 1, 2, 3.5)] == [0, 2, 2, 3, 4, 5]
    assert frames[2].pixels[[4, 80], 30, 0] == pytest.approx([255, 160], abs=8)


def test_bad_recordings_are_refused_with_their_cause(tmp_path, monkeypatch):
    (tmp_path / "cut.mp4").write_bytes(shades(tmp_path / "a.mp4").read_bytes()[:600])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    shades(tmp_path / "long.webm", "libvpx-vp9", times=(0, recording.MOST_SECONDS + 1))
    causes = {
        "cut.mp4": "cut off",
        "list.mp4": "not a recording",
        "long.webm": "over 2 hours",
        "none.mp4": "no such file",
        "a.mp4": "no game's board",
        SHOT: "gridsight solve",
    }
    for name, cause in causes.items():
        result = call(tmp_path / name, "--json")
        assert (result.exit_code, cause in records(result)[0]["error"]) == (1, True)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    film = Film(3, 9, 432, rate=16, combo=6)
    return film, record(film, tmp_path_factory.mktemp("film") / "game&.mp4")


def test_a_recording_gives_each_position_once_and_a_review(game, tmp_path):
    film, path = game
    result = call(path, "--json", "--out", tmp_path)
    answers = records(result)
    assert outcomes(film.truth, answers) == {"positions": 10, "once": 10}
    assert [len(answer.get("played", [])) for answer in answers] == [0] + [1] * 9
    assert (tmp_path / "positions.jsonl").read_text() == result.stdout
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "Review of game&amp;.mp4" in page
    assert (page.count('id="position-'), page.count("<polyline")) == (10, 2)
    for picture in (tmp_path / "pictures").iterdir():
        assert f'src="pictures/{picture.name}"' in page


def test_a_review_replaces_no_page_but_a_reviews(game, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = call(game[1], "--out", tmp_path)
    assert (result.exit_code, (tmp_path / "index.html").read_text()) == (1, "mine")


def test_a_gif_is_followed_and_one_too_small_to_read_has_nothing_wrong_in_silence(shared, tmp_path):
    film = Film(3, 2, 432, rate=10)
    first, *others = map(Image.fromarray, film.frames())
    first.save(tmp_path / "clear.gif", save_all=True, append_images=others, duration=100)
    answers = records(call(tmp_path / "clear.gif", "--json"))
    assert outcomes(film.truth, answers) == {"positions": 3, "once": 3}

    rests = json.loads((shared / "recordings" / "theflorr.json").read_text())["rests"]
    true = [(rest["board"], rest["pieces"]) for rest in rests]
    answers = records(call(shared / "recordings" / "theflorr.gif", "--json"))
    assert answers
    for answer in answers:
        refused = "no game's board" in answer.get("error", "")
        flagged = refused or answer["doubtful"] or answer["warnings"]
        assert flagged or (answer["board"], answer["pieces"]) in true


def test_a_half_written_file_is_waited_for_and_old_ones_are_left_alone(tmp_path):
    data = SHOT.read_bytes()
    (tmp_path / "old.png").write_bytes(data)
    os.utime(tmp_path / "old.png", (0, 0))
    watched = folder.Folder(tmp_path)

    def arrived(now):
        return [(a.path.name, type(a.pixels)) for a in watched.arrivals(watched.listing(), now)]

    for name in ("new.png", "broken.png"):
        (tmp_path / name).write_bytes(data[:5000])
    (tmp_path / ".syncing.new.png").write_bytes(data)
    assert arrived(0) == arrived(1) == []
    (tmp_path / "new.png").write_bytes(data)
    assert arrived(2) + arrived(3) == [("new.png", np.ndarray)]
    assert arrived(9) + arrived(99) == [("broken.png", gridsight.BadFile)]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_folder_is_followed_until_ctrl_c(tmp_path):
    film, shots = Film(3, 2, 432, rate=4), {}
    for pixels in film.frames():
        shots.setdefault(len(film.truth), pixels)
    (tmp_path / "in").mkdir()
    command = [*COMMAND, "follow", tmp_path / "in", "--json", "--out", tmp_path / "review"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            answers = []
            for number, pixels in shots.items():
                Image.fromarray(pixels).save(tmp_path / "in" / f"{number}.png")
                answers.append(json.loads(process.stdout.readline()))
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert [answer["board"] for answer in answers] == [list(t.state.board) for t in film.truth]
    assert [answer["link"] for answer in answers] == ["start", "follows", "follows"]
    assert "Positions: 3." in (tmp_path / "review" / "index.html").read_text(encoding="utf-8")
