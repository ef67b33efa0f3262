"""Web clones of the games, drawn by a browser: pictures that owe nothing to the painter."""

import io
from collections.abc import Sequence
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser

from bench.reading.clones.games import CLONES, WITH_NUMBERS, Clone
from bench.reading.outcomes import Labelled

HAS_EMOJI = """() => {
    const drawn = (text) => {
        const canvas = document.createElement("canvas");
        canvas.getContext("2d").fillText(text, 10, 20);
        return canvas.toDataURL();
    };
    return drawn("🍐") !== drawn("🍇");
}"""


def require_emoji(browser: Browser) -> None:
    """Some clones' tiles are emoji. With no font for them, all look alike and belie the label."""
    with browser.new_page() as page:
        if not page.evaluate(HAS_EMOJI):
            raise SystemExit("the clones need an emoji font: install fonts-noto-color-emoji")


def shot(browser: Browser, game: str, seed: int) -> Labelled:
    return drawn(browser, CLONES[game](Random(seed)))


def lettered(browser: Browser, game: str, fonts: Sequence[Path], seed: int) -> Labelled:
    """A clone whose numbers are in one of the fonts."""
    return drawn(browser, WITH_NUMBERS[game](Random(seed), fonts[seed % len(fonts)]))


def drawn(browser: Browser, clone: Clone) -> Labelled:
    look, html, label = clone
    width, height, scale = look.screen
    with browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=scale
    ) as page:
        page.set_content(html)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB"), label
