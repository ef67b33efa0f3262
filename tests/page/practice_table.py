"""Practice as a player meets it, and the same game by the engine alone, to compare with."""

from playwright.sync_api import expect

from gridsight.games import GAMES
from gridsight.page.practice.replies import dice


class Table:
    def __init__(self, page, server, title=None):
        self.page = page
        page.goto(f"{server}/?view=Practice")
        self.touch = page.evaluate("navigator.maxTouchPoints > 0")
        self.coach, self.panel = page.locator(".coach"), page.locator(".panel")
        if title:
            self.press(title)
        self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def cell(self, cell):
        return self.page.locator(f'.board[aria-label$=" board"] [data-cell="{cell[0]},{cell[1]}"]')

    def figure(self, label):
        return self.page.locator(f'[data-figure="{label}"]')

    def touch_or_click(self, target):
        target.tap() if self.touch else target.click()

    def press(self, name):
        self.touch_or_click(self.button(name))

    def tap(self, *cells):
        for cell in cells:
            self.touch_or_click(self.cell(cell))
            self.settle()

    def settle(self):
        expect(self.page.locator(".match")).to_have_attribute("aria-busy", "false")

    def deal(self, seed, **settings):
        """Start a game in the dialog. The settings are named by their keys."""
        self.press("New game")
        for key, value in settings.items():
            field = self.page.locator(f'dialog [name="{key}"]')
            if isinstance(value, bool):
                field.set_checked(value)
            else:
                (field.select_option if isinstance(value, str) else field.fill)(str(value))
        self.page.get_by_role("spinbutton", name="Seed").fill(str(seed))
        self.press("Deal")
        expect(self.page.locator(".seed")).to_have_text(f"Seed {seed}")
        self.settle()

    def faces(self):
        rows = self.page.locator('.board[aria-label$=" board"] .board-row')
        return rows.evaluate_all("rows => rows.map(r => [...r.children].map(c => c.dataset.face))")

    def shows(self, twin):
        self.settle()
        assert self.faces() == list(map(list, twin.game.faces(twin.state)))
        expect(self.figure("Score")).to_have_text(f"{twin.score:,}".replace("-", "−"))

    def fits_the_window(self):
        box, window = self.button("Hint").bounding_box(), self.page.viewport_size
        return box["y"] + box["height"] <= window["height"] and box["height"] >= 40


class Twin:
    def __init__(self, name, seed, **settings):
        self.game, self.seed, self.turn, self.score = GAMES[name], seed, 0, 0
        self.rules = self.game.rules
        self.state = self.rules.new(settings, dice(seed, 0))

    @property
    def outcome(self):
        return self.rules.outcome(self.state)

    def steps(self):
        return [self.rules.play(self.state, move) for move in self.rules.moves(self.state)]

    def play(self, move):
        self.turn += 1
        step = self.rules.play(self.state, move)
        dealt = self.rules.chance(step.state, dice(self.seed, self.turn))
        self.state = dealt.state
        self.score += step.points + step.bonus + dealt.points
        return step


def shortest_game(name, choose, reached, most, seeds=range(12), **settings):
    """The seed and the moves by which `choose(twin)` soonest plays to `reached(twin, step)`."""
    found = []
    for seed in seeds:
        twin, moves = Twin(name, seed, **settings), []
        while len(moves) < most and not twin.outcome:
            moves.append(choose(twin))
            if reached(twin, twin.play(moves[-1])):
                found.append((seed, moves))
                most = len(moves) - 1
    assert found, f"no seed of {name} gets there"
    return found[-1]


def greedy(twin):
    return max(twin.steps(), key=lambda step: (step.points, len(step.cleared))).move
