"""From the heat map to the images by keyboard, and leaving a judge out, with axe on every page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.cast import picture

GRADES = {"first": [0, 1, 2, 3] * 6, "second": [0, 1, 2, 3] * 5 + [3, 1, 2, 3], "third": [1, 1, 0, 0] * 6}


def check(page):
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == [], page.url


def test_agreement_by_keyboard(browser, installation):
    names = [f"{number}.jpg" for number in range(24)]
    for name in names:
        (installation.folder / name).write_bytes(picture(name))

    def grades(judges):
        rows = [
            {"query": "rose", "document": name, "judge": judge, "grade": grade}
            for judge in judges
            for name, grade in zip(names, GRADES[judge], strict=True)
        ]
        return installation.write_csv("grades.csv", rows)

    results = [{"query": "rose", "engine": "one", "image_url": name} for name in names]
    installation.run("create", "study", "--scale", "graded")
    installation.run(
        "import", "study", installation.write_csv("results.csv", results), grades(["first", "second"])
    )
    installation.run("fetch", "study")
    installation.serve("--no-worker")
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(installation.owner_link)
    page.goto(f"{installation.url}/studies/study/agreement")
    expect(page.get_by_role("link", name="Adjudicate", exact=True)).to_be_visible()

    page.locator(".heat-map").get_by_role("link", name="first", exact=True).focus()
    page.keyboard.press("ArrowRight")
    installation.run("import", "study", grades(["third"]))
    expect(page.get_by_title("first and third")).to_be_attached(timeout=30_000)
    expect(page.get_by_title("first and second")).to_be_focused()
    check(page)
    page.keyboard.press("Enter")
    expect(page.locator("#kappa")).to_have_text(f"{(23 / 24 - 1 / 4) / (3 / 4):.3f}")
    page.get_by_role("link", name="1", exact=True).press("Enter")
    expect(page.locator("#images img")).to_have_count(1)
    check(page)

    page.goto(f"{installation.url}/studies/study/judges/quality")
    page.get_by_role("button", name="Leave out third").press("Enter")
    expect(page.get_by_role("button", name="Put back third")).to_be_attached()
    check(page)
    page.get_by_role("link", name="third").click()
    expect(page.get_by_role("heading", name="Against the others")).to_be_visible()
    check(page)
