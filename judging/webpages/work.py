"""A worker's share of the pages to archive."""

import time

from judging.diagnostics.page_images import gather_due, ungathered
from judging.duplicates.queue import ready
from judging.duplicates.run import GROUPING
from judging.fetching import pending
from judging.fetching.pending import Kind
from judging.webpages.fetcher import PageFetcher

TURN = 5  # seconds, after which a worker takes no more pages while other work waits


class _YieldingFetcher(PageFetcher):
    """Thousands of source pages must not keep every worker from the pictures that judges wait for."""

    def __init__(self) -> None:
        super().__init__(None)
        self.turn_ends = time.monotonic() + TURN
        self.yielding = False

    def claim(self, *, alone: bool) -> bool:
        if not self.yielding and time.monotonic() > self.turn_ends:
            self.yielding, self.turn_ends = _other_work_waits(), time.monotonic() + 1
        return not self.yielding and super().claim(alone=alone)


def _other_work_waits() -> bool:
    from judging.capturing import work as capturing

    return pending.due().exists() or capturing.is_due() or any(ready(stage).exists() for stage in GROUPING)


def is_due(study_id: int | None = None) -> bool:
    return pending.due(study_id, Kind.PAGE).exists() or ungathered().exists()


def work_on_due() -> None:
    """What others hold, or what waits for a retry, is left to a later sweep."""
    gather_due()  # left by a worker that was stopped
    if is_due():
        _YieldingFetcher().run()


def archive_all(study_id: int) -> None:
    """Work until each of the study's pages is archived or has failed, whoever else is at it."""
    while pending.pending(study_id, Kind.PAGE).exists():
        if pending.due(study_id, Kind.PAGE).exists():
            PageFetcher(study_id).run()
        else:
            time.sleep(0.05)
