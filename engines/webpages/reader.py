"""Reads pages in a child process: a few kilobytes of HTML or PDF can ask for any amount of time or memory."""

import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

from engines.webpages.content import Content, File, Forward, PageImage, Unviewable

MAX_SECONDS = 15.0  # of processor time, for one file
IMPORT_ROOT = Path(__file__).parents[2]


class Interrupted(Unviewable):
    """The child ended for a reason that may not be the file's."""


class Reader:
    """One child serves many files. `while_waiting` is called about once a second."""

    def __init__(self, while_waiting: Callable[[], None] = lambda: None) -> None:
        self._while_waiting = while_waiting
        self._child: subprocess.Popen[bytes] | None = None

    def read(self, file: File) -> Content | Forward:
        from engines.pictures import NotAPicture
        from engines.pictures.formats import identify

        with suppress(NotAPicture):
            # A page may open with a drawing.
            if identify(file.data) != "SVG" or file.media_type != "text/html":
                itself = PageImage(file.url, data=file.data)
                return Content("picture", body='<img src="0" alt="" width="">', images=[itself])
        outcome = self._ask(file)
        if isinstance(outcome, Unviewable):
            raise outcome
        return outcome

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
            self._pipe.close()
            self._child = None

    def _ask(self, file: File) -> Content | Forward | Unviewable:
        child = self._child or self._start()
        try:
            self._pipe.send((file, MAX_SECONDS))
            while not self._pipe.poll(1):
                self._while_waiting()
            return self._pipe.recv()
        except (EOFError, ConnectionError):
            timed_out = child.wait() == -signal.SIGPROF
            self.close()
        if timed_out:
            return Unviewable(f"The page takes longer than the limit of {MAX_SECONDS:g} seconds to read")
        return Interrupted("Reading the page stopped unexpectedly")

    def _start(self) -> subprocess.Popen[bytes]:
        self._pipe, theirs = Pipe()
        with theirs:
            self._child = subprocess.Popen(
                [sys.executable, "-m", "engines.webpages.child", str(theirs.fileno())],
                cwd=IMPORT_ROOT,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        return self._child
