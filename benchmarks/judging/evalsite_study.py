"""Judging in Evalsite, by the requests that its page sends."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.judging import evalsite_dealing
from benchmarks.judging.client import Client, Request
from benchmarks.judging.contender import Overview, Save, Screen, Void
from benchmarks.judging.material import GRID_SIZE, simulated_grades
from tests.installation import Installation

ROOT = Path(__file__).parents[2]


class EvalsiteStudy:
    def __init__(
        self, installation: Installation, slug: str, researcher: Client, judges: list[Client]
    ) -> None:
        self.installation, self.slug = installation, slug
        self.researcher, self.judges = researcher, judges
        self.overview = Overview(f"/studies/{slug}/dashboard", "#live", live=True)
        self.screen = Screen(f"/studies/{slug}/judge", "#tiles .tile img", "f")

    async def claim(self, judge: Client) -> Save | None:
        grid = await judge.ask(Request("POST", f"/api/v1/studies/{self.slug}/grids/next"))
        return _save(judge, grid) if grid else None

    def deal_all(self) -> dict[Client, list[Save]]:
        names = [judge.name for judge in self.judges]
        command = [sys.executable, "-m", evalsite_dealing.__name__, self.slug, *names]
        shares = json.loads(subprocess.check_output(command, env=self.installation.environment, cwd=ROOT))
        return {judge: [_save(judge, grid) for grid in shares[judge.name]] for judge in self.judges}

    def stored(self) -> dict[str, int]:
        grids = defaultdict(list)
        for row in self.installation.export(self.slug, "judgements"):
            grids[_name(row["judge"], row["query"])].append(row["grade"])
        return {
            grid: grades.count("1")
            for grid, grades in grids.items()
            if len(grades) == grades.count("0") + grades.count("1") == GRID_SIZE
        }


def _name(judge: str, query: str) -> str:
    return f"{query} by {judge}"


def _save(judge: Client, grid: dict[str, Any]) -> Save:
    if len(grid["items"]) != GRID_SIZE:
        raise Void(f"the grid for {grid['query']} has {len(grid['items'])} pictures, not {GRID_SIZE}")
    name = _name(judge.name, grid["query"])
    grades = simulated_grades(name)
    by_item = {item["id"]: grade for item, grade in zip(grid["items"], grades, strict=True)}
    body = {"revision": grid["revision"] + 1, "grades": by_item, "done": True}
    return Save(Request.of("PUT", f"/api/v1/grids/{grid['id']}/judgements", body), name, sum(grades))
