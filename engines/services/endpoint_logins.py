"""Keeping credentials in the secret settings, since all the others are shown, logged and exported."""

import re
from base64 import b64encode
from typing import TYPE_CHECKING
from urllib.parse import unquote

from engines.refusal import Refusal
from engines.services.adapter import Setting, Values

if TYPE_CHECKING:
    from engines.services.asking import Asker

LOGIN = (
    Setting("user", "User name", help="For HTTP Basic authentication."),
    Setting("password", "Password", secret=True),
)
# A name and its value in a query string, a form, a header or JSON.
PAIR = re.compile(r"""(?<![\w-])([\w-]{1,60})["']?[ \t]*[=:][ \t]*["']?(?=([^&"'\r\n]{0,200}))""")
SURELY_SECRET = re.compile(
    r"(api|access|subscription|auth|secret|private|client|app)[-_]?(key|token|secret)$"
    r"|(passw(or)?d|authorization|cookie|secret)$",
    re.IGNORECASE,
)
PERHAPS_SECRET = re.compile(r"(key|token|auth|pass|pwd|signature|sig)$", re.IGNORECASE)
LIKE_A_KEY = re.compile(r"(?=.*[0-9])\S{8}|[^\s_.]{16}")
ADDRESS_LOGIN = re.compile(r"://[^/?#\s]*@")


def refuse_plain_keys(values: Values, names: tuple[str, ...], advice: str) -> None:
    for setting in names:
        if ADDRESS_LOGIN.search(values[setting]):
            raise Refusal(f"The setting “{setting}” holds a login. Put it in “user” and “password”.")
        for name, value in PAIR.findall(unquote(values[setting])):
            if value.strip(" ,}").lower() in ("", "true", "false", "null", "0", "1") or re.search(
                r"\{(key2?|query)\}", value
            ):
                continue
            if SURELY_SECRET.search(name) or (PERHAPS_SECRET.search(name) and LIKE_A_KEY.match(value)):
                raise Refusal(
                    f"“{name}” in the setting “{setting}” seems to hold a key, which would be shown and "
                    f"exported. {advice}"
                )


def check_login(values: Values) -> None:
    if values["password"] and not values["user"]:
        raise Refusal("A password needs a user name.")
    if ":" in values["user"]:
        raise Refusal("A user name cannot hold a colon. The password goes in the setting “password”.")


def login_header(asker: "Asker", values: Values) -> dict[str, str]:
    if not values["user"]:
        return {}
    token = b64encode(f"{values['user']}:{values['password']}".encode()).decode()
    asker.hide(token)
    return {"Authorization": f"Basic {token}"}
