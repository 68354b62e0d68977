"""Making, taking apart and comparing archives."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

from judging.archives.reading import import_archive
from judging.archives.writing import archive_pieces
from judging.files.exports import export
from tests.cast import Cast

# `full_study()` as version 1 wrote it. Never make it again: later versions must open these very files.
VERSION_1 = Path(__file__).with_name("version-1-sqlite.zip")


def packed(cast, anonymous=False):
    return b"".join(archive_pieces(cast.study, anonymous=anonymous))


def imported(data, slug="copy", owner=None):
    import_archive(io.BytesIO(data), slug=slug, owner=owner)
    return Cast.existing(slug)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(entries, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as opened:
        for name, data in entries.items():
            opened.writestr(name, data)
    return file.getvalue()


class Edited:
    """An archive as somebody who knows the format would change it, checksums and all."""

    def __init__(self, data=None):
        self.entries = unzipped(data or VERSION_1.read_bytes())
        self.manifest = json.loads(self.entries["manifest.json"])
        self.tables = {
            name: [json.loads(line) for line in self.entries[f"tables/{name}.jsonl"].splitlines()]
            for name in self.manifest["tables"]
        }

    def add_file(self, data):
        sha256 = hashlib.sha256(data).hexdigest()
        self.entries[f"files/{sha256}"] = data
        return sha256

    def data(self):
        for name, rows in self.tables.items():
            lines = self.entries[f"tables/{name}.jsonl"] = "".join(
                f"{json.dumps(row)}\n" for row in rows
            ).encode()
            self.manifest["tables"][name] = {"rows": len(rows), "sha256": hashlib.sha256(lines).hexdigest()}
        return zipped(self.entries | {"manifest.json": json.dumps(self.manifest)})


def exports_of(cast):
    found = {}
    for question in cast.study.questions.order_by("id"):
        for what in ("queries", "results", "judgements", "remarks", "labels", "documents", "qrels"):
            found[question.key, what] = "".join(export(question, what))
        found[question.key, "dawid-skene"] = "".join(export(question, "labels", consensus="dawid-skene"))
    return found
