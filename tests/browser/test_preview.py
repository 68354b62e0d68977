"""Mapping a table's columns and grades in the browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_whole_study import create_study, open_tab

TABLE = "Değerlendirme, Mayıs\n\nAranan;Resim;Ayşe;Barış\nşeker;a.jpg;iyi;kötü\nİzmir;b.jpg;iyi;\n"


def test_a_table_of_unknown_columns_and_grades_is_mapped_by_hand(browser, installation):
    page = create_study(browser, installation.serve(), overlap=1)
    open_tab(page, "Files")
    file = {"name": "notlar.csv", "mimeType": "text/csv", "buffer": TABLE.encode("cp1254")}
    page.get_by_label("Queries, results or judgements").set_input_files(file)
    page.get_by_role("button", name="Upload and check").click()
    expect(page.get_by_role("alert").last).to_contain_text("has no “query” column")

    page.get_by_label("Column names").select_option("3")
    for theirs, ours in {"Aranan": "query", "Resim": "document", "Ayşe": "grade", "Barış": "grade"}.items():
        page.get_by_label(f"Column {theirs}").select_option(ours)
    page.get_by_role("button", name="Update the preview").first.click()
    page.get_by_label("“iyi” means").select_option("1")
    page.get_by_label("“kötü” means").select_option("0")
    page.get_by_label("Engine", exact=True).press("Enter")
    expect(page.get_by_text("Would import 2 new queries, 3 judgements.")).to_be_visible()
    findings = Axe().run(page).response["violations"]
    assert [each["id"] for each in findings if each["impact"] in ("serious", "critical")] == []

    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported 2 new queries")).to_be_visible()
    assert [
        (row["query"], row["judge"], row["grade"]) for row in installation.export("flowers", "judgements")
    ] == [
        ("şeker", "Ayşe", "1"),
        ("şeker", "Barış", "0"),
        ("İzmir", "Ayşe", "1"),
    ]
    assert page.faults == []
