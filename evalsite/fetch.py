"""`evalsite fetch`: the workers' own code, on every core, with a progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import Count

from evalsite.processes import core_count, run_in_processes
from judging.fetching import pending
from judging.fetching.run import CLAIM, fetch_all, has_work
from judging.fetching.status import fetch_status
from judging.models import Document, Study
from judging.text import count


def fetch_study(study: Study, *, retry: bool = False) -> list[str]:
    """Returns what to tell the user."""
    if retry:
        pending.restart(study.documents.all())
    if has_work(study.id):
        waiting = pending.pending(study.id).count()
        processes = min(core_count(), 4, 1 + waiting // CLAIM)
        with _progress(study, waiting) as show:
            run_in_processes(lambda: fetch_all(study.id), processes=processes, while_waiting=show)
    status = fetch_status(study)
    lines = [f"{status.ok:,} of {count(status.total, 'picture')} in the archive."]
    if status.from_thumbnail:
        lines.append(f"For {status.from_thumbnail:,} of them only the engine's thumbnail could be had.")
    if status.failed:
        lines.append(
            f"{status.failed:,} could not be downloaded. See `evalsite export {study.slug} documents`."
        )
        reasons = study.documents.filter(status=Document.Status.FAILED, kind=Document.Kind.IMAGE).values_list(
            "reason"
        )
        lines += [f"{n:>7,}  {reason}" for reason, n in reasons.annotate(n=Count("id")).order_by("-n")[:5]]
    return lines


@contextmanager
def _progress(study: Study, total: int) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: it would be alive when the fetching processes fork.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Fetching pictures", total=total)
        yield lambda: bar.update(task, completed=total - pending.pending(study.id).count(), refresh=True)
