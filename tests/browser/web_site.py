"""A small web with two search engines, and a judge who grades by what the screen says."""

import json
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.judge_page import PATIENCE
from tests.cast import picture
from tests.picture_host import PictureHost

# A page's or a snippet's grade is the place of its verdict here.
PAGE_VERDICTS = [
    "It is about cars.",
    "It only links to birds.",
    "It mentions the bird.",
    "It is all about the bird.",
]
SNIPPET_VERDICTS = ["Cheap cars", "Perhaps a bird", "Surely the bird"]
PROSE = (
    "The marsh lies still at dawn, and a grey shape waits at the edge of the reeds for a fish to stir. " * 4
)


def page(name, grade):
    body = f"""<h1>Field notes {name}</h1><img src="/photo.jpg" alt="A marsh" width="400">
        <p>See <a href="/elsewhere">another page</a>.</p>{f"<p>{PROSE}</p>" * 25}<p>{PAGE_VERDICTS[grade]}</p>
        <script>top.document.title = "A script ran"</script>"""
    html = f"<!doctype html><title>Field notes {name}</title><body>{body}".encode()
    return lambda request: (200, html, {"Content-Type": "text/html; charset=utf-8"})


def snippet(grade):
    return "" if grade is None else f"{SNIPPET_VERDICTS[grade]}. {PROSE[:150]}"


class Web(PictureHost):
    """`pages` maps a name to its grade. `lists` maps engine, query and name to a snippet's grade."""

    def __init__(self, pages, lists):
        files = {name: page(name, grade) for name, grade in pages.items()}
        super().__init__(Routes(files | {"photo.jpg": picture(1, (400, 240))}, self._search))
        self.lists = lists

    def results(self, engine, query):
        return [
            {"url": self.url(name), "title": f"Result {name}", "content": snippet(grade)}
            for name, grade in self.lists[engine][query].items()
        ]

    def _search(self, request):
        """As SearXNG answers, six results to a page."""
        address = urlsplit(request.path)
        asked = {name: value for name, (value,) in parse_qs(address.query).items()}
        start = 6 * (int(asked.get("pageno", 1)) - 1)
        results = self.results(address.path.split("/")[1], asked["q"])[start : start + 6]
        reply = {"query": asked["q"], "results": results, "unresponsive_engines": []}
        return 200, json.dumps(reply).encode(), {"Content-Type": "application/json"}


class Routes:
    def __init__(self, files, search):
        self.files, self.search = files, search

    def get(self, path):
        return self.search if "/search?" in path else self.files.get(path)


def grade_in(words, verdicts):
    (grade,) = [grade for grade, verdict in enumerate(verdicts) if verdict in words]
    return grade


def cards(judge):
    found = judge.page.locator("#tiles .snippet:visible")
    expect(found.first).to_be_visible(timeout=PATIENCE)
    return found


def grade_snippets(judge):
    """With the keys, which move on by themselves."""
    for words in cards(judge).locator(".text").all_inner_texts():
        judge.press(str(grade_in(words, SNIPPET_VERDICTS)))
    judge.finish_button.click()


def page_on_show(judge):
    frame = judge.page.locator(".reader[data-state=loaded] iframe")
    expect(frame).to_be_visible(timeout=PATIENCE)
    return frame.element_handle().content_frame()


def grade_page(judge):
    judge.press(str(grade_in(page_on_show(judge).inner_text("body"), PAGE_VERDICTS)))


def start_new_question(judge, name):
    expect(judge.page.get_by_role("dialog", name=f"A different question: {name}")).to_be_visible(
        timeout=PATIENCE
    )
    judge.press("Enter")
