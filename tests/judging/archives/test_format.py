"""The format must not fall behind the models or the log, nor follow them unnoticed."""

import ast
from pathlib import Path

from django.apps import apps

from judging.archives import events, left_out
from judging.archives.manifest import VERSION
from judging.archives.tables import TABLES
from tests.judging.archives.zips import Edited

ROOT = Path(__file__).parents[3]


def test_every_model_and_field_is_carried_or_left_out_for_a_reason():
    carried = {table.model: table for table in TABLES.values()}
    models = list(apps.get_app_config("judging").get_models())
    assert {model.__name__ for model in models if model not in carried} == left_out.MODELS.keys()
    for model in carried.keys() & models:
        table, fields = carried[model], model._meta.get_fields(include_hidden=False)
        own = {field.name for field in fields if field.concrete} - {"id", "study"}
        behind = own - set(map(table.field_of, table.columns))
        assert behind == left_out.FIELDS.get(model.__name__, {}).keys(), model


def test_the_tables_and_columns_are_those_of_the_stated_version():
    """If this fails, raise `VERSION`, keep reading the old one, and add a fixture of the new."""
    kept = Edited()
    assert kept.manifest["version"] == VERSION
    assert {name: set(rows[0]) for name, rows in kept.tables.items()} == {
        name: set(table.columns) for name, table in TABLES.items()
    }


def test_every_table_and_column_is_documented():
    rows = (ROOT / "docs/archives.md").read_text("utf-8").splitlines()
    for name, table in TABLES.items():
        (row,) = (row for row in rows if row.startswith(f"| `{name}` |"))
        assert [column for column in table.columns if f"`{column}`" not in row] == [], name


def logged():
    for package in ("judging", "analytics", "evalsite"):
        for path in (ROOT / package).rglob("*.py"):
            source = path.read_text("utf-8")
            for call in ast.walk(ast.parse(source)) if "judging.log import" in source else ():
                is_log = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "log"
                if is_log and isinstance(call.args[2], ast.Constant):
                    yield call.args[2].value, {keyword.arg for keyword in call.keywords} - {None}


def test_every_detail_that_is_logged_is_carried_or_left_out_for_a_reason():
    found = list(logged())
    assert len(found) > 30 and {action for action, _ in found} - events.DETAILS.keys() == set()
    for action, details in found:
        named = events.DETAILS[action].type.__annotations__.keys() | left_out.DETAILS.get(action, {}).keys()
        assert details <= named, action
