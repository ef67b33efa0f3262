"""The one board of the page, for the editor and for Practice. board.js says how it is used."""

from gridsight.page.board.assets import BOARD_CSS, bundle
from gridsight.page.board.wire import Sprites, drawing, mark_json, phase_json, sprites

__all__ = ["BOARD_CSS", "Sprites", "bundle", "drawing", "mark_json", "phase_json", "sprites"]
