"""The page in a real browser: `python -m bench.page [speed | picture]`.

speed    upload-to-picture time, beside that of a Streamlit page that only shows the upload
picture  draws docs/page.png from our own samples
"""

import argparse
import base64
import io
import statistics
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw
from playwright.sync_api import Browser, Page

import gridsight
from bench import report
from bench.browser import PHONE, chromium, serving

ROOT = Path(__file__).parent.parent
PHONE_WIDTH = 1170  # pixels of a screenshot from the phone that PHONE stands for
SCENES = {
    "blockblast-classic": "light",
    "collapse-chalices": "dark",
    "lines-classic": "light",
    "columns-jewels": "dark",
}
EMPTY_PAGE = """
import streamlit as st

if file := st.file_uploader("Screenshot"):
    st.image(file.getvalue())
"""
# From choosing the file until the frame that shows a new picture, in milliseconds.
UPLOAD = """async ([input, encoded]) => {
  const root = input.getRootNode();
  const picture = () =>
    root.querySelector(".plan:not(.thinking) .stage img, [data-testid=stImage] img");
  const transfer = new DataTransfer();
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  transfer.items.add(new File([bytes], "shot.png", { type: "image/png" }));
  const [old, began] = [picture()?.src, performance.now()];
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (!(picture()?.naturalWidth && picture().complete && picture().src !== old));
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def phone_sized(file: Path) -> bytes:
    image = Image.open(file).convert("RGB")
    size = PHONE_WIDTH, round(image.height * PHONE_WIDTH / image.width)
    buffer = io.BytesIO()
    image.resize(size, Image.Resampling.BICUBIC).save(buffer, "PNG")
    return buffer.getvalue()


def upload_time(page: Page, selector: str, data: bytes) -> float:
    chooser = page.locator(selector).first.element_handle()
    took = float(page.evaluate(UPLOAD, [chooser, base64.b64encode(data).decode()]))
    page.wait_for_timeout(500)  # what follows the picture must not slow the next upload
    page.locator("[aria-busy=true]").wait_for(state="detached")
    return took


def speed(browser: Browser, files: list[Path], rounds: int) -> None:
    """Both pages have the settings of .streamlit/config.toml, and take turns."""
    shots = [file.read_bytes() for file in files] or [
        phone_sized(file) for file in gridsight.sample_files("blockblast")
    ]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "empty.py")
        script.write_text(EMPTY_PAGE)
        command = ("-m", "streamlit", "run", str(script), "--server.headless=true", "--server.port")
        with serving() as ours, serving(command) as empty:
            pages = [browser.new_context(**PHONE).new_page() for _ in range(2)]
            for page, address in zip(pages, (ours, empty), strict=True):
                page.goto(address)
            inputs = list(zip(pages, (".hints input[type=file]", "input[type=file]"), strict=True))
            pairs = [[upload_time(*each, shot) for each in inputs] for shot in shots * (rounds + 1)]
    own, bare = zip(*pairs[len(shots) :], strict=True)  # the first round warms both up
    report.show("uploads timed", len(own))
    report.show("upload to moves, Gridsight (ms)", report.mean(own))
    report.show("upload to picture, empty Streamlit page (ms)", report.mean(bare))
    ratio = statistics.fmean(own) / statistics.fmean(bare)
    report.show("ratio (target: at most 1.5)", f"{ratio:.2f}")


def phone_screen(browser: Browser, address: str, sample: str, scheme: str) -> Image.Image:
    options: dict[str, Any] = PHONE | {"color_scheme": scheme, "device_scale_factor": 2}
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        page.locator(f"[data-sample='{sample}.png']").click()
        page.locator(".hints[aria-busy=false] .plan .stage").wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def picture(browser: Browser) -> None:
    with serving() as address:
        screens = [phone_screen(browser, address, *scene) for scene in SCENES.items()]
    (width, height), rim, gap = screens[0].size, 14, 56
    pitch = width + 2 * rim + gap
    sheet = Image.new("RGBA", (len(screens) * pitch - gap, height + 2 * rim))
    glass = Image.new("L", (width, height))
    ImageDraw.Draw(glass).rounded_rectangle((0, 0, width - 1, height - 1), 40, 255)
    for index, screen in enumerate(screens):
        case = (index * pitch, 0, index * pitch + width + 2 * rim - 1, sheet.height - 1)
        ImageDraw.Draw(sheet).rounded_rectangle(case, 40 + rim, (58, 64, 92))
        sheet.paste(screen, (index * pitch + rim, rim), glass)
    sheet.reduce(2).save(ROOT / "docs" / "page.png", optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=("speed", "picture"), default="speed")
    parser.add_argument("--rounds", type=int, default=3, help="uploads of each screenshot")
    parser.add_argument("--files", type=Path, nargs="+", default=[], help="instead of the samples")
    arguments = parser.parse_args()
    with chromium() as browser:
        if arguments.part == "speed":
            speed(browser, arguments.files, arguments.rounds)
        else:
            picture(browser)


if __name__ == "__main__":
    main()
