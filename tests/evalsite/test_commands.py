"""The commands, as whole processes."""

import csv
import io
import json
import os
import signal
import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.cast import picture
from tests.installation import wait_until
from tests.picture_host import PictureHost


def import_results(installation, urls):
    installation.run("create", "study")
    rows = [{"query": "rose", "engine": "one", "image_url": url} for url in urls]
    installation.run("import", "study", installation.write_csv("results.csv", rows))


def statuses(installation):
    return [row["status"] for row in installation.export("study", "documents")]


def test_a_study_from_a_file_to_a_report_without_a_browser(either_installation):
    installation = either_installation
    with PictureHost({"a": picture(1), "again": picture(1), "b": picture(2, (40, 90))}) as host:
        import_results(installation, map(host.url, ["a", "again", "b", "gone"]))
        assert not host.requests
        fetched = installation.attempt("fetch", "study")
    assert (fetched.returncode, fetched.stdout) == (0, "")
    assert "1 could not be downloaded" in fetched.stderr
    a, again, b, gone = installation.export("study", "documents")
    assert a["group"] == again["group"] != b["group"]
    assert (b["width"], b["height"], gone["status"]) == ("40", "90", "failed")

    (repeats,) = json.loads(installation.run("repeats", "study", "--format", "json"))
    assert (repeats["pattern"], repeats["repeats"]) == ("1x2", 1)

    installation.serve()
    token = installation.invite("study", "script", "--token")
    status, body = installation.request("POST", "/api/v1/studies/study/grids/next", token)
    grid = json.loads(body)
    assert (status, grid["query"], len(grid["items"])) == (200, "rose", 2)
    assert installation.request("GET", grid["items"][0]["thumbnail"], token)[1].startswith(b"\xff\xd8")
    save = {"revision": 1, "grades": {item["id"]: 1 for item in grid["items"]}, "done": True}
    assert installation.request("PUT", f"/api/v1/grids/{grid['id']}/judgements", token, save)[0] == 200
    assert installation.request("POST", "/api/v1/studies/study/grids/next", token)[0] == 204
    installation.kill()

    (row,) = csv.DictReader(
        io.StringIO(installation.run("report", "study", "--measure", "P@4", "--format", "csv"))
    )
    assert (row["value"], row["judged"], row["high"], row["provisional"]) == ("0.75", "0.75", "1.0", "true")
    assert "provisional, 75% judged" in installation.run("report", "study")


def test_private_addresses_are_refused_unless_allowed(installation):
    with PictureHost({"a": picture(1)}) as host:
        import_results(installation, [host.url("a")])
        allowed = installation.environment.pop("EVALSITE_FETCH_ALLOW")
        installation.run("fetch", "study")
        assert "EVALSITE_FETCH_ALLOW" in installation.export("study", "documents")[0]["reason"]
        assert not host.requests
        installation.environment["EVALSITE_FETCH_ALLOW"] = allowed
        installation.run("fetch", "study", "--retry")
    assert statuses(installation) == ["ok"]


def test_a_failure_is_one_message_with_no_traceback(installation):
    installation.run("create", "study")
    with socket.create_server(("127.0.0.1", installation.port)):
        for arguments, cause in [
            (["create", "study"], "already exists"),
            (["create", "two words"], "cannot name a study"),
            (["create", "other", "--scale", "1,1"], "different grades"),
            (["report", "nothing"], "no study called"),
            (["invite", "study", "J\udcf6rg"], "UTF-8"),
            (["report", "study", "--measure", "P@x"], "cutoff from 1"),
            (["import", "study", "absent.csv"], "absent.csv"),
            (["export", "study", "labels", "-o", "no/such/folder.csv"], "folder.csv"),
            (["serve", "--port", installation.port], "already in use"),
        ]:
            done = installation.attempt(*arguments)
            assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
            assert cause in done.stderr


def test_first_commands_at_once_share_one_private_home(installation):
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda name: installation.run("create", name), "abc"))
    assert len(installation.run("studies").splitlines()) == 3
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((installation.home / "secret-key").stat().st_mode) == 0o600


def test_serve_restarts_a_dead_worker(installation):
    installation.serve()
    listed = subprocess.run(
        ["pgrep", "-P", str(installation.server.pid), "-f", "worker$"], capture_output=True
    )
    os.kill(int(listed.stdout), signal.SIGKILL)
    with PictureHost({"a": picture(1)}) as host:
        import_results(installation, [host.url("a")])
        wait_until(lambda: host.requests and statuses(installation) == ["ok"], what="the new worker")
    installation.server.terminate()
    assert installation.server.wait(20) == 0


def test_help_loads_no_heavy_library(installation):
    installation.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = installation.attempt("--help").stderr
    assert "evalsite.cli" in imported
    assert not [name for name in ("django", "numpy", "celery", "PIL") if name in imported]
