"""A clone's score or moves, in any typeface and with the effects that games put on them."""

import base64
from pathlib import Path
from random import Random

from bench.reading.clones.styles import box, centred

# In each, C is a colour that shows on the page.
EFFECTS = (
    "",
    "",
    "color:C",
    "font-weight:bold",
    "font-style:italic",
    "letter-spacing:.12em",
    "text-shadow:0 .06em .1em #0008",
    "color:C;text-shadow:0 0 .3em C",
    "color:#fff;-webkit-text-stroke:.14em #234;paint-order:stroke;text-shadow:0 .1em #234",
    "color:#0000;background:linear-gradient(#fc3,#e50);background-clip:text",
)
INKS = {"dark": ("#fd3", "#5ef", "#7f7", "#f9c"), "light": ("#c22", "#15b", "#173", "#765")}


def counters(rng: Random, shade: str, font: Path, shown: dict[str, int]) -> str:
    """Each caption with its number. The first is the one to read; a score may stand bare."""
    data = base64.b64encode(font.read_bytes()).decode()
    face = f"@font-face{{font-family:own;src:url(data:;base64,{data})}}"
    effect = rng.choice(EFFECTS).replace("C", rng.choice(INKS[shade]))
    grouping, case = rng.choice(("", "", ",")), rng.choice((str, str.upper))
    form = rng.choice(["line", "above", "card", *["bare"] * (next(iter(shown)) == "Score")])
    size, html = rng.randint(16, 22) if form == "line" else rng.randint(22, 36), ""
    for n, (caption, value) in enumerate(shown.items()):
        digits = f"{value:{grouping}}"
        if form == "line" or (form == "bare" and n):
            style = f"font-size:{size}px;{effect}" if form == "line" else "font-size:14px"
            html += box(style, f"{case(caption)}: {digits}")
        elif form == "bare":
            html += box(f"font-size:{1.6 * size}px;{effect}", digits)
        else:
            card = "background:#8883;border-radius:10px;padding:6px 16px" * (form == "card")
            both = box("font-size:14px", case(caption)) + box(
                f"font-size:{size}px;{effect}", digits
            )
            html += centred(f"flex-direction:column;{card}", both)
    way = "flex-direction:column-reverse;gap:2px" if form == "bare" else "gap:24px"
    style = f"<style>{face}header *{{font-family:own;white-space:nowrap}}</style>"
    return f"{style}<header>{centred(way, html)}</header>"
