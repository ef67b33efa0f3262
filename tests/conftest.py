import os

import pytest
from hypothesis import HealthCheck, settings

from bench.browser import CHROMIUM, chromium
from tests.helpers import SHARED

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real screenshots, data and measuring tools, which only CI must have."""
    if not (SHARED / "screenshots").is_dir():
        reason = "needs the real screenshots and tools in ../shared"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return SHARED


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    with chromium() as running:
        yield running
