"""A study to import into and export from, in the test's own process."""

import csv
import io
import zipfile

from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source, from_path
from judging.models import Batch, Capture, Document, Engine, Event, Judgement, Member, Query, Result
from tests.cast import Cast


class Bench(Cast):
    def take(self, *tables, **options):
        """Text or bytes, named 1.csv, 2.csv and so on."""
        files = [
            [Source(f"{number}.csv", table.encode() if isinstance(table, str) else table)]
            for number, table in enumerate(tables, start=1)
        ]
        return import_files(self.question, files, Options(**options), by=None)

    def take_paths(self, *paths, **options):
        return import_files(self.question, [from_path(path) for path in paths], Options(**options), by=None)

    def text(self, what, engine=""):
        return "".join(export(self.question, what, engine=engine))

    def cells(self, what, columns):
        rows = csv.DictReader(io.StringIO(self.text(what), newline=""))
        return [tuple(row[column] for column in columns.split(",")) for row in rows]


def row_counts():
    """Of every table that an import writes, hidden rows included."""
    models = (Batch, Capture, Document, Engine, Event, Judgement, Member, Query, Result)
    return {model.__name__: model._base_manager.count() for model in models}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
