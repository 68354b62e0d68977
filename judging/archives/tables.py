"""The archive's tables, in the order that they are read. docs/archives.md describes them.

These names are the format. They stay when a model changes: give the table a `renamed` entry instead.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from django.db.models import Model, Q, QuerySet
from pydantic import Field

from judging import models as m
from judging.archives import kinds as k
from judging.archives.kinds import (
    COUNT,
    FILE,
    FLAG,
    ID,
    PROSE,
    TEXT,
    TIME,
    Kind,
    list_of,
    nullable,
    one_of,
    ref,
)
from judging.archives.shapes import ANSWER, IMPORTED_FILES, LINK_NAME, NOTE, SCALE
from judging.rescaling import DRAFT


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    model: type[Model] | None  # None if its rows are not in the database
    columns: Mapping[str, Kind]
    under: tuple[str, str] | None = None  # the field and table that tie it to a study, unless it has `study`
    renamed: Mapping[str, str] = field(default_factory=dict)  # the model's field, where it is not the column

    @property
    def path(self) -> str:
        return f"tables/{self.name}.jsonl"

    @cached_property
    def shape(self) -> Kind:
        return k.record(self.columns)

    def field_of(self, column: str) -> str:
        return self.renamed.get(column, column)

    @property
    def way_to_study(self) -> str:
        if self.under:
            return f"{self.under[0]}__{TABLES[self.under[1]].way_to_study}"
        return "id" if self.model is m.Study else "study"

    def rows(self, study: m.Study) -> QuerySet[Any]:
        """Without what an unfinished import or change of scale has written, which default managers hide."""
        assert self.model
        rows = self.model._default_manager.order_by("pk")
        if self.under:
            name, parent = self.under
            return rows.filter(**{f"{name}__in": TABLES[parent].rows(study).values("pk")})
        finished = {m.Question: ~Q(key__startswith=DRAFT), m.Batch: Q(ready=True)}.get(self.model, Q())
        return rows.filter(finished, **{self.way_to_study: study.id})


SMALL, MEDIUM = k.whole(0, k.SMALL), k.whole(0, k.MEDIUM)
SIDE = k.whole(1, k.MEDIUM)
RANK = k.whole(1, 10_000)
NAME = k.text(100, 1)
PURPOSE = one_of("judging", "practice", "adjudication", "gold")
PAGE_IMAGE = k.record({"url": TEXT, "alt": TEXT, "sha256": k.FILE_OR_EMPTY, "reason": k.optional(TEXT)})

# fmt: off
_TABLES = [
    Table("study", m.Study, {
        "title": k.personal("title", k.text(200, 1)), "kind": one_of("images", "documents"),
        "guidelines": PROSE, "note": PROSE, "created_at": TIME, "finished": FLAG,
        "overlap": k.whole(1, 50), "overlap_percent": k.whole(0, 100), "top_first": SMALL,
        "look_alike": FLAG, "reasons": list_of(TEXT), "gold_per_grid": SMALL,
        "pass_percent": k.whole(0, 100), "depth": RANK, "grid_size": k.whole(1, k.SMALL),
        "patterns": list_of(k.tuple_of(TEXT, TEXT)),
        "bands": list_of(k.tuple_of(TEXT, *[nullable(COUNT)] * 3)),
        "counting_engine": nullable(k.text(100)), "screening_engine": nullable(k.text(100)),
        "cell_target": MEDIUM, "query_target": MEDIUM, "only_measures": list_of(TEXT),
    }),
    Table("questions", m.Question, {
        "id": ID, "key": k.matching("(relevance|snippet|screen|page-image)(-[0-9]{1,5})?"), "scale": SCALE,
    }, renamed={"scale": "stored_scale"}),
    Table("imports", m.Batch, {
        "id": ID, "at": TIME, "files": IMPORTED_FILES,
    }, renamed={"at": "touched_at"}),
    Table("invitations", m.Invitation, {
        "id": ID, "kind": one_of("open", "crowd"), "name": LINK_NAME, "created_at": TIME, "expires_at": TIME,
        "places": nullable(MEDIUM), "consent": PROSE, "quota": nullable(MEDIUM),
    }),
    Table("members", m.Member, {
        "id": ID, "name": k.personal("member", NAME), "role": one_of("owner", "researcher", "judge"),
        "kind": one_of("person", "simulated", "model"), "counted": FLAG, "removed": FLAG,
        "qualified": nullable(FLAG), "invitation": nullable(ref("invitations")),
        "consented_at": nullable(TIME), "completed_at": nullable(TIME),
    }),
    Table("queries", m.Query, {
        "id": ID, "lot": ID, "key": k.text(200), "text": k.text(1000), "description": PROSE,
        "hits": nullable(COUNT), "captured_hits": nullable(COUNT), "counted_by": k.text(100),
        "popularity_derived": FLAG, "excluded": PROSE, "practice": FLAG, "facets": k.WORDS,
    }),
    Table("references", m.Reference, {
        "query": ref("queries"), "sha256": FILE,
    }, under=("query", "queries")),
    Table("targets", m.Target, {
        "query": ref("queries"), "page_url": TEXT, "sha256": FILE, "width": SIDE, "height": SIDE,
    }, under=("query", "queries")),
    Table("engines", m.Engine, {
        "id": ID, "name": NAME, "colour": SMALL, "screens": FLAG,
    }),
    Table("collections", None, {
        "engine": ref("engines"), "path": TEXT, "sha256": FILE,
        "captions": Kind(Annotated[list[str], Field(min_length=1)]),
    }),
    Table("connections", m.Connection, {
        "engine": ref("engines"), "service": NAME, "settings": k.WORDS,
    }, under=("engine", "engines"), renamed={"service": "adapter"}),
    Table("schedule", m.Schedule, {
        "hours": MEDIUM,
    }),
    Table("runs", m.Run, {
        "id": ID, "scope": one_of("everything", "missing", "failed", "scheduled"),
        "created_at": TIME, "ended_at": nullable(TIME), "stopped": PROSE,
    }),
    Table("errands", m.Errand, {
        "run": ref("runs"), "engine": ref("engines"), "settings": k.WORDS, "depth": RANK,
        "queries": list_of(k.former("queries")), "total": MEDIUM, "halted": TEXT,
    }, under=("run", "runs"), renamed={"queries": "query_ids"}),
    Table("documents", m.Document, {
        "id": ID, "lot": ID, "name": TEXT, "kind": one_of("image", "page", "snippet", "on-page"),
        "title": TEXT, "text": TEXT, "image_url": TEXT, "thumbnail_url": TEXT, "page_url": TEXT,
        "status": one_of("pending", "ok", "failed", "none", "retired"), "reason": TEXT,
        "source": one_of("original", "thumbnail", "upload"), "host": k.text(255),
        "sha256": k.FILE_OR_EMPTY, "width": nullable(SIDE), "height": nullable(SIDE),
        "group": nullable(COUNT),
    }),
    Table("pages", m.Page, {
        "document": ref("documents"), "url": TEXT, "archived_at": TIME,
        "format": one_of("html", "text", "pdf", "picture"), "charset": k.text(40), "body": FILE,
        "images": list_of(PAGE_IMAGE, 1000), "links": list_of(TEXT), "text": TEXT,
    }, under=("document", "documents")),
    Table("page_images", m.PageImage, {
        "page": ref("documents"), "document": ref("documents"),
    }, under=("page", "documents")),
    Table("asked_pages", m.AskedPage, {
        "query": ref("queries"), "page": ref("documents"), "gathered": FLAG,
    }, under=("query", "queries")),
    Table("captures", m.Capture, {
        "id": ID, "engine": ref("engines"), "query": ref("queries"), "run": nullable(ref("runs")),
        "captured_at": TIME, "error": TEXT, "length": k.whole(0, 10_000), "digest": k.text(64),
        "settings": k.OBJECT, "hits": nullable(COUNT), "replies": list_of(k.tuple_of(FILE, TEXT)),
        "warnings": list_of(TEXT),
    }, under=("engine", "engines")),
    Table("results", m.Result, {
        "capture": ref("captures"), "rank": RANK, "document": ref("documents"), "page_url": TEXT,
        "thumbnail_url": TEXT, "title": TEXT, "snippet": TEXT, "snippet_document": nullable(ref("documents")),
    }, under=("capture", "captures")),
    Table("pairs", m.Pair, {
        "first": FILE, "second": FILE, "verdict": one_of("", "same", "unsure", "different"),
        "edit": k.text(16), "decision": one_of("", "together", "apart"),
    }),
    Table("placeholders", m.Ruling, {
        "sha256": FILE, "placeholder": FLAG, "addresses": nullable(MEDIUM),
    }),
    Table("comparisons", m.Comparison, {
        "query": nullable(ref("queries")), "stage": one_of("query", "study", "similar"),
    }),
    Table("grids", m.Grid, {
        "id": ID, "member": ref("members"), "question": ref("questions"), "query": ref("queries"),
        "purpose": PURPOSE, "documents": list_of(ref("documents")), "checks": list_of(ref("documents")),
        "revision": COUNT, "unmarked": nullable(ANSWER),
        "seconds": nullable(Kind(float)), "scored_at": nullable(TIME),
        "created_at": TIME, "leased_until": TIME, "finished_at": nullable(TIME), "abandoned": FLAG,
    }, under=("question", "questions")),
    Table("judgements", m.Judgement, {
        "id": ID, "question": ref("questions"), "query": ref("queries"), "document": ref("documents"),
        "member": ref("members"), "grid": nullable(ref("grids")), "import": nullable(ref("imports")),
        "purpose": PURPOSE, "answer": nullable(ANSWER), "revision": COUNT, "unblinded": FLAG,
        "judged_at": TIME,
    }, under=("query", "queries"), renamed={"import": "batch"}),
    Table("remarks", m.Remark, {
        "id": ID, "grid": ref("grids"), "document": ref("documents"), "reasons": list_of(TEXT), "note": NOTE,
        "flagged": FLAG, "revision": COUNT, "made_at": TIME,
    }, under=("grid", "grids")),
    Table("unblindings", m.RankingView, {
        "member": ref("members"), "query": ref("queries"),
    }, under=("member", "members")),
    Table("features", m.Feature, {
        "id": ID, "name": NAME,
    }),
    Table("findings", m.Finding, {
        "feature": ref("features"), "engine": ref("engines"), "answer": one_of("unknown", "yes", "no"),
        "note": PROSE,
    }, under=("feature", "features")),
    Table("log", m.Event, {
        "at": TIME, "member": nullable(ref("members")), "action": k.text(32, 1), "details": k.OBJECT,
    }),
]
# fmt: on
TABLES = {table.name: table for table in _TABLES}
