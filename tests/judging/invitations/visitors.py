"""People who come by an open link or a crowd link."""

import re

from django.test import Client

from judging.access import LINKS
from judging.invitations.links import create_link
from judging.members import valid_credentials

PID, OTHER_PID = "5f8a1c2d3e4b5a6978c0d1e2", "60b1d2e3f4a5968778695a4b"


def make_link(cast, kind="open", name="link", **terms):
    invitation, secret = create_link(cast.study, kind=kind, name=name, by=None, **terms)
    return invitation, f"/enter/{secret}"


def address_on(page, view):
    return re.search(rf"/{view}/[0-9a-f]{{40}}", page.text)[0]


def hidden_fields(page):
    """What a browser would send with the box ticked."""
    return dict(re.findall(r'name="(consent|switch)" value="(\w+)"', page.text))


class Visitor:
    def __init__(self, browser=None):
        self.browser = browser or Client()

    def enter(self, address, name="", **query):
        page = self.browser.get(address, query)
        self.page = self.browser.post(address, hidden_fields(page) | {"name": name}, query_params=query)
        return self

    @property
    def member(self):
        held = valid_credentials().filter(id__in=self.browser.session.get(LINKS, [])).first()
        return held and held.member

    def judge_grid(self):
        """The number of images judged."""
        reply = self.browser.post("/api/v1/studies/study/grids/next")
        if reply.status_code == 204:
            return 0
        grid = reply.json()
        body = {"revision": 1, "grades": {item["id"]: 1 for item in grid["items"]}, "done": True}
        saved = self.browser.put(f"/api/v1/grids/{grid['id']}/judgements", body, "application/json")
        assert saved.status_code == 200
        return len(grid["items"])
