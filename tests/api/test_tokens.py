import json
import re
from datetime import timedelta

from click.testing import CliRunner
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from evalsite.cli.tokens import token
from judging.models import Credential, Event
from tests.api.scripts import Script


def test_a_token_is_shown_once_and_works_until_revoked(cast):
    researcher = cast.researcher()
    shown = researcher.post("tokens", name="<b>nightly", days=7).text
    secret = re.search(r'id="secret" value="(\w+)"', shown)[1]
    made = Credential.objects.get(name="<b>nightly")
    assert (made.expires_at - timezone.now()).days == 6
    assert Script(secret).get("").status_code == 200
    later = researcher.page("tokens").text + Script(secret).get("tokens").text
    assert "&lt;b&gt;nightly" in later
    assert secret not in later + str(list(Event.objects.values()))
    researcher.post(f"tokens/{made.id}/revoke")
    assert [Script(each).get("").status_code for each in (secret, researcher.token)] == [401, 200]


def test_use_is_noted_without_a_write_on_every_request(script):
    def writes():
        with CaptureQueriesContext(connection) as queries:
            script.get("")
        return sum(query["sql"].startswith("UPDATE") for query in queries)

    assert [writes(), writes()] == [1, 0]
    Credential.objects.update(used_at=timezone.now() - timedelta(minutes=11))
    assert [writes(), writes()] == [1, 0]


def test_a_researcher_revokes_a_judges_token_but_not_a_peers(cast, script):
    peer, judge = cast.researcher("peer"), cast.judge("judge")
    assert [each["member"] for each in script.get("tokens").json()["items"]] == ["judge", "researcher"]
    for person, status in [(peer, 404), (judge, 204)]:
        number = person.member.credentials.get(kind="token").id
        assert script.send("delete", f"tokens/{number}").status_code == status
    assert [Script(each.token).get("progress").status_code for each in (peer, judge)] == [200, 401]


def test_the_commands_create_list_and_revoke(cast):
    def run(*arguments):
        return CliRunner().invoke(token, arguments, catch_exceptions=False).stdout

    script = Script(run("create", "study", "nightly").strip())
    assert script.send("post", "members", name="peer", role="researcher").status_code == 201
    (listed,) = json.loads(run("list", "study", "--format=json"))
    assert (listed["name"], listed["member"], listed["state"]) == ("nightly", "owner", "live")
    assert listed["used_at"]
    run("revoke", "study", str(listed["id"]))
    assert script.get("").status_code == 401
    assert "revoked" in run("list", "study")
