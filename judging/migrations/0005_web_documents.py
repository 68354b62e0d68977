"""Studies of documents get pages to archive, and each engine's snippet becomes a subject of its own."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from typing import Any

from django.db import migrations
from django.db.models import F

HOST = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]{1,255})", re.IGNORECASE)


def snippet_name(page: str, title: str, text: str) -> str:
    digest = hashlib.sha256(repr((title, text)).encode()).hexdigest()[:12] if text else "none"
    name = unicodedata.normalize("NFC", f"{page}#snippet-{digest}")
    return name if len(name) <= 500 else f"{name[:200]}#{hashlib.sha256(name.encode()).hexdigest()[:20]}"


def upgrade(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("judging", model)._base_manager

    for study in rows("Study").filter(kind="documents"):
        rows("Study").filter(id=study.id).update(depth=10)
        documents = rows("Document").filter(study=study)
        documents.filter(status="none").update(kind="page")
        for page in list(documents.filter(kind="page").only("name", "page_url")):
            if host := HOST.match(address := page.page_url or page.name):
                documents.filter(id=page.id).update(status="pending", page_url=address, host=host[1].lower())
        described = rows("Result").filter(capture__query__study=study).exclude(snippet="")
        with_snippets = set(described.values_list("capture__engine", flat=True).distinct())
        for query in rows("Query").filter(study=study):
            subjects = defaultdict(set)
            for capture in rows("Capture").filter(query=query):
                results = list(rows("Result").filter(capture=capture).select_related("document"))
                for result in results:
                    if capture.engine_id in with_snippets:
                        result.snippet_document = _snippet(documents, result)
                        result.save(update_fields=["snippet_document"])
                    subjects[result.document_id].add(result.snippet_document_id or result.document_id)
            # A grade was for the page's snippet in every list, and stays so.
            graded = rows("Judgement").filter(query=query, question__key__startswith="snippet")
            for judgement in list(graded.filter(document__in=list(subjects)).order_by("id")):
                for number, subject in enumerate(sorted(subjects[judgement.document_id])):
                    judgement.pk, judgement.document_id = None if number else judgement.pk, subject
                    judgement.save()
        rows("Query").filter(study=study).update(version=F("version") + 1)


def _snippet(documents: Any, result: Any) -> Any:
    page = result.document
    shown = {"status": "ok", "title": result.title, "text": result.snippet} if result.snippet else {}
    return documents.get_or_create(
        study_id=page.study_id,
        name=snippet_name(page.name, result.title, result.snippet),
        defaults={"kind": "snippet", "status": "none", "page_url": page.page_url, **shown},
    )[0]


class Migration(migrations.Migration):
    dependencies = [("judging", "0004_captures_and_pages")]

    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
