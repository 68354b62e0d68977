import pytest

from tests.picture_host import PictureHost


@pytest.fixture
def host(settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    with PictureHost() as serving:
        yield serving


@pytest.fixture(autouse=True)
def _commands_in_this_process(monkeypatch):
    """The test has set up the database, and no other process could see its transaction."""
    monkeypatch.setattr("evalsite.start.start", lambda: None)
    monkeypatch.setattr("evalsite.fetch.run_in_processes", lambda work, **_: work())
