import re

import pytest

from engines.http.identity import user_agent
from engines.refusal import Refusal


def test_no_contact_is_made_up(monkeypatch):
    monkeypatch.delenv("EVALSITE_CONTACT", raising=False)
    assert re.fullmatch(r"Evalsite/\S+ \([^@/()]*no contact\) aiohttp/\S+", user_agent())


@pytest.mark.parametrize("contact", ["a@b.example\r\nX-Other: 1", "the lab (room 2)", "çay@b.example"])
def test_a_contact_that_would_break_the_header_is_refused(monkeypatch, contact):
    monkeypatch.setenv("EVALSITE_CONTACT", contact)
    with pytest.raises(Refusal, match="EVALSITE_CONTACT"):
        user_agent()
