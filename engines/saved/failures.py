"""Pages that hold no list, and do not say that the engine found nothing."""

from urllib.parse import urlsplit

from engines.listing import SearchFailed
from engines.saved.page import Page

CHALLENGES = (
    "#captcha-form, .g-recaptcha, .h-captcha, .cf-turnstile, #turnstile-widget, #challenge-form, .captcha, "
    ".captcha_header, .CheckboxCaptcha, .AdvancedCaptcha, form[action*=checkcaptcha], "
    '[data-sitekey], form[action*="/sorry/"]'
)
CHALLENGE_WORDS = r"unusual traffic|not a robot|solve the challenge|automated (queries|requests)|не робот"
NEEDS_SCRIPTS = ", ".join(f'[{name}*="/retry/enablejs"]' for name in ("href", "src", "content"))


class Blocked(SearchFailed):
    """The engine showed something else in place of its answer."""


class UnknownLayout(SearchFailed):
    pass


def refuse_challenge(page: Page) -> None:
    path = urlsplit(page.url).path
    if page.has(CHALLENGES) or path.startswith(("/sorry/", "/showcaptcha")) or page.says(CHALLENGE_WORDS):
        raise Blocked(
            "This is a block page: the engine asked for a CAPTCHA and showed no results. "
            "Pass the check in your browser, search again and save that page."
        )


def why_no_list(page: Page, engines: list[str]) -> SearchFailed:
    if page.has('form[action*="//consent."], form.consent-form') and not page.has("[name=q]"):
        return Blocked(
            "This is a block page: the engine asked about cookies and showed no results. "
            "Answer it in your browser, search again and save that page."
        )
    if page.has(NEEDS_SCRIPTS) and not page.has("[name=q]"):
        return Blocked(
            "This is a block page: the engine asked for JavaScript and showed no results. "
            "Search in a browser, and save the page as a single file (MHTML) or as a complete web page."
        )
    return UnknownLayout(
        "This is a web page in an unknown layout: no results could be found in it, and it does not say that "
        f"there are none. Result pages of {', '.join(engines[:-1])} and {engines[-1]} can be read. "
        "For any other, use the bookmarklet."
    )
