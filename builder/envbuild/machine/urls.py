"""Finds the secrets in URLs, so that none is printed or stored."""

import re

from envbuild.machine.tokens import issued_tokens, looks_random

# Matches the login in a URL, even if it contains an unescaped @ or /. A port number is not taken for a password.
_LOGIN = re.compile(r"(?<=://)(?:[^\s/]{0,300}:(?!\d{1,5}/)[^\s/]{0,300}/\S{0,300}|[^\s/]{1,3000})@")
# Firebase's, Dropbox's and Google Drive's keys are part of a public link, and `$NAME` only refers to a secret.
_TOKEN = re.compile(
    r"([?&](?<!alt=media&)(?!rlkey=|resourcekey=)[\w-]{0,30}(?:token|key|secret|password|sig|signature|credential|auth)=)"
    r"(?!\$)[^&\s'\"`)]+",
    re.IGNORECASE,
)
# Matches a token in a URL's path: after a keyword such as /token/, or after a host known to put tokens first.
_ANNOUNCED_TOKEN = re.compile(
    r"(://[^\s'\"]{0,300}?/(?:t|tokens?|priv|keys?|auth|secret)(?:/|[=_-](?=[^/_-]{12}))(?=[\w-]{0,200}\d)"
    r"|://(?:dl\.cloudsmith\.io/(?!public/|basic/)|[\w.]{1,30}\.fury\.io/(?=[^/\s]+/(?!simple)[^/\s])))"
    r"[\w-]{8,200}(?![\w.-])"
)
# Matches a path segment that looks like a token: digits mixed with letters, or a long string that is not a word.
_TOKEN_LIKE = re.compile(
    r"(?=.{10})(.*\d[A-Za-z].*\d[A-Za-z]|.*[A-Z]{4}.*\d|.*(?=[A-Za-z]{0,15}[A-Z\d])[A-Za-z\d]{16})"
)
# The tokens found in this machine's mirror URLs. No pattern could distinguish them from hashes in other URLs.
_known_tokens: set[str] = set()


def without_secrets(mirror: str) -> str:
    """Return a mirror's URL with no login, and with stars for what may be a token in its path."""
    parts = redacted(without_login(mirror)).split("/")
    return "/".join([*parts[:3], *("***" if _TOKEN_LIKE.match(part) else part for part in parts[3:])])


def hide_tokens_of(mirror: str) -> None:
    """Make `redacted` hide the tokens in this mirror's path from now on, also in other programs' output."""
    _known_tokens.update(filter(_TOKEN_LIKE.match, without_login(mirror).split("/")[3:]))


def redacted(text: str) -> str:
    """Return the text with stars for the logins and tokens of any URL in it, and for tokens of known formats."""
    for known in _known_tokens:
        text = text.replace(f"/{known}", "/***")
    for token in sorted(issued_tokens(text), key=lambda token: -token.start):
        text = f"{text[: token.start]}***{text[token.end :]}"
    return _ANNOUNCED_TOKEN.sub(r"\1***", _TOKEN.sub(r"\1***", _LOGIN.sub("***@", text)))


def without_login(url: str) -> str:
    return _LOGIN.sub("", url)


def has_token(url: str) -> bool:
    return bool(_TOKEN.search(url))


def has_token_in_path(url: str, is_index: bool = False, only_announced: bool = False) -> bool:
    """Return whether the path holds a token. Commits, hashes and UUIDs are public, and do not count."""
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
    """Return whether an @ after the first slash may be the end of a password that contains a slash."""
    authority, _, rest = re.sub(r"[?#]", "/", url.partition("://")[2]).partition("/")
    host = authority.rpartition("@")[2]
    return "@" in rest and (":" in host or "." not in host)
