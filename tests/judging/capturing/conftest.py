import pytest

from engines import services
from judging.capturing import carrying
from judging.files import batches
from tests.judging.capturing.scripted import Lab


@pytest.fixture
def lab(db, monkeypatch):
    made, built_in = Lab(), services.adapters()
    monkeypatch.setattr(services, "adapters", lambda: {**built_in, "scripted": made.adapter})
    monkeypatch.setattr(batches, "PAUSE", 0)
    monkeypatch.setattr("engines.archive.Archive.sync", lambda self: None)  # flushes the whole disk
    made.queries("rose", "tulip", "lily")
    return made


@pytest.fixture
def one_query_a_batch(monkeypatch):
    monkeypatch.setattr(carrying, "BATCH_QUERIES", 1)
