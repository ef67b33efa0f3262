"""Each game, played with real taps, clicks and keys, against the engine's own account."""

import re
from itertools import product

from playwright.sync_api import expect

from bench.browser import DESKTOP, PHONE, free_port, serving
from gridsight.engine import columns, lines, samegame
from gridsight.engine.grid import EMPTY, neighbours, size, tiles
from tests.page.practice_table import Table, Twin, greedy, shortest_game


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    aside = start[0] + 20, start[1]
    for kind, at in (("Start", [start]), ("Move", [aside]), ("Move", [end]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in at]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def test_samegame_to_its_end_and_again(page, server):
    table, twin = Table(page, server, "SameGame"), Twin("samegame", 5, colors=2)
    table.deal(5, colors=2)
    assert table.fits_the_window()
    while not twin.outcome:
        table.tap(twin.play(greedy(twin)).move.tap)
        table.shows(twin)
    expect(table.panel).to_contain_text(f"{twin.score:,} points")
    table.press("Play again")
    expect(table.figure("Tiles")).to_have_text("120")
    expect(table.figure("Score")).to_have_text("0")
    expect(table.figure("Best")).to_have_text(f"{twin.score:,}")
    expect(table.panel).to_be_hidden()


def test_samegame_shows_a_group_without_the_server_and_plays_by_keyboard(visitor, server):
    page = visitor(**DESKTOP)
    table, twin = Table(page, server, "SameGame"), Twin("samegame", 5)
    table.deal(5)
    tap = greedy(twin).tap
    count = len(samegame.group_at(twin.state.board, tap))
    page.evaluate("addEventListener('gridsight-request', () => window.asked = true)")
    table.cell(tap).hover()
    expect(page.locator(".worth")).to_have_text(f"{count} tiles, {(count - 2) ** 2} points")
    expect(page.locator(".mark.act")).to_have_count(count)
    assert not page.evaluate("window.asked")
    page.get_by_role("grid").focus()
    for key in ["ArrowDown"] * tap[0] + ["ArrowRight"] * tap[1] + ["Enter"]:
        page.keyboard.press(key)
    twin.play(samegame.Move(tap))
    table.shows(twin)


def test_block_blast_clears_a_line(page, server):
    seed, moves = shortest_game("blockblast", greedy, lambda _, step: step.cleared, 4)
    table, twin = Table(page, server, "Block Blast"), Twin("blockblast", seed)
    table.deal(seed)
    assert table.fits_the_window()
    for move in moves:
        slot, piece = page.locator(".slot").nth(move.piece), twin.state.pieces[move.piece]
        far = tuple(at + length - 1 for at, length in zip(move.at, size(piece), strict=True))
        corners = middle(table.cell(move.at)), middle(table.cell(far))
        x, y = (sum(axis) / 2 for axis in zip(*corners, strict=True))
        step = twin.play(move)
        if table.touch and step.cleared:
            above_the_finger = (len(piece) / 2 + 1.2) * table.cell(far).bounding_box()["height"]
            swipe(page, middle(slot), (x, y + above_the_finger))
        elif table.touch:
            slot.tap()
            page.touchscreen.tap(x, y)
        else:
            slot.hover()
            page.mouse.down()
            page.mouse.move(x, y, steps=3)
            expect(page.locator(".mark.ghost")).to_have_count(len(tiles(piece)))
            expect(page.locator(".mark.goes")).to_have_count(len(step.cleared))
            page.mouse.up()
        table.shows(twin)
    expect(table.figure("Combo")).to_have_text("1")
    expect(table.figure("Best")).to_have_text(str(twin.score))


def gathering(twin):
    """A move that brings the commonest colour into the top row."""
    balls = tiles(twin.state.board)
    colour = balls.get((0, 0)) or max(sorted(set(balls.values())), key=[*balls.values()].count)
    moves = list(twin.rules.moves(twin.state))
    useful = (m for m in moves if balls[m.start] == colour and m.start[0] and m.target < (0, 5))
    return next(useful, moves[-1])


def blocked_move(board):
    holes = (cell for cell in product(range(9), repeat=2) if board[cell[0]][cell[1]] == EMPTY)
    shut = [x for x in holes if all(n in tiles(board) for n in neighbours(board, x))]
    pairs = product(tiles(board), shut)
    return next((pair for pair in pairs if not lines.route(board, *pair)), None)


def test_color_lines_scores(page, server):
    seed, moves = shortest_game("lines", gathering, lambda _, step: step.points, 6, range(40))
    table, twin = Table(page, server, "Color Lines"), Twin("lines", seed)
    table.deal(seed)
    assert table.fits_the_window()
    for move in moves:
        table.tap(move.start, move.target)
        twin.play(move)
        table.shows(twin)
        queue = page.locator(".queue .cell").evaluate_all("all => all.map(x => x.dataset.face)")
        assert "".join(queue) == twin.state.next
    assert twin.score >= 5


def test_color_lines_says_that_a_move_is_blocked(page, server):
    twins = (Twin("lines", seed, specials=True) for seed in range(2000))
    twin = next(twin for twin in twins if blocked_move(twin.state.board))
    table = Table(page, server, "Color Lines")
    table.deal(twin.seed, specials=True)
    table.tap(*blocked_move(twin.state.board))
    expect(table.coach).to_contain_text("No path of empty cells")
    table.shows(twin)
    expect(table.button("Undo")).to_be_disabled()


def presses(twin, move):
    piece = twin.state.falling
    shift = move.column - piece.column
    cycles = ["cycle"] * columns.turns(piece.tiles).index(move.tiles)
    return [*cycles, *["left"] * -shift, *["right"] * shift, "drop"]


def test_columns_chain_with_redefined_keys(page, server):
    seed, moves = shortest_game(
        "columns", greedy, lambda _, step: len(step.chain) > 1, 6, range(30), difficulty="easy"
    )
    keys = {"left": "j", "right": "l", "cycle": "i", "drop": "r"}  # Streamlit reruns on R
    table = Table(page, server, "Columns")
    assert table.fits_the_window()
    page.get_by_text("Keys", exact=True).click()
    for action, key in keys.items():
        page.locator(f'[data-action="{action}"]').click()
        page.keyboard.press(key)
    table, twin = Table(page, server), Twin("columns", seed, difficulty="easy")
    table.deal(seed, difficulty="easy")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".well")).to_have_attribute("data-piece", re.compile(",2$"))
    for move in moves:
        for action in presses(twin, move):
            page.keyboard.press(keys[action])
        step = twin.play(move)
        table.shows(twin)
    expect(page.locator(".chain")).to_have_text(f"Chain of {len(step.chain)}")
    expect(table.figure("Tiles")).to_have_text(f"{twin.state.removed} of {twin.state.target}")


def test_columns_by_touch_with_a_real_clock(visitor, server):
    page = visitor(**PHONE)
    page.clock.install()
    table, twin = Table(page, server, "Columns"), Twin("columns", 1)
    table.deal(1, mode="timer")
    move = columns.Move(4, columns.turns(twin.state.falling.tiles)[1])
    for action in presses(twin, move):
        table.press(action.title())
    twin.play(move)
    table.shows(twin)
    page.clock.run_for(3000)
    table.press("Pause")
    piece, time = (
        page.locator(".well").get_attribute("data-piece"),
        table.figure("Time").inner_text(),
    )
    assert int(piece.split()[1].split(",")[0]) >= 1 and time <= "2:57"
    page.clock.run_for(5000)
    table.press("Left")
    expect(page.locator(".well")).to_have_attribute("data-piece", piece)
    expect(table.figure("Time")).to_have_text(time)
    table.press("Resume")
    page.clock.run_for(12_000)
    expect(page.locator('.well .cell:not([data-face="."])')).not_to_have_count(3)


def test_collapse_level_is_won_and_the_next_is_offered_after_a_restart(page):
    won = lambda twin, _: twin.outcome == "won"  # noqa: E731
    seed, moves = shortest_game("collapse", greedy, won, 12, range(6))
    port, twin = free_port(), Twin("collapse", seed)
    with serving(port=port) as server:
        table = Table(page, server, "Collapse")
        table.press("Level 1")
        table.deal(seed)
        assert table.fits_the_window()
        for move in moves:
            table.tap(move.tap)
            twin.play(move)
            table.shows(twin)
            expect(table.figure("Moves left")).to_have_text(str(twin.state.moves))
        expect(table.panel).to_contain_text("Level 1 won!")
    table.press("Level 2")
    expect(page.get_by_text("Waiting for the server")).to_be_visible()
    with serving(port=port) as server:
        expect(table.figure("Level")).to_have_text("2")
        another_tab = Table(page.context.new_page(), server, "Collapse")
        expect(another_tab.button("Level 2")).to_be_enabled()


def test_collapse_loss_offers_another_try_and_a_way_back(visitor, server):
    table = Table(visitor(**DESKTOP, reduced_motion="reduce"), server, "Collapse")
    table.press("Jump to level 3")
    expect(table.figure("Level")).to_have_text("3")
    table.deal(1)
    twin = Twin("collapse", 1, level=3)
    table.page.evaluate("() => { Element.prototype.animate = () => { window.moved = true } }")
    while not twin.outcome:
        table.tap(twin.play(min(twin.steps(), key=lambda step: step.points).move).move.tap)
    table.shows(twin)
    assert not table.page.evaluate("window.moved")
    expect(table.button("Try again")).to_be_visible()
    table.press("Back to the levels")
    expect(table.button("Level 1")).to_be_enabled()
