"""Where the page is, for this computer and for a phone."""

import socket
from contextlib import suppress

from gridsight.page.access import is_loopback

EVERYWHERE = ("0.0.0.0", "::", "")


def url(host: str, port: int, key: str | None, path: str = "/") -> str:
    base = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return f"{base}{path}?key={key}" if key else base + path.rstrip("/")


def for_this_computer(host: str) -> str:
    return "localhost" if host in EVERYWHERE else host


def for_a_phone(host: str) -> str | None:
    """None if no phone can reach a server that listens on `host`."""
    if is_loopback(host):
        return None
    return network_address() if host in EVERYWHERE else host


def network_address() -> str | None:
    """This computer's address on its network. Connecting a UDP socket only looks up the route."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))  # reserved for documentation, so it takes the default route
        return str(probe.getsockname()[0])
    return None
