"""Which snippet a grade is for, where a file names only the page."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest

from engines.refusal import Refusal
from judging.files.drafts import Draft
from judging.files.plan import Plan, PlannedQuery
from judging.models import Result
from judging.text import fold

Shown = dict[str, dict[str, set[str]]]  # by engine, then page: the names of its snippets


class Snippets:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._shown: dict[PlannedQuery, Shown] = {}
        self._planned = defaultdict(list)
        for planned in plan.lists:
            self._planned[planned.query].append(planned)

    def of(self, query: PlannedQuery, page: Draft, engine: str) -> Draft:
        if page.is_snippet:
            return page
        if query not in self._shown:
            self._shown[query] = self._current(query)
        lists = self._shown[query]
        if engine and fold(engine) not in self.plan.engines:
            raise Refusal(f"This study has no engine “{engine}”.")
        chosen = [lists.get(fold(engine), {})] if engine else lists.values()
        names = {name for pages in chosen for name in pages.get(page.name, ())}
        if len(names) > 1:
            way = f"its name, such as “{min(names)}”" if engine else "an “engine” column"
            raise Refusal(f"“{page.name}” was shown with different snippets. Say which one, with {way}.")
        return self.plan.drafts.get(names.pop()) if names else page

    def _current(self, query: PlannedQuery) -> Shown:
        shown: Shown = {}
        if query.row.pk:
            captures = query.row.captures.filter(error="").order_by("id")
            latest = {fold(engine): id_ for engine, id_ in captures.values_list("engine__name", "id")}
            for engine, capture_id in latest.items():
                results = Result.objects.filter(capture=capture_id)
                shown[engine] = _by_page(
                    list(results.values_list("document__name", "snippet_document__name"))
                )
        for planned in self._planned[query]:
            snippets = [draft.name for draft in planned.snippets]
            pages = [entry.draft.name for entry in planned.entries]
            shown[fold(planned.engine.name)] = _by_page(zip_longest(pages, snippets))
        self.plan.drafts.preload(
            name for pages in shown.values() for names in pages.values() for name in names
        )
        return shown


def _by_page(pairs: Iterable[tuple[str, str | None]]) -> dict[str, set[str]]:
    """In a list that came without snippets, the page stands for its own."""
    pages = defaultdict(set)
    for page, snippet in pairs:
        pages[page].add(snippet or page)
    return pages
