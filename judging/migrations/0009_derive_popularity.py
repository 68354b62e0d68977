"""Queries that have a hit count and no popularity get theirs, by the usual bands."""

from typing import Any

from django.db import migrations
from django.db.models import F


def popularity(hits: int, topic: str) -> str:
    if hits >= 1000:
        return "popular"
    return "less popular" if 100 <= hits <= (600 if topic.casefold() == "plants" else 500) else "unclassified"


def upgrade(apps: Any, schema_editor: Any) -> None:
    rows = apps.get_model("judging", "Query")._base_manager
    for study_id in set(rows.filter(hits__isnull=False).values_list("study", flat=True)):
        queries = list(rows.filter(study=study_id).values_list("id", "hits", "facets"))
        given = [facets["popularity"] for _, _, facets in queries if "popularity" in facets]
        spellings = {value.casefold(): value for value in given}
        for query_id, hits, facets in queries:
            if hits is not None and "popularity" not in facets:
                due = popularity(hits, facets.get("topic", ""))
                facets["popularity"] = spellings.get(due, due)
                rows.filter(id=query_id).update(
                    facets=facets, popularity_derived=True, version=F("version") + 1
                )


class Migration(migrations.Migration):
    dependencies = [("judging", "0008_archived_pages")]

    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
