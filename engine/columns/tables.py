"""The game's fixed numbers."""

MODES = ("classic", "timer", "rising")
DIFFICULTIES = {"easy": 4, "normal": 5, "hard": 6}  # kinds of tile
BOMBS = {"1": "yellow", "2": "green", "3": "red"}  # by the tiles that each destroys
LEVELS = 20
LONGEST = 3  # tiles in a piece
RUN = 3
START_SECONDS = 180

# By the tiles removed, from none; the last entry holds for any more.
SECONDS = (0, 0, 0, 1, 2, 3, 5, 8, 10, 12, 14, 17, 20)
COUNTER = (-2, -2, -2, -1, 0, 1, 3, 4, 6, 8)
BOMB = (None, None, None, None, "1", "2", "3")


def seconds_gained(tiles: int) -> int:
    return SECONDS[min(tiles, len(SECONDS) - 1)]


def counter_change(tiles: int) -> int:
    return COUNTER[min(tiles, len(COUNTER) - 1)]


def bomb_earned(tiles: int) -> str | None:
    return BOMB[min(tiles, len(BOMB) - 1)]


def seconds_per_row(level: int) -> float:
    """How long a piece takes to fall one row: 0.8 s at the first level, 0.11 s at the last."""
    return round(0.8 * 0.9 ** (level - 1), 3)
