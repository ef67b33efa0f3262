import pytest

from gridsight.labels import mismatch

LINES = {"game": "lines", "board": ["ab.", "?ba"], "next": "abc"}
BLOCKS = {"game": "blockblast", "board": ["#?"], "pieces": [["#"], None, None]}


@pytest.mark.parametrize(
    ("label", "change", "wrong"),
    [
        (LINES, {"board": ["ca.", ".ac"], "next": "eac"}, None),
        (LINES, {"board": ["aa.", ".aa"]}, "row 1, column 2"),
        (LINES, {"board": ["ab.", ".bc"]}, "row 2, column 3"),
        (LINES, {"board": ["abc", ".ba"]}, "row 1, column 3"),
        (LINES, {"board": ["ab."]}, "the board's size"),
        (LINES, {"next": "abb"}, "next"),
        (LINES, {"game": "columns"}, "read as columns"),
        (LINES | {"game": "columns"}, {"next": "bac"}, "next"),
        (BLOCKS, {"board": ["#."]}, None),
        (BLOCKS, {"board": [".."]}, "row 1, column 1"),
        (BLOCKS, {"pieces": None}, "pieces"),
        (BLOCKS, {"error": "no board"}, "not read"),
        ({"game": None}, {"error": "no board"}, None),
        ({"game": None}, BLOCKS, "a board was read where there is none"),
        ({"game": "samegame", "board": ["ab"]}, {"board": ["...", "ba."]}, None),
    ],
)
def test_mismatch(label, change, wrong):
    assert mismatch(label, label | change) == wrong
