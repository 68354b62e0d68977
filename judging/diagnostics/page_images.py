"""Having judges grade the images of source pages, under the question `page-image`."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from engines.webpages.content import MAX_IMAGES
from engines.webpages.images import ArchivedImage
from judging import bulk
from judging.log import log
from judging.models import AskedPage, Document, Member, Page, PageImage, Question, Study
from judging.pictures import own_group
from judging.scales import NAMED_SCALES
from judging.versions import touch
from judging.webpages.sources import request_pages, source_name

PREFIX = "page image: "
SMALLEST = 32  # pixels along each side; less is an icon, a rule or a tracker
PAGES_AT_ONCE = 100  # of up to 50 images each, so that no transaction holds up a judge's save
Kind, Status = Document.Kind, Document.Status


class Contents(NamedTuple):
    pictures: dict[str, ArchivedImage]  # by SHA-256
    lost: int  # could not be archived
    cut: bool  # the page may have more than the archive keeps


def contents_of(images: list[ArchivedImage]) -> Contents:
    pictures = {
        image["sha256"]: image
        for image in images
        if image["sha256"] and min(image["width"], image["height"]) >= SMALLEST
    }
    return Contents(pictures, sum(not image["sha256"] for image in images), len(images) >= MAX_IMAGES)


def page_image_question(study: Study) -> Question | None:
    return study.questions.filter(key=Question.Key.PAGE_IMAGE).first()


def ask_about(study: Study, pages: Collection[tuple[int, str]], *, by: Member | None) -> int:
    """Takes pairs of a query's id and a page's address, and returns how many are new.

    A page that is not archived yet is sent for, and its images follow it into the pool.
    """
    request_pages(study, sorted({url for _, url in pages}), by=by)  # in no order that tells of rank
    added = 0
    for some in bulk.chunks(sorted({(query, source_name(url)) for query, url in pages}), 2000):
        ids = dict(study.documents.filter(name__in={name for _, name in some}).values_list("name", "id"))
        with transaction.atomic():
            touch(query for query, _ in some)
            study.questions.get_or_create(
                key=Question.Key.PAGE_IMAGE, defaults={"stored_scale": NAMED_SCALES["binary"].to_json()}
            )
            rows = [(query, ids[name]) for query, name in some]
            if new := bulk.insert(
                AskedPage, ["query_id", "page_id"], rows, "ON CONFLICT DO NOTHING RETURNING id"
            ):
                log(study.id, by, "page images asked about", pages=len(new))
        added += len(new)
    gather_due()
    return added


def ungathered() -> QuerySet[AskedPage]:
    return AskedPage.objects.filter(gathered=False, page__status=Status.OK)


def gather_due() -> None:
    """Puts the images of pages that have arrived into their queries' pools. Doing it twice does no harm."""
    while due := list(ungathered().values_list("id", "query", "page", "page__study")[:PAGES_AT_ONCE]):
        study_id = due[0][3]
        asked, queries, pages, _ = zip(*(row for row in due if row[3] == study_id), strict=True)
        images = Page.objects.filter(document__in=pages).values_list("document", "images")
        pictures = {page: contents_of(its_images).pictures for page, its_images in images}
        with transaction.atomic():
            touch(queries)
            documents = _documents(study_id, (image for own in pictures.values() for image in own.values()))
            rows = sorted((page, documents[sha256]) for page, own in pictures.items() for sha256 in own)
            bulk.insert(PageImage, ["page_id", "document_id"], rows, "ON CONFLICT DO NOTHING")
            if gathered := AskedPage.objects.filter(id__in=asked, gathered=False).update(gathered=True):
                log(study_id, None, "page images gathered", pages=gathered, images=len(rows))


def _documents(study_id: int, images: Iterable[ArchivedImage]) -> dict[str, int]:
    """Ids by SHA-256. A picture is named by its bytes, so a logo on many pages is judged once per query."""
    columns = ["kind", "status", "image_url", "sha256", "width", "height", "group"]
    rows: dict[str, tuple[Any, ...]] = {
        PREFIX + image["sha256"]: (
            *(Kind.ON_PAGE.value, Status.OK.value, image["url"], image["sha256"]),
            *(image["width"], image["height"], own_group(image["sha256"])),
        )
        for image in images
    }
    new = [(study_id, name, *row) for name, row in sorted(rows.items())]
    bulk.insert(Document, ["study_id", "name", *columns], new, "ON CONFLICT DO NOTHING")
    found = list(
        Document.with_unready.filter(study=study_id, name__in=rows).values_list("id", "name", "status")
    )
    # Imported grades can name a picture before its page is here.
    named = [(id_, *rows[name]) for id_, name, status in found if status == Status.NO_PICTURE]
    bulk.update(Document, columns, named, where="status = 'none'")
    return {name.removeprefix(PREFIX): id_ for id_, name, _ in found}
