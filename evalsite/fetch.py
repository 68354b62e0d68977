"""`evalsite fetch`: the workers' own code, on every core, with a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import Count

from evalsite.processes import core_count, run_in_processes
from judging.fetching import pending, run
from judging.fetching.pending import Kind, Status
from judging.fetching.status import fetch_status
from judging.models import Study
from judging.text import count
from judging.webpages import fetcher
from judging.webpages.retrying import retry_pages
from judging.webpages.work import archive_all

NOUNS: dict[str, str] = {Kind.IMAGE: "picture", Kind.PAGE: "page"}


def fetch_study(study: Study, *, retry: bool = False) -> list[str]:
    """Returns what to tell the user."""
    if retry:
        pending.restart(study.documents.all())
        retry_pages(study, by=None)
    if run.has_work(study.id):
        _share(study, Kind.IMAGE, run.fetch_all, run.CLAIM)
    if pending.pending(study.id, Kind.PAGE).exists():
        _share(study, Kind.PAGE, archive_all, fetcher.CLAIM)
    own = Kind.IMAGE if study.kind == Study.Kind.IMAGES else Kind.PAGE
    return [line for kind in NOUNS for line in _summary(study, kind, even_if_none=kind == own)]


def _share(study: Study, kind: str, work: Callable[[int], None], claim_size: int) -> None:
    waiting = pending.pending(study.id, kind).count()
    processes = min(core_count(), 4, 1 + waiting // claim_size)
    with _progress(study, kind, waiting) as show:
        run_in_processes(lambda: work(study.id), processes=processes, while_waiting=show)


def _summary(study: Study, kind: str, *, even_if_none: bool) -> Iterator[str]:
    status = fetch_status(study, kind)
    if status.total or even_if_none:
        yield f"{status.ok:,} of {count(status.total, NOUNS[kind])} in the archive."
    if status.from_thumbnail:
        yield f"For {status.from_thumbnail:,} of them it is the engine's thumbnail, not the original."
    if status.failed:
        verb = "downloaded" if kind == Kind.IMAGE else "archived"
        yield f"{status.failed:,} could not be {verb}. See `evalsite export {study.slug} documents`."
        reasons = study.documents.filter(status=Status.FAILED, kind=kind).values_list("reason")
        yield from (f"{n:>7,}  {reason}" for reason, n in reasons.annotate(n=Count("id")).order_by("-n")[:5])


@contextmanager
def _progress(study: Study, kind: str, total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: it would be alive when the fetching processes fork.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task(f"Fetching {NOUNS[kind]}s", total=total)
        left = pending.pending(study.id, kind)
        yield lambda: bar.update(task, completed=total - left.count(), refresh=True)
