"""One page of an endpoint's reply."""

from engines.listing import SearchFailed
from engines.services import presets_elastic, presets_solr
from engines.services.answers import Answer, quoting
from engines.services.endpoint_pages import Page
from engines.services.endpoint_paths import existing_paths, find, texts
from engines.services.fields import at, count


def read_page(answer: Answer, rows_path: str, total_path: str) -> Page:
    reply, warnings = answer.json(), []
    # Many an endpoint hands on the reply of one of these.
    presets_elastic.refuse_partial(reply)
    presets_solr.refuse_partial(reply)
    found = find(reply, rows_path)
    rows = [row for each in found if isinstance(each, list) for row in each]

    errors = at(reply, "errors")  # as in GraphQL, where they come with whatever could be had
    if (errors and isinstance(errors, list)) or ((errors or at(reply, "error")) and not rows):
        said = answer.said or next(iter(texts(errors, "message") + texts(errors, ".")), "")
        raise SearchFailed(quoting("The engine answered with an error", said))
    if at(reply, "error"):
        warnings.append(quoting("The results came with an error", answer.said))

    total = None
    if total_path:
        total = next((count(text.removesuffix(".0")) for text in texts(reply, total_path)), None)
        if total is None:
            warnings.append(f"There is no hit count at the path “{total_path}”.")
        elif at(reply, "hits", "total", "relation") == "gte":
            total = None

    is_nil = found == [None] and total == 0  # how Go writes an empty list
    if not is_nil and not (found and all(isinstance(each, list) for each in found)):
        raise SearchFailed(
            f"The reply has no list at the rows path “{rows_path}”. It has: {existing_paths([reply])}."
        )
    return Page(rows, total, warnings=warnings)
