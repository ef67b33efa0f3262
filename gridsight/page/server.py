"""Starting the page, and saying where it is."""

import socket
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import segno
import streamlit as st
from starlette.middleware import Middleware

from gridsight.engine.errors import GridsightError
from gridsight.page.access import Guard, is_loopback, required_key, stored_key
from gridsight.page.addresses import for_a_phone, for_this_computer, url
from gridsight.page.routes import ROUTES
from gridsight.page.shell import prepare, show

HERE = Path(__file__).parent
CONFIGS = (HERE / "config.toml", HERE.parent.parent / ".streamlit" / "config.toml")  # wheel, source
MIDDLEWARE = [Middleware(Guard)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    prepare()
    host, port = st.get_option("server.address") or "", st.get_option("server.port")
    announce(host, port, required_key())
    if not st.get_option("server.headless"):
        address = url(for_this_computer(host), port, required_key())
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    yield


def serve(host: str, port: int, browser: bool, new_key: bool = False) -> None:
    """Run the page until Ctrl-C."""
    check_free(host, port)
    if new_key or not is_loopback(host):
        stored_key(new_key)
    own = {
        "server.address": host,
        "server.port": port,
        "server.headless": not browser,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    with suppress(KeyboardInterrupt):
        app = st.App(show, lifespan=lifespan, routes=ROUTES, middleware=MIDDLEWARE)
        app.run(config=settings() | own)


def settings() -> dict[str, Any]:
    file = next(file for file in CONFIGS if file.is_file())
    return dict(dotted(tomllib.loads(file.read_text(encoding="utf-8"))))


def dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def check_free(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).split(" (while")[0].lower()
        raise GridsightError(
            f"cannot listen on {host}, port {port} ({cause}): give another --port or --host"
        ) from None


def announce(host: str, port: int, key: str | None) -> None:
    print(f"Gridsight is at {url(for_this_computer(host), port, key)} (Ctrl-C stops it)")
    if is_loopback(host):
        print("For a phone on the same network, start it with --host 0.0.0.0")
    elif outside := for_a_phone(host):
        print(f"On a phone on the same network, open {url(outside, port, key)}")
        print_code(url(outside, port, key))
        print("Only those who have this link get in. `gridsight serve --new-key` replaces it.")
    else:
        print("This computer is on no network, so a phone cannot reach it.")
    print(end="", flush=True)


def print_code(address: str) -> None:
    code = segno.make_qr(address)
    try:
        code.terminal(compact=True, border=2)
    except UnicodeEncodeError:  # a console without block characters
        code.terminal(border=2)
