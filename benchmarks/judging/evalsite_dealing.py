"""Deals every judge a grid of every query, and prints the grids by judge. Runs on the server's database.

No judge holds hundreds of grids, and the endpoint takes many minutes to deal thousands that all stay open.
"""

import json
import sys
from typing import Any

from evalsite.start import load_django


def deal_all(slug: str, names: list[str]) -> dict[str, list[dict[str, Any]]]:
    from django.db import transaction

    from judging.grids.dealing import deal
    from judging.models import Purpose, Study
    from judging.pool import read_pool
    from judging.studies import find_question

    study = Study.objects.get(slug=slug)
    question, judges = find_question(study), list(study.members.filter(name__in=names))
    shares: dict[str, list[dict[str, Any]]] = {name: [] for name in names}
    with transaction.atomic():
        for query in study.queries.order_by("id"):
            items = list(read_pool(question, query.id).items.values())
            for judge in judges:
                grid = deal(judge, question, Purpose.JUDGING, query.id, items)
                ids = [{"id": item_id} for item_id in grid.item_ids()]
                shares[judge.name].append(
                    {"id": grid.key, "query": query.text, "revision": grid.revision, "items": ids}
                )
    return shares


if __name__ == "__main__":
    load_django()
    json.dump(deal_all(sys.argv[1], sys.argv[2:]), sys.stdout)
