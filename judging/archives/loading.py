"""From a table's lines to rows in the database, a chunk to a transaction."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db import DataError, IntegrityError, OperationalError, models, transaction
from pydantic import ValidationError
from pydantic_core import to_json

from engines.refusal import Refusal
from judging import bulk
from judging.archives.admitting import Admitting, Elsewhere
from judging.archives.kinds import NUL
from judging.archives.package import Package, first_problem
from judging.archives.snapshot import Row
from judging.archives.staging import give_way
from judging.archives.tables import Table
from judging.origins import Lots

CHUNK_ROWS, CHUNK_BYTES = 5000, 4_000_000
REJECTED = (
    IntegrityError,
    DataError,
    OperationalError,
)  # the last is PostgreSQL's for a name too long to index


def refusal_at(table: Table, line: int, problem: Exception | str) -> Refusal:
    cause = first_problem(problem) if isinstance(problem, ValidationError) else problem
    return Refusal(f"{table.path}, line {line}: {cause}")


def checked_rows(package: Package, table: Table) -> Iterator[tuple[int, int, Row]]:
    """Each with its line's number and length."""
    read = table.shape.read
    for number, line in package.lines(table):
        if rb"\u0000" in line and NUL.search(line):
            raise refusal_at(table, number, "It holds a NUL character.")
        try:
            row = read(line)
        except ValidationError as error:
            raise refusal_at(table, number, error) from None
        yield number, len(line), row


def _storer(field: Any) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return lambda value: to_json(value, inf_nan_mode="null").decode()
    return bulk.db_time if isinstance(field, models.DateTimeField) else None


def _usual_value(field: Any) -> Callable[[], Any]:
    if field.has_default() or not field.has_db_default():
        return field.get_default
    return lambda: field.db_default


class Loader:
    def __init__(self, table: Table, admitting: Admitting) -> None:
        self.table, self.arriving, self.stage = table, admitting.arriving, admitting.stage
        self.admit = getattr(admitting, table.name, None)
        self.ids = self.arriving.ids[table.name] if "id" in table.columns else None
        self.lots = Lots()
        self.changing = [(name, kind.carry) for name, kind in table.columns.items() if kind.carry]
        fields = (
            [each for each in table.model._meta.concrete_fields if each.name != "id"] if table.model else []
        )
        column_of = {table.field_of(column): column for column in table.columns}
        self.db_columns = [str(each.column) for each in fields]
        self.names = [column_of.get(each.name, each.name) for each in fields]
        self.unstated = [
            (each.name, (lambda: self.stage.study.id) if each.name == "study" else _usual_value(each))
            for each in fields
            if each.name not in column_of
        ]
        self.storers = [(place, store) for place, each in enumerate(fields) if (store := _storer(each))]

    def load(self) -> None:
        lines: list[tuple[int, int | None]] = []  # the number and the lot of each row in the chunk
        rows: list[list[Any]] = []
        size = 0
        for number, length, given in checked_rows(self.arriving.package, self.table):
            try:
                rows.append(self._values(given))
            except Elsewhere:
                self.stage.keep_alive()
                continue
            except (Refusal, ValidationError) as problem:
                raise refusal_at(self.table, number, problem) from None
            lines.append((number, given.get("lot")))
            size += length
            if len(rows) == CHUNK_ROWS or size > CHUNK_BYTES:
                self._write(rows, lines)
                give_way()
                lines, rows, size = [], [], 0
        if rows:
            self._write(rows, lines)

    def _values(self, given: Row) -> list[Any]:
        row = given.copy()
        if self.ids:
            self.ids.expect(row["id"])
        for name, carry in self.changing:
            row[name] = carry(row[name], self.arriving)
        for name, usual in self.unstated:
            row[name] = usual()
        if self.admit:
            self.admit(row, given)
        values = [row[name] for name in self.names]
        for place, store in self.storers:
            values[place] = store(values[place])
        return values

    def _write(self, rows: list[list[Any]], lines: list[tuple[int, int | None]]) -> None:
        assert self.table.model
        try:
            with self.stage.step():
                made = bulk.insert(
                    self.table.model, self.db_columns, rows, "RETURNING id" if self.ids else ""
                )
        except REJECTED:
            self._name_rejected_row(rows, lines)
            raise
        if self.ids:
            # Ids are given out in the order of the rows, but need not be returned in it.
            ours = sorted(row_id for (row_id,) in made)
            self.ids.ours.extend(ours)
            for row_id, (_, lot) in zip(ours, lines, strict=True):
                if lot:
                    self.lots.add(row_id, lot)

    @transaction.atomic
    def _name_rejected_row(self, rows: list[list[Any]], lines: list[tuple[int, int | None]]) -> None:
        assert self.table.model
        for row, (number, _) in zip(rows, lines, strict=True):
            try:
                bulk.insert(self.table.model, self.db_columns, [row])
            except IntegrityError:
                raise refusal_at(self.table, number, "It repeats what an earlier line has.") from None
            except REJECTED as error:
                cause = str(error).partition("\n")[0]
                raise refusal_at(self.table, number, f"The database cannot store it: {cause}") from None
        transaction.set_rollback(True)
