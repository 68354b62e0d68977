"""Hit counts that came with captures. A study takes them from one engine, since no two count alike."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef

from judging import bulk
from judging.models import Capture, Judgement, Query, Question, Study

_COUNTED = Capture.objects.filter(error="", hits__isnull=False).order_by("id")


def counting_engine(study: Study) -> str:
    """Its name: the researcher's choice, else the first screening engine that gave a count. Empty if none."""
    if study.counting_engine is not None:
        return study.counting_engine
    in_use = study.queries.exclude(counted_by="").values_list("counted_by", flat=True)
    screening = _COUNTED.filter(engine__study=study, engine__screens=True)
    return in_use.first() or screening.values_list("engine__name", flat=True).first() or ""


def newest_counts(study: Study, engine: str, query_ids: Iterable[int]) -> dict[int, int]:
    counted = _COUNTED.filter(engine__study=study, engine__name=engine)
    return {
        query_id: hits
        for ids in bulk.chunks(query_ids if engine else (), 5000)
        for query_id, hits in counted.filter(query__in=ids).values_list("query", "hits")
        if hits is not None
    }


def judged_among(study: Study, query_ids: Iterable[int]) -> set[int]:
    """Those that figures may rest on. The screen comes before the design is settled, so it does not count."""
    questions = study.questions.exclude(key__startswith=Question.Key.SCREEN)
    judged = Exists(Judgement.objects.filter(query=OuterRef("id"), question__in=questions))
    return {
        query_id
        for ids in bulk.chunks(query_ids, 5000)
        for query_id in Query.objects.filter(judged, id__in=ids).values_list("id", flat=True)
    }
