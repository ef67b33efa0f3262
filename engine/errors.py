"""The named errors. Each message is one sentence: the cause, then what to do."""


class GridsightError(Exception):
    """Anything that a user's input can cause."""


class BadPosition(GridsightError, ValueError):
    """A position, level or option that cannot be understood."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row  # the board's row at fault, by which typed text names its line


class BadTable(BadPosition):
    """A board that is no table of cells, whatever the game."""


class IllegalMove(GridsightError, ValueError):
    """A move that the rules forbid."""


class BadFile(GridsightError):
    """A file that is missing, empty, damaged, too large or of the wrong kind."""


class NoBoard(GridsightError):
    """A picture in which no board can be read."""


class CannotWrite(GridsightError):
    """An output that cannot be saved."""
