import pytest

from tests.api.scripts import Script
from tests.cast import Cast


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def script(cast):
    return Script(cast.researcher().token)
