"""Web lists and hit counts, stored as a capture run stores them."""

from engines.listing import Hit, Listing
from judging.files.batches import latest_batch
from judging.files.listings import plan_listing
from judging.files.plan import Plan
from judging.files.write import write_plan


def capture(cast, engine, totals, *, screens=True, length=0, error="", **facts):
    """`totals` maps each query to its hit count. Its pages are named `QUERY-RANK`."""
    plan = Plan(cast.question)
    listed_by = plan.engine(engine)
    listed_by.screens = screens
    for text, total in totals.items():
        hits = [Hit(document=f"{text}-{rank}", text="Words") for rank in range(1, length + 1)]
        listing, query = Listing("documents", hits, total=total), plan.query(text, "", may_be_id=False)
        plan.lists.append(plan_listing(plan, query, listed_by, listing, error=error, **facts))
    write_plan(plan, planned_after=latest_batch(cast.study), by=None)


def popularities(cast):
    return {query.text: query.facets.get("popularity") for query in cast.study.queries.all()}
