"""A small study with a row in every table, made as people would make it."""

import io

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from analytics.sharing import share
from judging.accounts import attach
from judging.capturing.connections import connect
from judging.capturing.runs import start_run, stop_run
from judging.capturing.schedule import set_schedule
from judging.capturing.work import see_through
from judging.collections.adding import add_collection
from judging.collections.files import zipped_files
from judging.design.features import Edit, Entry, add_features, save_edits
from judging.diagnostics.page_images import ask_about
from judging.diagnostics.targets import set_target
from judging.duplicates.decisions import mark_placeholder, merge
from judging.fetching.run import fetch_all
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.invitations.admission import Visitor, admit_visitor
from judging.invitations.links import create_link
from judging.members import digest
from judging.models import Credential
from judging.notes import lift_flag
from judging.queries import mark_unblinded
from judging.references import add_references
from judging.rescaling import change_scale
from judging.scales import parse_scale
from judging.studies import change_study
from judging.webpages.work import archive_all
from tests.cast import Cast, picture
from tests.judging.archives.zips import zipped
from tests.picture_host import PictureHost
from tests.web_samples import PROSE, html

CAT, BOOK = "猫🐈", "İstemenin Esrarı"
PEOPLE = ["Müller", "Ayşe Yılmaz", "Zoë", "Okonkwo", "Lindqvist"]
KEY, PARTICIPANT, SUBMISSION = "engine-key-7c1f92", "5f3a9c0d1e2b4a6c8d0e1f2a", "submission-81d2"
CODES = {"completion_code": "DONE4471", "screen_out_code": "OUT9923"}


def full_study(slug="full"):
    """Its `secrets` are all that must not leave the installation."""
    cast = Cast(slug, title=f"{BOOK} by Müller", overlap=2, guidelines="Ask Ayşe Yılmaz about 猫🐈.")
    cast.load("query,id,topic,hits", [(CAT, "q1", "animals", 5000), (BOOK, "q2", "books", 200)])
    lists = {
        (CAT, "one"): "abcde",
        (CAT, "Müller & Co"): "cafg",
        (BOOK, "one"): "hij",
        (BOOK, "Müller & Co"): "jk",
    }
    cast.rank(lists, {"g": picture("a", (128, 96))})
    cast.rank({(BOOK, "one"): "ihjl"})
    judges = [cast.judge(name) for name in PEOPLE[:3]]
    lead = cast.researcher(PEOPLE[3])
    _capture(cast, lead.member)
    _judge(cast, judges, lead)
    _design(cast, lead.member)
    _archive_a_page(cast)
    cast.secrets = [KEY, *_let_people_in(cast, lead.member), *(each.token for each in judges)]
    cast.secrets.append(cast.study.engines.get(name="shelf").connection.secrets["seal"])
    cast.load("query,engine,image_url", [(BOOK, "late", "data:image/jpeg;base64,AAAA")])
    return cast


def _capture(cast, by):
    files = zipped(
        {"m.jpg": picture("m"), "n.jpg": picture("n"), "c.csv": f"file,caption\nm.jpg,{CAT}\nn.jpg,{BOOK}"}
    )
    shelf = add_collection(
        cast.study, zipped_files("shelf.zip", io.BytesIO(files)), name="shelf", by=by
    ).engine
    see_through(start_run(cast.study, by=by))
    fetch_all(cast.study.id)
    stop_run(start_run(cast.study, by=by), by=by)
    connect(cast.study, name="brave", adapter="brave", values={"key": KEY}, by=by)
    start_run(cast.study, engines=[shelf], by=by)
    set_schedule(cast.study, 24, by=by)


def _judge(cast, judges, lead):
    documents = {each.name: each for each in cast.study.documents.all()}
    cast.gild(CAT, {"b": 1})
    for place, judge in enumerate(judges[:2]):
        judge.judge_all(lambda name, place=place: int(name in ("acehk", "abhik")[place] or name == "g"))
    grid = judges[2].next()
    item = grid["items"][0]["id"]
    said = {"reasons": ["Only text"], "note": "My sister Annika took this", "flagged": True}
    assert judges[2].save(grid, {item: 0}, remarks={item: said}).status_code == 200
    lift_flag(documents[next(iter(cast.items(grid)))], by=lead.member)
    mark_unblinded(lead.member, [cast.study.queries.get(text=BOOK).id])
    lead.finish(lead.next(purpose="adjudication"), lambda name: 1)
    grades = f"query,document,grade\n{CAT},d,1\n{BOOK},l,0\n".encode()
    import_files(
        cast.question, [[Source("Lindqvist's grades.csv", grades)]], Options(judge=PEOPLE[4]), by=None
    )
    merge([documents["d"].sha256, documents["f"].sha256], by=lead.member)
    mark_placeholder([documents["e"].sha256], by=lead.member)
    change_scale(cast.question, parse_scale("0,1,2"), {0: 0, 1: 2}, by=lead.member)


def _design(cast, by):
    study, query = cast.study, cast.study.queries.get(text=CAT)
    add_references([(query, SimpleUploadedFile("cat.jpg", picture("reference")))], by=by)
    set_target(query, picture("target"), page_url="", by=by)
    add_features(study, ["Search by image"], by=by)
    cell = study.features.get().id, study.engines.first().id
    save_edits(study, {cell: Edit(Entry(), Entry("yes", "Zoë tried it"))}, by=by)
    change_study(study, by=by, note="Judged by Müller and others.")


def _archive_a_page(cast):
    with PictureHost() as host:
        body = f'<p>{PROSE} {CAT} <a href="/b">more</a>'
        body += '<img src="p.jpg" alt="Müller &lt;b&gt;"><img src="gone.jpg">'
        host.files = {"page": html(body, BOOK), "p.jpg": picture("p", (240, 180))}
        asked = [(cast.study.queries.get(text=CAT).id, host.url("page"))]
        ask_about(cast.study, asked, by=None)
        archive_all(cast.study.id)
        ask_about(cast.study, asked, by=None)


def _let_people_in(cast, by):
    url = "https://crowd.example/finish?study=77ab&cc={code}"
    link, secret = create_link(
        cast.study, kind="crowd", name="Zoë's class", completion_url=url, by=by, **CODES
    )
    for _ in range(2):
        admit_visitor(link, Visitor(participant=PARTICIPANT, submission={"session": SUBMISSION}))
    user = User.objects.create_user(f"account-of-{cast.slug}", password="a long password")
    attach(user, [by])
    shared = share(cast.study, name="For the board", days=None, by=by)
    digests = Credential.objects.values_list("digest", flat=True)
    return [
        *(secret, link.digest, PARTICIPANT, SUBMISSION, *CODES.values(), "study=77ab"),
        *(user.username, user.password, shared, digest(shared), *digests),
    ]
