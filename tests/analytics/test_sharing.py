import io
import re
from datetime import timedelta

import openpyxl
import pytest
from django.test import Client
from django.utils import timezone

from analytics.models import SharedLink
from judging.members import digest
from tests.analytics.test_downloads import command
from tests.analytics.test_pages import cast  # noqa: F401

pytestmark = pytest.mark.django_db


def address_in(text):
    return re.search(r"/shared/\w+", text)[0]


def test_a_link_shows_the_figures_and_nothing_else(cast):  # noqa: F811
    cast.study.members.filter(name="second").update(name="secret-judge", kind="simulated")
    researcher, stranger = cast.researcher(), Client()
    address = address_in(researcher.post("share", name="secret-board").text)
    secret = address.removeprefix("/shared/")
    assert SharedLink.objects.get().digest == digest(secret)
    assert secret not in researcher.page("share").text + str(list(cast.study.events.values()))

    page, own = (
        client.get(path, {"f.topic": "plants"})
        for client, path in ((stranger, address), (researcher.browser, "/studies/study/dashboard"))
    )
    assert [cell.words for _, cell in page.context["headline"]] == [
        c.words for _, c in own.context["headline"]
    ]
    assert (page["Referrer-Policy"], page["X-Robots-Tag"]) == ("no-referrer", "noindex, nofollow")
    book = openpyxl.load_workbook(io.BytesIO(stranger.get(address, {"download": "xlsx"}).content))
    files = [str([list(each.values) for each in book]), stranger.get(address, {"download": "tex"}).text]
    for text in (page.text, researcher.browser.get(address).text, *files):
        assert "simulated judges" in text and "secret-" not in text and "/studies/" not in text
    assert stranger.get(address, {"measure": "nonsense"}).status_code == 400
    assert stranger.post(address).status_code == 405
    assert not stranger.cookies and stranger.get("/studies/study/dashboard").status_code == 302


def test_a_link_tells_nothing_of_facets_that_the_dashboard_does_not_offer(cast):  # noqa: F811
    cast.load("query,remark", [(f"q {n}", f"private-{n}") for n in range(50)])
    assert cast.study.queries.filter(facets__remark="private-7").exists()
    address, stranger = address_in(command("share", "study", "board")), Client()
    for asked in ({"f.remark": "x"}, {"f.remark": "private-7"}, {"f.other": "x"}):
        for more in ({}, {"download": "csv"}):
            reply = stranger.get(address, asked | more)
            assert reply.status_code == 400 and "remark" not in reply.text and "private" not in reply.text
    assert '<select name="f.length">' in stranger.get(address).text
    assert stranger.get(address, {"f.length": "1", "download": "csv"}).status_code == 200


def test_revoked_expired_and_unknown_links_look_alike_even_to_an_open_page(cast):  # noqa: F811
    made = [address_in(command("share", "study", name, "--days", 1)) for name in ("button", "command", "old")]
    poll = {"HX-Request": "true", "Evalsite-Stamp": Client().get(made[0]).context["stamp"]}
    assert {Client().get(address, headers=poll).status_code for address in made} == {204}
    first, second, third = SharedLink.objects.all()
    cast.researcher().post(f"share/{first.id}/revoke")
    command("share", "study", "--revoke", second.id)
    SharedLink.objects.filter(id=third.id).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert re.findall("revoked|expired|open", command("share", "study")) == ["revoked", "revoked", "expired"]
    for asked in ({}, {"headers": poll}, {"data": {"download": "csv"}}):
        replies = [Client().get(address, **asked) for address in (*made, "/shared/unknown")]
        assert {each.status_code for each in replies} == {404}
        assert len({each.serialize() for each in replies}) == 1
