from contextlib import ExitStack

import pytest

from tests.installation import Installation
from tests.services import postgres_server, program, redis_server


@pytest.fixture(autouse=True)
def _own_archive(settings, tmp_path):
    settings.ARCHIVE_ROOT = tmp_path / "archive"


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture
def installation(tmp_path):
    """The way it runs on a laptop: SQLite and the folder queue."""
    installed = Installation(tmp_path)
    yield installed
    installed.close()


@pytest.fixture(params=["laptop", "team"])
def either_installation(request, tmp_path):
    """Both ways to run; for a team that is PostgreSQL and Redis."""
    with ExitStack() as stack:
        environment = {}
        if request.param == "team":
            environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
            environment["REDIS_URL"] = stack.enter_context(redis_server())
        installed = Installation(tmp_path, **environment)
        stack.callback(installed.close)
        yield installed


@pytest.fixture(scope="module")
def browser():
    """Per module: while Playwright runs, Django takes the thread for an async one and refuses queries."""
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        yield launched
        launched.close()
