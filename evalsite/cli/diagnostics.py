"""The commands that look into why images came back, and the one that sets a known-item target."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from evalsite.cli.options import open_question, say, study_argument
from evalsite.cli.printing import analysis_options, run_analysis

RANK = click.IntRange(1, 1_000_000)
DIAGNOSIS_OPTIONS: list[Callable[..., Any]] = [
    study_argument,
    click.option("--by", default="", metavar="FACETS", help="Split each engine by these, as in topic,query."),
    click.option("--top", type=RANK, metavar="N", help="Only the results down to this rank."),
    click.option("--show", default="", metavar="COLUMN", help="List the results behind this CSV column."),
    click.option("--engine", default="", help="With --show: only this engine's."),
    analysis_options,
]


def diagnosis_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(DIAGNOSIS_OPTIONS):
        command = option(command)
    return command


def _archive_pages(slug: str) -> None:
    from evalsite.fetch import fetch_study

    for line in fetch_study(open_question(slug).study):
        say(line)


@click.command("source-words")
@diagnosis_options
@click.option("--ignore", default="", metavar="WORDS", help="Words of the queries to leave out.")
@click.option("--archive", is_flag=True, help="First archive the source pages that this needs.")
def source_words(archive: bool, **options: Any) -> None:
    """Count the irrelevant images whose pages hold all, some or none of the query's words."""
    if archive:
        study = open_question(options["study"]).study
        from analytics.analyses.source_words import Options, request_needed

        request_needed(study, Options.of(options), by=None)
        _archive_pages(study.slug)
    run_analysis("source-words", **options)


@click.command("page-images")
@diagnosis_options
@click.option("--share-top", type=int, default=10, show_default=True, help="The ranks whose share is given.")
@click.option(
    "--share-of",
    type=click.Choice(["irrelevant", "all"]),
    default="irrelevant",
    show_default=True,
    help="Which results in those ranks.",
)
@click.option(
    "--lost",
    type=click.Choice(["unknown", "ignore"]),
    default="unknown",
    show_default=True,
    help="What a page's images that could not be archived count as.",
)
@click.option("--start", is_flag=True, help="First archive the pages, and give their images to the judges.")
def page_images(start: bool, **options: Any) -> None:
    """Count the irrelevant images whose pages hold relevant ones. `--table share` gives their share."""
    if start:
        study = open_question(options["study"]).study
        from analytics.analyses import page_images as analysis

        added = analysis.start(study, analysis.Options.of(options), by=None)
        say(f"Pages added for the judges: {added:,}.")
        _archive_pages(study.slug)
    run_analysis("page-images", **options)


@click.command()
@diagnosis_options
def reasons(**options: Any) -> None:
    """Count the reasons that judges gave for irrelevant results."""
    run_analysis("reasons", **options)


@click.command("known-item")
@study_argument
@analysis_options
@click.option("--cutoff", type=RANK, default=10, show_default=True, help="The last rank that is a success.")
@click.option("--fair-only", is_flag=True, help="Only the queries of which no word is on the target's page.")
def known_item(**options: Any) -> None:
    """Say whether each engine returns the queries' targets. `--table queries` gives the ranks."""
    run_analysis("known-item", **options)


@click.command()
@study_argument
@click.argument("query")
@click.option("--image", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A picture file.")
@click.option("--reference", type=click.IntRange(1, 1000), metavar="N", help="Its Nth reference picture.")
@click.option("--document", metavar="NAME", help="One of the study's results.")
@click.option("--page-url", metavar="ADDRESS", help="The page that holds the picture.")
@click.option("--remove", is_flag=True, help="Take the query's target away.")
def target(
    study: str,
    query: str,
    image: Path | None,
    reference: int | None,
    document: str | None,
    page_url: str | None,
    remove: bool,
) -> None:
    """Set the picture that a known-item query should find. QUERY is its id or text."""
    if sum(map(bool, (image, reference, document, remove))) > 1 or (remove and page_url):
        raise click.UsageError("Give only one of --image, --reference, --document and --remove.")
    if not (image or reference or document or remove or page_url):
        raise click.UsageError("Give the picture with --image, --reference or --document.")
    found = open_question(study).study
    from engines.refusal import Refusal
    from judging.diagnostics import targets
    from judging.files.sources import MAX_PICTURE_BYTES

    chosen, address = targets.find_query(found, query), page_url or ""
    if remove:
        targets.remove_target(chosen, by=None)
        say(f"“{chosen.text}” has no target now.")
        return
    if image:
        with image.open("rb") as file:
            saved = targets.set_target(chosen, file.read(MAX_PICTURE_BYTES + 1), page_url=address, by=None)
    elif reference:
        if not (pictures := chosen.references.all()[reference - 1 : reference]):
            raise Refusal(f"“{chosen.text}” has no reference picture {reference}.")
        saved = targets.target_from_archive(chosen, pictures[0].sha256, page_url=address, by=None)
    elif document:
        if not (result := found.documents.filter(name=document).first()):
            raise Refusal(f"This study has no document “{document}”.")
        saved = targets.target_from_result(chosen, result, page_url=address, by=None)
    else:
        saved = targets.change_target_page(chosen, address, by=None)
    say(f"The target of “{chosen.text}” is saved.")
    if saved.page_url:
        say(f"A running server archives its page, and so does `evalsite fetch {study}`.")


COMMANDS: list[click.Command] = [source_words, page_images, reasons, known_item, target]
