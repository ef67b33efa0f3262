"""Positions as people type them."""

import json
import re
from pprint import pformat
from random import Random

import numpy as np
import pytest

import gridsight
from gridsight import BadPosition
from gridsight.games import GAMES

BOARD = ["##......", "#.......", *["........"] * 4, "......##", "###..###"]
PIECES = [["##", "#."], ["###"], ["#.", ".#"]]
POSITION = {"game": "blockblast", "board": BOARD, "pieces": PIECES}
CLEAN = "\n\n".join("\n".join(rows) for rows in [BOARD, *PIECES]) + "\n"


def apart(separator, text=CLEAN):
    return "\n".join(separator.join(line) for line in text.splitlines())


def matrix(rows):
    return [[int(x == "#") for x in row] for row in rows]


TYPED = {
    "clean": CLEAN,
    "spaces": apart(" "),
    "commas": apart(","),
    "commas and spaces": apart(", "),
    "semicolons": apart(";"),
    "tabs": apart("\t"),
    "no-break spaces": apart("\u00a0"),
    "digits": CLEAN.replace("#", "1").replace(".", "0"),
    "crosses": CLEAN.replace("#", "X").replace(".", "-"),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "indented": "".join(f"   {line}  \n" for line in CLEAN.splitlines()),
    "title": "My board from Tuesday\n\n" + CLEAN,
    "lower-case title": "level 12, stuck here\n" + CLEAN,
    "game's title": "Block Blast\n" + CLEAN,
    "headings": "Board:\n" + CLEAN.replace("\n\n", "\nPieces:\n", 1),
    "code fence": f"```\n{CLEAN}```\n",
    "autocorrected dots": CLEAN.replace("...", "…"),
    "spaces in pieces": "\n".join([*BOARD, "", "**", "*", "", "***", "", "*", " *"]),
    "spaces in spaced pieces": apart(
        " ", "\n".join([*BOARD, "", "##", "#", "", "###", "", "#", " #"])
    ),
    "emoji": CLEAN.replace("##", "🟦🟥").replace("#", "🟨").replace(".", "⬛\ufe0f"),
    "emoji on white": CLEAN.replace("#", "⬛").replace(".", "⬜"),
    "colours as letters": CLEAN.replace("##", "RG").replace("#", "B"),
    "colours as numbers": apart(" ", CLEAN.replace("##", "73").replace("#", "1").replace(".", "0")),
    "minus one": apart(" ").replace("#", "0").replace(".", "-1"),
    "size": "8 8\n" + CLEAN,
    "numbered": "  0 1 2 3 4 5 6 7\n"
    + "".join(f"{r} {' '.join(row)}\n" for r, row in enumerate(BOARD))
    + "pieces: ##/#. ### #./.#",
    "spreadsheet's margin": "".join(f",,{row},,\n" for row in apart(",").splitlines()),
    "numbered pieces": "\n".join([*BOARD, "Piece 1: ##/#.", "Piece 2: ###", "Piece 3: #./.#"]),
    "Python": f"board = {pformat(matrix(BOARD))}\nshapes = {[matrix(p) for p in PIECES]}",
    "lists alone": "\n".join(str(matrix(rows)) for rows in [BOARD, *PIECES]),
    "a list and a tray": f"{BOARD}\npieces: {PIECES}",
    "a dict": repr({"grid": [[x == "#" for x in row] for row in BOARD], "pieces": PIECES}),
    "JSON with spaces": json.dumps(POSITION).replace(".", " "),
    "one-line tray": "\n".join([*BOARD, "Pieces: ##/#., ###, #./.#"]),
    "lists": "\n".join(f"{[int(x == '#') for x in row]}," for row in BOARD)
    + "\npieces: 11/10 111 10/01",
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-be"),
    "Windows-1252": ("Größe acht\n" + CLEAN).encode("cp1252"),
    "JSON in UTF-16": json.dumps(POSITION, indent=2).encode("utf-16"),
    "JSON from a chat": f"```json\n// mine\n{json.dumps(POSITION, indent=2)}\n```",
    "JSON with no game": json.dumps({"board": BOARD, "pieces": PIECES}),
}


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_every_spelling_gives_the_same_position(text):
    assert gridsight.parse(text).to_json() == POSITION
    assert not gridsight.parse(text).warnings


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_every_game_takes_separators_capitals_and_a_title(game, separator):
    state = game.rules.new({}, Random(3))
    rows = [separator.join(row).upper() for row in state.board]
    keys = state.to_text().splitlines()[1 + len(rows) :]
    assert gridsight.parse("\r\n".join(["Saved on Monday", "", *rows, *keys]), game.name) == state


def test_a_spreadsheets_empty_fields_are_empty_cells():
    sheet = apart(",", "\n".join(BOARD)).replace(".", "")
    assert list(gridsight.parse(sheet).board) == BOARD


def test_a_first_row_with_a_slip_is_not_dropped_as_a_title():
    with pytest.raises(BadPosition, match="line 1: row 1 of the board has 4 cells"):
        gridsight.parse("abcd\nabcab\nbcabc\nddcab", "samegame")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("#.......", "#......", 1), "line 2: row 2 of the board has 7 cells"),
        ("Notes\n\n" + CLEAN.replace("#.......", "#..q....", 1), 'line 4: .*column 4 holds "q"'),
        ("\n".join([*BOARD, BOARD[0]]), "9 rows"),
        ("\n".join([*BOARD, "", "######"]), "piece 1 is 1×6"),
        ("\n".join([*BOARD, "", "# . #", "#"]), "line 11: this piece's rows do not line up"),
        ("\n".join([*BOARD, "", "## ###"]), "line 10: .*blank line between pieces"),
        (CLEAN + "\n#\n", "4 pieces"),
        (CLEAN + "combo: many", 'line 17: "combo" is "many"'),
        (CLEAN + "combo: 1\ncombo: 2", "line 18: .*twice"),
        ("abcab\nbcabc\nabcab\nbcabc\nabcab", "could be SameGame or Color Lines"),
        ('{"game": "chess"}', 'no game "chess"'),
        ('{"game": "blockblast",\n "board": [}', "line 2, column 12"),
        ('{"board": ' + "[" * 100_000, "nested"),
        ('{"combo": ' + "9" * 9_000 + "}", "digits"),
        ('{"combo": 1, "combo": 2}', "twice"),
        ("#" * 5_000, "line 1: it has over 4,000 characters"),
        ("#\n" * 5_000, "over 1,000 lines"),
        ("#" * 2**21, "over 1 MB"),
        ("", "no board"),
        ("1,0,0,1,1,0,0\n" * 8, "7 columns: give one of 8×8"),
        (CLEAN.replace(".", "·").encode("cp1252"), "line 1: .*save the file as UTF-8"),
        ("abc\nab\nabc", "line 2: row 2 of the board has 2 cells"),
        ("samegame\n4 5\n1 2 1 2 1\n1 2 1 2 1", "line 2: row 1 of the board has 2 cells"),
        ("samegame\n[[1, 2], [1, 2]]\n[[2, 2], [1, 1]]", "more than one board"),
        ("lines\n" + "1 2 3 4 9\n9 9 9 1 2\n" * 3, "no empty cell"),
        ("collapse\n1 2\n2 1", 'holds "1": use r, g'),
        ("1 1 0 0 2\n0 0 0 0 0\n0 2 0 0 1\n" * 2, "could be SameGame or Color Lines"),
        ("Dear reader", "does not look like a board"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(BadPosition, match=message):
        gridsight.parse(text)


def test_options_replace_keys_and_other_games_options_pass():
    assert gridsight.parse(POSITION | {"combo": 1}, combo=4, moves=3).combo == 4
    with pytest.raises(BadPosition, match="no option 'comb'"):
        gridsight.parse(POSITION, comb=4)


def test_a_position_of_another_game_is_refused():
    with pytest.raises(BadPosition, match="of Block Blast, not SameGame"):
        gridsight.parse(POSITION, "samegame")


STACKS = ("a...", "abc.", "bbca")
NUMBERS = [[0, -1, -1, -1], [0, 1, 2, -1], [1, 1, 2, 0]]
WRITTEN = {
    "one line": str(NUMBERS),
    "NumPy's print": str(np.array(NUMBERS)),
    "NumPy's repr": repr(np.array(NUMBERS, np.float32)),
    "assigned": f"# level three\ninitial_grid = np.array({pformat(NUMBERS, width=20)})",
    "C": "int b[3][4] = {\n{0, -1, -1, -1},\n{0, 1, 2, -1},\n{1, 1, 2, 0}\n};",
    "tuples": str(tuple(map(tuple, NUMBERS))),
    "None": str(NUMBERS).replace("-1", "None"),
    "JSON": json.dumps({"grid": NUMBERS}).replace("-1", "null"),
    "strings": str(list(STACKS)),
    "unquoted": "[[a . . .] [a b c .] [b b c a]]",
    "slashes": "/".join(STACKS),
    "size": "3 4 3\n" + "\n".join(STACKS),
    "size, width first": "4x3\n" + "\n".join(STACKS),
    "size on two lines": "3\n4\n" + apart(" ", "\n".join(STACKS)),
    "two digits": "9 . . .\n9 10 11 .\n10 10 11 9",
    "words": "Red,,,\nRed,Blue,Yellow,\nBlue,Blue,Yellow,Red",
    "emoji": "🔴...\n🔴🔵🟡.\n🔵🔵🟡🔴",
    "a table": "| a |   |   |   |\n|---|---|---|---|\n| a | b | c |   |\n| b | b | c | a |",
    "remarks": "a,.,.,.,checked\na,b,c,.,see above\nb,b,c,a,",
    "savetxt": "\n".join(" ".join(f"{x:.18e}" for x in row) for row in NUMBERS),
    "pandas": ",0,1,2,3\n0,a,.,.,.\n1,a,b,c,.\n2,b,b,c,a",
}


@pytest.mark.parametrize("text", WRITTEN.values(), ids=WRITTEN)
def test_boards_as_programs_write_them(text):
    state = gridsight.parse(text, "samegame")
    assert (state.board, state.warnings) == (STACKS, ())


@pytest.mark.parametrize(
    ("text", "board", "warning"),
    [
        ("1 0 0\n1 2 0\n2 2 3", ("a..", "ab.", "bbc"), "0 could be .* read as an empty cell"),
        ("1 1 2\n2 1 0\n2 0 0", ("bbc", "cba", "caa"), "0 could be .* read as a tile"),
        ("1 1 2\n2 0 1\n2 1 1", ("bbc", "cab", "cbb"), "^$"),
        ("0 . .\n0 1 1", ("a..", "abb"), "^$"),
        ("2 3 2\n1 1 2\n1 2 2", ("aab", "abb"), "line 1 .* read as its size"),
        ("a  \nab \nbba", ("a..", "ab.", "bba"), "spaces were read as empty cells"),
    ],
)
def test_the_rules_decide_between_two_readings_or_a_warning_says_so(text, board, warning):
    state = gridsight.parse(text, "samegame")
    assert state.board == board
    assert re.search(warning, " ".join(state.warnings))


def test_tiles_beside_the_board_are_in_its_tokens():
    rows = "3 3 0 0 0\n0 0 7 0 0\n" + "0 0 0 0 0\n" * 4
    lines = gridsight.parse(rows + "next: 7 3 9\narrivals: [[4, 4, 7]]", "lines")
    assert (lines.board[:2], lines.next) == (("aa...", "..b.."), "bac")
    assert lines.arrivals == (((4, 4), "b"),)
    well = gridsight.parse("\n".join(rows.splitlines()[::-1]) + "\nfalling: 737\nnext: 2")
    assert (well.board[-1], well.falling.tiles, well.next) == ("aa...", "bab", "2")


def test_hues_name_the_cubes_of_collapse():
    assert gridsight.parse("🟥 🟩 s\n🟦 🟨 v", "collapse").board == (tuple("rgs"), tuple("byv"))


@pytest.mark.parametrize(
    ("slots", "pieces", "warning"),
    [
        ([[[0, 0], [0, 1]], [[0, 0], [1, 1]]], (("##",), ("#.", ".#")), "read as lists"),
        ([[[-1, 0], [0, 0], [0, 1]], None], (("#.", "##"), None), "read as lists"),
        ([[[1, 1], [1, 0]], [[1, 0], [0, 1]]], (("##", "#."), ("#.", ".#")), "^$"),
        ([[[0, 1], [1, 1]], None], ((".#", "##"), None), "^$"),
        ([[[2, 2], [2, 0]], [1, 1, 1]], (("##", "#."), ("###",)), "^$"),
    ],
)
def test_pieces_as_offsets_are_told_from_matrices(slots, pieces, warning):
    state = gridsight.parse({"board": matrix(BOARD), "pieces": slots})
    assert state.pieces == (*pieces, None)
    assert re.search(warning, " ".join(state.warnings))


@pytest.mark.parametrize(("name", "side"), [("woodoku", 9), ("1010", 10)])
def test_a_sibling_is_named_as_a_game_or_as_rules(name, side):
    rows = "\n".join(["#" + "." * (side - 1)] * side) + "\n\n##"
    texts = rows, f"{name.title()}\n{rows}", f"{rows}\nrules: {name}", f"game: {name}\n{rows}"
    states = {*map(gridsight.parse, texts), gridsight.parse(rows, name)}
    assert [(s.game, s.rules, s.pieces[0]) for s in states] == [("blockblast", name, ("##",))]
    with pytest.raises(BadPosition, match=f"played on {side}×{side}"):
        gridsight.parse(CLEAN, name)
