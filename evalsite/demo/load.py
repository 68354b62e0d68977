"""Building the demo's studies, through the same doors as any other study."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from django.utils.text import slugify

from evalsite.demo import thesis
from evalsite.demo.photos import photo_sample
from evalsite.demo.sample import Sample, drawn_sample
from evalsite.fetch import fetch_study
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.files.tables import csv_lines
from judging.members import set_counted
from judging.models import Member, Question, Study
from judging.pool import document_names, read_pools
from judging.scales import NAMED_SCALES
from judging.studies import change_study, create_study, find_question

SLIP_RATES = {"Judge A": 0.02, "Judge B": 0.05}
TIE_BREAKER = "Judge C"
LEFT_FOR_THE_NEWCOMER = 3  # queries


def load_demo(photos: Path | None, say: Callable[[str], None]) -> Study:
    """Every step can be repeated, so a demo that was interrupted is completed by the next run."""
    slug = "demo-sample"
    if photos:
        place = hashlib.sha256(bytes(photos.resolve())).hexdigest()[:4]
        slug = f"demo-{slugify(photos.resolve().name)[:40] or 'photos'}-{place}"
    study = Study.objects.filter(slug=slug).first()
    if study is None or not study.events.filter(action="study changed").exists():
        say("Reading the photos…" if photos else "Drawing the sample's pictures…")
        sample = photo_sample(photos) if photos else drawn_sample()
        _load_thesis()
        say("Archiving and grouping them…")
        study = _load_sample(slug, sample)
    return study


def _question(slug: str, title: str, **settings: Any) -> Question:
    study = Study.objects.filter(slug=slug).first()
    return find_question(
        study or create_study(slug=slug, title=title, scale=NAMED_SCALES["binary"], **settings)
    )


def _import(question: Question, tables: dict[str, list[dict[str, Any]]], pictures: dict[str, bytes]) -> None:
    files = []
    for name, rows in tables.items():
        text = "".join(csv_lines(list(rows[0]), (list(row.values()) for row in rows)))
        files.append([Source(f"demo {name}", text.encode("utf-8-sig"), pictures.__getitem__)])
    import_files(question, files, Options(), by=None)


def _load_thesis() -> None:
    measures = [f"P@{cutoff}" for cutoff in thesis.CUTOFFS]
    question = _question(
        "demo-thesis", thesis.TITLE, note=thesis.CREDIT, only_measures=measures, finished=True
    )
    _import(question, thesis.thesis_tables(), {})


def _load_sample(slug: str, sample: Sample) -> Study:
    question = _question(slug, sample.title, note="The engines of this sample study are simulated.")
    study = question.study
    queries = [
        {
            "query": query.text,
            "description": query.description,
            "topic": query.topic,
            "popularity": query.popularity,
        }
        for query in sample.queries
    ]
    results = [
        {"query": query.text, "engine": engine, "image_url": name}
        for query in sample.queries
        for engine, names in query.lists.items()
        for name in names
    ]
    _import(question, {"queries": queries, "results": results}, sample.pictures)
    fetch_study(study)
    _import(question, {"judgements": _simulated_judgements(question, sample)}, {})
    for judge in study.members.filter(kind=Member.Kind.SIMULATED):
        set_counted(judge, True, by=None)
    change_study(study, by=None, guidelines=sample.guidelines)
    return study


def _simulated_judgements(question: Question, sample: Sample) -> list[dict[str, Any]]:
    chance = Random(1)
    ids = list(question.study.queries.values_list("id", flat=True))
    left = max(1, min(LEFT_FOR_THE_NEWCOMER, len(ids) // 2))
    # Spread over the study, and so over its topics.
    for_newcomer = {ids[number * (len(ids) - 1) // max(left - 1, 1)] for number in range(left)}
    rows = []
    for query, pool in zip(sample.queries, read_pools(question, ids), strict=True):
        if pool.query_id in for_newcomer:
            continue
        names = document_names(pool)
        for name in [names[item.shown] for item in pool.items.values() if item.shown]:
            truth = name in query.relevant
            grades = {judge: truth != (chance.random() < rate) for judge, rate in SLIP_RATES.items()}
            if len(set(grades.values())) > 1 and chance.random() < 0.8:
                grades[TIE_BREAKER] = truth
            rows += [
                {
                    "query": query.text,
                    "document": name,
                    "judge": judge,
                    "judge_kind": "simulated",
                    "grade": int(grade),
                }
                for judge, grade in grades.items()
            ]
    return rows
