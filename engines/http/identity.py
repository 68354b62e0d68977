"""How Evalsite names itself to other hosts. Wikimedia demands this shape, for its pictures too."""

import os
import re
from importlib.metadata import PackageNotFoundError, version

import aiohttp

from engines.refusal import Refusal

NO_CONTACT = "self-hosted research tool for judging search results; its operator gave no contact"
CONTACT = re.compile(r"[ -'*-\[\]-~]{0,200}")  # printable ASCII that cannot end the bracket it is put in


def contact() -> str:
    given = os.environ.get("EVALSITE_CONTACT", "").strip()
    if not CONTACT.fullmatch(given):
        raise Refusal("EVALSITE_CONTACT must be an e-mail address or a URL, in ASCII and without brackets.")
    return given


def user_agent() -> str:
    try:
        release = version("evalsite")
    except PackageNotFoundError:  # run from a source folder
        release = "dev"
    return f"Evalsite/{release} ({contact() or NO_CONTACT}) aiohttp/{aiohttp.__version__}"
