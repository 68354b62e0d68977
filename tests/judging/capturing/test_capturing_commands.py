"""The commands, with the real adapters, against services on loopback."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.test import Client

from engines.refusal import Refusal
from evalsite.cli import evalsite
from judging.accounts import owner_account
from judging.capturing.work import work_on_due
from judging.models import Capture, Connection, Schedule, Study
from tests.judging.capturing.echoing_host import EchoingHost
from tests.search_plays import KEY

pytestmark = pytest.mark.django_db

WRONG = "an-expired-key-of-ours"


@pytest.fixture
def host(lab, settings, monkeypatch):
    settings.FETCH_ALLOW = ["127.0.0.1"]
    monkeypatch.setattr("evalsite.start.start", lambda: None)  # the test has set up the database
    with EchoingHost() as started:
        for service in ("COMMONS", "OPENVERSE"):
            monkeypatch.setenv(f"EVALSITE_{service}_ADDRESS", started.base)
        yield started


def attempt(*arguments, **options):
    done = CliRunner().invoke(evalsite, arguments, **options)
    assert done.exception is None or isinstance(done.exception, Refusal), done.output or done.exception
    return done


def run(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.exit_code == 0, done.exception
    return done


def test_a_bad_key_is_named_and_mended_and_no_key_is_anywhere(lab, host, settings, caplog, tmp_path):
    caplog.set_level("DEBUG")
    address = ("--set", f"address={host.base}")
    (key_file := tmp_path / "key").write_text(f"\ufeff{KEY}\r\n")
    commands = [
        run("engine", "add", "study", "Openverse", *address),
        run(
            "engine",
            "add",
            "study",
            "G",
            "--service",
            "serpapi",
            *address,
            "--key-env",
            "K",
            env={"K": WRONG},
        ),
        attempt("engine", "try", "study", "poppy", "--engine", "G"),
        failed := attempt("capture", "study"),
        run("engine", "change", "study", "G", "--key-file", str(key_file)),
        tried := run(
            "engine", "try", "study", "poppy", "--service", "serpapi", *address, "--ask-key", input=KEY
        ),
        mended := run("capture", "study", "--missing"),
        listed := run("engine", "list", "study", "--json"),
    ]
    assert "G: 1 query failed" in str(failed.exception) and "G: 2 queries not asked" in str(failed.exception)
    assert [line.split("\t")[1] for line in tried.stdout.splitlines()] == host.pictures("serpapi", "poppy")
    assert (mended.stdout, "3 of 3 lists captured." in mended.stderr) == ("", True)
    assert [(row["lists"], row["has_key"]) for row in json.loads(listed.stdout)] == [(3, False), (3, True)]

    researcher, engine = lab.researcher(), lab.study.engines.get(name="G")
    paths = ["engines", "results", f"engines/{engine.id}/settings", f"engines/{engine.id}/captures"]
    paths += [f"runs/{each.id}" for each in lab.study.runs.all()]
    paths += [f"captures/{each.id}{more}" for each in engine.captures.all() for more in ("", "/reply")]
    paths += [f"export/{what}" for what in ("queries", "results", "documents", "judgements")]
    pages = [researcher.page(path) for path in paths]
    assert {page.status_code for page in pages} == {200}
    assert Connection.objects.get(engine=engine).secrets == {"key": KEY}
    Connection.objects.update(secrets={})
    places = {
        "database": [list(model._base_manager.values()) for model in apps.get_models()],
        "archive": [file.read_bytes() for file in settings.ARCHIVE_ROOT.rglob("*") if file.is_file()],
        "pages and exports": [page.getvalue() for page in pages],
        "commands": [(done.output, done.exception) for done in commands],
        "log": caplog.text,
    }
    assert "api_key=REMOVED" in str(places["archive"])
    assert [name for name, found in places.items() if KEY in str(found) or WRONG in str(found)] == []


def test_capture_resumes_and_takes_engine_depth_and_schedule(lab, host):
    first = lab.connect("a")
    lab.connect("b")
    lab.start(engines=[first])
    assert "earlier run" in run("capture", "study").stderr
    assert {engine for engine, _ in lab.asked} == {"a"}
    assert "every 2 days" in run("capture", "study", "--engine", "B", "--depth", "2", "--every", "2d").stderr
    assert lab.captured(length=2) == [("b", "lily"), ("b", "rose"), ("b", "tulip")]
    assert "Nothing is missing" in run("capture", "study", "--missing").stderr
    run("capture", "study", "--every", "never")
    lab.start()
    run("capture", "study", "--stop")
    assert (Schedule.objects.count(), len(lab.asked), lab.study.runs.filter(ended_at=None).count()) == (
        0,
        6,
        0,
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("capture study --depth 7 --every 1d", "no engine to ask"),
        ("capture study --engine nobody", "no connected engine “nobody”"),
        ("capture study --stop --engine a", "Give them alone"),
        ("capture study --every never --depth 7", "Give them alone"),
        ("capture study --depth 0", "from 1 to"),
        ("engine add study bing", "no service “bing”"),
        ("engine add study serpapi", "“key” of SerpApi is needed"),
        ("engine add study serpapi --key-env NO_SUCH_VARIABLE", "does not hold a key"),
        ("engine add study commons --set language", "NAME=VALUE"),
        ("engine try study rose", "either a connected engine or a service"),
    ],
)
def test_a_refused_command_changes_nothing(lab, host, arguments, cause):
    assert cause in str(attempt(*arguments.split()).exception)
    assert (lab.study.depth, Schedule.objects.count(), Connection.objects.count()) == (3, 0, 0)


def test_the_starter_study_by_command_and_by_button(host):
    host.results = 25
    run("starter")
    study = Study.objects.get(slug="starter")
    cells = Counter((query.facets["topic"], query.facets["popularity"]) for query in study.queries.all())
    assert (len(cells), set(cells.values())) == (6, {3})
    assert study.guidelines and not study.queries.filter(description="")
    assert Counter(service for service, _ in host.searches) == {"commons": 18, "openverse": 18}  # within 20
    capture = Capture.objects.get(engine__name="Wikimedia Commons", query__text="red fox")
    urls = capture.results.order_by("rank").values_list("document__image_url", flat=True)
    assert (list(urls), capture.hits) == (host.pictures("commons", "red fox")[:20], host.results)

    browser = Client()
    assert browser.post("/starter").url == "/account"
    browser.force_login(owner_account())
    assert 'action="/starter"' in browser.get("/").text and browser.get("/starter").status_code == 405
    address = browser.post("/starter").url
    work_on_due()
    assert address.startswith("/studies/starter-2/") and "36 of 36 lists" in browser.get(address).text
