"""One server for all of the page's tests."""

import pytest
from playwright.sync_api import expect

from bench.browser import DESKTOP, PHONE, serving

PATIENCE = 90_000  # ms; a game's first plan may wait for its solver to compile
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """The page's address. A traceback in its log fails the run."""
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("wb") as file, serving(log=file) as address:
        yield address
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def screen(request):
    return request.param


@pytest.fixture
def visitor(browser):
    """visitor(**screen) is a blank tab of a new visitor. A script error in it fails the test."""
    contexts, errors = [], []

    def new(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(error.stack))
        return page

    yield new
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(visitor, screen):
    """A blank tab, once at a phone's size and once at a desktop's."""
    return visitor(**screen)
