import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.models import RankingView, Study
from tests.cast import Cast
from tests.judging.archives.zips import Edited

pytestmark = pytest.mark.django_db


def test_a_researcher_downloads_a_study_and_anyone_with_an_account_imports_it(client):
    cast = Cast(title="İstemenin Esrarı")
    cast.rank({("猫🐈", "one"): "ab"})
    researcher = cast.researcher("Müller")
    named, anonymous = (researcher.page("archive", data=asked) for asked in ({}, {"anonymous": "on"}))
    assert "study-anonymous.evalsite.zip" in anonymous["Content-Disposition"]
    assert RankingView.objects.get().member == researcher.member
    data = named.getvalue()
    names = [Edited(each).tables["members"][0]["name"] for each in (data, anonymous.getvalue())]
    assert names == ["Müller", "judge 1"]

    def upload(browser, data, **fields):
        file = SimpleUploadedFile("study.evalsite.zip", data)
        return browser.post("/import-archive", {"file": file, **fields}, follow=True)

    for visitor in (client, researcher.browser, researcher.script):
        assert upload(visitor, data).redirect_chain[0][0].startswith("/sign-in")
    client.force_login(User.objects.create_user("Müller"))
    assert "/import-archive" in client.get("/").text
    assert "not a whole zip" in upload(client, data[:500]).text
    assert upload(client, data, name="study").status_code == 400 and Study.objects.count() == 1
    page = upload(client, data)
    assert page.redirect_chain == [("/studies/study-2/", 302)] and "Imported “İstemenin Esrarı”" in page.text
    members = Study.objects.get(slug="study-2").members.values_list("name", "role")
    assert list(members) == [("Müller", "researcher"), ("Müller 2", "owner")]
