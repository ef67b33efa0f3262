"""A block game's pieces and their slots."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps

import gridsight
from gridsight.vision import context
from gridsight.vision.crops import mapped
from gridsight.vision.locate import PIECE, TRAY_COVER, View
from gridsight.vision.picture import Picture
from gridsight.vision.pieces import Piece
from gridsight.vision.reading import Hint
from gridsight.vision.upright import upright
from tests.vision.pictures import (
    around,
    cell_box,
    copy_cell,
    erase,
    first,
    read_right,
    said,
    sample,
    wrong,
)


@pytest.mark.parametrize("used", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)])
def test_pieces_keep_their_slots(used):
    image, label = sample("blockblast-classic")
    parts = gridsight.read(image).parts
    for slot in used:
        erase(image, around(parts[f"piece {slot}"]))
        label["pieces"][slot] = None
    read_right(image, label)


@pytest.mark.parametrize("used", [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2)])
def test_pieces_keep_their_slots_in_a_tray_centred_on_the_page(used):
    image, label = sample("blockblast-classic")
    page = Image.new("RGB", (image.width + 280, image.height), image.getpixel((5, 960)))
    page.paste(image.crop((0, 0, image.width, 930)))
    for slot, part in enumerate(gridsight.read(image).parts.values()):
        if slot in used:
            label["pieces"][slot] = None
        else:
            x0, y0, *_ = box = around(part)
            page.paste(image.crop(box), (x0 + 140, y0))
    reading = gridsight.read(page)
    if reading.to_json()["pieces"] != label["pieces"]:  # one piece alone can suit either middle
        assert len(used) == 2
        assert "their order" in said(reading)


@pytest.mark.parametrize("used", [0, 2])
@pytest.mark.parametrize("pitch", [400, 480])
def test_large_pieces_keep_their_slots_in_a_tray_wider_than_the_board(used, pitch):
    image, label = sample("blockblast-classic")
    page = Image.new("RGB", (image.width + 900, 1450), image.getpixel((5, 960)))
    page.paste(image.crop((0, 0, image.width, 930)), (450, 0))
    label["pieces"][used] = None
    for slot, part in enumerate(gridsight.read(image).parts.values()):
        piece = ImageOps.scale(image.crop(around(part)), 1.9)
        x = page.width // 2 + (slot - 1) * pitch - piece.width // 2
        if slot != used:
            page.paste(piece, (x, 1190 - piece.height // 2))
    assert wrong(label, gridsight.read(page)) is None


def test_a_tray_beside_the_board():
    image, label = sample("blockblast-classic")
    wide = Image.new("RGB", (1100, 800), image.getpixel((5, 960)))
    wide.paste(image.crop((0, 200, image.width, 930)), (60, 0))
    for slot, part in enumerate(gridsight.read(image).parts.values()):
        piece = image.crop(around(part))
        wide.paste(piece, (880 - piece.width // 2, 230 + 190 * slot - piece.height // 2))
    read_right(wide, label)


def test_a_crop_of_the_board_has_no_tray():
    image, label = sample("blockblast-classic")
    assert read_right(image.crop((0, 200, image.width, 930)), label | {"pieces": None}).parts == {}


def test_a_dragged_piece_is_flagged():
    image, label = sample("blockblast-classic")
    erase(image, around(gridsight.read(image).parts["piece 2"]))
    block = image.crop(cell_box(label, *first(label, "#".__eq__)))
    for n in range(4):
        image.paste(block, cell_box(label, 0.4, 1.35 + n)[:2])
    assert "dragged" in said(gridsight.read(image))


def test_a_window_over_a_slot_is_flagged():
    image, _ = sample("blockblast-classic")
    x0, y0, x1, y1 = gridsight.read(image).parts["piece 2"].box
    ImageDraw.Draw(image).rounded_rectangle((x0 - 20, y0 - 90, x1 + 30, y1 + 120), 16, "#1c1c20")
    assert "tray" in said(gridsight.read(image))


def button(image, x, y):
    ImageDraw.Draw(image).circle((x, y), 45, (235,) * 3, (50,) * 3, 20)


def test_a_button_over_the_end_of_a_piece_is_flagged():
    image, _ = sample("blockblast-classic")
    _, y0, x1, y1 = gridsight.read(image).parts["piece 2"].box
    button(image, x1, (y0 + y1) / 2)
    assert "tray" in said(gridsight.read(image))


@pytest.mark.parametrize(("blocks", "covered"), [(0.5, True), (1.6, False)])
def test_only_a_cover_that_touches_a_piece_of_a_full_tray_counts(monkeypatch, blocks, covered):
    image, _ = sample("blockblast-classic")
    piece = gridsight.read(image).parts["piece 1"]
    height, chances = piece.point(piece.rows + blocks, 0)[1], View.chances

    def with_a_strip(view, channel):
        found = chances(view, channel)
        if channel == TRAY_COVER:
            found[int(mapped(np.linalg.inv(view.matrix), 0, height)[1])] = 1
        return found

    monkeypatch.setattr(View, "chances", with_a_strip)
    assert ("covers the tray" in said(gridsight.read(image))) == covered


@pytest.mark.parametrize(("blocks", "covered"), [(0, True), (2, False)])
def test_only_a_toast_that_touches_a_piece_of_a_full_tray_counts(blocks, covered):
    image, label = sample("blockblast-classic")
    lowest = max(gridsight.read(image).parts.values(), key=lambda part: part.box[3])
    x, y = lowest.point(lowest.rows + blocks, lowest.columns / 2)
    ImageDraw.Draw(image).rounded_rectangle((x - 140, y, x + 140, y + 70), 20, "#444")
    reading = gridsight.read(image)
    assert (wrong(label, reading), "tray" in said(reading)) == (None, covered)


@pytest.mark.parametrize(("blocks", "covered"), [(0, True), (4, False)])
def test_only_a_button_in_line_with_the_pieces_can_hide_a_used_slot(blocks, covered):
    image, label = sample("blockblast-classic")
    piece = gridsight.read(image).parts["piece 2"]
    erase(image, around(piece))
    button(image, *piece.point(piece.rows / 2 + blocks, piece.columns / 2))
    reading = gridsight.read(image)
    assert reading.to_json()["pieces"] == [*label["pieces"][:2], None]
    assert ("tray" in said(reading)) == covered


@pytest.mark.parametrize("missed", [0, 1, 2])
def test_a_piece_that_the_finder_missed_is_not_taken_for_a_used_slot(monkeypatch, missed):
    image, _ = sample("blockblast-classic")
    peaks = View.peaks

    def all_but_one(view, channel, most):
        found = peaks(view, channel, most)
        if channel == PIECE:
            found = sorted(found[:3], key=lambda spot: spot.x)
            del found[missed]
        return found

    monkeypatch.setattr(View, "peaks", all_but_one)
    reading = gridsight.read(image)
    assert len(reading.parts) == 2
    assert "the tray is unclear" in said(reading)


def with_cards(lefts, side, shown):
    """The sample's board over a row of cards. `shown` puts a piece of its tray on some of them."""
    image, label = sample("blockblast-classic")
    parts, page = gridsight.read(image).parts, Image.new("RGB", (1500, 1300), (30, 40, 80))
    page.paste(image.crop((0, 0, image.width, 930)), (425, 0))
    for card, left in lefts.items():
        page.paste(image.getpixel((5, 1078)), (left, 980, left + side, 980 + side))
        if card in shown:
            piece = image.crop(around(parts[f"piece {shown[card]}"]))
            page.paste(piece, (left + (side - piece.width) // 2, 980 + (side - piece.height) // 2))
    return page, label


@pytest.mark.parametrize("slot", [0, 1, 2])
@pytest.mark.parametrize(("left", "side"), [(460, 140), (285, 300)])
def test_cards_show_the_slot_of_a_lone_piece_in_a_narrow_or_a_wide_tray(left, side, slot):
    page, label = with_cards({n: left + (side + 15) * n for n in range(3)}, side, {slot: 1})
    pieces = [label["pieces"][1] if n == slot else None for n in range(3)]
    assert wrong(label | {"pieces": pieces}, gridsight.read(page)) is None


def test_a_piece_in_a_place_for_holding_one_is_flagged():
    page, _ = with_cards({n: 305 + 230 * n for n in range(4)}, 200, {0: 0, 1: 1, 3: 2})
    assert "the tray is unclear" in said(gridsight.read(page))


def with_a_second_row(used):
    """The sample, over a copy of its whole tray on another ground."""
    image, label = sample("blockblast-classic")
    parts, page = gridsight.read(image).parts, Image.new("RGB", (image.width, 1420), "#2a4a3a")
    page.paste(image.crop((0, 0, image.width, 1200)))
    for slot, part in enumerate(parts.values()):
        x0, y0, *_ = box = around(part)
        page.paste(ImageOps.flip(image.crop(box)), (x0, y0 + 230))
        if slot in used:
            erase(page, box)
            label["pieces"][slot] = None
    return gridsight.read(page), label


@pytest.mark.parametrize("used", [(), (0,), (1,), (2,), (0, 1), (0, 2), (1, 2)])
def test_an_advertisements_pieces_never_pass_for_the_trays(used):
    reading, label = with_a_second_row(used)
    assert wrong(label, reading) is None or "tray" in said(reading)


def faded(image, slot, opacity):
    part = image.crop(box := around(gridsight.read(image).parts[f"piece {slot}"]))
    ground = Image.new("RGB", part.size, part.getpixel((0, 0)))
    image.paste(Image.blend(ground, part, opacity), box)


@pytest.mark.parametrize("name", ["blockblast-classic", "blockblast-wood", "blockblast-neon"])
@pytest.mark.parametrize("opacity", [0.2, 0.3, 0.45])
def test_a_piece_that_faded_once_it_was_used_is_left_out(name, opacity):
    image, label = sample(name)
    faded(image, 1, opacity)
    reading = gridsight.read(image)
    assert reading.to_json()["pieces"] == [label["pieces"][0], None, label["pieces"][2]]
    assert "faded" in said(reading)


def test_a_piece_that_is_dimmed_as_it_fits_nowhere_is_kept():
    image, label = sample("blockblast-classic")
    block = first(label, "#".__eq__)
    board = np.array([list(row) for row in label["board"]])
    for cell in np.argwhere((np.indices(board.shape).sum(0) % 2 == 0) & (board == ".")):
        copy_cell(image, label, block, cell)
        board[*cell] = "#"
    faded(image, 1, 0.3)
    read_right(image, label | {"board": ["".join(row) for row in board]})


@pytest.mark.parametrize("stretch", [1.4, 1.5])
def test_a_piece_with_oblong_blocks_is_unclear(stretch):
    image, _ = sample("blockblast-classic")
    x0, y0, x1, y1 = box = around(gridsight.read(image).parts["piece 1"])
    piece = image.crop(box).resize((x1 - x0, round((y1 - y0) / stretch)))
    erase(image, box)
    image.paste(piece, (x0, (y0 + y1 - piece.height) // 2))
    assert said(gridsight.read(image)).startswith("the tray is unclear")


def test_the_halves_of_a_piece_with_a_gap_are_not_surely_two_pieces():
    image, _ = sample("blockblast-wood")
    parts = gridsight.read(image).parts
    bar = image.crop(box := around(parts["piece 2"]))
    erase(image, box)
    erase(image, around(parts["piece 1"]))
    for side in -1, 1:
        image.paste(bar, (box[0] + round(side * parts["piece 2"].pitch), box[1]))
    assert "tray" in said(gridsight.read(image))


def test_a_piece_in_two_parts_is_unclear():
    image, _ = sample("blockblast-classic")
    seen = upright(Picture(np.asarray(image)), Hint()).seen
    cells = seen.around.part(1, 1, 3, 5)
    outputs = np.full_like(cells.outputs, -9)
    for middle, legible in (9, True), (-9, False):
        outputs[1, 1:4, context.INSIDE] = 9, middle, 9
        looks = np.broadcast_to(20 * outputs[..., :1], cells.traits.shape)
        piece = Piece.of(replace(cells, outputs=outputs, traits=looks), 0.9)
        assert (piece.legible > 0.9) == legible


def test_a_piece_cut_by_the_pictures_edge_is_flagged():
    image, _ = sample("blockblast-paper")
    _, y0, _, y1 = gridsight.read(image).parts["piece 1"].box
    assert "tray" in said(gridsight.read(image.crop((0, 0, image.width, y0 + 0.85 * (y1 - y0)))))


@pytest.mark.parametrize("half", [32, 40, 48])
def test_a_square_with_no_seams_is_flagged(half):
    image, _ = sample("blockblast-classic")
    for part in gridsight.read(image).parts.values():
        erase(image, around(part))
    image.paste((20, 200, 220), (325 - half, 1078 - half, 325 + half, 1078 + half))
    assert said(gridsight.read(image)).startswith("the tray is unclear")


@pytest.mark.parametrize("side", [56, 66, 76])
def test_single_blocks_with_a_gloss_never_pass_for_four(side):
    image, label = sample("blockblast-classic")
    gloss = ImageOps.colorize(Image.radial_gradient("L"), "#9df", "#4af").resize((side, side))
    for slot, part in enumerate(gridsight.read(image).parts.values()):
        erase(image, around(part))
        image.paste(gloss, (145 + 180 * slot - side // 2, 1078 - side // 2))
    reading = gridsight.read(image)
    assert wrong(label | {"pieces": [["#"]] * 3}, reading) is None or "tray" in said(reading)


@pytest.mark.parametrize("side", [3, 4])
def test_the_empty_cells_of_a_ruled_slot_are_no_blocks(side):
    image, rng = Image.new("RGB", (380, 700), "white"), np.random.default_rng(0)

    def ruled(blocks, x, y, pitch):
        for (r, c), block in np.ndenumerate(blocks):
            left, top = x + c * pitch, y + r * pitch
            cell = left, top, left + pitch, top + pitch
            ImageDraw.Draw(image).rectangle(cell, "lightseagreen" if block else "white", "black")

    ruled(board := rng.random((9, 9)) < 0.3, 10, 80, 40)
    for slot in range(3):
        ruled(np.pad(np.ones((2, 2)), (0, side - 2)), 20 + 120 * slot, 520, 81 // side)
    reading = gridsight.read(image)
    assert [[code == "#" for code in row] for row in reading.state.board] == board.tolist()
    assert reading.to_json()["pieces"] == [["##", "##"]] * 3


@pytest.mark.parametrize("name", ["blockblast-classic", "blockblast-wood", "blockblast-paper"])
def test_a_blurred_tray_is_flagged_and_a_soft_one_is_not(name):
    image, label = sample(name)
    pitch = gridsight.read(image).parts["piece 0"].pitch
    read_right(image.filter(ImageFilter.GaussianBlur(pitch / 20)), label)
    assert "blurred" in said(gridsight.read(image.filter(ImageFilter.GaussianBlur(pitch / 5))))


def test_a_crop_through_the_top_of_the_tray_is_flagged():
    image, _ = sample("blockblast-classic")
    top = min(part.box[1] for part in gridsight.read(image).parts.values())
    reading = gridsight.read(image.crop((0, 0, image.width, top + 4)))
    assert reading.state.pieces is None
    assert "no piece was found" in said(reading)
