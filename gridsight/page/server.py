"""Starting the page, and saying where it is."""

import ipaddress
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

from gridsight.engine.errors import GridsightError
from gridsight.page.shell import prepare, show

HERE = Path(__file__).parent
CONFIGS = (HERE / "config.toml", HERE.parent.parent / ".streamlit" / "config.toml")  # wheel, source
EVERYWHERE = ("0.0.0.0", "::")


def serve(host: str, port: int, browser: bool) -> None:
    """Run the page until Ctrl-C."""
    check_free(host, port)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        prepare()
        address = announce(host, st.get_option("server.port"))
        if browser:
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield

    own = {
        "server.address": host,
        "server.port": port,
        "server.headless": True,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    with suppress(KeyboardInterrupt):
        st.App(show, lifespan=lifespan).run(config=settings() | own)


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


def announce(host: str, port: int) -> str:
    """Print the addresses, and return the one for this computer."""
    here = url("localhost" if host in EVERYWHERE else host, port)
    print(f"Gridsight is at {here} (Ctrl-C stops it)")
    if is_loopback(host):
        print("For a phone on the same network, start it with --host 0.0.0.0")
    elif outside := network_address() if host in EVERYWHERE else host:
        print(f"On a phone on the same network, open {url(outside, port)}")
        print_code(url(outside, port))
        print("Anyone on this network can open the page.")
    else:
        print("This computer is on no network, so a phone cannot reach it.")
    print(end="", flush=True)
    return here


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def network_address() -> str | None:
    """This computer's address on its network. Connecting a UDP socket only looks up the route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for documentation, so it takes the default route
        return str(probe.getsockname()[0])
    return None


def print_code(address: str) -> None:
    code = segno.make_qr(address)
    try:
        code.terminal(compact=True, border=2)
    except UnicodeEncodeError:  # a console without block characters
        code.terminal(border=2)
