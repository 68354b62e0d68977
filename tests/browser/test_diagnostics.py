"""The analysis follows the archive by itself, and the judge's screen announces the new question."""

from playwright.sync_api import expect

from tests.browser.judge_page import PATIENCE, JudgePage
from tests.cast import picture
from tests.picture_host import PictureHost
from tests.web_samples import html, served


def test_a_judge_is_told_of_the_new_question(browser, installation):
    with PictureHost() as site:
        site.files = {"shop": served(html('<p>Roses<img src="a.jpg"><img src="b.jpg">', "The shop"))}
        site.files |= {f"{name}.jpg": picture(name) for name in "abc"}
        result = {"query": "rose", "engine": "one", "document": "a", "page_url": site.url("shop")}
        other = result | {"document": "c", "page_url": ""}
        rows = [each | {"image_url": site.url(f"{each['document']}.jpg")} for each in (result, other)]
        grades = [{"query": "rose", "document": "a", "grade": 0}]
        installation.run("create", "study")
        files = installation.write_csv("results.csv", rows), installation.write_csv("grades.csv", grades)
        installation.run("import", "study", *files)
        installation.serve()
        page = browser.new_page()
        page.goto(installation.owner_link)
        page.goto(f"{installation.url}/studies/study/analyses/page-images")
        page.get_by_role("button", name="Have their images judged").click()
        expect(page.get_by_text("0 of 2 images on the pages have a label")).to_be_visible(timeout=PATIENCE)

    judge = JudgePage(page).open(f"{installation.url}/studies/study/judge").wait_for_pictures()
    expect(judge.tiles).to_have_count(1)
    judge.finish()
    expect(page.get_by_role("heading", name="A different question: pictures from web pages")).to_be_visible()
    judge.button("Start").click()
    expect(judge.tiles).to_have_count(2)
    expect(page.locator("#asking")).to_contain_text("Is each picture relevant to the query?")
    assert judge.faults == []
