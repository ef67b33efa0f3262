import csv
import errno
import json
import multiprocessing
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridsight
from gridsight import batch
from gridsight.answers import Request
from gridsight.cli import cli
from gridsight.games import GAMES

SHOTS = gridsight.sample_files("blockblast")


def call(*words):
    return CliRunner().invoke(cli, ["batch", *map(str, words)], catch_exceptions=False)


def records(out):
    return [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]


def table(out):
    with (out / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for index, shot in enumerate(SHOTS[:3]):
        shutil.copy(shot, tmp_path / "in" / f"{index}.png")
    return tmp_path / "in"


def test_a_mixed_folder_with_labels_one_name_twice_and_a_bad_file(tmp_path):
    for game in GAMES:
        shot = gridsight.sample_files(game)[0]
        (tmp_path / game).mkdir()
        shutil.copy(shot, tmp_path / game / "shot.png")
        shutil.copy(shot.with_suffix(".json"), tmp_path / game / "shot.json")
    shutil.copy(SHOTS[1].with_suffix(".json"), tmp_path / "blockblast" / "shot.json")
    (tmp_path / "z.png").write_text("no image")
    out = tmp_path / "out"
    result = call(tmp_path, "--out", out, "--seconds", 0.01, "--jobs", 2)
    assert result.exit_code == 1
    assert "4 of 5 right (80.0%), 1 wrong with no warning" in result.stdout
    assert [record.get("game") for record in records(out)] == [*sorted(GAMES), None]
    assert len(list((out / "overlays").iterdir())) == len(GAMES)
    sheet = (out / "index.html").read_text(encoding="utf-8")
    assert sheet.index("z.png") < sheet.index("label: wrong") < sheet.index("label: right")


def test_a_rerun_skips_what_is_done_and_never_reads_its_own_output(folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    call(folder, "--out", folder, "--jobs", 1)
    assert (
        "3 files: 3 solved, 0 unsure, 0 failed. Skipped 3" in call(folder, "--out", folder).stdout
    )
    assert all(path.read_bytes() == data for path, data in before.items())
    shutil.copy(SHOTS[3], folder / "0.png")
    (folder / records(folder)[1]["overlay"]).unlink()
    assert "Skipped 1" in call(folder, "--out", folder, "--jobs", 1).stdout
    assert records(folder)[0]["board"] == list(gridsight.read(SHOTS[3]).state.board)
    assert "Skipped" not in call(folder, "--out", folder, "--jobs", 1, "--combo", 2).stdout
    assert [record["combo"] for record in records(folder)] == [2] * 3


@pytest.mark.parametrize("name", ["index.html", "results.jsonl"])
def test_someone_elses_files_are_not_overwritten(folder, name):
    (folder / name).write_text("mine\n")
    result = call(folder, "--out", folder)
    assert (result.exit_code, (folder / name).read_text()) == (1, "mine\n")
    assert "choose another --out" in result.stderr


def test_the_spaces_in_the_name_of_a_macs_screenshot_stay_spaces(folder, tmp_path):
    name = "Screenshot\u00a02026-01-02 at 9.41.07\u202fAM.png"
    call((folder / "0.png").rename(folder / name), "--out", tmp_path / "out")
    assert table(tmp_path / "out")[0]["file"] == str(folder / name)
    assert f">{name}</h2>" in (tmp_path / "out" / "index.html").read_text(encoding="utf-8")


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    asked = []
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(
        batch.pool, "until_broken", lambda items, _, jobs, __: [asked.append(jobs), items.clear()]
    )
    list(batch.results(batch.uploaded([("a.png", b"")] * 300), Request(), jobs=256))
    assert asked == [61]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids these names")
def test_file_names_stay_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["=1+1.png", '<img src=x onerror="1">.png', "$tally\n#?.png"]
    for name in names:
        shutil.copy(SHOTS[0], name)
    call(*names, "--out", "out", "--jobs", 1)
    out = tmp_path / "out"
    assert {row["file"] for row in table(out)} == {"'=1+1.png", names[1], r"$tally\n#?.png"}
    sheet = (out / "index.html").read_text(encoding="utf-8")
    assert "&lt;img src=x" in sheet and "<img src=x" not in sheet
    assert {record["file"] for record in records(out)} == set(names)


def test_ctrl_c_keeps_what_is_done_and_a_cut_line_is_mended(folder, tmp_path):
    def interrupt(record, skipped):
        raise KeyboardInterrupt

    out = tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        batch.run(batch.find_items([str(folder)]), out, Request(), 1, interrupt)
    assert len(records(out)) == len(table(out)) == 1
    with (out / "results.jsonl").open("a") as journal:
        journal.write('{"file": "cut of')
    assert "Skipped 1" in call(folder, "--out", out, "--jobs", 1).stdout
    assert len(records(out)) == 3


def test_a_full_disk_costs_a_clear_error_and_no_finished_result(folder, tmp_path, monkeypatch):
    out, opening = tmp_path / "out", Path.open

    def full_after_one(path, mode="r", *rest, **options):
        if "w" in mode and (out / "results.jsonl").stat().st_size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return opening(path, mode, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", full_after_one)
        result = call(folder, "--out", out, "--jobs", 1)
    assert (result.exit_code, len(records(out))) == (1, 1)
    assert "No space left" in result.stderr
    assert "Skipped 1" in call(folder, "--out", out, "--jobs", 1).stdout


def test_a_killed_worker_costs_only_what_was_under_way(folder, tmp_path):
    for index in range(3, 9):
        shutil.copy(SHOTS[0], folder / f"{index}.png")
    seen, others = [], set(multiprocessing.active_children())

    def kill_once(record, skipped):
        seen.append(record)
        if len(seen) == 1:
            (set(multiprocessing.active_children()) - others).pop().kill()

    rows = batch.run(batch.find_items([str(folder)]), tmp_path / "out", Request(), 2, kill_once)
    failed = [row for row in rows if row.status == "failed"]
    assert len(rows) == 9
    assert 1 <= len(failed) <= 4
    assert all("run the batch again" in row.message for row in failed)
    assert "9 solved" in call(folder, "--out", tmp_path / "out", "--jobs", 1).stdout
