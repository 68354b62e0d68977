"""The query set's cells and screen, and the feature matrix."""

from functools import partial

from analytics.findings import Column, Line, Sheet
from analytics.tables.headers import own_names
from judging.design.cells import STATES, cells_of
from judging.design.features import Entry, entries_of
from judging.design.screen import read_screen, started_screen
from judging.models import Study


def cells_sheet(study: Study) -> Sheet:
    lines = [
        {
            "topic": cell.topic,
            "popularity": cell.popularity,
            "target": study.cell_target if cell.has_target else None,
            **{state: cell.states[state] for state in STATES},
        }
        for row in cells_of(study, read_screen(study))
        for cell in row
        if cell.has_target or cell.states
    ]
    return Sheet.plain("cells", "Queries in each cell", ["topic", "popularity", "target", *STATES], lines)


def screen_sheet(study: Study) -> Sheet:
    screen, header = started_screen(study), ["query", "yes", "no", "open", "verdict", "excluded"]
    lines = []
    for query in study.queries.all():
        tally = screen.tallies.get(query.id)
        numbers = (tally.yes, tally.no, tally.open) if tally else (None, None, None)
        cells = (query.text, *numbers, screen.verdict(query.id).value, query.excluded)
        lines.append(dict(zip(header, cells, strict=True)))
    title = f"Ambiguity screen, by the lists of {screen.engine}" if screen.engine else "Ambiguity screen"
    return Sheet.plain("screen", title, header, lines)


def features_sheet(study: Study, *, for_paper: bool = False) -> Sheet:
    """A row for each engine; on paper, where few columns fit, for each feature."""
    entries, features, engines = entries_of(study), list(study.features.all()), list(study.engines.all())
    grid = [[entries.get((feature.id, engine.id), Entry()) for engine in engines] for feature in features]
    first, down, across = "feature", [each.name for each in features], [each.name for each in engines]
    if not for_paper:
        first, down, across = "engine", across, down
        grid = [[row[index] for row in grid] for index in range(len(engines))]
    names = own_names([name + part for name in across for part in ("", " (note)")], [first], "column")
    columns = [Column(first, first.capitalize())]
    for label, answer, note in zip(across, names[::2], names[1::2], strict=True):
        columns += [Column(answer, label, partial(_entry, answer, note)), Column(note)]
    lines = [
        {first: name, **dict(zip(names, (cell for entry in row for cell in entry), strict=True))}
        for name, row in zip(down, grid, strict=True)
    ]
    return Sheet("features", "What each engine offers", columns, lines)


def _entry(answer: str, note: str, line: Line) -> str:
    return str(Entry(line[answer], line[note]))
