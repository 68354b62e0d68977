"""One running installation for a module of judging tests. Each test comes as a new judge."""

import csv
import io
from contextlib import contextmanager
from itertools import count
from random import Random

from PIL import Image

from tests.browser.judge_page import JudgePage
from tests.browser.judging_console import Console
from tests.installation import Installation

PER_QUERY = 12
NARROWEST = 100
JUDGES = 40
ROOMY = {"width": 1280, "height": 800}  # shows a whole grid
CRAMPED = {"width": 420, "height": 640}  # shows four tiles


class Judge(JudgePage):
    def __init__(self, page, site, study, name, link):
        super().__init__(page)
        self.site, self.study, self.name, self.link = site, study, name, link

    def start(self):
        return self.open(self.link).wait_for_pictures()

    def documents(self):
        """By position. The page is blind, but each picture has a width of its own."""
        widths = self.tiles.locator("img").evaluate_all("images => images.map(image => image.naturalWidth)")
        return [f"p{width}" for width in widths]

    def exported(self):
        rows = self.site.export(self.study, "judgements")
        return {row["document"]: row["grade"] for row in rows if row["judge"] == self.name}

    def recorded(self):
        """This judge's grades by document, as soon as the page says that all is saved."""
        self.expect_save_state("Saved")
        return self.exported()

    def stored(self, model, *fields):
        """Fields of this judge's rows of `Grid` or `Remark`, oldest first."""
        owner = {"Grid": "member__name", "Remark": "grid__member__name"}[model]
        rows = f"{model}.objects.filter({owner}={self.name!r}).order_by('id')"
        return self.site.console.python(f"result = list({rows}.values_list(*{fields}))")

    def wait_for_next_grid_to_be_fetched(self):
        """Its last picture has arrived, so twice as many have as are on the page."""
        arrived = "performance.getEntriesByType('resource').filter(({name}) => name.endsWith('/thumbnail'))"
        self.page.wait_for_function(f"() => {arrived}.length >= {2 * PER_QUERY}")
        return self

    def another_tab(self):
        tab = Judge(self.page.context.new_page(), self.site, self.study, self.name, self.link)
        tab.page.goto(self.link)
        return tab


class Site:
    def __init__(self, browser, installation):
        self.browser = browser
        self.installation = installation
        self.console = Console(installation)
        self.numbers = count(1)
        self.judges = []

    def add_study(self, study, queries, *, scale="binary", overlap=JUDGES, description=""):
        self.console.run("create", study, f"--scale={scale}", "--overlap", overlap)
        if not queries:
            return
        widths = iter(range(NARROWEST, NARROWEST + PER_QUERY * len(queries)))
        results = [self._result(query, next(widths)) for query in queries for _ in range(PER_QUERY)]
        self.add_rows(study, [{"query": query, "description": description} for query in queries])
        self.add_rows(study, results)

    def add_rows(self, study, rows):
        self.console.run("import", study, self.installation.write_csv("rows.csv", rows))

    def _result(self, query, width):
        blotches = Image.frombytes("RGB", (6, 6), Random(width).randbytes(108))
        blotches.resize((width, 90)).save(self.installation.folder / f"{width}.png")
        return {"query": query, "engine": "one", "document": f"p{width}", "image_url": f"{width}.png"}

    def export(self, study, what):
        return list(csv.DictReader(io.StringIO(self.console.run("export", study, what))))

    def judge(self, study, *, same_as=None, role="judge", viewport=ROOMY, **device):
        """A new judge in a browser of their own, who has not opened their link yet."""
        name = same_as.name if same_as else f"judge {next(self.numbers)}"
        link = same_as.link if same_as else self.console.run("invite", study, name, "--role", role).strip()
        page = self.browser.new_context(viewport=viewport, **device).new_page()
        self.judges.append(Judge(page, self, study, name, link))
        return self.judges[-1]

    def send_judges_home(self):
        judges, self.judges = self.judges, []
        for judge in judges:
            judge.page.context.close()
        if self.installation.server.poll() is not None:
            self.installation.serve()
        assert [fault for judge in judges for fault in judge.faults] == []


@contextmanager
def running_site(browser, folder, **studies):
    site = Site(browser, Installation(folder))
    try:
        for study, settings in studies.items():
            site.add_study(study, **settings)
        site.installation.serve()
        yield site
    finally:
        site.console.close()
        site.installation.close()


def grades(documents, default, exceptions):
    """What an export should hold, given the exceptions by position."""
    return {document: exceptions.get(position, default) for position, document in enumerate(documents)}
