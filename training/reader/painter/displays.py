"""How games arrange their counters: the score or the moves left, among other numbers."""

import numpy as np

from training.reader.painter import shapes
from training.reader.painter.canvas import resized, solid
from training.reader.painter.chance import Chance
from training.reader.painter.counters import (
    BEST,
    CROWN,
    CUP,
    MOVES,
    OTHER,
    SCORE,
    TALLIES,
    Counter,
    any_score,
    captioned,
)
from training.reader.painter.lettering import words
from training.reader.painter.scene import Scene

Field = tuple[int, str]  # a number and its caption


def status_line(chance: Chance, scene: Scene, own: Field, usual: Field, x: float, y: float) -> bool:
    """Counters side by side or one over the other, above the board or anywhere.

    Returns whether `own`, the number wanted, is shown. `usual` is its likeliest neighbour.
    """
    counter, canvas, u = captioned(chance, scene), scene.canvas, chance.uniform
    other = chance.randint(0, chance.choice((9, 30, 200))), chance.choice(OTHER)
    fields = [own, *[usual] * chance.often(0.65), *[other] * chance.often(0.45)]
    order = chance.sample(range(len(fields)), len(fields)) if chance.often(0.4) else range(3)
    height, level, shown = scene.pitch * chance.scale(0.2, 0.55), chance.often(0.65), False
    inline = counter.caption in ("before", "after")
    step = (
        height * (u(7, 13) if inline else u(4, 9))
        if level
        else height * (u(1.5, 3) + 2 * (not inline))
    )
    if chance.often(0.5):
        places = ((u(0.1, 0.9) * canvas.width, u(0.02, 0.98) * canvas.height) for _ in range(20))
        free = (at for at in places if canvas.is_free(at[0] - 20, at[1] - height, 40, 2 * height))
        x, y = next(free, (x, y))
    for n, (value, title) in enumerate(fields):
        along = step * (order[n] - (len(fields) - 1) / 2)
        at = (x + along, y) if level else (x, y + along)
        shown |= counter.show(value, title, *at, height, wanted=n == 0) and n == 0
    name = counter.font(
        words(chance, chance.randint(1, 3)), height * u(1, 1.6), chance.ink(scene.ground)
    )
    corner = x - name.shape[1] / 2, y - height * (1.2 if inline else 2) - len(name)
    if chance.often(0.4) and canvas.is_free(*corner, name.shape[1], 0.8 * len(name)):
        canvas.take(canvas.put(name, *corner))
    return shown


def dashboard(chance: Chance, scene: Scene, score: int, best: int, x: float, y: float) -> bool:
    """A row of like counters, which only their captions tell apart. Is the score shown?"""
    counter, u = Counter(chance, scene, "above", chance.often(0.6)), chance.uniform
    counter.ratio, counter.lead = u(0.4, 0.8), u(0.85, 1.5)
    height, others = scene.pitch * u(0.25, 0.6), [(best, chance.choice(BEST))] * chance.often(0.7)
    for title in chance.sample(TALLIES, chance.randint(1, 2)):
        others.append((chance.choice((0, 1, int(chance.scale(1, 300)))), title))
    chance.shuffle(others)
    own, step = chance.choice((0, 0, chance.randint(0, len(others)))), height * u(5, 9)
    places = x + step * (np.arange(len(others) + 1) - len(others) / 2)
    shown = counter.show(score, chance.choice(SCORE), places[own], y, height, wanted=True)
    for field, place in zip(others, np.delete(places, own), strict=True):
        counter.show(*field, place, y, height)
    return shown


def score_display(chance: Chance, scene: Scene, x: float, top: float) -> None:
    """A block game's score, often with the best score beside it. (x, top) is the board's."""
    u, pitch, score = chance.uniform, scene.pitch, any_score(chance)
    best = chance.choice((score, score + any_score(chance), score + any_score(chance)))
    y = top - chance.choice((u(0.6, 1.8) * pitch, u(0.3, 0.8) * top))
    form = chance.weighted(
        big=4, pair=2.5, bare_pair=0.8, trophy=1.5, anywhere=3, stacked=2, corner=1, line=2.5,
        footnote=2, dashboard=6, nothing=0.7,
    )  # fmt: skip
    bare, shown = Counter(chance, scene, "", chance.often(0.15)), False
    if form == "big":
        height = pitch * u(0.4, 1.1)
        shown = bare.show(score, "", x, y, height, wanted=True, glow=chance.often(0.3))
        if chance.often(0.55):
            bare.show(
                best,
                "",
                x - pitch * u(1.5, 3.5),
                y - pitch * u(0.3, 2),
                height * u(0.35, 0.7),
                prize=True,
            )
        elif chance.often(0.6):
            captioned(chance, scene).anywhere(best, chance.choice(BEST), height * u(0.35, 1))
    elif form == "trophy":  # the score, an emblem, and the best
        height = pitch * u(0.4, 1.4)
        side, outline = height * u(1.2, 2.2), chance.choice((CROWN, CUP, CUP))
        depth = shapes.polygon(outline) if chance.often(0.5) else shapes.any_figure(chance, 0.9)
        if chance.often(0.5):  # a star or a hole in it
            depth = np.minimum(depth, -shapes.any_figure(chance, u(0.2, 0.45)))
        emblem = resized(solid(shapes.filled(depth), chance.vivid()), side, side)
        scene.canvas.take(scene.canvas.centre(emblem, x, y))
        left, right = (side * 0.7 + height * (0.4 + len(str(n)) / 2) for n in (score, best))
        shown = bare.show(score, "", x - left, y, height, wanted=True)
        bare.show(best, "", x + right, y, height)
    elif form == "stacked":
        height, x = pitch * u(0.35, 0.7), x + pitch * chance.choice((0, u(-4, 4), u(2.5, 4)))
        lower = height * u(0.55, 0.95)
        shown = bare.show(score, "", x, y - height * 0.7, height, wanted=True)
        bare.show(best, "", x, y + lower / 2 + height * u(0.05, 0.8), lower)
    elif form == "footnote":  # the best, in a small line that could pass for the score's caption
        height, note = pitch * u(0.45, 1.1), Counter(chance, scene, "before", card=False)
        note.font, small = chance.choice((note.font, bare.font)), height * u(0.22, 0.55)
        away = (height * u(0.8, 1.4) + small * 0.7) * chance.choice((-1, -1, 1))
        shown = bare.show(score, "", x, y, height, wanted=True)
        note.show(best, chance.choice(BEST), x, y + away, small)
    elif form == "corner":
        counter, height = chance.choice((bare, captioned(chance, scene))), pitch * u(0.25, 0.55)
        x = scene.canvas.width * chance.choice((0.02, 0.02, 0.5, 0.98))
        shown = counter.show(score, chance.choice(SCORE), x, height * u(1, 2.5), height, True)
    elif form == "dashboard":  # a best of 0 has not been saved yet
        shown = dashboard(chance, scene, score, best * chance.often(0.75), x, y)
    elif form == "line":
        fields = (score, chance.choice(SCORE)), (best, chance.choice(BEST))
        shown = status_line(chance, scene, *fields, x, y)
    elif form != "nothing":
        counter, height = (
            bare if form == "bare_pair" else captioned(chance, scene),
            pitch * u(0.25, 0.7),
        )
        apart = pitch * u(1.1, 3) * (1 if chance.often(0.75) else -1)
        if form == "anywhere":
            shown = counter.anywhere(score, chance.choice(SCORE), height, wanted=True)
        else:
            starred = form == "bare_pair" and chance.often(0.4)
            shown = counter.show(score, chance.choice(SCORE), x - apart, y, height, True, starred)
        if form != "anywhere" or chance.often(0.4):
            counter.show(
                best,
                chance.choice(BEST),
                x + apart * (form != "anywhere" or chance.often(0.5)),
                y,
                height * chance.choice((1, u(0.6, 1))),
                prize=form == "bare_pair",
            )
    if shown:
        scene.label["score"] = score


def moves_display(chance: Chance, scene: Scene, x: float, top: float) -> None:
    """Collapse's moves, on a panel of their own or beside the score. (x, top) is the board's."""
    moves = chance.randint(1, chance.choice((10, 40, 40, 40, 99)))
    if chance.often(0.45, "line"):
        fields = (moves, chance.choice(MOVES)), (any_score(chance), chance.choice(SCORE))
        y = top - chance.uniform(0.4, 1.8) * scene.pitch
        shown = status_line(chance, scene, *fields, x, y)
    else:
        shown = moves_panel(chance, scene, moves, top)
        if chance.often(0.4):
            score = any_score(chance), chance.choice(SCORE)
            captioned(chance, scene).anywhere(*score, scene.pitch / 2)
    if shown:
        scene.label["moves"] = moves
    if chance.often(0.15, "level"):  # on a badge, where a low count of moves could be too
        level, u = chance.choice((1, int(chance.scale(1, 12)))), chance.uniform
        at = scene.canvas.width * u(0.05, 0.95), top * u(0.2, 0.7), scene.pitch * u(0.3, 0.9)
        Counter(chance, scene, "", card=False).show(level, "", *at, glow=True)


def moves_panel(chance: Chance, scene: Scene, moves: int, top: float) -> bool:
    u = chance.uniform
    counter = Counter(
        chance, scene, chance.weighted(above=6, before=1.5, below=1, none=1), chance.often(0.75)
    )
    counter.zeros, counter.ratio, height = 0, u(0.35, 0.7), scene.pitch * u(0.4, 1.2)
    x, y = scene.canvas.width * chance.choice((0.85, 0.85, 0.15, 0.5)), top * u(0.15, 0.7)
    title = chance.choice(MOVES)
    if chance.often(0.25):
        x = scene.canvas.width * u(0.1, 0.9)
    if glow := chance.often(0.3):  # on a badge
        title, counter.card, height = "", None, height * u(1, 1.3)
    if chance.often(0.5) and scene.canvas.width > scene.canvas.height:
        x, y = scene.canvas.width * u(0.72, 0.88), scene.canvas.height * u(0.15, 0.55)
    shown = counter.show(moves, title, x, y, height, wanted=True, glow=glow)
    return shown or counter.anywhere(moves, title, height, wanted=True)
