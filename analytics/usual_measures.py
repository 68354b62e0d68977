"""The measures that a study is shown by until somebody chooses others."""

from analytics.labels import StudyLabels
from analytics.measures import Measure
from analytics.report import DEFAULT_CUTOFFS, parse_measures
from judging.models import Study

WEB_MEASURES = "Gain@5,Gain@10"


def usual_precisions(labels: StudyLabels) -> list[Measure]:
    """P@100 of lists that end at 30 would say little, so the cutoffs stop at the longest list."""
    depth = int(labels.lists.lengths.max(initial=0)) or DEFAULT_CUTOFFS[0]
    cutoffs = sorted(
        {max(min(cutoff, depth), DEFAULT_CUTOFFS[0]) for cutoff in DEFAULT_CUTOFFS} | {min(depth, 10)}
    )
    return parse_measures(",".join(f"P@{cutoff}" for cutoff in cutoffs), labels.question.study)


def usual_gains(labels: StudyLabels) -> list[Measure]:
    study = labels.question.study
    graded_web = study.kind == Study.Kind.DOCUMENTS and len(labels.question.scale.grades) > 2
    return parse_measures(WEB_MEASURES, study) if graded_web else []


def main_measure(labels: StudyLabels) -> Measure:
    return (usual_gains(labels)[-1:] or usual_precisions(labels))[0]
