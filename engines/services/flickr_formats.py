"""Flickr answers in JSON, in JSON inside a script, or in XML. All three are read as its JSON."""

import json
import re
from typing import Any
from xml.etree import ElementTree

SCRIPT = re.compile(r"\s*(?:/\*\*/\s*)?[\w.$]+\(\s*(\{.*\})\s*\)[;\s]*", re.DOTALL)
XML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?=<rsp\b)")  # leaves no room for a DTD and its entities


def parse(text: str) -> Any:
    """None for anything else. Any JSON passes."""
    try:
        if prologue := XML.match(text):
            return _from_xml(ElementTree.fromstring(text[prologue.end() :]))
        script = SCRIPT.fullmatch(text)
        return json.loads(script[1] if script else text)
    except (ValueError, RecursionError, ElementTree.ParseError):
        return None


def _from_xml(root: ElementTree.Element) -> dict[str, Any]:
    reply: dict[str, Any] = dict(root.attrib)
    if (error := root.find("err")) is not None:
        reply |= {"code": error.get("code"), "message": error.get("msg")}
    if (photos := root.find("photos")) is not None:
        rows = [
            {**photo.attrib, "description": {"_content": photo.findtext("description")}}
            for photo in photos.findall("photo")
        ]
        reply["photos"] = {**photos.attrib, "photo": rows}
    return reply
