"""Each view of figures over HTTP, as it is and straight after a judge's save."""

import json
import re
from itertools import count
from statistics import median

from benchmarks.analysis.commands import seconds
from tests.installation import Installation

VIEWS = [
    "dashboard",
    "dashboard?f.topic=topic+1&measure=AP",
    "dashboard/queries",
    "queries/{query}",
    "analyses/measures",
    "analyses/compare",
    "analyses/facets",
    "analyses/over-time",
    "analyses/how-many",
    "agreement",
    "agreement/winners",
    "duplicates/repeats",
]
WARM_UP, ROUNDS = 6, 11  # each of the server's processes keeps its own arrays


def time_views(site: Installation, study: str) -> dict[str, tuple[float, float]]:
    reader, judge = (site.invite(study, role, "--role", role, "--token") for role in ("researcher", "judge"))
    grid = json.loads(site.request("POST", f"/api/v1/studies/{study}/grids/next", judge)[1])
    revisions = count(1)

    def get(view: str) -> str:
        status, body = site.request("GET", f"/studies/{study}/{view}", reader)
        assert status == 200, (view, status)
        return body.decode()

    def after_a_save(view: str) -> float:
        revision = next(revisions)
        save = {"revision": revision, "grades": {grid["items"][0]["id"]: revision % 3}}
        assert site.request("PUT", f"/api/v1/grids/{grid['id']}/judgements", judge, save)[0] == 200
        return seconds(lambda: get(view))

    def times(view: str) -> tuple[float, float]:
        plain = [seconds(lambda: get(view)) for _ in range(WARM_UP + ROUNDS)][WARM_UP:]
        return median(plain), median(after_a_save(view) for _ in range(ROUNDS))

    query = re.findall(r"/queries/(\d+)", get("queries"))[1]
    return {view: times(view.format(query=query)) for view in VIEWS}


def small_against_large(site: Installation) -> None:
    small, large = time_views(site, "small"), time_views(site, "large")
    print("| View | Small | Large | After a save: small | Large |\n|---|---|---|---|---|")
    for view in VIEWS:
        cells = [
            f"{1000 * one:.0f} ms | {1000 * other:.0f} ms ({other / one:.1f}x)"
            for one, other in zip(small[view], large[view], strict=True)
        ]
        print(f"| `{view}` | {' | '.join(cells)} |")
