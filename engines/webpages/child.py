"""Run by `reader.py`: reads one file after another, each within a budget of processor time and memory."""

import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from engines.webpages.content import Unviewable
from engines.webpages.formats import read

MAX_MEMORY = 768 * 2**20


def main(parent: Connection) -> None:
    with suppress(ValueError, OSError):  # where the system has no such limit, the timer still holds
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    while True:
        file, seconds = parent.recv()
        # Its signal ends this process, even inside a parser's C code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            parent.send(read(file))
        except Unviewable as reason:
            parent.send(reason)
        except Exception as error:
            parent.send(Unviewable(f"The page is damaged or too complex to read ({type(error).__name__})"))


if __name__ == "__main__":
    with suppress(EOFError):
        main(Connection(int(sys.argv[1])))
