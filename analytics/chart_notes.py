"""What a chart must say once it has left its page. `lines` are the figures behind it."""

from collections.abc import Sequence

from analytics.findings import Line
from analytics.wording import share_judged
from judging.members import counted_machines
from judging.models import Study
from judging.text import count


def chart_note(study: Study, lines: Sequence[Line]) -> str:
    return f"{coverage_note(lines)} {machines_note(study)}".strip()


def coverage_note(lines: Sequence[Line]) -> str:
    if not any(line.get("provisional") for line in lines):
        return ""
    shares = [
        share
        for line in lines
        for name in ("judged", "judged_a", "judged_b")
        if isinstance(share := line.get(name), int | float)
    ]
    if not shares:
        return "Provisional."
    least, most = share_judged(min(shares)), share_judged(max(shares))
    coverage = most if least == most else f"{least.removesuffix(' judged')} to {most}"
    if waiting := max(line.get("queries_unjudged") or 0 for line in lines):
        coverage += f", up to {count(waiting, 'query', 'queries')} to come"
    elif min(shares) == 1:
        coverage += ", but not all settled"
    return f"Provisional: {coverage}."


def machines_note(study: Study) -> str:
    kinds = sorted({judge.kind for judge in counted_machines(study)})
    return f"These figures include the judgements of {' and '.join(kinds)} judges." if kinds else ""
