"""Installed the ways a user would, Evalsite must need nothing from this checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.installation import Installation
from tests.services import program

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, so that a file missing from either shows."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def repository():
    """This installs the last commit, without any uncommitted change."""
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(params=["wheel", "repository"])
def installed(request, tmp_path):
    source = request.getfixturevalue(request.param)
    venv, elsewhere = tmp_path / "venv", tmp_path / "elsewhere"
    elsewhere.mkdir()
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "--constraint", ROOT / "constraints.txt", source)
    installation = Installation(elsewhere, command=[venv / "bin" / "evalsite"], PYTHONPATH="")
    yield installation
    installation.close()


def test_the_wheel_holds_every_template_and_static_file(wheel):
    pages = {
        f"evalsite/{path.relative_to(ROOT)}"
        for folder in ("templates", "static")
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        assert pages - set(archive.namelist()) == set()


def test_the_demo_serves_styled_pages_and_charts_from_another_folder(installed, browser):
    installed.serve(command="demo")
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("response", lambda reply: reply.status >= 400 and faults.append((reply.status, reply.url)))

        page.goto(installed.owner_link)
        expect(page.locator(".top-row")).to_have_css("display", "flex")
        assert page.evaluate("typeof htmx") == "object"

        for study in ("demo-sample", "demo-thesis"):
            page.goto(f"{installed.url}/studies/{study}/dashboard")
            expect(page.locator(".chart .bars .point").first).to_be_visible(timeout=30_000)
            for chart in page.locator(".chart").all():
                expect(chart.locator(".trace").first).to_be_attached(timeout=30_000)

        page.goto(f"{installed.url}/studies/demo-sample/judge")
        thumbnail = page.locator("img[src$='/thumbnail']").first
        expect(thumbnail).to_be_visible(timeout=30_000)
        assert thumbnail.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert faults == []
