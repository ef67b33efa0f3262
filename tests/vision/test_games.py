"""What each game's decoder adds."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import gridsight
from gridsight.vision import pieces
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


@pytest.mark.parametrize("rules", ["woodoku", "1010"])
def test_the_boards_size_picks_the_preset(rules):
    image, label = sample(f"blockblast-sibling-{rules}")
    assert read_right(image, label).state.rules == rules
    assert read_right(image, label, rules).state.rules == rules
    with pytest.raises(gridsight.BadPosition):
        gridsight.read(sample("blockblast-classic")[0], rules)


def test_gems_on_the_board_and_on_pieces():
    image, label = sample("blockblast-gems")
    position = read_right(image, label).to_json()
    assert position["targets"] == label["targets"]
    assert position["piece_targets"] == label["piece_targets"]
    assert gridsight.read(sample("blockblast-candy")[0]).state.gems == 0


def test_a_full_line_is_flagged():
    image, label = sample("blockblast-classic")
    for column in range(8):
        copy_cell(image, label, first(label, "#".__eq__), (7, column))
    assert "a line is full" in said(gridsight.read(image))


def test_a_few_blocks_of_a_cut_block_game_are_no_sure_samegame():
    image, label = sample("blockblast-classic")
    empty, block = (image.crop(cell_box(label, *first(label, x.__eq__))) for x in ".#")
    for r, c in np.ndindex(8, 8):
        image.paste(block if r == 5 and c in (3, 4) else empty, cell_box(label, r, c)[:2])
    cut = image.crop((0, 0, image.width, cell_box(label, 6, 0)[1]))
    assert "go on beyond" in said(gridsight.read(cut, "samegame"))


def test_tiles_of_one_colour_and_two_shapes_are_two_kinds():
    kinds = np.random.default_rng(0).integers(4, size=(10, 14))
    kinds[:3, 8:] = -1
    image = Image.new("RGB", (620, 480), (24, 24, 32))
    draw = ImageDraw.Draw(image)
    for r, c in np.argwhere(kinds >= 0).tolist():
        sides, colour = [(32, "crimson"), (4, "crimson"), (32, "gold"), (4, "teal")][kinds[r, c]]
        draw.regular_polygon((50 + 40 * c, 70 + 40 * r, 18), sides, 45, colour)
    board = ["".join("abcd."[kind] for kind in row) for row in kinds]
    assert wrong({"game": "samegame", "board": board}, gridsight.read(image)) is None


@pytest.mark.parametrize("selected", ["white", "grey", "hotpink"])
def test_a_large_selected_group_is_no_colour_of_its_own(selected):
    kinds = np.random.default_rng(0).integers(3, size=(10, 15))
    kinds[3:9, 3:9], kinds[4:8, 4:8], kinds[5:7, 8:12] = 1, 3, 3
    image = Image.new("RGB", (660, 480), (24, 24, 32))
    for r, c in np.ndindex(kinds.shape):
        colour = ["crimson", "gold", "teal", selected][kinds[r, c]]
        ImageDraw.Draw(image).circle((50 + 40 * c, 70 + 40 * r), 18, colour)
    reading = gridsight.read(image, "samegame")
    colours = set("".join(reading.state.board))
    assert len(colours) == 3 or (5, 5) in reading.doubtful


def test_a_match_three_board_is_refused_or_flagged_if_samegame_is_named():
    image, label = sample("samegame-fresh")
    source, rng = image.copy(), np.random.default_rng(0)
    letters, board = sorted(set("".join(label["board"]))), {}
    for r, c in np.ndindex(len(label["board"]), len(label["board"][0])):
        pairs = [[board.get((r - n * a, c - n * b)) for n in (1, 2)] for a, b in ((0, 1), (1, 0))]
        board[r, c] = rng.choice([x for x in letters if [x, x] not in pairs])
        tile = source.crop(cell_box(label, *first(label, board[r, c].__eq__)))
        image.paste(tile, cell_box(label, r, c)[:2])
    with pytest.raises(gridsight.NoBoard):
        gridsight.read(image)
    assert "match-three" in said(gridsight.read(image, "samegame"))
    assert "match-three" not in said(gridsight.read(source))


def test_a_queue_at_the_pictures_edge_is_read():
    image, label = sample("lines-classic")
    top = gridsight.read(image).parts["next"].box[1]
    assert read_right(image.crop((0, top - 2, *image.size)), label).state.next


def test_a_long_queue_that_ends_at_the_pictures_edge_is_sure():
    image, label = sample("lines-classic")
    queue = gridsight.read(image).parts["next"]
    balls = image.crop(queue.box)
    erase(image, around(queue))
    for count in 2, 1:
        image.paste(balls, (image.width - count * balls.width, queue.box[1]))
    read_right(image, label | {"next": 2 * label["next"]})


@pytest.mark.parametrize("name", ["lines-classic", "columns-jewels"])
def test_a_second_thing_like_the_queue_is_flagged(name):
    image, label = sample(name)
    x0, y0, x1, y1 = box = around(gridsight.read(image).parts["next"])
    place = (x0, label["box"][3] + 60) if x1 - x0 > y1 - y0 else (x0, y1 + 120)
    image.paste(ImageOps.mirror(ImageOps.flip(image.crop(box))), place)
    assert "is unclear" in said(gridsight.read(image))


def test_samegame_with_few_tiles_left():
    image, label = sample("samegame-marbles")
    erase(image, cell_box(label, 0, 0, 9, 12))
    erase(image, cell_box(label, 8, 4, 4, 8))
    label["board"] = [row[:4] for row in label["board"][9:]]
    assert wrong(label, gridsight.read(image)) is None


def test_samegame_tiles_that_fall_upward_are_turned_to_match():
    image, label = sample("samegame-flat")
    image.paste(ImageOps.flip(image.crop(label["box"])), label["box"][:2])
    reading = gridsight.read(image, "samegame")
    assert wrong(label, reading) is None
    floor = reading.lattice.centre((reading.lattice.rows - 1, 0))
    assert floor[1] < cell_box(label, 1, 0)[1]


def test_a_floating_samegame_tile_is_flagged():
    image, label = sample("samegame-marbles")
    erase(image, cell_box(label, 9, 5))
    assert "floats" in said(gridsight.read(image))


def test_small_balls_are_arrivals_on_empty_cells():
    image, label = sample("lines-previews")
    arrivals = read_right(image, label).to_json()["arrivals"]
    assert [arrival[:2] for arrival in arrivals] == [arrival[:2] for arrival in label["arrivals"]]


def test_a_finished_line_is_flagged_and_the_position_stays_valid():
    image, label = sample("lines-classic")
    for column in range(5):
        copy_cell(image, label, (0, 0), (6, column))
    reading = gridsight.read(image)
    assert "finished line" in said(reading)
    assert gridsight.parse(reading.state.to_json()) == reading.state


@pytest.mark.parametrize("down", [0, 0.3, 0.7])
def test_a_columns_piece_between_rows(down):
    image, label = sample("columns-jewels")
    box = cell_box(label, 3.4, 5, 3, 1)
    piece = image.crop(box)
    erase(image, box)
    image.paste(piece, cell_box(label, 1 + down, 2)[:2])
    reading = read_right(image, label)
    assert (reading.state.falling.column, reading.state.falling.row) == (2, round(1 + down))


def test_a_solid_ghost_of_the_falling_piece_is_no_part_of_its_stack():
    image, label = sample("columns-blocks")
    piece = image.crop(box := cell_box(label, 0, 5, 3, 1))
    image.paste(image.crop(cell_box(label, 0, 4, 3, 1)), box[:2])
    for row in 1, 6:
        image.paste(piece, cell_box(label, row, 3)[:2])
    reading = gridsight.read(image)
    label["falling"] |= {"column": 3, "row": 1}
    assert wrong(label, reading) is None
    assert set(reading.doubtful) == {(6, 3), (7, 3), (8, 3)}
    assert "where it lands" in said(reading)


def test_columns_with_no_piece_in_the_air_says_so():
    image, label = sample("columns-jewels")
    erase(image, cell_box(label, 3.4, 5, 3, 1))
    assert "no piece is in the air" in said(gridsight.read(image))


@pytest.mark.parametrize("rows", [12, 14])
def test_a_given_size_is_counted_from_the_floor(rows):
    image, label = sample("columns-jewels")
    reading = gridsight.read(image, "columns", size=(rows, 6))
    assert len(reading.state.board) == rows
    assert reading.box[3] == pytest.approx(label["box"][3], abs=6)


@pytest.mark.parametrize("light", [0.35, 0.5])
@pytest.mark.parametrize("name", ["collapse-garden", "collapse-quarry"])
def test_a_red_cube_under_a_touch_is_not_surely_pink(name, light):
    image, label = sample(name)
    box = cell_box(label, *(cell := first(label, "r".__eq__)))
    cube = image.crop(box)
    image.paste(Image.blend(cube, Image.new("RGB", cube.size, "white"), light), box)
    reading = gridsight.read(image)
    assert wrong(label, reading) is None or cell in reading.doubtful


def test_a_collapse_board_that_is_still_falling_is_flagged():
    image, label = sample("collapse-garden")
    image.paste((24, 20, 36), cell_box(label, 0, 3, 2, 1))
    reading = gridsight.read(image)
    assert {(0, 3), (1, 3)} <= set(reading.doubtful)


def test_a_full_board_of_balls_is_never_surely_a_finished_game_of_lines():
    colours = ["crimson", "gold", "royalblue", "seagreen", "purple", "saddlebrown"]
    for seed in range(4):
        kinds = np.random.default_rng(seed).integers(6, size=(9, 9))
        image = Image.new("RGB", (440, 440), "silver")
        for r, c in np.ndindex(kinds.shape):
            ImageDraw.Draw(image).circle((60 + 40 * c, 60 + 40 * r), 16, colours[kinds[r, c]])
        reading = gridsight.read(image)
        assert len(set("".join(reading.state.board))) == 6
        assert reading.state.game == "samegame" or "it may be" in said(reading)


def test_a_queue_that_the_finder_saw_but_that_was_not_read_is_warned_of(monkeypatch):
    image, _ = sample("lines-classic")
    assert gridsight.read(image).state.next
    monkeypatch.setattr(pieces, "ODDS", np.array([0, 0, 0, -4]))
    assert "the queue was not found" in said(gridsight.read(image))


def test_a_block_board_with_no_tray_must_be_more_surely_upright(monkeypatch):
    image, _ = sample("blockblast-classic")
    monkeypatch.setattr("gridsight.vision.upright.PLAINLY", 1.01)
    assert "on its side" in said(gridsight.read(image.crop((0, 200, image.width, 930))))
    assert "on its side" not in said(gridsight.read(image))


@pytest.mark.parametrize("name", ["samegame-fresh", "collapse-garden"])
def test_a_full_board_on_its_side_is_read_with_a_warning(name):
    image, label = sample(name)
    assert "on its side" not in said(gridsight.read(image))
    reading = gridsight.read(image.rotate(90, expand=True))
    assert wrong(label, reading) is None
    assert "on its side" in said(reading)
