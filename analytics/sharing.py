"""Links that show a study's dashboard without signing in."""

from django.db import transaction

from analytics.models import SharedLink
from engines.refusal import Refusal
from judging.log import log
from judging.members import digest, expiry_after, new_secret
from judging.models import Member, Study
from judging.text import checked_name


@transaction.atomic
def share(study: Study, *, name: str, days: int | None, by: Member | None) -> str:
    """The secret of a new link. Without `days` it lasts until it is revoked."""
    secret = new_secret()
    link = study.shared_links.create(
        name=checked_name(name, "link's name", 100),
        digest=digest(secret),
        expires_at=None if days is None else expiry_after(days),
    )
    log(study.id, by, "dashboard shared", link=link.id, name=link.name, days=days)
    return secret


@transaction.atomic
def revoke(study: Study, link_id: int, *, by: Member | None) -> None:
    links = study.shared_links.filter(id=link_id)
    if not links.exists():
        raise Refusal(f"This study has no shared link {link_id}.")
    if links.filter(revoked=False).update(revoked=True):
        log(study.id, by, "shared link revoked", link=link_id)


def shared_study(secret: str) -> Study | None:
    link = SharedLink.objects.select_related("study").filter(digest=digest(secret)).first()
    return link.study if link and link.state == "open" else None
