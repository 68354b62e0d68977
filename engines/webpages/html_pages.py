"""Reading HTML."""

from html import escape

from selectolax.lexbor import LexborHTMLParser

from engines.webpages import addresses
from engines.webpages.content import Content, File, Forward, Unviewable
from engines.webpages.obstacles import CHALLENGE, SHELL_LENGTH, obstacle
from engines.webpages.parsing import parse_html
from engines.webpages.writing import Writer

PROMPT_REFRESH = 5  # seconds; a page that waits longer is meant to be read


def read_html(file: File) -> Content | Forward:
    tree = parse_html(file)
    url = addresses.absolute(file.url, "")
    base = addresses.absolute(_attribute(tree, "base[href]", "href"), url) or url
    writer = Writer(url, base)
    if tree.body:
        writer.write(tree.body)
    title = tree.css_first("title:not(svg *)") or tree.css_first("h1")
    language, direction = (escape(_attribute(tree, "html", name)[:40]) for name in ("lang", "dir"))
    body = f'<div lang="{language}" dir="{direction or "auto"}">{"".join(writer.markup)}</div>'
    content = Content(
        "html", title.text().strip() if title else "", writer.text, body, writer.images, list(writer.links)
    )
    reason = obstacle(tree, content, writer.linked_characters)
    if reason != CHALLENGE and (target := _refresh(tree, url, base, content, blank=bool(reason))):
        return Forward(target)
    if reason:
        raise Unviewable(reason)
    return content


def _refresh(tree: LexborHTMLParser, url: str, base: str, content: Content, *, blank: bool) -> str:
    for meta in tree.css("meta[http-equiv=refresh i]"):
        delay, target = addresses.refresh_target(meta.attrs.get("content") or "", base)
        if addresses.without_fragment(target) in ("", addresses.without_fragment(url)):
            continue
        # Visitors have scripts, so they stay on a page that only sends the others away.
        if meta.parent and meta.parent.tag == "noscript":
            if blank:
                return target
        elif delay <= PROMPT_REFRESH or len(content.text) < SHELL_LENGTH:
            return target
    return ""


def _attribute(tree: LexborHTMLParser, selector: str, name: str) -> str:
    element = tree.css_first(selector)
    return (element.attrs.get(name) if element else "") or ""
