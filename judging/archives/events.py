"""What the log's entries may say in an archive. A detail that is not named here stays behind."""

from judging.archives import kinds as k
from judging.archives.kinds import ANY_PROSE, ANYTHING, Kind, by_former, former, list_of
from judging.archives.shapes import ANSWER, FILE_NAME, IMPORTED_FILES, LINK_NAME, NOTE
from judging.archives.tables import TABLES


def _details(*plain: str, needs: tuple[str, ...] = (), **kinds: Kind) -> Kind:
    fields = dict.fromkeys(plain, ANYTHING) | kinds
    return k.record({name: kind if name in needs else k.optional(kind) for name, kind in fields.items()})


MEMBER, QUERY, DOCUMENT = former("members"), former("queries"), former("documents")
INVITATION, RUN = former("invitations"), former("runs")
ANSWERS = by_former("documents", k.nullable(ANSWER))
REMARK = k.record({"reasons": list_of(k.TEXT), "note": NOTE, "flagged": k.FLAG})
BY_QUERY = by_former("queries", ANY_PROSE)
OF_MEMBER = _details("role", member=MEMBER, invitation=INVITATION)
OF_LINK = _details(
    *("kind", "expires_at", "places", "quota", "signed_out"),
    invitation=INVITATION,
    name=LINK_NAME,
    consent=k.PROSE,
)
OF_DOCUMENT = _details("sha256", document=DOCUMENT)
OF_DOCUMENTS = _details(documents=list_of(DOCUMENT))
OF_UPLOADS = _details(files=list_of(FILE_NAME))

DETAILS = {
    "study created": _details("scale", "overlap"),
    "study changed": k.record(dict.fromkeys(TABLES["study"].columns, k.optional(ANY_PROSE))),
    "archive imported": _details("version", "anonymous", "lost_files", "schedule_hours", "stopped_runs"),
    "scale changed": _details(
        "question", "before", "after", "becomes", "copied", "left", "reopened", kept_as=k.TEXT
    ),
    "imported": _details(batch=former("imports"), files=IMPORTED_FILES, changed_queries=BY_QUERY),
    "saved pages uploaded": OF_UPLOADS,
    "tables uploaded": OF_UPLOADS,
    "saved pages cleared": OF_UPLOADS,
    "tables cleared": OF_UPLOADS,
    # People
    **dict.fromkeys(["member admitted", "member removed", "member counted", "member left out"], OF_MEMBER),
    **dict.fromkeys(["member let judge", "role changed", "participant returned"], OF_MEMBER),
    **dict.fromkeys(["link issued", "token issued", "links withdrawn", "tokens withdrawn"], OF_MEMBER),
    **dict.fromkeys(["invitation created", "invitation changed"], OF_LINK),
    **dict.fromkeys(["invitation replaced", "invitation revoked"], OF_LINK),
    "account attached": _details(),
    "consent given": _details("at", text=k.PROSE, member=MEMBER, invitation=INVITATION),
    "token revoked": OF_MEMBER,
    "dashboard shared": _details("days"),
    "shared link revoked": _details(),
    "share completed": _details("answers"),
    "practice ended": _details("passed", right=k.COUNT, of=k.COUNT, needs=("right", "of")),
    # Queries and the design
    "query changed": _details(query=QUERY, before=ANY_PROSE, after=ANY_PROSE),
    "starter queries added": _details("queries"),
    "references added": _details(pictures=list_of(_details("sha256", query=QUERY))),
    "reference removed": _details("sha256", query=QUERY),
    "target set": _details("sha256", "page_url", query=QUERY),
    "target removed": _details(query=QUERY),
    "patterns changed": _details("patterns"),
    "popularity changed": _details("bands", "engine", "recount"),
    "popularity derived": _details(queries=BY_QUERY),
    "screen started": _details(),
    "screen applied": _details("engine", queries=BY_QUERY),
    "screen withdrawn": _details(),
    "features added": _details("names"),
    "feature removed": _details("name"),
    "feature changed": _details("feature", "engine", before=ANY_PROSE, after=ANY_PROSE),
    # Engines and runs
    "engine connected": _details("engine", "adapter", "settings"),
    "engine changed": _details("engine", "before", "after", "new_key"),
    "engine removed": _details("engine", "captures"),
    "schedule changed": _details("hours"),
    "run started": _details("scope", "lists", run=RUN),
    "run ended": _details(run=RUN, stopped=k.PROSE),
    "run skipped": _details("reason"),
    # Pictures and pages
    "picture uploaded": OF_DOCUMENT,
    "page uploaded": OF_DOCUMENT,
    "pages retried": _details("pages"),
    "source pages requested": _details("top", "pages"),
    "page images asked about": _details("pages"),
    "page images gathered": _details("pages", "images"),
    "placeholders taken out": OF_DOCUMENTS,
    "pictures brought back": OF_DOCUMENTS,
    "placeholder ruled": _details("pictures", "placeholder"),
    **dict.fromkeys(["groups merged", "group split", "groups kept apart"], _details("decisions")),
    "comparing given up": _details(queries=list_of(QUERY)),
    # Judging
    "judged": _details(
        *("revision", "done"),
        grid=former("grids"),
        answers=ANSWERS,
        after_feedback=ANSWERS,
        withdrawn=by_former("judgements", k.nullable(ANSWER)),
        remarks=by_former("documents", REMARK),
        needs=("grid", "answers"),
    ),
    "flag lifted": _details(document=DOCUMENT, remarks=list_of(former("remarks"))),
}
UNKNOWN = _details()


def details_of(action: str) -> Kind:
    return DETAILS.get(action, UNKNOWN)
