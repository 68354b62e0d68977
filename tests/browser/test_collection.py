"""Adding a zip of captioned pictures in the browser."""

from playwright.sync_api import expect

from tests.browser.test_invitations import PHONE, check, press
from tests.judging.collections.test_adding import PICTURES, TABLE, zipped


def test_a_zip_becomes_an_engine(browser, installation):
    installation.run("create", "study")
    installation.serve()
    page = browser.new_page(viewport=PHONE)
    page.goto(installation.owner_link)
    page.goto(f"{installation.url}/studies/study/engines")
    page.get_by_role("link", name="A local collection").click()
    page.get_by_label("Name of the engine").fill("mine")
    for files, outcome in [
        (PICTURES, "no picture with a caption"),
        (PICTURES | {"c.csv": TABLE}, "3 captions"),
    ]:
        check(page)
        upload = {"name": "up.zip", "mimeType": "application/zip", "buffer": zipped(files)}
        page.get_by_label("A zip with the pictures").set_input_files(upload)
        press(page, "Add the collection")
        expect(page.get_by_text(outcome)).to_be_visible()
    expect(page.get_by_role("link", name="Settings of mine")).to_be_visible()
