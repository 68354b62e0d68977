import pytest

from tests.engines.services.asked import Service


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("EVALSITE_WAIT_SCALE", "0.0001")
    monkeypatch.delenv("EVALSITE_CONTACT", raising=False)
    with Service() as host:
        yield host
