from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.test import Client
from django.utils import timezone

from evalsite.cli import evalsite, people
from judging.models import Credential, Invitation, Member
from tests.cast import Cast
from tests.judging.invitations.visitors import PID, Visitor

pytestmark = pytest.mark.django_db


@pytest.fixture
def invite(monkeypatch):
    cast = Cast()
    monkeypatch.setattr(people, "open_question", lambda study: cast.question)  # Django is already started
    return lambda *arguments: CliRunner().invoke(evalsite, ["invite", "study", *map(str, arguments)])


def test_a_crowd_link_from_creation_to_revoking(invite, tmp_path):
    (tmp_path / "consent.txt").write_text("Katılıyorum", "utf-8")
    address = invite("batch", "--crowd", "--consent", tmp_path / "consent.txt", "--quota", 50).stdout.strip()
    invite("batch", "--crowd", "--change", "--completion-code", "A1")
    terms = Invitation.objects.values_list("places", "quota", "consent", "completion_code").get()
    assert terms == (100, 50, "Katılıyorum", "A1")
    replaced = invite("batch", "--crowd", "--replace").stdout.strip()
    path, new_path = (link[link.index("/enter/") :] for link in (address, replaced))
    assert Visitor().enter(path, PROLIFIC_PID=PID).member is None
    visitor = Visitor().enter(new_path, PROLIFIC_PID=PID)
    assert f"\n{PID},participant 1,batch," in CliRunner().invoke(evalsite, ["participants", "study"]).stdout
    invite("batch", "--crowd", "--revoke")
    assert (Client().get(new_path).status_code, bool(visitor.member)) == (404, True)
    invite("batch", "--crowd", "--revoke", "--sign-out")
    assert visitor.member is None


def test_personal_links_and_tokens_last_as_asked_and_are_revoked_apart(invite):
    invite("first", "--days", 2)
    invite("first", "--token")
    link, token = Credential.objects.order_by("id")
    assert (round((link.expires_at - timezone.now()) / timedelta(days=1)), token.expires_at) == (2, None)
    invite("first", "--revoke", "--token")
    assert list(Credential.objects.filter(revoked=False)) == [link]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--places 5", "needs --open or --crowd"),
        ("--open --crowd", "--crowd does not go with --open"),
        ("--open --role researcher", "--role does not go with --open"),
        ("--open --replace --quota 5", "--quota does not go with --replace"),
        ("--open --change --revoke", "--revoke does not go with --change"),
        ("--open --places 0", "from 1 to 10,000 places"),
        ("--open --quota -1", "The quota is from 1"),
        ("--open --revoke", "no open link called"),
        ("--revoke", "no member called"),
        ("--days 0", "from 1 to 365 days"),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(invite, options, complaint):
    done = invite("name", *options.split())
    assert done.exit_code != 0
    assert complaint in f"{done.stderr}{done.exception}"
    assert (Member.objects.count(), Invitation.objects.count()) == (0, 0)
