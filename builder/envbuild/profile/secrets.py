"""Finds secrets in a profile's values, which the lock and the image would pass on to whoever gets them."""

import re
from collections.abc import Iterator

from envbuild.core.errors import BadValueError
from envbuild.machine.tokens import looks_random, names_credential, tokens_in
from envbuild.machine.urls import has_token, has_token_in_path

Key = tuple[str | int, ...]

_SECRET_FIX = (
    "Remove it. Give a run its secrets with `-e NAME`, as in `envbuild run -e HF_TOKEN`, and put the logins "
    "for package indexes and git in ~/.netrc."
)
# These keys go into neither the lock nor the image.
_LOCAL_KEYS = ("extends", "mounts", "requirements")
_URL = re.compile(r"[a-z][a-z+]{1,20}://[^\s'\"]+")
_LOGIN = re.compile(r"://[^\s/:@]*:(?P<value>[^\s/@]+)@|https?://(?P<name>[^\s/:@]+)@")
_SETTING = re.compile(r"""(?<![\w.-])(?=(--[\w.-]+(?= )|[\w.-]+(?==))[= ]+["']?([^\s"';&|]+))""")
_LOGIN_COMMAND = re.compile(
    r"""(?:\bcurl\b[^;&|]* (?:-u|--user)[ =]?["']?[^\s:]+:|\bwandb login (?:--\w+ )*|\bsshpass -p ?"""
    r"""|(?i:authorization: *(?:bearer|token|basic) +|(?:private-token|x-api-key): *))["']?([^\s"';&|]+)"""
)
# Harmless values: empty, a small number, on or off, a placeholder, a path, $VARIABLE, or a symbol like <pad>.
_NO_SECRET = re.compile(
    r"(?i)|\d{1,3}|true|false|yes|no|on|off|none|null|empty|dummy|(?:[/~$<\[{`-]|\.\.?/).*"
)
# Names such as EOS_TOKEN or SORT_KEY, which look like those of credentials but are not.
_MODEL_SETTING = re.compile(
    r"(?i)(?:^|_)(?:[be]os|eo[dt]|pad|unk|sep|cls|mask|start|end|stop|special|image|class|instance|placeholder"
    r"|per|max|min|num|first|last|next|cache|public|sort)_"
)


def secrets_in(value: object, key: Key = ()) -> Iterator[tuple[Key, BadValueError]]:
    """Yield an error for each secret in a profile's data, with its key. No error repeats the secret."""
    if isinstance(value, dict):
        for name, inner in value.items():
            if key or name not in _LOCAL_KEYS:
                yield from secrets_in(inner, (*key, name))
    elif key in (("command",), ("rehearsal", "command")) and isinstance(value, list):
        yield from secrets_in(" ".join(map(str, value)), key)
    elif isinstance(value, list):
        for position, inner in enumerate(value):
            yield from secrets_in(inner, (*key, position))
    elif isinstance(value, str) and key and (error := _error_for(value, key)):
        yield key, error


def _error_for(text: str, key: Key) -> BadValueError | None:
    if key[-2:-1] == ("env",):
        if is_secret_variable(str(key[-1]), text):
            fix = f"Remove it, and run with `envbuild run -e {key[-1]}`. A login for downloads goes in ~/.netrc."
            return BadValueError("the value is a secret, which the image would keep", fix)
    elif key[0] in ("setup", "command", "rehearsal"):
        if shell_has_secret(text):
            return BadValueError("the command holds a secret, which the image would keep", _SECRET_FIX)
    elif key[0] in ("patches", "description"):
        if any(tokens_in(text)):
            return BadValueError("the text holds a secret, which the image would keep", _SECRET_FIX)
    else:
        return secret_in_url(text, is_index=key[0] == "indexes")
    return None


def secret_in_url(text: str, is_index: bool = False) -> BadValueError | None:
    """Return an error if the address of a package, an index or a repository holds a token."""
    urls = _URL.findall(text)
    if any(tokens_in(text)) or any(has_token(url) or has_token_in_path(url, is_index) for url in urls):
        return credentials_error()
    return None


def credentials_error() -> BadValueError:
    fix = "Remove them from the URL, and put them in ~/.netrc. A token goes there as the host's password."
    return BadValueError("the URL holds credentials, which would end up in the lock", fix)


def is_secret_variable(name: str, value: str) -> bool:
    if shell_has_secret(value):
        return True
    if _NO_SECRET.fullmatch(value):
        return names_credential(name) and looks_random(value) and "." not in value
    if names_credential(name):
        return True
    is_token = re.search(r"(?i)(?:^|_)token$", name)
    is_random_key = re.search(r"(?i)key|token|secret|auth|credential", name) and looks_random(value)
    return bool(is_token or is_random_key) and not _MODEL_SETTING.search(name)


def shell_has_secret(text: str) -> bool:
    values = _LOGIN_COMMAND.findall(text)
    values += [password or name for password, name in _LOGIN.findall(text)]
    values += [
        value
        for name, value in _SETTING.findall(text)
        if names_credential(name) or re.fullmatch(r"--token|[A-Z_]*TOKEN", name)
        if not _MODEL_SETTING.search(name.replace("-", "_"))
    ]
    return (
        any(not _NO_SECRET.fullmatch(value) for value in values)
        or any(tokens_in(text))
        # Links to shared files have random paths too, so only a marked one, as in /token/..., counts.
        or any(has_token(url) or has_token_in_path(url, only_announced=True) for url in _URL.findall(text))
    )
