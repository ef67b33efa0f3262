"""How hobby programs look, in HTML and CSS: palettes, tiles, grids and the page round them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase

from gridsight.engine.grid import EMPTY

PALETTES = (
    "red lime blue yellow magenta cyan darkred",
    "red green blue yellow purple orange pink",
    "#f44336 #4caf50 #2196f3 #ffeb3b #9c27b0 #ff9800 #00bcd4",
    "#e74c3c #2ecc71 #3498db #f1c40f #9b59b6 #e67e22 #1abc9c",
    "#ff6b6b #4ecdc4 #5b7cfa #ffe66d #c77dff #ff9f43 #95e06c",
    "#ef4444 #22c55e #3b82f6 #eab308 #a855f7 #f97316 #ec4899",
    "#ff8fa3 #9be59b #8ab8ff #ffe28a #c9a0ff #ffb77a #7fe3e0",
    "#c0392b #1e8449 #1f4e9c #d4ac0d #76448a #6e4b2a #17a2b8",
)
EMOJI = ("🍎🍐🍇🍋🍊🍉🥥", "🔴🟢🔵🟡🟣🟠🟤", "🐱🐸🐳🐥🐷🦊🐼", "💖💚💙💛💜🧡🤎")
OUTLINES = (
    "circle(50%)",
    "polygon(50% 0,100% 50%,50% 100%,0 50%)",
    "inset(6%)",
    "polygon(50% 0,100% 100%,0 100%)",
    "polygon(25% 0,75% 0,100% 50%,75% 100%,25% 100%,0 50%)",
    "polygon(50% 0,100% 38%,82% 100%,18% 100%,0 38%)",
    "polygon(30% 0,70% 0,100% 30%,100% 70%,70% 100%,30% 100%,0 70%,0 30%)",
)
GLEAM = "radial-gradient(circle at 35% 30%"
# In each, C is the tile's colour. 1em is a cell.
SQUARES = {
    "flat": "background:C",
    "outlined": "background:C;border:1px solid #000",
    "rounded": "background:C;border-radius:.16em",
    "bevel": "background:C;border:.12em solid;border-color:#fff8 #0005 #0007 #fff5",
    "gradient": "background:linear-gradient(135deg,#fff7,#0003),C;border-radius:.1em",
    "raised": "background:C;border-radius:.13em;box-shadow:inset 0 -.1em #0004,inset 0 .07em #fff6",
    "glow": "background:C;border-radius:.1em;box-shadow:0 0 .25em C,inset 0 0 .2em #fff8",
    "glossy": "background:linear-gradient(#fff9,#fff2 48%,#0000 50%,#0002),C;border-radius:.2em",
}
BALLS = {
    "disc": "background:C;border-radius:50%",
    "ringed": "background:C;border-radius:50%;border:1px solid #000",
    "ball": f"background:{GLEAM},#fff,C 40%,#000 115%);border-radius:50%",
    "dull": f"background:{GLEAM},C,#000 95%);border-radius:50%",
    "shadowed": f"background:{GLEAM},#fffa,#0000 50%),C;border-radius:50%;"
    "box-shadow:.04em .06em .1em #0008",
}
FIGURES = ("letter", "emoji", "shape", "gem")
SCREENS = ((390, 844, 2), (412, 915, 2), (1366, 768, 1), (1920, 1080, 1), (820, 700, 1))
GROUNDS = {
    "dark": ("#000", "#1a1a2e", "#222", "#0f172a", "linear-gradient(135deg,#667eea,#764ba2)",
             "linear-gradient(#0f2027,#2c5364)", "radial-gradient(#244c2c,#0b1c10)"),
    "light": ("#fff", "#eee", "#faf8ef", "#c0c0c0", "linear-gradient(#e0eafc,#cfdef3)"),
}  # fmt: skip
FLOORS = {
    "dark": ("#000", "#111827", "#333", "#16213e", "#0006"),
    "light": ("#fff", "#ddd", "#c0c0c0", "#ede4d3", "#e8eef5"),
}


def box(style: str, inside: str = "") -> str:
    return f'<div style="{style}">{inside}</div>'


def centred(style: str, inside: str = "") -> str:
    return box(f"display:flex;align-items:center;justify-content:center;{style}", inside)


def tile_style(
    rng: Random, kind: str, width: float, palettes: Sequence[str] = PALETTES
) -> Callable[[str], str]:
    """From a colour's letter to its tile, `width` of a cell wide."""
    colours, emoji = rng.choice(palettes).split(), rng.choice(EMOJI)
    size = f"width:{width:.0%};height:{width:.0%};flex:none;"

    def tile(code: str) -> str:
        number = ascii_lowercase.index(code)
        if kind == "emoji":
            return box(f"font-size:{0.8 * width}em;line-height:1", emoji[number])
        cut = f";clip-path:{OUTLINES[number]}"
        figures = {"letter": SQUARES["bevel"], "shape": SQUARES["flat"] + cut}
        css = (SQUARES | BALLS | figures | {"gem": SQUARES["gradient"] + cut})[kind]
        face = box("font:bold .55em sans-serif;color:#000", code.upper()) * (kind == "letter")
        return centred(size + css.replace("C", colours[number]), face)

    return tile


@dataclass(frozen=True)
class Look:
    """One program's page and grid."""

    screen: tuple[int, int, int]  # width, height, pixels a point
    shade: str
    ground: str
    floor: str
    ruling: str
    frame: str

    @classmethod
    def any(cls, rng: Random, rulings: Sequence[str]) -> "Look":
        shade = rng.choice(list(GROUNDS))
        frames = ("", "border:2px solid #888", "border:4px solid #555;border-radius:8px",
                  "padding:8px;border-radius:12px;box-shadow:0 6px 20px #0008")  # fmt: skip
        grounds = rng.choice(GROUNDS[shade]), rng.choice(FLOORS[shade])
        return cls(rng.choice(SCREENS), shade, *grounds, rng.choice(rulings), rng.choice(frames))

    @property
    def wide(self) -> bool:
        return self.screen[0] > self.screen[1]

    def cell_size(self, rng: Random, rows: float, columns: float) -> int:
        width, height, _ = self.screen
        most = min((width - (260 if self.wide else 40)) / columns, (height - 230) / rows)
        return int(most * rng.uniform(0.7 if self.wide else 0.9, 1))

    def grid(self, cells: Sequence[Sequence[str]], side: float, bare: bool = False) -> str:
        """Cells of HTML. A `bare` grid has no floor: only what is in it shows."""
        ink = "#fff" if self.shade == "dark" else "#000"
        gap, css = {
            "none": (0, ""),
            "thin": (0, f"border:1px solid {ink}2"),
            "bold": (0, f"border:1px solid {ink}9"),
            "gaps": (0.08, f"background:{ink}1;border-radius:.12em"),
            "bevel": (0, "border:.06em solid;border-color:#fff8 #0006 #0006 #fff8"),
            "chequer": (0, ""),
        }[self.ruling]
        html = ""
        for r, row in enumerate(cells):
            for c, inside in enumerate(row):
                odd = self.ruling == "chequer" and (r + c) % 2
                own = "" if bare else f"background:{ink}1" if odd else css
                html += centred(f"overflow:visible;min-width:0;min-height:0;{own}", inside)
        size = f"{side * (1 - gap):.0f}px"
        tracks = f"grid-template:repeat({len(cells)},{size})/repeat({len(cells[0])},{size})"
        panel = "" if bare else f"background:{self.floor};{self.frame}"
        return box(f"display:grid;font-size:{size};gap:{side * gap:.0f}px;{tracks};{panel}", html)

    def page(
        self, rng: Random, title: str, board: str, beside: str = "", below: str = "",
        counters: str = "",
    ) -> str:  # fmt: skip
        """`counters` and `beside` stand beside the board on a wide screen, or above it."""
        ink = "#eee" if self.shade == "dark" else "#222"
        button = f"padding:8px 14px;border-radius:6px;background:{rng.choice(('#47c', '#888'))}"
        buttons = "".join(box(button, word) for word in ("New game", "Undo")[: rng.randint(0, 2)])
        counters = counters or box("", f"Score: {rng.randint(0, 3000)}") + box("", "Best: 4120")
        side = self.wide and rng.random() < 0.5
        panel = centred(f"gap:18px;flex-direction:{'column' if side else 'row'}", counters + beside)
        middle = centred("gap:30px;align-items:start", board + panel) if side else panel + board
        heading = box("font-size:28px;font-weight:bold", title) * (rng.random() < 0.7)
        layout = f"flex-direction:column;gap:14px;height:100vh;color:{ink};background:{self.ground}"
        body = centred(layout, heading + middle + below + centred("gap:12px", buttons))
        return f"<style>*{{box-sizing:border-box;margin:0;font-family:sans-serif}}</style>{body}"


def tiled(board: Sequence[str], tile: Callable[[str], str]) -> list[list[str]]:
    return [["" if code == EMPTY else tile(code) for code in row] for row in board]
