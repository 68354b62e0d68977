"""What a researcher can set on a link, and which values make sense."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from engines.refusal import Refusal
from judging.models import Invitation
from judging.text import checked_name

DEFAULT_PLACES = 100
MAX_PLACES = 10_000
MAX_QUOTA = 1_000_000
MAX_CONSENT = 20_000
MAX_URL = 500
TERMS = ["name", "places", "consent", "quota", "completion_code", "screen_out_code", "completion_url"]


def set_terms(invitation: Invitation, terms: dict[str, Any]) -> None:
    """Tidy and check them, along with those that stay as they were. Nothing is saved."""
    for name, value in terms.items():
        setattr(invitation, name, value.replace("\r\n", "\n").strip() if isinstance(value, str) else value)
    invitation.name = checked_name(invitation.name, "link's name", 100)
    if not 1 <= (invitation.places or 0) <= MAX_PLACES:
        raise Refusal(f"A link has from 1 to {MAX_PLACES:,} places.")
    if invitation.quota is not None and not 1 <= invitation.quota <= MAX_QUOTA:
        raise Refusal(f"The quota is from 1 to {MAX_QUOTA:,} items per judge.")
    if len(invitation.consent) > MAX_CONSENT or "\0" in invitation.consent:
        raise Refusal(f"The consent text must be plain text of at most {MAX_CONSENT:,} characters.")
    _check_url(invitation)
    _check_codes(invitation)


def _check_url(invitation: Invitation) -> None:
    if not invitation.completion_url:
        return
    try:
        URLValidator(["http", "https"])(invitation.completion_url.replace("{code}", "code"))
    except ValidationError:
        raise Refusal(
            "The completion URL must be a whole address, starting with https:// or http://."
        ) from None
    if len(invitation.completion_url) > MAX_URL or not invitation.completion_url.isprintable():
        raise Refusal(f"The completion URL must be plain text of at most {MAX_URL} characters.")
    if not invitation.completion_code:
        raise Refusal("A completion URL needs a completion code.")


def _check_codes(invitation: Invitation) -> None:
    codes = {"completion code": invitation.completion_code, "screen-out code": invitation.screen_out_code}
    for what, code in codes.items():
        if not code:
            continue
        checked_name(code, what, 100)
        written = re.compile(rf"(?<!\w){re.escape(code)}(?!\w)")
        if written.search(invitation.consent):
            raise Refusal(f"The consent text gives the {what} away before any work is done.")
        # An address pasted whole from the platform is fine while there is only the one code.
        if invitation.screen_out_code and written.search(invitation.completion_url):
            raise Refusal(
                f"Write {{code}} in the completion URL in place of {code}: each judge gets their own."
            )
    if invitation.completion_code and invitation.completion_code == invitation.screen_out_code:
        raise Refusal("The screen-out code must differ from the completion code.")
