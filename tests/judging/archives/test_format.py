"""The format must not fall behind the models or the log, nor follow them unnoticed."""

import ast
from pathlib import Path

from django.apps import apps

from judging.archives import events, left_out
from judging.archives.manifest import VERSION
from judging.archives.tables import TABLES
from judging.models import Credential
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


def calls(tree, *names):
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in found if getattr(call.func, "id", "") in names]


def texts(node, module):
    """Every text that an action's expression can stand for."""
    match node:
        case ast.Constant():
            return [node.value]
        case ast.IfExp():
            return texts(node.body, module) + texts(node.orelse, module)
        case ast.JoinedStr():
            assert [ast.unparse(part.value) for part in node.values[:1]] == ["kind"]
            return [kind + node.values[1].value for kind in Credential.Kind.values]
    given = []
    for each in ast.walk(module):
        if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) == node.id:
            given.append(each.value)
        elif isinstance(each, ast.FunctionDef) and node.id in (names := [arg.arg for arg in each.args.args]):
            given += [call.args[names.index(node.id)] for call in calls(module, each.name)]
    assert given, f"cannot tell which actions {node.id} stands for"
    return [text for each in given for text in texts(each, module)]


def logged():
    for package in ("judging", "analytics", "evalsite"):
        for path in (ROOT / package).rglob("*.py"):
            source = path.read_text("utf-8")
            module = ast.parse(source if "judging.log import" in source else "")
            for call in calls(module, "log", "log_all"):
                for action in texts(call.args[2 if call.func.id == "log" else 1], module):
                    yield action, {keyword.arg for keyword in call.keywords} - {None}


def test_every_detail_that_is_logged_is_carried_or_left_out_for_a_reason():
    found = list(logged())
    assert len(found) > 30 and {action for action, _ in found} - events.DETAILS.keys() == set()
    for action, details in found:
        named = events.DETAILS[action].type.__annotations__.keys() | left_out.DETAILS.get(action, {}).keys()
        assert details <= named, action
