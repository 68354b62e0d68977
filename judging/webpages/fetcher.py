"""Archiving pages: each is downloaded, read, and finished when its images are in."""

from django.conf import settings
from django.db.models import QuerySet

from engines.http import FetchError, Reply
from engines.webpages.addresses import absolute
from engines.webpages.content import MAX_BYTES, Content, File, Forward, Unviewable
from engines.webpages.images import Stored, missing, store_image
from engines.webpages.obstacles import EMPTY
from engines.webpages.reader import Interrupted, Reader
from judging.diagnostics.page_images import gather_due
from judging.fetching.downloads import Downloads
from judging.fetching.fetcher import Fetcher
from judging.fetching.pending import Job, Source, Status, host_of
from judging.models import Document, Page
from judging.webpages import jobs
from judging.webpages.jobs import PageJob
from judging.webpages.sources import SOURCE_PREFIX

CLAIM = 20
MAX_FORWARDS = 5
REMEMBERED_IMAGES = 5000  # so that a site's logo is fetched once, and not for each of its pages
IMAGE_ATTEMPTS = 2
TINY = 2  # pixels along a side: a tracker or a spacer


class PageFetcher(Fetcher[PageJob]):
    job, claim_size, most_held = PageJob, CLAIM, 100

    def __init__(self, study_id: int | None) -> None:
        super().__init__(study_id, Downloads(settings.FETCH_ALLOW, MAX_BYTES))
        self.reader = Reader(while_waiting=self.keep_leases)
        self.known: dict[str, Stored] = {}
        self.wanted: dict[str, list[tuple[PageJob, int]]] = {}  # by address: who waits, for which place

    def due(self) -> QuerySet[Document]:
        """Judges wait for listed pages, and nobody for source pages."""
        listed = super().due().exclude(name__startswith=SOURCE_PREFIX)
        return listed if listed.exists() else super().due()

    def run(self) -> None:
        try:
            super().run()
        finally:
            self.reader.close()

    def record(self, finished: list[PageJob]) -> None:
        jobs.record(finished)
        gather_due()

    def receive(self, job: Job, outcome: Reply | FetchError) -> None:
        if not isinstance(job, PageJob):
            self.receive_image(job, outcome)
        elif isinstance(outcome, FetchError):
            self.fail(job, str(outcome), retry=outcome.retry, retry_after=outcome.retry_after)
        else:
            file = File(outcome.body, absolute(outcome.url, ""), outcome.content_type, outcome.charset[:40])
            try:
                content = self.reader.read(file)
            except Unviewable as reason:
                self.fail(job, str(reason), retry=isinstance(reason, Interrupted))
                return
            if isinstance(content, Forward):
                self.forward(job, content.url)
            else:
                self.keep(job, file, content)

    def forward(self, job: PageJob, url: str) -> None:
        if len(job.forwards) >= MAX_FORWARDS:
            self.fail(job, f"The page sent its visitors on more than {MAX_FORWARDS} times")
            return
        job.forwards.append(url)
        job.host = host_of(url)
        self.downloads.start([job])

    def keep(self, job: PageJob, file: File, content: Content) -> None:
        job.sha256, job.title = self.archive.add(file.data), content.title
        job.page = Page(
            document_id=job.id,
            url=file.url,
            format=content.format,
            charset=file.charset if file.charset.isprintable() else "",
            body=self.archive.add(content.body.encode()),
            images=job.images,
            links=content.links,
            text=content.text,
        )
        for place, image in enumerate(content.images):
            job.images.append({"url": absolute(image.url, ""), "alt": image.alt, "sha256": ""})
            if image.data:
                job.images[place].update(store_image(image.data, self.archive, limit=MAX_BYTES))
                self.keep_leases()
            elif image.url in self.known:
                job.images[place].update(self.known[image.url])
            else:
                self.ask_for_image(image.url, job, place, referer=file.url)
        self.finish_if_whole(job)

    def ask_for_image(self, url: str, job: PageJob, place: int, *, referer: str) -> None:
        if url not in self.wanted:
            request = Job(job.id, job.study_id, url, "", referer, Source.ORIGINAL, host_of(url), 0, 0, "", "")
            self.downloads.start([request])
        self.wanted.setdefault(url, []).append((job, place))
        job.awaited += 1

    def receive_image(self, request: Job, outcome: Reply | FetchError) -> None:
        if isinstance(outcome, Reply):
            stored = store_image(outcome.body, self.archive)
            if len(self.known) < REMEMBERED_IMAGES and request.host:
                self.known[request.url] = stored
        else:
            request.attempts += 1
            if outcome.retry and request.attempts < IMAGE_ATTEMPTS:
                self.downloads.start([request])  # after any wait that its host asked for
                return
            stored = missing(str(outcome))
        for job, place in self.wanted.pop(request.url):
            job.images[place].update(stored)
            job.awaited -= 1
            self.finish_if_whole(job)

    def finish_if_whole(self, job: PageJob) -> None:
        if job.awaited or job.page is None:
            return
        if job.page.text or any(
            min(each.get("width", 0), each.get("height", 0)) > TINY for each in job.images
        ):
            job.status, job.reason, job.host = Status.OK.value, "", job.claimed_under
            self.finish(job, job.claimed_under)
        else:
            self.fail(job, job.images[0].get("reason", EMPTY) if job.page.format == "picture" else EMPTY)

    def fail(
        self, job: PageJob, reason: str, *, retry: bool = False, retry_after: float | None = None
    ) -> None:
        job.fail(reason, retry=retry, retry_after=retry_after)
        job.host = job.claimed_under  # the next attempt starts from the page's own address
        self.finish(job, job.claimed_under)
