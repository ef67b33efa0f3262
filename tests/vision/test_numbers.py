"""The score and the moves left: read, or left out."""

import pytest
from PIL import Image, ImageDraw

import gridsight
from gridsight.vision import numbers
from gridsight.vision.crops import scaling
from tests.vision.pictures import erase, read_right, sample


def test_a_covered_score_is_left_out():
    image, label = sample("blockblast-classic")
    erase(image, (200, 180, 450, 300))
    assert read_right(image, label).score is None


@pytest.mark.parametrize("side", [-1, 1])
def test_a_score_with_a_button_over_one_end_is_left_out(side):
    image, label = sample("blockblast-classic")
    erase(image, (200, 180, 450, 300))
    pen = ImageDraw.Draw(image)
    pen.text((325, 225), "64820", "white", anchor="mm", font_size=64)
    assert read_right(image, label).score == 64820
    pen.circle((325 + 90 * side, 225), 45, (235,) * 3, (50,) * 3, 20)
    assert read_right(image, label).score is None


@pytest.mark.parametrize(
    "line", ["Score: 731", "731 points", "Score: 731     Best: 9052", "Level: 4     Score: 731"]
)
@pytest.mark.parametrize("size", [24, 36])
def test_a_score_in_a_line_of_text(line, size):
    image, label = sample("blockblast-classic")
    image.paste(image.getpixel((5, 960)), (0, 0, image.width, label["box"][1] - 30))
    ImageDraw.Draw(image).text((325, 240), line, "white", anchor="mm", font_size=size)
    assert read_right(image, label).score == 731


@pytest.mark.parametrize("away", [-52, 52])
def test_a_small_line_with_the_best_is_not_the_scores_caption(away):
    image, label = sample("blockblast-classic")
    image.paste(image.getpixel((5, 960)), (0, 0, image.width, label["box"][1] - 30))
    pen = ImageDraw.Draw(image)
    pen.text((325, 200), "731", "white", anchor="mm", font_size=64)
    pen.text((325, 200 + away), "Best: 9052", "white", anchor="mm", font_size=22)
    assert read_right(image, label).score == 731


@pytest.mark.parametrize("lines", [-1, 1])
def test_a_number_is_found_from_a_mark_on_the_next_line(monkeypatch, lines):
    image, label = sample("blockblast-classic")
    image.paste(image.getpixel((5, 960)), (0, 0, image.width, label["box"][1] - 30))
    ImageDraw.Draw(image).text((325, 200), "Score: 731", "white", anchor="mm", font_size=36)
    exact, miss = numbers.frame_of, scaling(0, 2.6 * lines, 1, 1)
    monkeypatch.setattr(numbers, "frame_of", lambda *spot: exact(*spot) @ miss)
    assert read_right(image, label).score == 731


@pytest.mark.parametrize(("text", "score"), [("1010", None), ("1016", 1016)])
def test_the_title_of_1010_is_no_score(text, score):
    image, label = sample("blockblast-sibling-1010")
    top = label["box"][1]
    image.paste("black", (0, 0, image.width, top - 30))
    ImageDraw.Draw(image).text(
        (image.width / 2, top - 90), text, "white", anchor="mm", font_size=56
    )
    assert read_right(image, label).score == score


def test_a_clock_is_no_score():
    image, label = sample("blockblast-classic")
    erase(image, (200, 180, 450, 300))
    ImageDraw.Draw(image).text((325, 240), "11:38", "white", anchor="mm", font_size=56)
    assert read_right(image, label).score is None


@pytest.mark.parametrize(("caption", "moves"), [("Moves: 28", 28), ("Score: 28", None)])
def test_a_score_is_no_count_of_moves(caption, moves):
    image, label = sample("collapse-quarry")
    image.paste("#203060", (0, 0, image.width, label["box"][1] - 40))
    middle = image.width / 2, label["box"][1] - 130
    ImageDraw.Draw(image).text(middle, caption, "white", anchor="mm", font_size=56)
    assert read_right(image, label, "collapse").state.moves == moves


@pytest.mark.parametrize("sheet", [None, "#222", "#f4f4f4"])
@pytest.mark.parametrize("side", [0, 2], ids=["left", "right"])
@pytest.mark.parametrize(("edge", "score"), [(-30, 64820), (25, None), (37, None), (45, None)])
def test_a_score_that_runs_into_an_edge_is_left_out(edge, score, side, sheet):
    image, label = sample("blockblast-classic")
    image.paste(image.getpixel((5, 960)), (0, 0, image.width, label["box"][1] - 30))
    pen, place = ImageDraw.Draw(image), (image.width / 2 + 140 * (side - 1), 225)
    pen.text(place, "64820", "white", anchor="mm", font_size=64)
    kept = [0, 0, *image.size]
    end = pen.textbbox(place, "64820", anchor="mm", font_size=64)[side]
    kept[side] = round(end + edge * (1 - side))
    shown = image.crop(kept)
    if sheet:
        shown = Image.new("RGB", image.size, sheet)
        shown.paste(image.crop(kept), kept)
    assert gridsight.read(shown, "blockblast").score == score


@pytest.mark.parametrize(("role", "moves"), [(0.68, None), (0.9, 1)])
def test_a_clear_number_that_is_only_likely_the_moves_is_left_out(monkeypatch, role, moves):
    image, label = sample("collapse-quarry")
    monkeypatch.setattr(numbers, "number_near", lambda *place: (role, "1"))
    assert read_right(image, label, "collapse").state.moves == moves
