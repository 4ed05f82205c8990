"""Recognises access tokens in text, by their issuer's format or by the name that they are assigned to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

# Each pattern starts with a literal, which lets the regular expression engine skip through a file.
_FORMATS = {
    "a Hugging Face token": (r"hf_[A-Za-z0-9]{30,40}", r"api_org_[A-Za-z0-9]{30,40}"),
    "a Weights & Biases key": (r"wandb_v1_[\w-]{40,120}",),
    "a GitHub token": (r"gh[pousr]_[A-Za-z0-9]{36,80}", r"github_pat_\w{60,100}"),
    "a GitLab token": (r"gl(?:pat|dt|ptt)-[\w.-]{20,100}",),
    # A presigned URL shows the key's ID, and not the secret that goes with it.
    "an AWS access key": (r"AKIA(?<!Credential=AKIA)(?<!AWSAccessKeyId=AKIA)[A-Z0-9]{16}",),
    "an Azure storage key": (r"AccountKey=[A-Za-z0-9+/]{86}==",),
    "a Google key or token": (r"AIza[\w-]{35}", r"ya29\.[\w.-]{50,2000}", r"GOCSPX-[\w-]{28}"),
    "an API key": (r"sk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{32,200}|[A-Za-z0-9]{32,64})",),
    "an NVIDIA key": (r"nvapi-[\w-]{60,70}",),
    "a package index's token": (r"pypi-Ag[\w-]{50,400}",),
    "a Slack token": (r"xox[abeprs]-\d[\w-]{20,200}", r"hooks\.slack\.com/services/T\w+/B\w+/\w{20,40}"),
    "a Discord webhook": (r"discord(?:app)?\.com/api/webhooks/\d+/[\w-]{60,80}",),
    "a private key": (r"PRIVATE KEY-----(?:\\n|[\s\"'+]){1,40}[A-Za-z0-9+/]{60,80}",),
}
_VALUE = r"(?P<value>[A-Za-z0-9][\w+/.=-]{15,400})(?![\w+/.=(\[-])"
_CREDENTIAL_KEYWORDS = ("key", "token", "secret", "passw(?:or)?d", "bearer", "login(?: --relogin)?")
# The text between such a word and its value. The quotes may be escaped, as in a notebook.
_SEPARATOR = r"""(?:\\?["'])?\]?(?:: ?str)? {0,20}[=:, ] {0,20}(?:\\?["'])?"""
_PASSWORD_IN_URL = re.compile(r"://[^\s/:@]{1,100}:(?P<value>[\w%+=.-]{16,400})@", re.ASCII)
_NAME_AT_END = re.compile(r"[\w.-]*$")
_CREDENTIAL_NAME = re.compile(
    r"(?:api|access|auth|secret|private|license|account|service|session|refresh|bearer|deploy|bot|hf|hub"
    r"|hugging_?face|wandb|comet|neptune|kaggle|openai|mlflow|github|gh|gitlab|slack|ngc)_?(?:key|token)$"
    r"|(?:secret|passw(?:or)?d|passphrase|(?:^|_)(?:bearer|pat)|(?:db|mysql|smtp|ftp)_(?:pass|pwd))$"
)
_SAMPLE = re.compile(r"(?i)example|x{6}|your[_-]|[_-]here|placeholder|dummy|\*{3}")


@dataclass(frozen=True)
class Token:
    """The position of a secret in a text. It does not hold the secret, so it is safe to print."""

    kind: str
    start: int
    end: int


def tokens_in(text: str) -> Iterator[Token]:
    yield from issued_tokens(text)
    # Unlike str.lower, this keeps every character's position.
    lowered = text.encode("ascii", "replace").lower().decode()
    for word in _CREDENTIAL_KEYWORDS:
        for match in re.finditer(word + _SEPARATOR + _VALUE, lowered, re.ASCII):
            start, end = match.span("value")
            if _is_assigned_secret(lowered, match, text[start:end]):
                yield Token("a key or password", start, end)
    for match in _PASSWORD_IN_URL.finditer(text):
        if looks_random(match["value"]):
            yield Token("a password in a URL", *match.span("value"))


def issued_tokens(text: str) -> Iterator[Token]:
    """Yield the tokens that have a known issuer's format, except the samples that manuals show."""
    for kind, pattern in ((kind, pattern) for kind, patterns in _FORMATS.items() for pattern in patterns):
        for match in re.finditer(rf"{pattern}(?![A-Za-z0-9])", text, re.ASCII):
            # Images in notebooks are long runs of base64, in which any prefix turns up.
            before = text[max(match.start() - 40, 0) : match.start()].removesuffix("\\n")
            is_inside_word = before[-1:].isalnum() or re.fullmatch(r"[A-Za-z0-9+/]{40}", before)
            if not is_inside_word and not _SAMPLE.search(match[0]):
                yield Token(kind, *match.span())


def _is_assigned_secret(lowered: str, match: re.Match[str], value: str) -> bool:
    if not looks_random(value):
        return False
    before = lowered[max(match.start() - 60, 0) : match.start()]
    word = re.split(r"[^a-z]", match[0])[0]
    prefix = _NAME_AT_END.search(before)
    name = (prefix[0] if prefix else "") + word
    if word == "login" or before.endswith("login("):
        return "wandb" in before or name in ("key", "token")
    # Firebase puts a token into each public link.
    if before.endswith("alt=media&"):
        return False
    # Data sets such as nuScenes identify each record by a "token" of 32 hex digits.
    is_plain_token = name.lstrip("-") == "token" and not re.fullmatch(r"[0-9a-f]{32}", value)
    return is_plain_token or names_credential(name)


def names_credential(name: str) -> bool:
    """Return whether a variable or option is named for a credential, as HF_TOKEN is and EOS_TOKEN is not."""
    return bool(_CREDENTIAL_NAME.search(re.sub(r"[.-]", "_", name.lower())))


def looks_random(value: str) -> bool:
    """Return whether a value looks generated: it switches between digits and cases more often than a name."""
    if len(value) < 16 or _SAMPLE.search(value):
        return False
    if re.fullmatch(r"(?:local-)?[0-9a-f-]{32,}", value):
        return len(set(value)) > 4
    longest = max(re.split(r"[_.-]", value), key=len)
    classes = [(character.isdigit(), character.isupper()) for character in longest]
    changes = sum(first != second for first, second in pairwise(classes))
    is_words = re.fullmatch(r"(?:/?[A-Z]?[a-z]{2,}\d{0,4}|/)+", longest)
    return len(longest) >= 12 and changes >= len(longest) / 4 and not is_words
