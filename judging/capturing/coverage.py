"""Which queries each engine has a list for, and whether its present settings made that list."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Max, Q
from django.db.models.fields.json import KT

from judging.capturing.connections import connected_engines
from judging.models import Capture, Engine, Errand, Study
from judging.pool import SCREEN_DEPTH
from judging.text import count


@dataclass
class Coverage:
    """Sets of the ids of queries that are not excluded."""

    engine: Engine
    absent: set[int]
    current: set[int] = field(default_factory=set)
    imported: set[int] = field(default_factory=set)
    other_settings: set[int] = field(default_factory=set)
    reworded: set[int] = field(default_factory=set)  # the engine was sent other words than the query's
    shallow: set[int] = field(default_factory=set)  # cut off above the study's present depth
    failed: set[int] = field(default_factory=set)  # at the last try; an earlier list may still count

    @property
    def missing(self) -> set[int]:
        return self.absent | self.other_settings | self.reworded | self.shallow

    @property
    def listed(self) -> int:
        return sum(map(len, (self.current, self.imported, self.other_settings, self.reworded, self.shallow)))

    @property
    def caveats(self) -> list[str]:
        """What a reader of this engine's figures must know."""
        name, total = self.engine.name, count(self.listed, "list")
        ways = [
            (self.other_settings, "captured with other settings than it has now"),
            (self.reworded, "captured before the query was reworded"),
            (self.shallow, "captured to a lesser depth than the study’s"),
            (self.imported, "imported, and not captured with its settings"),
        ]
        return [f"{name}: {len(ids):,} of {total} {_were(ids)} {way}." for ids, way in ways if ids]


def _were(ids: set[int]) -> str:
    return "was" if len(ids) == 1 else "were"


def mixed_lists(study: Study, among: Sequence[Engine] | None = None) -> list[str]:
    engines = [engine for engine in connected_engines(study) if among is None or engine in among]
    return [caveat for each in coverage_of(study, engines) for caveat in each.caveats] if engines else []


def depth_for(study: Study, engine: Engine) -> int:
    return SCREEN_DEPTH if engine.screens else study.depth


def coverage_of(study: Study, engines: Sequence[Engine] | None = None) -> list[Coverage]:
    texts = dict(study.queries.filter(excluded="").values_list("id", "text"))
    chosen = connected_engines(study) if engines is None else engines
    return [_coverage(engine, texts, depth_for(study, engine)) for engine in chosen]


def _coverage(engine: Engine, texts: dict[int, str], depth: int) -> Coverage:
    found = Coverage(engine, set(texts))
    errands = {each.run_id: each for each in Errand.objects.filter(engine=engine).defer("query_ids")}
    by_query = engine.captures.values("query").order_by()
    good = by_query.annotate(latest=Max("id", filter=Q(error=""))).values("latest")
    lists = Capture.objects.filter(id__in=good).annotate(sent=KT("settings__query_text"))
    for query_id, run_id, length, sent in lists.values_list("query", "run", "length", "sent"):
        if query_id not in texts:
            continue
        found.absent.remove(query_id)
        errand = errands.get(run_id)
        if errand is None:
            found.imported.add(query_id)
        elif errand.settings != engine.connection.settings:
            found.other_settings.add(query_id)
        elif sent != texts[query_id]:
            found.reworded.add(query_id)
        elif errand.depth < depth and length >= errand.depth:
            found.shallow.add(query_id)
        else:
            found.current.add(query_id)
    last = Capture.objects.filter(id__in=by_query.annotate(latest=Max("id")).values("latest"))
    found.failed = set(texts).intersection(last.exclude(error="").values_list("query", flat=True))
    return found
