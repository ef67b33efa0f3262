"""Messages that were written for a terminal, as sentences for the page."""

import logging
import re

from gridsight.engine.errors import GridsightError

FLAGS = {"--game": "the game", "--box": "the grid's corners", "--size": "the rows and columns"}
OUR_FAULT = "Something went wrong in Gridsight. Try again, or with another position."


def sentence(message: str) -> str:
    text = re.sub(r"\s*\([^()]*--\w[^()]*\)", "", message).replace("`", "")
    text = re.sub(r"--\w+( [A-Z][A-Z0-9x,]+\b)?", lambda flag: said(flag[0].split()[0]), text)
    return text[:1].upper() + text[1:].removesuffix(".") + "."


def said(flag: str) -> str:
    return FLAGS.get(flag, f"the {flag.removeprefix('--')}")


def explained(error: Exception) -> str:
    """What the player is told. An error that is not of their making goes to the log."""
    if isinstance(error, GridsightError):
        return sentence(str(error))
    logging.getLogger(__name__).error("The page met a fault", exc_info=error)
    return OUR_FAULT
