"""A server on loopback and the system's Chromium, for the page's benchmark, picture and tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from playwright.sync_api import Browser, sync_playwright

HOST = "127.0.0.1"
PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 800}}
NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
)
SHARED_TAB = "The game"  # a tab of this title is chosen at once, where a page asks to share one
PICK_TAB = f"--auto-select-tab-capture-source-by-title={SHARED_TAB}"
SERVE = (
    "-c",
    "import sys; from gridsight.page.server import serve; "
    f"serve({HOST!r}, int(sys.argv[1]), False)",
)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=(*OFFLINE, PICK_TAB))
        try:
            yield browser
        finally:
            browser.close()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serving(
    command: Sequence[str] = SERVE, port: int = 0, warm: str = "", log: IO[bytes] | None = None
) -> Iterator[str]:
    """Run `python *command PORT`, and give its address once it listens. `warm` names games."""
    port = port or free_port()
    environment = {**os.environ, "GRIDSIGHT_WARM_UP": warm}
    call = [sys.executable, *command, str(port)]
    with subprocess.Popen(call, env=environment, stdout=log, stderr=log) as process:
        try:
            wait_for(port, process)
            yield f"http://{HOST}:{port}"
        finally:
            process.kill()


def wait_for(port: int, process: subprocess.Popen[bytes], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection((HOST, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"the server did not come up on port {port}")
