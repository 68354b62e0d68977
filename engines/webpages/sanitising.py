"""All the markup that a copy may hold. None of it can run, load, submit or navigate."""

import re

import nh3

BLOCKS = {
    *("address", "article", "aside", "blockquote", "div", "figcaption", "figure", "footer", "header"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "br", "nav", "p", "pre", "section"),
    *("dd", "dl", "dt", "li", "ol", "ul", "caption", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
}
INLINE = {
    *("abbr", "b", "bdi", "cite", "code", "del", "dfn", "em", "i", "ins", "kbd", "mark", "q", "rp", "rt"),
    *("ruby", "s", "samp", "small", "span", "strong", "sub", "sup", "u", "var"),
}
CARRIED_OVER = ("dir", "lang", "colspan", "rowspan", "start")
FORMS = {"src": re.compile(r"[0-9]+"), "lang": re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{1,8})*")}


def _checked(tag: str, name: str, value: str) -> str | None:
    return value if name not in FORMS or FORMS[name].fullmatch(value) else None


sanitise = nh3.Cleaner(
    tags=BLOCKS | INLINE | {"a", "img"},
    attributes={"*": set(CARRIED_OVER), "a": {"title", "data-to"}, "img": {"src", "alt", "width"}},
    allowed_classes={"p": {"note"}},
    attribute_filter=_checked,
    url_schemes=set(),
    link_rel=None,
).clean
