"""What an archive's ids and files become in this installation."""

import secrets
from array import array
from bisect import bisect_left
from collections import defaultdict

from engines.refusal import Refusal
from judging.archives.kinds import Passage
from judging.archives.package import Package
from judging.archives.staging import Stage


class IdMap:
    """Both sides ascend, so whatever went by the order of ids stays so. It takes 16 bytes a row."""

    def __init__(self) -> None:
        self.theirs, self.ours = array("q"), array("q")

    def expect(self, their_id: int) -> None:
        if self.theirs and their_id <= self.theirs[-1]:
            raise Refusal(f"The id {their_id} is not higher than the one before it.")
        self.theirs.append(their_id)

    def find(self, their_id: int) -> int | None:
        theirs = self.theirs
        place = their_id - theirs[0] if theirs else 0  # most tables have no gaps
        if not (0 <= place < len(theirs) and theirs[place] == their_id):
            place = bisect_left(theirs, their_id)
        return self.ours[place] if place < len(self.ours) and theirs[place] == their_id else None


class Arriving(Passage):
    """Every id and hash goes through here, so no row can point at what the archive did not bring."""

    def __init__(self, package: Package, stage: Stage) -> None:
        self.package, self.stage = package, stage
        self.ids: dict[str, IdMap] = defaultdict(IdMap)
        # A lost file gets a name that no file has: under its own, another study's might be found.
        self._names = {sha256: secrets.token_hex(32) for sha256 in package.manifest.lost_files}
        self.lost = set(self._names.values())

    def row(self, table: str, row_id: int) -> int:
        ours = self.ids[table].find(row_id)
        if ours is None:
            raise Refusal(f"It names {row_id} in “{table}”, which the archive does not hold.")
        return ours

    def former_row(self, table: str, row_id: int) -> int | None:
        return self.ids[table].find(row_id)

    def file(self, sha256: str) -> str:
        if sha256 not in self._names:
            self._names[sha256] = self.stage.files.add(self.package.file(sha256))
            self.stage.keep_alive()
        return self._names[sha256]
