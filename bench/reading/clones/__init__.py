"""Web clones of the games, drawn by a browser: pictures that owe nothing to `samples/drawer`."""

import io
from random import Random

from PIL import Image
from playwright.sync_api import Browser

from bench.reading.clones.games import CLONES
from bench.reading.outcomes import Labelled


def shot(browser: Browser, game: str, seed: int) -> Labelled:
    look, html, label = CLONES[game](Random(seed))
    width, height, scale = look.screen
    with browser.new_page(
        viewport={"width": width, "height": height}, device_scale_factor=scale
    ) as page:
        page.set_content(html)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB"), label
