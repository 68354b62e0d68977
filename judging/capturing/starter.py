"""A real study in one step, from two services that need no key."""

import os

from django.contrib.auth.models import User
from django.db import transaction

from judging.capturing.connections import connect
from judging.capturing.runs import start_run
from judging.capturing.starter_queries import GUIDELINES, NOTE, QUERIES
from judging.log import log
from judging.members import add_owner
from judging.models import Query, Run
from judging.scales import parse_scale
from judging.studies import create_study, free_slug

TITLE = "Commons and Openverse"
ENGINES = {"commons": "Wikimedia Commons", "openverse": "Openverse"}
# One page of Openverse for each query. Without a key it answers 20 requests a minute and 200 a day.
DEPTH = 20


@transaction.atomic
def create_starter(*, slug: str = "", owner: User | None = None) -> Run:
    study = create_study(
        slug=slug or free_slug("starter"),
        title=TITLE,
        scale=parse_scale("binary"),
        depth=DEPTH,
        guidelines=GUIDELINES,
        note=NOTE,
    )
    by = add_owner(study, owner) if owner else None
    queries = Query.objects.bulk_create(
        Query(study=study, text=text, description=about, facets={"topic": topic, "popularity": popularity})
        for (topic, popularity), cell in QUERIES.items()
        for text, about in cell.items()
    )
    log(study.id, by, "starter queries added", queries=len(queries))
    for adapter, name in ENGINES.items():
        address = os.environ.get(f"EVALSITE_{adapter.upper()}_ADDRESS")
        connect(study, name=name, adapter=adapter, values={"address": address} if address else {}, by=by)
    return start_run(study, by=by)
