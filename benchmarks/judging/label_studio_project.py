"""Judging in Label Studio: a task is a grid, and an annotation lists its relevant pictures."""

from collections import Counter
from contextlib import closing

import psycopg2

from benchmarks.judging.client import Client, Refused, Request
from benchmarks.judging.contender import Overview, Save, Screen
from benchmarks.judging.material import Plan, query_text, simulated_grades

# One multiple choice whose options are pictures, as in its own template for choosing among images.
# That is far lighter than 100 Image tags with a Choices tag each. The tiles are the size of ours.
CONFIG = """
<View>
  <Text name="query" value="$query"/>
  <Choices name="relevant" toName="query" value="$pictures" choice="multiple" layout="inline"/>
  <Style>.lsf-choice img { width: 184px; height: 161px; object-fit: contain; }</Style>
</View>
"""
TILE = "<img src='{}'/>"
IMPORT_BATCH = 200


class LabelStudioProject:
    def __init__(
        self, project: int, tasks: list[int], database_url: str, researcher: Client, judges: list[Client]
    ) -> None:
        self.project, self.tasks, self.database_url = project, tasks, database_url
        self.researcher, self.judges = researcher, judges
        self.overview = Overview(f"/projects/{project}/data", ".lsf-table", live=False)
        self.screen = Screen(f"/projects/{project}/data?labeling=1", ".lsf-choice img", "Control+Enter")

    async def claim(self, judge: Client) -> Save | None:
        try:
            task = await judge.ask(Request("GET", f"/api/projects/{self.project}/next/"))
        except Refused as refusal:
            if refusal.status == 404:
                return None
            raise
        return _save(task["id"])

    def deal_all(self) -> dict[Client, list[Save]]:
        """A task needs no claim before it is annotated, and without one there is no lock to release."""
        step = len(self.judges)
        return {judge: list(map(_save, self.tasks[first::step])) for first, judge in enumerate(self.judges)}

    def stored(self) -> dict[str, int]:
        with closing(psycopg2.connect(self.database_url)) as connection, connection.cursor() as cursor:
            cursor.execute(
                "SELECT task_id, result FROM task_completion WHERE project_id = %s AND NOT was_cancelled",
                [self.project],
            )
            rows = cursor.fetchall()
        times = Counter(task for task, _ in rows)
        return {
            _name(task): sum(len(part["value"]["choices"]) for part in result)
            for task, result in rows
            if times[task] == 1
        }


async def new_project(
    plan: Plan, thumbnail_urls: list[str], database_url: str, researcher: Client, judges: list[Client]
) -> LabelStudioProject:
    """Its free edition has no overlap control, so each query has a task for each judge."""
    settings = {"title": "Relevance", "label_config": CONFIG}
    project = (await researcher.ask(Request.of("POST", "/api/projects/", settings)))["id"]
    grids = [_task(plan, query, thumbnail_urls) for query in range(plan.queries) for _ in judges]
    path = f"/api/projects/{project}/import?return_task_ids=true"
    tasks = []
    for start in range(0, len(grids), IMPORT_BATCH):
        imported = await researcher.ask(Request.of("POST", path, grids[start : start + IMPORT_BATCH]))
        tasks += imported["task_ids"]
    return LabelStudioProject(project, tasks, database_url, researcher, judges)


def _task(plan: Plan, query: int, thumbnail_urls: list[str]) -> dict[str, object]:
    pictures = [
        {"value": str(position), "html": TILE.format(thumbnail_urls[photo])}
        for position, photo in enumerate(plan.photos_of(query))
    ]
    return {"data": {"query": query_text(query), "pictures": pictures}}


def _name(task: int) -> str:
    return f"task {task}"


def _save(task: int) -> Save:
    chosen = [str(position) for position, grade in enumerate(simulated_grades(_name(task))) if grade]
    result = {"from_name": "relevant", "to_name": "query", "type": "choices", "value": {"choices": chosen}}
    # Its page leaves out the last slash, and pays for a second pass through the middleware.
    request = Request.of("POST", f"/api/tasks/{task}/annotations/", {"result": [result], "lead_time": 30})
    return Save(request, _name(task), len(chosen))
