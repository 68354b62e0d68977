"""A compiled query gives what the ORM gives, whatever it was first called with."""

from datetime import timedelta

import pytest
from django.utils import timezone

from judging.compiled import compiled
from judging.models import Query, Study
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def test_arguments_of_every_kind_stay_values():
    texts = ["rose", "100%s", "o'clock'; --"]
    cast = Cast()
    cast.load("query,topic", [(text, "plants") for text in texts])
    ids = list(cast.study.queries.values_list("id", flat=True))

    def build(some, text, before):
        chosen = Query.objects.filter(id__in=some, study__created_at__lt=before, excluded="")
        return chosen.exclude(text=text).select_related("study")

    run, now = compiled(build), timezone.now()
    for some in (ids, ids[:1], ids[1:], ids[::2], []):
        for text in texts:
            for before in (now, now - timedelta(days=1)):
                assert run(some, text, before) == list(build(some, text, before))
    (found,) = run(ids[:1], "", now)
    assert (found.facets, found.study.created_at) == ({"topic": "plants"}, Study.objects.get().created_at)
