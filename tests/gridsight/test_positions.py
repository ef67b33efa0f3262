"""Positions as people type them."""

import json
from random import Random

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
        ("\n".join([*BOARD, "", "#", " #"]), "line 11: this piece's rows do not line up"),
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
        ("Dear reader", "does not look like a board"),
    ],
    ids=lambda value: value[-24:],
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
