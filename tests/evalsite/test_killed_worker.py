import hashlib
import os
import shutil
import signal
import threading

import redis

from tests.cast import picture
from tests.installation import wait_until
from tests.picture_host import PictureHost

COUNT = 400


def test_work_finishes_once_after_a_worker_is_killed_and_the_broker_wiped(either_installation):
    installation = either_installation
    # Every second picture is a smaller copy of the one before.
    pictures = {str(n): picture(n // 2, (160, 120) if n % 2 else (240, 180)) for n in range(COUNT)}
    killed = threading.Event()

    def answer(request):
        name = request.path[1:]
        if int(name) >= COUNT // 2:
            killed.wait()
        return 200, pictures[name], {}

    with PictureHost(dict.fromkeys(pictures, answer)) as host:
        installation.run("create", "study")
        rows = [
            {"query": f"q{int(name) // 40}", "engine": "one", "image_url": host.url(name)}
            for name in pictures
        ]
        installation.run("import", "study", installation.write_csv("results.csv", rows))

        def done():
            return {
                row["document"]: row
                for row in installation.export("study", "documents")
                if row["status"] == "ok"
            }

        worker = installation.spawn("worker")
        wait_until(lambda: done() and str(COUNT // 2) in host.requests, what="the middle of the batch")
        os.killpg(worker.pid, signal.SIGKILL)
        worker.wait()
        killed.set()
        if url := installation.environment.get("REDIS_URL"):
            redis.from_url(url).flushall()
        else:
            shutil.rmtree(installation.home / "queue")
        before = done()
        assert 0 < len(before) <= COUNT // 2

        installation.spawn("worker")
        wait_until(
            lambda: len({row["group"] for row in done().values()}) == len(done()) / 2 == COUNT / 2,
            what="the rest",
        )
    assert {host.requests[url.rpartition("/")[2]] for url in before} == {1}
    assert (
        len(installation.export("study", "documents"))
        == len(installation.export("study", "results"))
        == COUNT
    )
    originals = {
        file.name: file for file in (installation.home / "archive/originals").glob("*/*") if not file.suffix
    }
    assert {name: file.read_bytes() for name, file in originals.items()} == {
        hashlib.sha256(data).hexdigest(): data for data in pictures.values()
    }
