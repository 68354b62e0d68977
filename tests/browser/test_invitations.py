"""From a researcher making links to a crowd participant's code, with axe on every page on the way."""

import csv
import io

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.judge_page import PATIENCE, JudgePage
from tests.cast import picture
from tests.judging.invitations.visitors import PID

PHONE = {"width": 390, "height": 800}


def check(page):
    findings = Axe().run(page).response["violations"]
    serious = [(each["id"], each["nodes"][0]["html"]) for each in findings if each["impact"] != "minor"]
    assert serious == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_judges_come_in_by_a_crowd_link_and_an_open_link(browser, installation):
    for name in "abc":
        (installation.folder / f"{name}.jpg").write_bytes(picture(name))
    rows = [{"query": "rose", "engine": "one", "image_url": f"{name}.jpg"} for name in "abc"]
    installation.run("create", "study")
    installation.run("import", "study", installation.write_csv("results.csv", rows))
    installation.serve()
    researcher = browser.new_page()
    researcher.goto(installation.owner_link)
    researcher.goto(f"{installation.url}/studies/study/judges/links")
    researcher.get_by_label("Crowd link: each").check()
    terms = {
        "Name of the link": "batch",
        "Quota": "2",
        "Consent text": "<i>Terms</i>",
        "Completion code": "C0DE",
    }
    for label, value in terms.items():
        researcher.get_by_label(label).fill(value)
    check(researcher)
    press(researcher, "Create link")
    address = researcher.get_by_label("Address").input_value()
    check(researcher)

    page = browser.new_page(viewport=PHONE, color_scheme="dark")
    page.goto(address + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID=s1")
    check(page)
    page.get_by_label("Your participant id").fill(PID)
    press(page, "Next")
    expect(page.get_by_text("<i>Terms</i>")).to_be_visible()
    check(page)
    page.get_by_role("link", name="I do not agree").click()
    page.get_by_role("link", name="Read the text again").click()
    page.get_by_label("I agree").check()
    press(page, "Take part")
    judge = JudgePage(page)
    judge.button("Go to the pictures").click()
    judge.wait_for_pictures().count_unmarked_as(1)
    judge.finish()
    expect(page.get_by_text("C0DE")).to_be_visible(timeout=PATIENCE)

    researcher.get_by_role("link", name="batch").click()
    expect(researcher.get_by_role("row").filter(has_text=PID)).to_contain_text("completed")
    researcher.get_by_text("More for participant 1").click()
    check(researcher)
    with researcher.expect_download() as download:
        researcher.get_by_role("link", name="Download participants").click()
    (paid,) = csv.DictReader(io.StringIO(download.value.path().read_text()))
    assert (paid["participant"], paid["images_judged"]) == (PID, "2")

    open_link = installation.invite("study", "class", "--open", "--places", 1)
    researcher.goto(open_link)
    researcher.get_by_label("Your name").fill("guest")
    check(researcher)
    press(researcher, "Sign out and go on")
    personal = researcher.get_by_label("Your link").input_value()
    check(researcher)
    assert researcher.goto(f"{installation.url}/studies/study/judges").status == 404
    page.goto(personal)
    page.goto(open_link)
    expect(page.get_by_role("heading", name="Welcome back, guest")).to_be_visible()
    page.get_by_role("link", name="I am someone else").click()
    expect(page.get_by_text("All the places are taken")).to_be_visible()
