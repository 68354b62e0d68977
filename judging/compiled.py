"""ORM queries that are turned into SQL once. On the busiest paths that step costs more than the database."""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

from judging.bulk import db_time

Row = TypeVar("Row")
Argument = int | str | datetime | Sequence[int]


class _Slot(Expression):
    """Stands in the SQL's parameters for an argument of each call."""

    def __init__(self, number: int, length: int) -> None:
        super().__init__(Field())
        self.number, self.length = number, length

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return f"({','.join(['%s'] * self.length)})", [self]


def _values(argument: Argument) -> Sequence[Any]:
    if isinstance(argument, datetime):
        return [db_time(argument)]
    return [argument] if isinstance(argument, int | str) else argument


def compiled(build: Callable[..., QuerySet[Any, Row]], *, plain: bool = False) -> Callable[..., list[Row]]:
    """`build` may only filter by its arguments, which are numbers, strings, times or lists of numbers.

    `plain` rows are as the driver gives them, which suits numbers, text and flags that are only tested.
    """

    @lru_cache(maxsize=256)
    def plan(lengths: tuple[int, ...]) -> tuple[QuerySet[Any, Row], Any, str, Sequence[Any]]:
        queryset = build(*(_Slot(number, length) for number, length in enumerate(lengths)))
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slotted = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _: {} if plain else converters
        return queryset, compiler, sql, slotted

    def run(*arguments: Argument) -> list[Row]:
        values = list(map(_values, arguments))
        if not all(values):
            return []
        queryset, compiler, sql, slotted = plan(tuple(map(len, values)))
        parameters = list(
            chain(*(values[each.number] if isinstance(each, _Slot) else [each] for each in slotted))
        )
        # Copies, since threads share the plan and each has a connection of its own.
        queryset, compiler = queryset.all(), copy(compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, parameters)
        queryset.query.get_compiler = lambda *_, **__: compiler  # type: ignore[method-assign]
        return list(queryset)

    return run
