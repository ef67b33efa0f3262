import csv
import io
import json
from zipfile import ZipFile

from playwright.sync_api import expect

import gridsight
from gridsight import batch
from gridsight.answers import Request
from gridsight.engine.limits import IMAGE_BYTES, PAGE_BATCH
from gridsight.page.batches.job import WORTH_A_POOL, Job

SHOTS = gridsight.sample_files("blockblast")
MARKUP = "<img src=x onerror=alert(1)> **bold** [link](x) :red[a] `b` $c$ &amp;.png"


def named(name, data):
    return {"name": name, "mimeType": "image/png", "buffer": data}


def test_a_batch_with_a_bad_file_and_a_name_full_of_markup(page, server, tmp_path):
    page.goto(server + "/?view=Batch")
    chooser = page.locator(".chooser input[type=file]").first
    chooser.set_input_files([named(f"{n}.png", b"x") for n in range(PAGE_BATCH + 1)])
    expect(page.get_by_role("alert")).to_contain_text("201 files, and the limit is 200")

    with (tmp_path / "huge.png").open("wb") as huge:
        huge.truncate(IMAGE_BYTES + 1)
    chooser.set_input_files(tmp_path / "huge.png")
    expect(page.locator(".results .failed")).to_contain_text("over 40 MB")

    files = {"good.png": SHOTS[0].read_bytes(), MARKUP: SHOTS[1].read_bytes(), "bad.png": b"\0\1\2"}
    chooser.set_input_files([named(*file) for file in files.items()])
    table = page.locator(".results tbody")
    expect(table.locator("b")).to_have_text(["bad.png", MARKUP, "good.png"])
    expect(table.locator(".failed")).to_contain_text("This is not an image")
    expect(table.locator(".solved img[src^='data:image/jpeg']")).to_have_count(2)
    expect(table.locator("a, strong, code, [onerror], img[src=x]")).to_have_count(0)
    assert table.bounding_box()["width"] <= page.viewport_size["width"]

    with page.expect_download() as saved:
        page.get_by_role("button", name="Download the ZIP").click()
    with ZipFile(saved.value.path()) as archive:
        records = [json.loads(line) for line in archive.read("results.jsonl").splitlines()]
        assert [record["file"] for record in records] == list(files)
        assert {record["overlay"] for record in records[:2]} < set(archive.namelist())
        assert b"<img src=x" not in archive.read("index.html")

    for view, part in (("Inspect", ".matrix"), ("Hints", ".plan .stage")):
        page.reload()
        table.locator("tr").last.get_by_role("button", name=view).click()
        expect(page.locator(part)).to_be_visible()
        page.get_by_role("radio", name="Batch").click()
        expect(table).to_be_visible()


def test_the_zip_of_a_pool_holds_what_the_command_writes(tmp_path):
    shots = (SHOTS * 2)[:WORTH_A_POOL]
    files = [(shot.name, shot.read_bytes()) for shot in shots]
    job = Job(files)
    batch.run(batch.uploaded(files), tmp_path, Request(), jobs=1)
    assert job.done.wait(120)
    written = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")]
    with ZipFile(io.BytesIO(job.archive)) as archive:
        assert sorted(archive.namelist()) == sorted(written)
        rows = csv.DictReader(archive.read("results.csv").decode("utf-8-sig").splitlines())
        assert [row["status"] for row in rows] == ["solved"] * len(shots)
