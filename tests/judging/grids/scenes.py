from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connection
from django.db.models import F

from judging.duplicates.decisions import merge
from judging.models import Grid
from tests.cast import Cast

NAMES = [f"p{number}" for number in range(30)]


def study(names=NAMES[:4], **settings):
    cast = Cast(**settings)
    cast.rank({("rose", "one"): names})
    return cast


def grades_of(grid):
    return [item["grade"] for item in grid["items"]]


def wait(minutes):
    Grid.objects.update(leased_until=F("leased_until") - timedelta(minutes=minutes))


def abandon_grids():
    wait(31)


def join_pictures(cast, names, by):
    merge(list(cast.study.documents.filter(name__in=names).values_list("sha256", flat=True)), by=by.member)


def at_once(work, people):
    def closing(person):
        try:
            return work(person)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as threads:
        return list(threads.map(closing, people))
