"""Who gets in. Both servers listen on loopback; one is told that it does not."""

import http.client
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import gridsight
from bench.browser import PHONE, SERVE, serving
from gridsight.page import access

KEY = "a-key-for-these-tests"
WITH_KEY = (
    "-c",
    f"import gridsight.page.access as a; a.required_key = lambda: {KEY!r}; {SERVE[1]}",
)
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def locked():
    with serving(WITH_KEY) as address:
        yield address


def status(address, path, method="GET", **headers):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse().status


def test_the_key_outlasts_a_restart_until_it_is_renewed(monkeypatch, tmp_path):
    monkeypatch.setenv("GRIDSIGHT_CONFIG", str(tmp_path / "new"))
    first = access.stored_key()
    assert len(first) >= 22
    assert access.stored_key() == first != access.stored_key(renew=True) == access.stored_key()
    assert sys.platform == "win32" or not access.key_file().stat().st_mode & 0o077


@pytest.mark.parametrize(
    ("host", "needed"),
    [("127.0.0.1", False), ("::1", False), ("0.0.0.0", True), ("192.168.1.2", True), (None, True)],
)
def test_a_key_is_needed_off_the_loopback_address(monkeypatch, tmp_path, host, needed):
    monkeypatch.setenv("GRIDSIGHT_CONFIG", str(tmp_path))
    monkeypatch.setattr(access.st, "get_option", {"server.address": host}.get)
    assert bool(access.required_key.__wrapped__()) == needed


def test_every_route_needs_the_key(locked):
    routes = {"/": "GET", "/media/a.png": "GET", "/_stcore/upload_file/a/b": "PUT", "/hint": "POST"}
    for path, method in routes.items():
        assert status(locked, path, method) == status(locked, f"{path}?key=%C3%A9", method) == 401
    assert status(locked, "/_stcore/stream", **SOCKET) == 403
    assert (
        status(locked, f"/?key={KEY}") == status(locked, "/", Authorization=f"Bearer {KEY}") == 200
    )
    cookie = {"Cookie": f"{access.COOKIE}={KEY}"}
    assert status(locked, "/_stcore/stream", **SOCKET, **cookie) == 101
    assert status(locked, "/_stcore/stream", **SOCKET, **cookie, Origin="http://a.invalid") == 403


def test_after_the_first_visit_a_cookie_carries_the_key(locked, visitor):
    page = visitor(**PHONE)
    page.goto(locked)
    expect(page.locator("body")).to_contain_text("scan the code")
    page.goto(f"{locked}/?key={KEY}")
    page.goto(locked)
    page.locator(f"[data-sample='{gridsight.sample_files('blockblast')[0].name}']").click()
    expect(page.locator(".plan .stage")).to_be_visible()


def test_on_loopback_no_other_site_and_no_other_host_gets_in(server):
    assert status(server, "/") == status(server, "/", Host="localhost:1") == 200
    assert status(server, "/_stcore/stream", **SOCKET, Origin=server) == 101
    for foreign in ({"Host": "a.invalid"}, {"Host": "["}, {"Origin": "http://localhost:1"}):
        assert status(server, "/", **foreign) == 403
        assert status(server, "/hint", "POST", **foreign) == 403
        assert status(server, "/_stcore/stream", **SOCKET, **foreign) == 403
