"""Finding the secrets in URLs, so that none is printed or stored."""

import re

from envbuild.tokens import issued_tokens, looks_random

# A login, also one with a stray @ or /. The digits of a port are no password.
_LOGIN = re.compile(r"(?<=://)(?:[^\s/]{0,300}:(?!\d{1,5}/)[^\s/]{0,300}/\S{0,300}|[^\s/]{1,3000})@")
# Firebase's, Dropbox's and Google Drive's keys are part of a public link, and `$NAME` only refers to a secret.
_TOKEN = re.compile(
    r"([?&](?<!alt=media&)(?!rlkey=|resourcekey=)[\w-]{0,30}(?:token|key|secret|password|sig|signature|credential|auth)=)"
    r"(?!\$)[^&\s'\"`)]+",
    re.IGNORECASE,
)
# Paths in which a token follows a fixed word, or a host that is known to put it first.
_ANNOUNCED_TOKEN = re.compile(
    r"(://[^\s'\"]{0,300}?/(?:t|tokens?|priv|keys?|auth|secret)(?:/|[=_-](?=[^/_-]{12}))(?=[\w-]{0,200}\d)"
    r"|://(?:dl\.cloudsmith\.io/(?!public/|basic/)|[\w.]{1,30}\.fury\.io/(?=[^/\s]+/(?!simple)[^/\s])))"
    r"[\w-]{8,200}(?![\w.-])"
)


def redacted(text: str) -> str:
    """Return the text with stars for the logins and tokens of any URL in it, and for tokens of known formats."""
    for token in sorted(issued_tokens(text), key=lambda token: -token.start):
        text = f"{text[: token.start]}***{text[token.end :]}"
    return _ANNOUNCED_TOKEN.sub(r"\1***", _TOKEN.sub(r"\1***", _LOGIN.sub("***@", text)))


def without_login(url: str) -> str:
    return _LOGIN.sub("", url)


def has_token(url: str) -> bool:
    return bool(_TOKEN.search(url))


def has_token_in_path(url: str, is_index: bool = False, only_announced: bool = False) -> bool:
    """Return whether the path holds a token. Commits, hashes and UUIDs, which are public, are none."""
    if _ANNOUNCED_TOKEN.search(url):
        return True
    if only_announced:
        return False
    segments = re.split(r"[?#@]", without_login(url))[0].split("/")[3:]
    # The last part of any other URL is the name of a file or a repository.
    return any(
        looks_random(segment)
        and "." not in segment
        and (not re.fullmatch(r"[0-9a-f-]+", segment) or (is_index and len(segment) == 32))
        for segment in (segments if is_index else segments[:-1])
    )


def has_unclear_login(url: str) -> bool:
    """Whether an @ after the first slash may be the end of a password that holds a slash."""
    authority, _, rest = re.sub(r"[?#]", "/", url.partition("://")[2]).partition("/")
    host = authority.rpartition("@")[2]
    return "@" in rest and (":" in host or "." not in host)
