"""Writing many rows without building a model instance for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

PARAMETER_LIMIT = 30_000  # SQLite takes 32,766 in one statement


def chunks(values: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk


def db_time(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def execute(sql: str, parameters: Sequence[Any]) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.rowcount


def execute_many(sql: str, rows: Sequence[Mapping[str, Any]]) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # psycopg2's `executemany` would wait for the server after each.
            cursor.execute(b";".join(cursor.mogrify(sql, row) for row in rows).decode())
        else:
            cursor.executemany(sql, rows)


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], then: str = ""
) -> list[tuple[Any, ...]]:
    """Insert rows of plain values. `then` may hold ON CONFLICT and RETURNING clauses."""
    quote = connection.ops.quote_name
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    slots = f"({','.join(['%s'] * len(columns))})"
    returned = []
    with connection.cursor() as cursor:
        for chunk in chunks(rows, PARAMETER_LIMIT // len(columns)):
            cursor.execute(f"{head}{','.join([slots] * len(chunk))} {then}", list(chain.from_iterable(chunk)))
            if cursor.description:
                returned += cursor.fetchall()
    return returned


def update(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], where: str
) -> None:
    """Update by id, where the condition holds. Each row is an id, then the columns' values."""
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(column)} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s AND {where}",
            [(*row[1:], row[0]) for row in rows],
        )
