"""Practice: every game, played in the browser by the engines' rules, with the solver as coach.

The browser keeps the game and the progress, and sends the position with each request. The server
keeps only the coach's plans, so a game outlives a reload and a restart.
"""

from gridsight.page.practice.mount import show

__all__ = ["show"]
