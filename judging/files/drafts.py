"""The documents that an import names, checked against those that the study has."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from engines.refusal import Refusal
from judging import bulk
from judging.files.sources import NoSuchPicture, Source
from judging.models import Document, Study

NAME_LIMIT = 500  # characters; an index cannot hold a data: URL
URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//")
SNIPPET_NAME = re.compile(r"#snippet-(?:none|[0-9a-f]{12})$")
NO_PICTURE, PENDING, FAILED = Document.Status.NO_PICTURE, Document.Status.PENDING, Document.Status.FAILED


def document_name(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if len(text) <= NAME_LIMIT:
        return text
    return f"{text[:200]}#{hashlib.sha256(text.encode()).hexdigest()[:20]}"


def version_name(path: str, sha256: str) -> str:
    """The name of a picture whose path already names another."""
    return document_name(f"{path}#{sha256[:8]}")


def snippet_name(page: str, title: str, text: str) -> str:
    """Two engines' snippets of a page are one item only if they read the same."""
    digest = hashlib.sha256(repr((title, text)).encode()).hexdigest()[:12] if text else "none"
    return document_name(f"{page}#snippet-{digest}")


def reused_paths(study: Study) -> set[str]:
    """The paths that have held more than one picture."""
    uploads = study.documents.filter(source=Document.Source.UPLOAD, name__contains="#")
    return {
        document_name(path)
        for name, path, sha256 in uploads.values_list("name", "image_url", "sha256")
        if name == version_name(path, sha256)
    }


@dataclass(slots=True, eq=False)
class Draft:
    name: str
    id: int | None = None
    image_url: str = ""
    thumbnail_url: str = ""
    page_url: str = ""
    sha256: str = ""
    status: str = NO_PICTURE.value
    reason: str = ""
    kind: str = Document.Kind.IMAGE.value
    title: str = ""
    text: str = ""
    changed: bool = False
    read_picture: Callable[[], bytes] | None = None

    @property
    def is_snippet(self) -> bool:
        """By its name too, since its grades can come before the list that holds it."""
        return self.kind == Document.Kind.SNIPPET or bool(SNIPPET_NAME.search(self.name))


class Drafts:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.by_name: dict[str, Draft] = {}
        self.renamed: dict[str, Draft] = {}  # paths that now hold other pixels than they did
        self.reused_paths = reused_paths(study)
        self.found_files = 0
        self.assumed_files: list[str] = []  # absent, and taken for the pictures that the study has
        self.missing_files: list[str] = []
        self._study_has_any = study.documents.exists()

    def preload(self, names: Iterable[str]) -> None:
        """Call before `get` or `describe`, with many names at once."""
        if not self._study_has_any:
            return
        for some in bulk.chunks(set(map(document_name, names)) - self.by_name.keys(), 10_000):
            for row in self.study.documents.filter(name__in=some).values_list(
                "name", "id", "image_url", "thumbnail_url", "page_url", "sha256", "status", "reason", "kind"
            ):
                self.by_name[row[0]] = Draft(*row)

    def get(self, name: str) -> Draft:
        name = document_name(name)
        draft = self.by_name.get(name)
        if draft is None:
            draft = self.by_name[name] = Draft(name)
        return draft

    def judged(self, source: Source, name: str) -> Draft:
        """Of the pictures that a path has held, the one that came with these judgements."""
        first = self.get(name)
        try:
            sha256 = hashlib.sha256(source.picture(name)).hexdigest()
        except NoSuchPicture:
            return self.renamed.get(first.name, first)
        self.preload([version := version_name(name, sha256)])
        return self.by_name.get(version, first)

    def describe(
        self, source: Source, name: str, image_url: str, thumbnail_url: str, page_url: str, sha256: str
    ) -> Draft:
        draft = self.get(name)
        if image_url and not URL.match(image_url):
            draft = self._describe_file(draft, source, image_url, sha256)
        elif image_url and image_url != draft.image_url:
            self._take_address(draft, image_url)
            draft.status = PENDING.value
        if draft.status == Document.Status.OK:
            return draft
        if page_url and not draft.page_url:
            draft.page_url, draft.changed = page_url, True
        if thumbnail_url and not draft.thumbnail_url and URL.match(thumbnail_url):
            draft.thumbnail_url, draft.changed = thumbnail_url, True
            if draft.status in (NO_PICTURE, FAILED):
                draft.status = PENDING.value
        return draft

    def describe_page(self, name: str, page_url: str) -> Draft:
        draft = self.get(name)
        if draft.status == NO_PICTURE:
            draft.changed |= draft.kind != Document.Kind.PAGE or bool(page_url)
            draft.kind = Document.Kind.PAGE.value
            if page_url:
                draft.page_url, draft.status = page_url, PENDING.value
        return draft

    def snippets(self, shown: list[tuple[Draft, str, str]]) -> list[Draft]:
        """From each page with the title and text that an engine gave it."""
        names = [snippet_name(page.name, title, text) for page, title, text in shown]
        self.preload(names)
        drafts = [self.get(name) for name in names]
        for draft, (page, title, text) in zip(drafts, shown, strict=True):
            if draft.kind != Document.Kind.SNIPPET:
                draft.kind, draft.changed = Document.Kind.SNIPPET.value, True
                draft.page_url = "" if page.page_url.startswith("data:") else page.page_url
                if text:
                    draft.title, draft.text, draft.status = title, text, Document.Status.OK.value
        return drafts

    def _take_address(self, draft: Draft, image_url: str) -> None:
        # Otherwise two engines that each count their results from 1 would share labels unnoticed.
        if draft.image_url:
            raise Refusal(
                f"The document “{draft.name[:80]}” is already the picture {draft.image_url[:120]}. "
                "Give each picture its own id, or leave the document column out."
            )
        draft.image_url, draft.changed = image_url, True

    def _describe_file(self, draft: Draft, source: Source, path: str, expected: str) -> Draft:
        try:
            sha256 = hashlib.sha256(source.picture(path)).hexdigest()
            if expected not in ("", sha256):
                raise NoSuchPicture("The file at that path is another picture than the table's sha256 says")
        except NoSuchPicture as missing:
            if path != draft.image_url:
                self._take_address(draft, path)
                draft.status, draft.reason = FAILED.value, str(missing)
            if not draft.sha256:
                self.missing_files.append(path)
            elif expected != draft.sha256:
                self.assumed_files.append(path)
            return draft
        self.found_files += 1
        if draft.sha256 and draft.sha256 != sha256:
            if draft.name != document_name(path):
                raise Refusal(
                    f"The document “{draft.name}” is already another picture. Give this one a new id."
                )
            self.reused_paths.add(draft.name)
            self.preload([version := version_name(path, sha256)])
            self.renamed[draft.name] = self.get(version)
            draft = self.get(version)
        else:
            self.renamed.pop(draft.name, None)
        if not draft.sha256:
            if path != draft.image_url:
                self._take_address(draft, path)
            draft.sha256, draft.read_picture = sha256, partial(source.picture, path)
            draft.status, draft.reason, draft.changed = PENDING.value, "", True
        return draft
