import pytest

from judging.files import batches


@pytest.fixture(autouse=True)
def _quick(monkeypatch, settings):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    monkeypatch.setattr(batches, "PAUSE", 0)
    monkeypatch.setattr("engines.archive.Archive.sync", lambda self: None)  # flushes the whole disk
