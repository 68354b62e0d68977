"""From a template to full cells and a feature matrix, with axe on every page."""

from playwright.sync_api import expect

from tests.browser.test_agreement import check

ABOUT_IT = {"Puma logo": 6, "Nike logo": 9}  # of the top ten


def test_a_query_set_is_designed_in_the_browser(browser, installation):
    installation.serve("--no-worker")
    page = browser.new_page(viewport={"width": 640, "height": 800}, color_scheme="dark")

    def follow(name):
        check(page)
        page.get_by_role("link", name=name, exact=True).first.click()

    page.goto(installation.owner_link)
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Title").fill("Logos")
    page.get_by_label("Images by topic and popularity").check()
    expect(page.get_by_role("group", name="Scale")).to_be_hidden()
    page.get_by_role("button", name="Create study").click()
    follow("Use a pattern")
    page.get_by_role("link", name="Use the pattern of logos").click()
    page.get_by_label("Paste the parts").fill("name\thits\nPuma\t52,000\nNike\t550")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("cell", name="Puma logo")).to_be_visible()
    check(page)
    page.get_by_role("button", name="Add these queries").press("Enter")

    follow("Popularity")
    page.get_by_label("logos: less popular up to").fill("550")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 query changed popularity")).to_be_visible()

    follow("Ambiguity screen")
    judged = [
        {"query": query, "engine": "web", "rank": rank, "document": rank, "grade": int(rank <= about_it)}
        for query, about_it in ABOUT_IT.items()
        for rank in range(1, 11)
    ]
    installation.run("import", "logos", installation.write_csv("web.csv", judged), "--question", "screen")
    page.get_by_role("button", name="Exclude 1 that fails").click()
    expect(page.get_by_role("row", name="Puma logo")).to_contain_text("at most 6 of the top 10")

    follow("Cells")
    follow("1 of 10")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("Nike logo")

    page.goto(f"{installation.url}/studies/logos/results/features")
    page.get_by_label("Hit count, web", exact=True).select_option("yes")
    page.get_by_label("Note on Hit count, web").fill("Rounded")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Features saved")).to_be_visible()
    expect(page.get_by_label("Note on Hit count, web")).to_have_value("Rounded")
    check(page)
