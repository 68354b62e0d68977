"""Pictures and pages from an archive are read afresh, like any that come from the web."""

from typing import Any

from engines.refusal import Refusal
from judging.archives.arriving import Arriving
from judging.archives.package import MAX_FILE


class Contents:
    def __init__(self, arriving: Arriving) -> None:
        self._stage, self._files, self._lost = arriving.stage, arriving.stage.files, arriving.lost
        self._pictures: dict[str, tuple[int, int, int, bytes]] = {}
        self._page_images: dict[str, Any] = {}

    def picture(self, sha256: str) -> dict[str, Any]:
        """Makes its thumbnail, and returns the fields that come from its pixels."""
        from engines.pictures import NotAPicture, preview
        from engines.pictures.fingerprints import LAYOUT

        if sha256 in self._lost:
            return {"dhash": 0, "fingerprint": bytes(LAYOUT.itemsize)}
        if sha256 not in self._pictures:
            try:
                seen = preview(self._files.read(sha256))
            except NotAPicture as reason:
                raise Refusal(f"Its picture cannot be shown: {reason}.") from None
            self._files.add_thumbnail(sha256, seen.thumbnail)
            self._pictures[sha256] = seen.width, seen.height, seen.dhash, seen.fingerprint
            self._stage.keep_alive()
        return dict(zip(("width", "height", "dhash", "fingerprint"), self._pictures[sha256], strict=True))

    def safe_body(self, sha256: str) -> str:
        from engines.webpages.content import MAX_HTML_BYTES
        from engines.webpages.sanitising import sanitise

        if sha256 in self._lost:
            return sha256
        markup = self._files.read(sha256)
        if len(markup) > MAX_HTML_BYTES:
            raise Refusal(f"Its copy is larger than the limit of {MAX_HTML_BYTES // 1_000_000} MB.")
        return self._files.add(sanitise(markup.decode(errors="replace")).encode())

    def page_image(self, image: dict[str, Any]) -> dict[str, Any]:
        from engines.webpages.images import missing, store_image

        sha256 = image["sha256"]
        if not sha256 or sha256 in self._lost:
            return {**image, **missing(image.get("reason", "The file was lost"))}
        if sha256 not in self._page_images:
            self._page_images[sha256] = store_image(self._files.read(sha256), self._files, limit=MAX_FILE)
            self._stage.keep_alive()
        return image | self._page_images[sha256]
