"""A shared dashboard as its reader has it: live, with downloads by keyboard, until it is revoked."""

from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_agreement import check


def test_a_shared_dashboard_until_it_is_revoked(browser, installation):
    def grades(query, **facets):
        return [
            installation.write_csv("queries.csv", [{"query": query, **facets}]),
            installation.write_csv("results.csv", [{"query": query, "engine": "Müller", "document": "a"}]),
            installation.write_csv(
                "grades.csv", [{"query": query, "document": "a", "judge": "j", "grade": 1}]
            ),
        ]

    installation.run("create", "study")
    installation.run("import", "study", *grades("rose", description="A flower"))
    installation.serve("--no-worker")
    owner = browser.new_page()
    owner.goto(installation.owner_link)
    owner.goto(f"{installation.url}/studies/study/share")
    owner.get_by_label("Who it is for").fill("Board")
    owner.keyboard.press("Enter")
    page = browser.new_page(color_scheme="dark")
    page.goto(owner.get_by_label("Address").input_value())
    expect(page.locator("#chart-cutoff .bars")).not_to_have_count(0)

    installation.run("import", "study", *grades("fern", topic="plants"))
    expect(page.locator("#chart-facet-0")).to_contain_text("plants", timeout=30_000)
    check(page)
    files = {}
    for form in ("svg", "png"):
        with page.expect_download() as download:
            page.locator(f"#save-facet-0-{form}").press("Enter")
        files[form] = download.value.path()
    assert Image.open(files["png"]).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert "Müller" in files["svg"].read_text() and "rgb(28, 29, 33)" in files["svg"].read_text()

    owner.get_by_role("button", name="Revoke the link for Board").click()
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible(timeout=30_000)
