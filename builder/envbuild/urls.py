"""Finding the secrets in URLs, so that none is printed or stored."""

import re

# A login, also one with a stray @ or /. The digits of a port are no password.
_LOGIN = re.compile(r"(?<=://)(?:[^\s/]{0,300}:(?!\d{1,5}/)[^\s/]{0,300}/\S{0,300}|[^\s/]{1,3000})@")
_TOKEN = re.compile(
    r"([?&][\w-]{0,30}(?:token|key|secret|password|sig|signature|credential|auth)=)[^&\s'\"`)]+",
    re.IGNORECASE,
)


def redacted(text: str) -> str:
    """The text with stars for the logins and tokens of any URL in it."""
    return _TOKEN.sub(r"\1***", _LOGIN.sub("***@", text))


def without_login(url: str) -> str:
    return _LOGIN.sub("", url)


def has_token(url: str) -> bool:
    return bool(_TOKEN.search(url))


def has_unclear_login(url: str) -> bool:
    """Whether an @ after the first slash may be the end of a password that holds a slash."""
    authority, _, rest = re.sub(r"[?#]", "/", url.partition("://")[2]).partition("/")
    host = authority.rpartition("@")[2]
    return "@" in rest and (":" in host or "." not in host)
