"""Pages that a visitor would get past, and whose copy a judge would take for an irrelevant result."""

import re

from selectolax.lexbor import LexborHTMLParser

from engines.webpages.content import Content

CHALLENGE = "The host sent a check for robots instead of the page"
NEEDS_SCRIPTS = "The page shows nothing without its scripts"
FRAMES = "The page consists of frames, which are not archived"
EMPTY = "The page has no text, and no picture that could be archived"

# Lengths of text, in characters. A page that only writes about these things is longer.
CHALLENGE_LENGTH = 1500
SHELL_LENGTH = 200
HEAVY_SCRIPTS = 20_000

CHALLENGE_PARTS = (
    "#challenge-form, #challenge-error-text, #cf-wrapper, #captcha-form, #px-captcha, #anubis_challenge, "
    "form[action*=validateCaptcha], form[action*=checkcaptcha], script[src*='captcha-delivery.com'], "
    "iframe[src*=_Incapsula_Resource]"
)
CHALLENGE_TITLE = re.compile(
    r"(just a moment|attention required|access denied|pardon our interruption|robot check|client challenge"
    r"|human verification|ddos-guard|are you a robot|captcha)\W*(cloudflare)?",
    re.IGNORECASE,
)
CHALLENGE_WORDS = re.compile(
    r"(verify|verifying|confirm|prove|sure) (that )?you( are|['’]re) (a |not a )?(human|robot|bot)\b"
    r"|checking (your browser|if the site connection is secure)|unusual traffic from your"
    r"|enable javascript and cookies to continue",
    re.IGNORECASE,
)
ASKS_FOR_SCRIPTS = re.compile(
    r"\b(enabl|disabl|requir|need|turn|activ|aktiv|support|without)\w*\b.{0,60}\b(javascript|js)\b"
    r"|\bjavascript\b.{0,60}\b(enabl|disabl|requir|turned|activ|aktiv|not available)|^loading\W*$",
    re.IGNORECASE,
)
MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, app-root"


def obstacle(tree: LexborHTMLParser, content: Content, linked_characters: int) -> str:
    """Why the page cannot be judged, if it cannot."""
    if len(content.text) > CHALLENGE_LENGTH:
        return ""
    if (
        tree.css_first(CHALLENGE_PARTS)
        or CHALLENGE_TITLE.fullmatch(content.title)
        or _asks_for_proof(content.text)
    ):
        return CHALLENGE
    if tree.css_first("frameset"):
        return FRAMES
    # One picture may be the logo of a page that is still to load.
    if len(content.images) <= 1 and _is_shell(tree, content, linked_characters):
        return NEEDS_SCRIPTS
    return "" if content.text or content.images else EMPTY


def _asks_for_proof(text: str) -> bool:
    """As its first business, and not under a form at the end."""
    found = CHALLENGE_WORDS.search(text)
    return bool(found and found.start() < SHELL_LENGTH)


def _is_shell(tree: LexborHTMLParser, content: Content, linked_characters: int) -> bool:
    scripts = [script for script in tree.css("script") if "json" not in (script.attrs.get("type") or "")]
    # In any language, such a notice names JavaScript.
    fallbacks = " ".join(" ".join(each.text().split()) for each in tree.css("noscript")[:20])
    lines = content.text.splitlines()
    own = [
        line
        for line in lines
        if not (
            (len(line) < SHELL_LENGTH and ASKS_FOR_SCRIPTS.search(line))
            or ("javascript" in line.lower() and line in fallbacks)
        )
    ]
    prose = sum(map(len, own)) - linked_characters
    if not scripts or prose > SHELL_LENGTH:
        return False
    return (
        len(own) < len(lines)
        or not (lines or content.images)
        or any(not mount.text(strip=True) and not mount.css_first("img") for mount in tree.css(MOUNTS)[:5])
        or (prose < SHELL_LENGTH / 4 and sum(len(script.text()) for script in scripts) > HEAVY_SCRIPTS)
    )
