"""Label Studio's JSON export: a list of tasks, each with its data and its annotations."""

import re
from collections.abc import Iterable
from typing import Any

from engines.refusal import Refusal
from judging.files.columns import column_name, find_column, names_documents
from judging.files.drafts import URL
from judging.files.formats.grades import graded
from judging.files.formats.reading import File, cell_of, objects_in, records
from judging.files.tables import RowError, Table
from judging.text import count

Json = dict[str, Any]
COLUMNS = ("query", "query id", "document", "image_url", "page_url", "engine", "rank")
COLUMNS_OF_RESULTS = ("thumbnail_url", "title", "snippet", "topic", "popularity")
OTHER_QUERY_KEYS = re.compile(r"q|search|term|prompt|question|text|topic|.*query.*")
PICTURE = re.compile(r"data:image/.*|[^?#]*\.(?:jpe?g|png|gif|webp|avif|bmp|tiff?)(?:[?#].*)?", re.IGNORECASE)
GRADING = ("choices", "rating", "number")  # the types of control that can give a grade


def read(file: File) -> list[Table] | None:
    tasks = file.json
    if not (isinstance(tasks, list) and tasks and _is_task(tasks[0])):
        return None
    data, answers, skipped = [], [], 0
    for number, task in enumerate(tasks, start=1):
        try:
            if not _is_task(task):
                raise Refusal("This is not a task with “data” and “annotations”.")
            data.append({column_name(key): cell_of(value) for key, value in task["data"].items()})
            for annotation in objects_in(task["annotations"], "annotations"):
                if annotation.get("was_cancelled"):
                    skipped += 1
                else:
                    answers.append((number, _judge(annotation), _choices(annotation)))
        except Refusal as cause:
            raise RowError(file.name, number, cause) from None
    keys = _keys(file, data)
    described = [[each.get(key, "") for key in keys.values()] for each in data]
    control = _control(file.name, (name for *_, choices in answers for name in choices))
    judgements = []
    for number, judge, choices in answers:
        if len(given := choices.get(control, [])) > 1:
            raise RowError(
                file.name, number, f"{judge} chose {' and '.join(given)}, but a grade is one choice."
            )
        judgements.append((number, [*described[number - 1], judge, "".join(given)]))

    notes = [f"{file.name}: {count(skipped, 'skipped annotation')} gave no judgement."] * bool(skipped)
    tables: list[Table] = []
    if "rank" in keys and ("engine" in keys or file.options.engine):
        tables.append(records(file.name, "results", keys, lambda: enumerate(described, start=1)))
    else:
        lacking = "engine (--engine)" if "rank" in keys else "rank"
        notes.append(f"{file.name} was read as judgements only, since its tasks name no {lacking}.")
    return [*tables, graded(file, [*keys, "judge", "grade"], lambda: judgements, notes)]


def _is_task(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("data"), dict) and "annotations" in value


def _judge(annotation: Json) -> str:
    user = annotation.get("completed_by")
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    name = cell_of(user)
    return f"user {name}" if name.isdigit() else name or "unknown user"


def _choices(annotation: Json) -> dict[str, list[str]]:
    """By the name of the control."""
    choices: dict[str, list[str]] = {}
    for part in objects_in(annotation.get("result"), "result"):
        if part.get("type") in GRADING and isinstance(part.get("value"), dict):
            value = part["value"].get(part["type"])
            given = map(cell_of, value if isinstance(value, list) else [value])
            choices.setdefault(column_name(cell_of(part.get("from_name"))), []).extend(given)
    return choices


def _control(name: str, used: Iterable[str]) -> str:
    controls = sorted(set(used))
    named = [each for each in controls if find_column([each], "grade") is not None]
    if len(controls) > 1 and len(named) != 1:
        raise Refusal(
            f"{name}: the annotations answer several questions ({', '.join(controls)}). "
            "Call the one that gives the grade “relevance” in the file."
        )
    return (named or controls or [""])[0]


def _keys(file: File, data: list[dict[str, str]]) -> dict[str, str]:
    """For each of our columns, the project's own key."""
    own = list(dict.fromkeys(key for each in data for key in each))
    found = {column: find_column(own, column) for column in COLUMNS + COLUMNS_OF_RESULTS}
    keys = {column: own[index] for column, index in found.items() if index is not None}

    def only(fitting: list[str], what: str, advice: str) -> str:
        if len(fitting) != 1:
            keys_now = ", ".join(fitting or own)
            raise Refusal(
                f"{file.name}: it is not clear which key of “data” is the {what} ({keys_now}). {advice}"
            )
        return fitting[0]

    if not names_documents(own) or ("image_url" not in keys and any(_pictures(data, own, keys))):
        keys["image_url"] = only(_pictures(data, own, keys), "picture", "Call it “image” in the file.")
    if "query" not in keys and not file.options.query:
        fitting = [key for key in own if OTHER_QUERY_KEYS.fullmatch(key) and key != keys.get("image_url")]
        keys["query"] = only(fitting, "query", "Call it “query” in the file, or give one query with --query.")
        if keys["query"] == keys.get("topic"):
            del keys["topic"]
    if "image_url" in keys and not all(URL.match(each.get(keys["image_url"], "")) for each in data):
        # Label Studio keeps uploaded pictures to itself, so their paths can serve only as ids.
        keys.setdefault("document", keys["image_url"])
    return keys


def _pictures(data: list[dict[str, str]], own: list[str], taken: dict[str, str]) -> list[str]:
    free = [key for key in own if key not in taken.values()]
    pictures = [key for key in free if any(PICTURE.fullmatch(each.get(key, "")) for each in data)]
    if pictures or names_documents(own):
        return pictures
    return [
        key for key in free if all(each.get(key, "").startswith(("http://", "https://")) for each in data)
    ]
