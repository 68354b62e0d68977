import html as markup
import re

from click.testing import CliRunner

from analytics.analyses import load
from evalsite.cli import evalsite
from judging.fetching.run import fetch_all
from judging.models import RankingView
from tests.cast import picture
from tests.web_samples import html, served


def page(text="A page", *images, title="Untitled"):
    return served(html(f"<p>{text}" + "".join(f'<img src="/{name}">' for name in images), title))


def list_results(cast, host, rows, pictures=None):
    """Rows of a query, an engine, a picture's name and its page's, which may be empty."""
    rows = [(*row[:3], row[3] and host.url(row[3])) for row in rows]
    files = {row[2]: picture(row[2]) for row in rows} | (pictures or {})
    cast.load("query,engine,image_url,page_url", rows, files)
    fetch_all(cast.study.id)


def found(cast, name, **options):
    module = load(name)
    return module.find(cast.study, module.Options.of(options))


def counts(cast, name, table="", **options):
    """Each line, without its zeros."""
    lines = found(cast, name, **options).sheet(table).data()
    return [{key: value for key, value in line.items() if value} for line in lines]


def follow(person, reply, column):
    """The page that the first count of this column opens."""
    links = map(markup.unescape, re.findall(r'<a id="cell-[^"]*" href="([^"]*)"', reply.text))
    return person.browser.get(next(link for link in links if f"open={column}#" in link))


def unblinded(person):
    return set(RankingView.objects.filter(member=person.member).values_list("query__text", flat=True))


def command(*arguments):
    return CliRunner().invoke(evalsite, arguments)
