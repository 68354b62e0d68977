"""One running installation for a module of judging tests. Each test comes as a new judge."""

from contextlib import contextmanager
from random import Random

from PIL import Image

from tests.browser.judge_page import JudgePage
from tests.installation import Installation

PER_QUERY = 12
NARROWEST = 100
JUDGES = 16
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
        rows = self.site.installation.export(self.study, "judgements")
        return {row["document"]: row["grade"] for row in rows if row["judge"] == self.name}

    def recorded(self):
        """This judge's grades by document, as soon as the page says that all is saved."""
        self.expect_save_state("Saved")
        return self.exported()

    def another_tab(self):
        tab = Judge(self.page.context.new_page(), self.site, self.study, self.name, self.link)
        tab.page.goto(self.link)
        return tab


class Site:
    def __init__(self, browser, installation):
        self.browser = browser
        self.installation = installation
        self.unused_links = {}
        self.judges = []

    def add_study(self, study, queries, *, scale="binary", overlap=JUDGES, description=""):
        self.installation.run("create", study, "--scale", scale, "--overlap", overlap)
        if not queries:
            return
        widths = iter(range(NARROWEST, NARROWEST + PER_QUERY * len(queries)))
        results = [self._result(query, next(widths)) for query in queries for _ in range(PER_QUERY)]
        described = [{"query": query, "description": description} for query in queries]
        files = self.installation.write_csv("q.csv", described), self.installation.write_csv("r.csv", results)
        self.installation.run("import", study, *files)

    def _result(self, query, width):
        blotches = Image.frombytes("RGB", (6, 6), Random(width).randbytes(108))
        blotches.resize((width, 90)).save(self.installation.folder / f"{width}.png")
        return {"query": query, "engine": "one", "document": f"p{width}", "image_url": f"{width}.png"}

    def invite_judges(self, studies):
        """In the browser, which is quicker than a command for each."""
        page = self.browser.new_page()
        page.goto(self.installation.owner_link)
        names = [f"judge {number}" for number in range(JUDGES)]
        for study in studies:
            page.goto(f"{self.installation.url}/studies/{study}/judges")
            page.get_by_label("Names").fill("\n".join(names))
            page.get_by_role("button", name="Create links").click()
            links = [(name, page.get_by_label(name, exact=True).input_value()) for name in names]
            self.unused_links[study] = links
        page.close()

    def judge(self, study, *, same_as=None, viewport=ROOMY, **device):
        """A new judge in a browser of their own, who has not opened their link yet."""
        name, link = (same_as.name, same_as.link) if same_as else self.unused_links[study].pop()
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
        site.invite_judges(studies)
        yield site
    finally:
        site.installation.close()


def grades(documents, default, exceptions):
    """What an export should hold, given the exceptions by position."""
    return {document: exceptions.get(position, default) for position, document in enumerate(documents)}
