"""Our own tile art, for boards with no screenshot and for the page.

Each game's module has `tile(state, code, side)`.
"""
