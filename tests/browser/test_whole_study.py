"""A study from nothing to its figures, in the browser alone, with a real worker."""

import io
import zipfile
from random import Random

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.cast import picture
from tests.picture_host import PictureHost
from tests.real_data import real_data

RELEVANT_OF_TEN = {"sharp": (9, 8, 10), "blunt": (5, 7, 3)}  # per query


@pytest.fixture(params=["flowers", "generated"])
def photos(request):
    """Bytes by `class/name`."""
    classes = ("daisy", "roses", "tulips")
    if request.param == "generated":
        return {
            f"{kind}/{number}.jpg": picture(f"{kind}{number}") for kind in classes for number in range(16)
        }
    files = [file for kind in classes for file in sorted(real_data(f"photos/flowers/{kind}").iterdir())[:16]]
    return {f"{file.parent.name}/{file.name}": file.read_bytes() for file in files}


def class_of(name):
    return name.split("/")[0]


def glance(data):
    return np.asarray(
        Image.open(io.BytesIO(data)).convert("RGB").resize((8, 8), Image.Resampling.BOX), dtype=float
    )


def ranked_lists(photos):
    chance, lists = Random(2), {}
    for engine, counts in RELEVANT_OF_TEN.items():
        for query, relevant in zip(dict.fromkeys(map(class_of, photos)), counts, strict=True):
            right = chance.sample([name for name in photos if class_of(name) == query], relevant)
            wrong = chance.sample([name for name in photos if class_of(name) != query], 10 - relevant)
            lists[query, engine] = chance.sample(right + wrong, 10)
    return lists


def create_study(browser, installation, overlap):
    page = browser.new_page(viewport={"width": 1300, "height": 900})
    page.faults = []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith(installation.url) or page.faults.append(sent.url))
    page.goto(installation.owner_link)
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Title").fill("Flowers")
    page.get_by_label("Judges per image").fill(str(overlap))
    page.get_by_label("Guidelines for judges").fill("Relevant if it shows that flower.")
    page.get_by_role("button", name="Create study").click()
    return page


def open_tab(page, name):
    page.get_by_role("navigation", name="Study").get_by_role("link", name=name, exact=True).click()


def upload_results(page, name, data):
    open_tab(page, "Results")
    page.get_by_label("CSV files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Upload results").click()
    expect(page.get_by_text("Would import")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()


def judge_everything(browser, link, photos, *, mark_relevant):
    """As a person would: by looking at the pictures, and marking the exceptions."""
    known = {name: glance(data) for name, data in photos.items()}
    page = browser.new_page(viewport={"width": 1600, "height": 1400})
    page.goto(link)
    page.get_by_role("button", name="Go to the pictures").click()
    for query in dict.fromkeys(map(class_of, photos)):
        expect(page.get_by_role("heading", level=1)).to_have_text(query)
        page.locator(f"#directions label:has(input[value='{0 if mark_relevant else 1}'])").click()
        for tile in page.locator("#tiles .face").all():
            seen = glance(page.request.get(tile.locator("img").evaluate("image => image.src")).body())
            name = min(known, key=lambda name: np.abs(known[name] - seen).sum())
            if (class_of(name) == query) == mark_relevant:
                tile.click()
        expect(page.locator("#tiles [data-state=unseen]")).to_have_count(0)
        page.get_by_role("button", name="Finish", exact=True).click()
    expect(page.get_by_role("heading", name="All done")).to_be_visible()
    expect(page.locator("#save-state")).to_contain_text("Saved")
    page.close()


def test_two_judges_reach_the_precision_that_the_classes_imply(browser, either_installation, photos):
    installation = either_installation.serve()
    page = create_study(browser, installation, overlap=2)
    page.get_by_role("link", name="Add queries").click()
    page.get_by_label("Paste them").fill("query,topic\ndaisy,wild\nroses,garden\ntulips,garden")
    page.get_by_role("button", name="Add queries").click()

    lists = ranked_lists(photos)
    with PictureHost(photos) as host:
        rows = [
            f"{query},{engine},{host.url(name)}" for (query, engine), names in lists.items() for name in names
        ]
        upload_results(page, "results.csv", "\n".join(["query,engine,image_url", *rows]).encode())
        total = len({name for names in lists.values() for name in names})
        expect(page.get_by_text(f"{total} of {total} images archived")).to_be_visible(timeout=60_000)
    assert set(host.requests.values()) == {1}

    open_tab(page, "Judges")
    page.get_by_label("Names").fill("first\nsecond")
    page.get_by_role("button", name="Create links").click()
    links = [page.get_by_label(name, exact=True).input_value() for name in ("first", "second")]
    open_tab(page, "Dashboard")
    expect(page.get_by_text("Nothing is judged yet")).to_be_visible()
    page.evaluate("window.neverReloaded = true")

    judge_everything(browser, links[0], photos, mark_relevant=False)
    expect(page.locator(".headline .big")).to_have_text(["90.0%", "50.0%"], timeout=2000)
    judge_everything(browser, links[1], photos, mark_relevant=True)
    expect(page.locator("#summary td a")).to_have_text(["90.0%", "50.0%", "90.0%", "50.0%", "90.0%", "50.0%"])
    expect(page.locator("#chart-rank .scatterlayer .trace")).to_have_count(2)
    assert page.evaluate("document.getElementById('chart-cutoff').data.map(trace => trace.y)") == [
        [0.9],
        [0.5],
    ]
    assert page.evaluate("window.neverReloaded")
    assert len(installation.export("flowers", "judgements")) == 2 * len(
        installation.export("flowers", "labels")
    )

    page.locator("#chart-facet-0 .trace.bars").last.locator(".point").last.click(force=True)
    expect(page.locator(".by-query tbody th a")).to_have_text(["tulips", "roses"])
    page.get_by_role("link", name="tulips").click()
    expected = [
        "Relevant" if class_of(name) == "tulips" else "Not relevant" for name in lists["tulips", "blunt"]
    ]
    expect(page.locator(".ranked").last.locator(".label")).to_have_text(expected)
    open_tab(page, "Agreement")
    expect(page.locator("#alpha")).to_have_text("1.000")
    assert page.faults == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_zip_of_pictures_and_no_serious_accessibility_finding(browser, installation, scheme):
    page = create_study(browser, installation.serve(), overlap=1)
    page.emulate_media(color_scheme=scheme)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "run/results.csv",
            "query,topic,engine,image_url\nrose,plants,one,a.jpg\nrose,,one,b.jpg\nrose,,one,c",
        )
        archive.writestr("run/a.jpg", picture(1))
        archive.writestr("run/b.jpg", picture(2))
    upload_results(page, "run.zip", file.getvalue())
    expect(page.get_by_text("2 of 3 images archived")).to_be_visible(timeout=60_000)
    grades = [("a.jpg", "first", 1), ("b.jpg", "first", 0), ("b.jpg", "second", 1)]
    rows = [
        {"query": "rose", "document": name, "judge": judge, "grade": grade} for name, judge, grade in grades
    ]
    installation.run("import", "flowers", installation.write_csv("grades.csv", rows))

    inside = ["", "queries", "queries/1", "queries/1/edit", "results", "judges", "files", "settings"]
    inside += ["dashboard", "dashboard/queries", "agreement", "engines/1/remove", "documents/3/upload"]
    inside += [
        "duplicates",
        *(f"duplicates/{part}" for part in ("groups", "by-query", "placeholders", "repeats")),
    ]
    inside += ["settings/scale", "agreement/winners", "agreement/pair?a=2&b=3"]
    inside += [f"judges/{part}" for part in ("links", "gold", "quality", "2/quality", "notes")]
    for path in ["", "new", "account", "sign-in", *(f"studies/flowers/{path}" for path in inside)]:
        assert page.goto(f"{installation.url}/{path}").ok, path
        findings = Axe().run(page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in findings
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], path
    assert page.faults == []
