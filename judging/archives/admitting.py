"""What each row must satisfy beyond its kinds, and what is changed in it on arrival.

A method is named after its table. It gets the row with this installation's ids, and may add model fields.
"""

from collections import defaultdict
from itertools import pairwise

from django.utils import timezone
from pydantic_core import to_json

from engines import services
from engines.refusal import Refusal
from judging.archives.arriving import Arriving
from judging.archives.contents import Contents
from judging.archives.events import details_of
from judging.archives.kinds import MEDIUM, carried
from judging.archives.snapshot import COLLECTION, Row
from judging.capturing.values import split
from judging.members import digest, new_secret
from judging.models import AskedPage, Comparison, Document, Member
from judging.scales import CANNOT, Scale

INTERRUPTED = "It was under way when the study was archived."
PICTURE_KINDS = (Document.Kind.IMAGE, Document.Kind.ON_PAGE)
WITH_PIXELS = (Document.Status.OK, Document.Status.RETIRED)


class Elsewhere(Exception):
    """The row is not written with the others of its table."""


class Admitting:
    def __init__(self, arriving: Arriving) -> None:
        self.arriving, self.stage, self.contents = arriving, arriving.stage, Contents(arriving)
        self.question_keys: set[str] = set()
        self.schedule_hours: int | None = None
        self.stopped_runs = 0
        # Workers would take these up at once, so they are written as the study appears.
        self.comparisons_due: dict[tuple[int | None, str], Comparison] = {}
        self.pages_due: dict[tuple[int, int], AskedPage] = {}
        # By the archive's ids.
        self._answers: dict[int, set[int | None]] = {}
        self._lengths: dict[int, int] = {}
        self._grids: dict[int, tuple[int, int, int]] = {}
        self._collections: dict[int, dict[str, Row]] = defaultdict(dict)

    def questions(self, row: Row, given: Row) -> None:
        scale = Scale.from_json(row["scale"])
        values = scale.values
        if len(values) < 2 or any(lower >= higher for lower, higher in pairwise(values)):
            raise Refusal("A scale needs two or more grades, in rising order.")
        if scale.relevant_from < 1 or scale.relevant_from not in values or not scale.grades[-1].gain:
            raise Refusal("A scale needs a relevant grade above 0, and a gain for its highest.")
        self.question_keys.add(row["key"])
        self._answers[given["id"]] = {*values, CANNOT, None}

    def imports(self, row: Row, given: Row) -> None:
        row["ready"] = True

    def invitations(self, row: Row, given: Row) -> None:
        row.update(digest=digest(new_secret()), revoked=True)

    def members(self, row: Row, given: Row) -> None:
        if row["role"] == Member.Role.OWNER:  # one without an account could be neither invited nor removed
            row["role"] = Member.Role.RESEARCHER.value

    def references(self, row: Row, given: Row) -> None:
        self.contents.picture(row["sha256"])

    def targets(self, row: Row, given: Row) -> None:
        row.update(self.contents.picture(row["sha256"]))

    def collections(self, row: Row, given: Row) -> None:
        if self._collections[given["engine"]].setdefault(row["path"], row) is not row:
            raise Refusal("The collection has that path twice.")
        raise Elsewhere

    def connections(self, row: Row, given: Row) -> None:
        from engines.services.collection import store_collection

        if adapter := services.adapters().get(row["service"]):
            row["settings"] = split(adapter, row["settings"])[0]
        if row["service"] == COLLECTION and (rows := self._collections.pop(given["engine"], None)):
            pictures, captions = (
                {path: each[name] for path, each in rows.items()} for name in ("sha256", "captions")
            )
            stored = store_collection(self.stage.files, pictures, captions)
            row.update(settings=row["settings"] | {"list": stored["list"]}, secrets={"seal": stored["seal"]})

    def schedule(self, row: Row, given: Row) -> None:
        self.schedule_hours = row["hours"]
        raise Elsewhere

    def runs(self, row: Row, given: Row) -> None:
        if row["ended_at"] is None:
            row.update(ended_at=timezone.now(), stopped=INTERRUPTED)
            self.stopped_runs += 1

    def errands(self, row: Row, given: Row) -> None:
        row["queries"] = list(filter(None, row["queries"]))

    def documents(self, row: Row, given: Row) -> None:
        if (row["width"] or 1) * (row["height"] or 1) > MEDIUM:
            raise Refusal("No picture is that large.")
        if row["status"] == "pending":
            row["batch"] = self.stage.batch.id
        elif row["kind"] in PICTURE_KINDS and row["status"] in WITH_PIXELS:
            if not (row["sha256"] and row["width"] and row["height"]):
                raise Refusal("An archived picture needs its sha256, width and height.")
            row.update(self.contents.picture(row["sha256"]))

    def pages(self, row: Row, given: Row) -> None:
        row["body"] = self.contents.safe_body(row["body"])
        row["images"] = list(map(self.contents.page_image, row["images"]))

    def asked_pages(self, row: Row, given: Row) -> None:
        if not row["gathered"]:
            self.pages_due[row["query"], row["page"]] = AskedPage(query_id=row["query"], page_id=row["page"])
            raise Elsewhere

    def captures(self, row: Row, given: Row) -> None:
        self._lengths[given["id"]] = row["length"]

    def results(self, row: Row, given: Row) -> None:
        if row["rank"] > (length := self._lengths[given["capture"]]):
            raise Refusal(f"Rank {row['rank']} is past the end of its list, which has {length}.")

    def pairs(self, row: Row, given: Row) -> None:
        row["first"], row["second"] = sorted([row["first"], row["second"]])

    def comparisons(self, row: Row, given: Row) -> None:
        due = Comparison(study=self.stage.study, query_id=row["query"], stage=row["stage"])
        self.comparisons_due.setdefault((row["query"], row["stage"]), due)
        raise Elsewhere

    def grids(self, row: Row, given: Row) -> None:
        self._check_answer(row["unmarked"], given["question"])
        self._grids[given["id"]] = row["question"], row["query"], row["member"]

    def judgements(self, row: Row, given: Row) -> None:
        self._check_answer(row["answer"], given["question"])
        if row["grid"] and self._grids[given["grid"]] != (row["question"], row["query"], row["member"]):
            raise Refusal("Its grid is of another question, query or member.")

    def log(self, row: Row, given: Row) -> None:
        kind = details_of(row["action"])
        details = kind.read(to_json(row["details"]))
        if "kept_as" in details and details["kept_as"] not in self.question_keys:
            raise Refusal("It names an earlier scale that the archive does not hold.")
        row["details"] = carried(kind, details, self.arriving)

    def _check_answer(self, answer: int | None, question: int) -> None:
        if answer not in self._answers[question]:
            raise Refusal(f"The grade {answer} is not on its question's scale.")
