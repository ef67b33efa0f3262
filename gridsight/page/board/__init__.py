"""The one board of the page, for the editor and for Practice. board.js says how it is used."""

from gridsight.page.board.wire import drawing, mark_json, phase_json

__all__ = ["drawing", "mark_json", "phase_json"]
