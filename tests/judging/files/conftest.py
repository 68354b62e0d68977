import pytest

from judging.files import batches
from tests.judging.files.bench import Bench


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(batches, "PAUSE", 0)


@pytest.fixture
def bench(db):
    return Bench()
