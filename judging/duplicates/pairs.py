"""What is known about pairs of a study's pictures. Each pair's pixels are compared once."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import QuerySet

from engines.duplicates import Comparer, Picture, Verdict
from judging import bulk
from judging.models import Document, Pair
from judging.pictures import archive

Key = tuple[str, str]
PICTURE_FIELDS = ("sha256", "width", "height", "dhash", "fingerprint")


def key_of(one: str, other: str) -> Key:
    return (one, other) if one < other else (other, one)


def picture_of(sha256: str, width: int, height: int, dhash: int, fingerprint: bytes) -> Picture:
    return Picture(sha256, width, height, dhash, bytes(fingerprint))


def archived(study_id: int) -> QuerySet[Document]:
    return Document.with_unready.filter(study=study_id, status=Document.Status.OK, kind=Document.Kind.IMAGE)


def store(study_id: int, column: str, values: dict[Key, str]) -> None:
    bulk.insert(
        Pair,
        ["study_id", "first", "second", column],
        [(study_id, *key, value) for key, value in sorted(values.items())],
        f'ON CONFLICT (study_id, "first", "second") DO UPDATE SET {column} = excluded.{column}',
    )


class PairBook:
    def __init__(self, study_id: int, keep_alive: Callable[[], None] = lambda: None) -> None:
        self.study_id = study_id
        self.verdicts: dict[Key, Verdict] = {}
        self.decisions: dict[Key, str] = {}
        self._keep_alive = keep_alive
        self._unsaved: dict[Key, str] = {}
        files = archive()
        self._comparer = Comparer(files.thumbnail, files.read)

    def load(self, pictures: Iterable[str]) -> None:
        """Read every pair that one of these pictures is in."""
        pairs = Pair.objects.filter(study=self.study_id)
        for some in bulk.chunks(pictures, 10_000):
            for side in (pairs.filter(first__in=some), pairs.filter(second__in=some)):
                for first, second, verdict, decision in side.values_list(
                    "first", "second", "verdict", "decision"
                ):
                    if verdict:
                        self.verdicts[first, second] = Verdict(verdict)
                    if decision:
                        self.decisions[first, second] = decision

    def verdict(self, one: Picture, other: Picture) -> Verdict:
        key = key_of(one.sha256, other.sha256)
        if key not in self.verdicts:
            self.verdicts[key] = verdict = self._comparer.compare(one, other)
            self._unsaved[key] = verdict.value
            self._keep_alive()
        return self.verdicts[key]

    def decided(self, decision: Pair.Decision) -> list[Key]:
        return [key for key, decided in self.decisions.items() if decided == decision]

    def links(self) -> list[Key]:
        """The pairs that could put two pictures in one group."""
        same = [key for key, verdict in self.verdicts.items() if verdict == Verdict.SAME]
        return same + self.decided(Pair.Decision.TOGETHER)

    def save(self) -> None:
        if self._unsaved:
            with transaction.atomic():
                store(self.study_id, "verdict", self._unsaved)
            self._unsaved = {}
