"""Hints and Inspect, as a player uses them."""

import base64
import io
import json
from random import Random
from urllib.parse import unquote

import pytest
from PIL import Image
from playwright.sync_api import expect

import gridsight
from bench.browser import PHONE
from gridsight.engine.limits import IMAGE_BYTES

SHOTS = gridsight.sample_files("blockblast")
BREAKABLE = str.maketrans("\u00a0", " ", "\u2060")
SEND = """([kind, encoded]) => {
  const transfer = new DataTransfer();
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  transfer.items.add(new File([bytes], "image.png", { type: "image/png" }));
  document.body.dispatchEvent(kind === "paste"
    ? new ClipboardEvent("paste", { clipboardData: transfer, bubbles: true })
    : new DragEvent("drop", { dataTransfer: transfer, bubbles: true, cancelable: true }));
}"""


def label(shot):
    return json.loads(shot.with_suffix(".json").read_text())


def settle(page):
    expect(page.locator(".hints")).to_have_attribute("aria-busy", "false")


def choose(page, file):
    page.locator(".hints input[type=file]").first.set_input_files(file)


def upload(page, file):
    choose(page, file)
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def answer(page):
    """The JSON that the page offers for download."""
    settle(page)
    link = page.locator("a[download$=json]").get_attribute("href")
    return json.loads(unquote(link.partition(",")[2]))


def cell(page, r, c):
    return page.locator(f".editor [data-cell='{r},{c}']")


def png(image, name="made.png"):
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return {"name": name, "mimeType": "image/png", "buffer": buffer.getvalue()}


def small_targets(page):
    sizes = page.locator("button, a.button, select, .field input").evaluate_all(
        "all => all.map(e => [e.textContent, e.offsetWidth, e.offsetHeight])"
    )
    return [name for name, width, height in sizes if 0 < min(width, height) < 40]


@pytest.fixture
def hints(page, server):
    page.goto(server)
    settle(page)
    return page


def test_an_upload_shows_the_moves_with_no_click_and_no_scrolling(hints):
    assert not small_targets(hints)
    with hints.expect_file_chooser() as chooser:
        hints.get_by_role("button", name="Choose a screenshot").click()
    chooser.value.set_files(SHOTS[0])
    for part in (".plan .stage", ".sentence", ".actions", ".tally input", ".bar .primary"):
        expect(hints.locator(part)).to_be_in_viewport(ratio=1)
    hints.locator(".tally input").click(trial=True)  # and the bar does not cover it
    assert hints.locator(".brand").bounding_box()["y"] >= 0
    assert not small_targets(hints)
    shown = answer(hints)
    assert (shown["board"], shown["pieces"]) == (
        label(SHOTS[0])["board"],
        label(SHOTS[0])["pieces"],
    )

    pictures = {hints.locator(".plan .stage img").get_attribute("src")}
    rules = gridsight.GAMES["blockblast"].rules
    plan = rules.replay(gridsight.parse(shown), map(rules.move_from_json, shown["plan"]["steps"]))
    for number, words in enumerate(gridsight.explain(plan), 1):
        press(hints, "Next move")
        expect(hints.locator(".sentence")).to_contain_text(f"Move {number} of 3")
        assert hints.locator(".sentence").inner_text().translate(BREAKABLE).endswith(words)
        pictures.add(hints.locator(".plan .stage img").get_attribute("src"))
    assert len(pictures) == 4

    with hints.expect_download() as saved:
        hints.get_by_role("link", name="Picture").click()
    assert Image.open(saved.value.path()).width > 400
    with hints.expect_download() as saved:
        hints.get_by_role("link", name="JSON").click()
    assert json.loads(saved.value.path().read_text(encoding="utf-8")) == shown


def test_a_paste_or_a_drop_replaces_the_last_screenshot_and_a_bad_file_does_not(hints, tmp_path):
    for kind, shot in (("paste", SHOTS[1]), ("drop", SHOTS[2])):
        hints.evaluate(SEND, [kind, base64.b64encode(shot.read_bytes()).decode()])
        assert answer(hints)["board"] == label(shot)["board"]
    good = answer(hints)
    for data, cause in (
        (SHOTS[0].read_bytes()[:3000], "cut off or damaged"),
        (b"", "empty"),
        (bytes(IMAGE_BYTES + 1), "over 40 MB"),
    ):
        (tmp_path / "bad.png").write_bytes(data)
        upload(hints, tmp_path / "bad.png")
        expect(hints.get_by_role("alert")).to_contain_text(cause)
        expect(hints.locator(".plan .stage")).to_be_visible()
        assert answer(hints) == good
    (tmp_path / "large.png").write_bytes(SHOTS[0].read_bytes() + bytes(3 * 2**20))
    upload(hints, tmp_path / "large.png")  # it goes through the uploader, and not in a message
    assert answer(hints)["board"] == label(SHOTS[0])["board"]
    expect(hints.get_by_role("alert")).to_have_count(0)


def test_twenty_quick_taps_are_all_kept_and_undone_one_by_one(hints):
    press(hints, "Block Blast")
    cells = [(r, c) for r in range(4) for c in range(5)]
    boxes = [cell(hints, *at).bounding_box() for at in cells]
    assert min(box["width"] for box in boxes) >= 40
    for box in boxes:  # by place, so a board that shifted under the finger would fail too
        hints.mouse.click(box["x"] + 20, box["y"] + 20)
    assert answer(hints)["board"] == ["#####..."] * 4 + ["........"] * 4
    hints.get_by_role("button", name="Undo").click(click_count=7)
    assert answer(hints)["board"] == ["#####..."] * 2 + ["###....."] + ["........"] * 5


def test_a_correction_changes_the_plan(hints):
    upload(hints, SHOTS[0])
    before = answer(hints)
    step = before["plan"]["steps"][0]
    r, c = step["at"][0], step["at"][1] + before["pieces"][step["piece"]][0].index("#")
    press(hints, "Correct")
    cell(hints, r, c).click()
    after = answer(hints)
    assert after["board"][r][c] == "#"
    assert after["plan"]["steps"][0] != step
    expect(hints.locator(".editor .changed")).to_have_count(1)
    expect(hints.locator(".plan .stage .chosen")).to_have_count(1)
    assert hints.locator(".plan .stage").bounding_box()["width"] > 200

    press(hints, "Left piece")
    hints.locator("[data-shape='#../.#./..#']").click()
    assert answer(hints)["pieces"][0] == ["#..", ".#.", "..#"]
    cell(hints, 0, 0).click()
    assert answer(hints)["pieces"][0] == ["#.", ".#"]
    for _ in range(3):
        press(hints, "Undo")
    assert answer(hints) == before

    press(hints, "Show the moves")
    stage = hints.locator(".plan .stage")
    stage.click(position={"x": stage.bounding_box()["width"] * 0.55, "y": 150})
    tapped = answer(hints)["board"]
    assert sum(a != b for a, b in zip("".join(tapped), "".join(before["board"]), strict=True)) == 1


def test_a_reload_or_a_dropped_tab_loses_nothing(visitor, server):
    page = visitor(**PHONE)
    page.goto(server)
    upload(page, SHOTS[0])
    page.get_by_label("Goal").select_option("survive")
    settle(page)
    press(page, "Next move")
    before, address = answer(page), page.url
    page.close()
    page = visitor(**PHONE)
    page.goto(address)
    assert answer(page) == before
    expect(page.locator(".sentence")).to_contain_text("Move 1 of 3")
    page.goto(server)  # a new visit, in the same browser
    settle(page)
    upload(page, SHOTS[1])
    assert answer(page)["goal"] == "survive"


def mark_corners(page, box, size):
    stage = page.locator(".corners .stage")
    scale = stage.bounding_box()["width"] / size[0]
    for x, y in (box[:2], box[2:]):
        stage.click(position={"x": x * scale + 1, "y": y * scale - 1})
    page.locator(".corners").get_by_label("Game").select_option("blockblast")
    press(page, "Read this grid")


def test_corners_are_marked_where_no_grid_or_the_wrong_one_is_found(hints):
    upload(hints, png(Image.new("RGB", (400, 700), "teal")))
    expect(hints.get_by_role("alert")).to_contain_text("board was found")
    expect(hints.get_by_role("alert")).not_to_contain_text("--")
    expect(hints.get_by_role("button", name="Read this grid")).to_be_disabled()
    expect(hints.locator(".corners .stage")).to_be_in_viewport(ratio=1)

    large, small = (Image.open(shot) for shot in SHOTS[:2])
    both = Image.new("RGB", (large.width + small.width * 2 // 3, large.height))
    both.paste(large)
    both.paste(small.resize((small.width * 2 // 3, small.height * 2 // 3)), (large.width, 0))
    upload(hints, png(both))
    if hints.locator(".plan").is_visible():
        press(hints, "Mark the grid")
    x0, y0, x1, y1 = (edge * 2 / 3 for edge in label(SHOTS[1])["box"])
    mark_corners(hints, (x0 + large.width, y0, x1 + large.width, y1), both.size)
    assert answer(hints)["board"] == label(SHOTS[1])["board"]


def test_i_played_these_leaves_only_the_new_pieces_to_enter(visitor, server):
    page = visitor(**PHONE)
    page.goto(server)
    page.locator(f"[data-sample='{SHOTS[0].name}']").click()
    page.get_by_label("Goal").select_option("survive")
    page.locator(".tally input").fill("4")
    page.locator(".tally input").press("Enter")
    before = answer(page)
    assert before["goal"] == "survive"
    assert before["combo"] >= 4
    expect(page.locator(".tally input")).to_have_value("4")
    rules = gridsight.GAMES["blockblast"].rules
    moves = map(rules.move_from_json, before["plan"]["steps"])
    end = rules.replay(gridsight.parse(before), moves).end

    press(page, "I played these")
    for shape in ("#", "##", "#/#"):
        page.locator(f"[data-shape='{shape}']").click()
    press(page, "Board")
    press(page, "◆ Mark gems")
    cell(page, 2, 3).click()
    press(page, "Middle piece")
    cell(page, 0, 1).click()
    after = answer(page)
    assert (after["board"], after["combo"], after["goal"]) == (
        list(end.board),
        end.combo,
        "survive",
    )
    assert (after["pieces"], after["targets"]) == ([["#"], ["##"], ["#", "#"]], [[2, 3]])
    assert after["piece_targets"] == [[], [[0, 1]], []]
    assert len(after["plan"]["steps"]) == 3


def test_a_field_that_has_the_focus_shows_the_next_positions_value(visitor, server):
    page = visitor(**PHONE)
    page.goto(server)
    upload(page, SHOTS[0])
    page.locator(".tally input").fill("4")
    page.locator(".tally input").press("Enter")
    assert answer(page)["combo"] == 5
    upload(page, SHOTS[1])
    expect(page.locator(".tally input")).to_be_focused()
    expect(page.locator(".tally input")).to_have_value("")


def test_a_long_plan_is_stepped_through_and_tiles_come_from_a_palette(visitor, server):
    page = visitor(**PHONE)
    page.goto(server)
    deal = gridsight.GAMES["samegame"].rules.new({"rules": "standard"}, Random(0))
    upload(page, {"name": "a.txt", "mimeType": "text/plain", "buffer": deal.to_text().encode()})
    before = answer(page)
    steps = before["plan"]["steps"]
    assert len(steps) > 30
    page.get_by_role("button", name="Next move").click(click_count=len(steps) - 1)
    row, column = (at + 1 for at in steps[-1]["tap"])
    expect(page.locator(".sentence")).to_contain_text(f"Move {len(steps)} of {len(steps)}")
    expect(page.locator(".sentence")).to_contain_text(f"row {row}, column {column}")
    expect(page.locator(".stage.late")).to_have_count(0)

    press(page, "Correct")
    bottom = len(before["board"]) - 1
    cell(page, bottom, 0).click()
    press(page, "empty")
    expect(page.locator(".fault")).to_be_visible()  # the tiles above it float
    other = next(x for x in before["board"][bottom] if x != before["board"][bottom][0])
    press(page, f"colour {other}")
    cell(page, bottom, 0).click()
    assert answer(page)["board"][bottom][0] == other


def test_inspect_shows_the_reading_that_hints_used(hints):
    upload(hints, SHOTS[0])
    shown, reading = answer(hints), gridsight.read(SHOTS[0])
    hints.get_by_role("radio", name="Inspect").click()
    entries = hints.locator(".matrix td")
    expect(entries).to_have_text(list("".join(shown["board"])))
    expect(hints.locator("figcaption")).to_have_text(list(reading.masks))
    entries.nth(8 * 2 + 5).click()
    evidence = reading.evidence[2, 5]
    for fact in ("Row 3, column 6", evidence.method, f"{round(100 * evidence.ratio)} %"):
        expect(hints.locator(".evidence")).to_contain_text(fact)
    expect(hints.locator(".close-up circle")).to_have_count(len(evidence.samples))

    hints.get_by_role("radio", name="Hints").click()
    assert answer(hints) == shown
    upload(hints, SHOTS[1])
    assert answer(hints)["board"] == label(SHOTS[1])["board"]


def test_eight_visitors_at_once_each_get_their_own_answer(visitor, server):
    shots = [*SHOTS, *gridsight.sample_files("lines"), *gridsight.sample_files("columns")][:8]
    expected = [gridsight.read(shot).state.to_json()["board"] for shot in shots]
    assert len(set(map(str, expected))) == 8
    pages = [visitor(**PHONE) for _ in shots]
    for page in pages:
        page.goto(server, wait_until="commit")
    for page in pages:
        settle(page)
    for page, shot in zip(pages, shots, strict=True):
        choose(page, {"name": "shot.png", "mimeType": "image/png", "buffer": shot.read_bytes()})
    answers = [answer(page) for page in pages]
    assert [shown["board"] for shown in answers] == expected
    assert all(shown["plan"]["steps"] for shown in answers)
