"""Small studies with known precisions, and ways to ask an analysis about them."""

from click.testing import CliRunner

from analytics.analyses import load
from evalsite.cli import evalsite


def scored(cast, relevant, ungraded=()):
    """`relevant` maps (query, engine) to how many of its ten results are."""
    ranks = [
        (query, engine, f"{engine}{rank}", int(rank < top))
        for (query, engine), top in relevant.items()
        for rank in range(10)
    ]
    cast.load("query,engine,document", [row[:3] for row in ranks])
    grades = [
        (query, name, grade) for query, _, name, grade in ranks if not {query, (query, name)} & {*ungraded}
    ]
    cast.load("query,document,grade", grades)
    return cast


def find(name, cast, **options):
    module = load(name)
    return module.find(cast.study, module.Options.of(options))


def command(monkeypatch, *arguments):
    monkeypatch.setattr("evalsite.start.start", lambda: None)  # the test has set up the database
    return CliRunner().invoke(evalsite, arguments, catch_exceptions=False)


def pick(line, *names):
    return tuple(line[name] for name in names)
