"""Recognises the files of a local source that hold secrets."""

import re
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from envbuild.core.errors import InputError
from envbuild.machine.files import decode
from envbuild.machine.tokens import looks_random, tokens_in
from envbuild.source.ignore_rules import Patterns

# Files in which people and tools keep their logins, and nothing that training needs.
_SECRET_PATTERNS = """
    .env .env.* *.env .envrc .netrc _netrc .pypirc .npmrc .git-credentials
    .ssh/ .aws/ .gnupg/ .kube/ .azure/ .oci/ .kaggle/ .gsutil/ .secrets
    **/.docker/config.json **/.config/gcloud/ **/.config/gh/ **/.dvc/config.local
    **/.huggingface/token **/huggingface/token **/huggingface/stored_tokens
    id_rsa id_dsa id_ecdsa id_ed25519 *.key *.p12 *.pfx *.ppk *.keytab
    kaggle.json credentials.json *_credentials.json client_secret*.json kubeconfig
    .s3cfg .boto .passwd-s3fs rclone.conf .rclone.conf .pgpass .my.cnf .htpasswd
    .comet.config clearml.conf trains.conf .databrickscfg .modal.toml .vault-token
    .dockercfg .bash_history .zsh_history .python_history
    secrets.json secrets.toml secrets.yaml secrets.yml
    !*.example !*.sample !*.template !example.env
"""
_SECRET_NAMES = GitIgnoreSpec.from_lines(_SECRET_PATTERNS.split())
# This matches hf_token.txt or .wandb_api_key, but not a tokenizer's tokens.txt.
_TOKEN_FILE = re.compile(
    r"(?i)(?:.*[._-])?(?:(?:api|access|auth|secret|hf|hub|hugging_?face|wandb|comet|neptune|openai|github|gh|gitlab)"
    r"[._-]?(?:key|token)|password|secret)(?:\.txt)?|.*\.token"
)
# This matches a key file or a cloud account's JSON, but not code that only mentions the words.
_KEY_FILE = re.compile(
    r'(?m)(^|"private_key": *")-----BEGIN [A-Z ]*PRIVATE KEY|"type": *"authorized_user"(?=\s*[,}])'
)
_CODE = (".py", ".ipynb", ".sh")
# Tokens are typed into code and configuration. In any other file, only the start is searched.
_SEARCHED_BYTES = 2**17


@dataclass(frozen=True)
class EmbeddedToken:
    name: str
    line: int
    kind: str


class SecretInSourceError(InputError):
    """Code or configuration holds a token. The user must act, since the image would break without the file."""

    def __init__(self, root: Path, tokens: list[EmbeddedToken]) -> None:
        first, *others = tokens
        place = f"{root / first.name}:{first.line}"
        problem = f"{place}: this looks like {first.kind}, which would be stored in the image"
        if others:
            problem += ". See also " + ", ".join(f"{token.name}:{token.line}" for token in others[:8])
        super().__init__(
            problem,
            "Read it from the environment, and pass it to each run with `-e NAME`. Or add "
            f"`exclude: [/{first.name}]` to the source, or `include: [/{first.name}]` if it is not a secret.",
        )
        self.tokens = tokens


def is_named_as_secret(name: str, is_folder: bool) -> bool:
    is_token_file = not is_folder and _TOKEN_FILE.fullmatch(name.rpartition("/")[2])
    return bool(is_token_file) or _SECRET_NAMES.match_file(f"{name}/" if is_folder else name)


def is_asked_for(name: str, included: Patterns) -> bool:
    """Return whether `include` explicitly selects this secret file. `*.key` does, but `*.json` or a folder does not."""
    return any(
        not set(pattern) & set("*?[") or is_named_as_secret(pattern, is_folder=False)
        for pattern in included.naming(name)
    )


def searched_bytes(name: str) -> int:
    """Return how much of the start of a file is searched."""
    return 2**26 if name.endswith(_CODE) else _SEARCHED_BYTES


def text_of(start: bytes) -> str:
    """Return the start of a file as text, or nothing if the file is binary."""
    return "" if "\0" in decode(start[:1024]) else decode(start)


def is_only_a_secret(name: str, text: str) -> bool:
    """Return whether the file is a key or a bare token, so that no code or setting is lost with it."""
    if name.endswith(_CODE):
        return False
    word = text.strip()
    if re.fullmatch(r"[\w.+/=-]{16,400}", word):
        is_named_so = re.search(r"(?i)key|token|wandb|comet", name.rpartition("/")[2])
        return any(tokens_in(word)) or bool(is_named_so and looks_random(word))
    return ("PRIVATE KEY" in text or "authorized_user" in text) and bool(_KEY_FILE.search(text[:16384]))


def embedded_tokens(name: str, text: str) -> list[EmbeddedToken]:
    kinds: dict[int, str] = {}
    for token in tokens_in(text):
        kinds.setdefault(text.count("\n", 0, token.start) + 1, token.kind)
    return [EmbeddedToken(name, line, kinds[line]) for line in sorted(kinds)]
