"""From a GPU's name, as people type it or nvidia-smi cuts it short, to the cards that it may mean."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from envbuild import catalog
from envbuild.catalog.schema import GpuKind
from envbuild.versions import v

# Words that tell neither the compute capability nor the kind of card.
_NOISE = re.compile(
    r"nvidia|geforce|tesla|grid|gpu|laptop|mobile|notebook|with|max|q|design|generation|edition|embedded"
    r"|pcie?|e|sxm\d?|nvl|hbm\w*|\d+[gc]b?|\d+q|gb|mig|ti|super|oem|lhr|d|v\d|active"
)


@dataclass(frozen=True)
class Card:
    name: str
    capability: str
    # None when only the capability is known.
    kind: GpuKind | None = None
    verified: bool = True

    @property
    def sm(self) -> int:
        return v(self.capability).major * 10 + v(self.capability).minor

    def __str__(self) -> str:
        return (
            f"sm_{self.sm}"
            if self.kind is None and self.name == self.capability
            else f"{self.name} (sm_{self.sm})"
        )


def cards_named(name: str, driver: str | None = None) -> tuple[Card, ...]:
    """One card for each capability and kind that fits; none for a name that is not known."""
    if capability := as_capability(name):
        return (Card(capability, capability),)
    found = _starting_with(name) if name.rstrip().endswith(("...", "…")) else _matching(_words(name))
    # A card that this driver cannot drive is not the one meant, unless no other fits.
    found = [card for card in found if _drives(driver, card)] or found
    distinct: dict[tuple[str, GpuKind | None], Card] = {}
    for card in sorted(found, key=lambda card: (card.sm, not card.verified, len(card.name))):
        first = distinct.setdefault((card.capability, card.kind), card)
        if first.name != card.name and not name.rstrip().endswith(("...", "…")):
            # "A100" is any of several models, and none of their names is the one meant.
            distinct[card.capability, card.kind] = replace(first, name=_shared_start(first.name, card.name))
    return tuple(distinct.values())


def _shared_start(one: str, other: str) -> str:
    words = [re.findall(r"[ -]?[^ -]+", name) for name in (one, other)]
    return (
        "".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(*words, strict=False)))
        or one
    )


def as_capability(text: str) -> str | None:
    """'8.6' from '8.6', 'sm_86', 'sm86' or 'compute_86'."""
    text = text.strip().lower()
    match = re.fullmatch(r"(?:(?:sm|cc|compute)[ _-]?)?(\d{1,2})\.(\d)", text) or re.fullmatch(
        r"(?:sm|cc|compute)[ _-]?(\d{1,2})(\d)[af]?", text
    )
    return f"{int(match[1])}.{match[2]}" if match else None


def known_names() -> list[str]:
    return [card.name for card, _, _ in _cards()]


def _words(name: str) -> tuple[str, ...]:
    text = re.sub(
        r"\b(rtx|gtx|gt(?!x)|tesla|quadro|titan(?=[xv]))(?=[a-z]?\d|[xv])",
        r"\1 ",
        name.lower().replace("_", " "),
    )
    text = re.sub(r"(?<=\d)(ti|super)|(?<=\d\d[1-9]0)[sd]\b|(?<=v100)dx?\b", r" \1", text)
    # Counts and memory sizes: "4x A100", "A100 x 8", "80 GB", "1g.10gb".
    text = re.sub(r"\b\d+ ?x\b|\bx ?\d+\b|\b(\d+) gi?b\b", " ", text)
    return tuple(word for word in re.findall(r"[a-z0-9]+", text) if word != "nvidia")


def _core(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for word in words if not _NOISE.fullmatch(word))


@cache
def _cards() -> list[tuple[Card, tuple[str, ...], frozenset[str]]]:
    return [
        (Card(name, group.capability, group.kind, not group.unverified), words, _core(words))
        for group in catalog.gpus().models
        for name in group.names
        for words in [_words(name)]
    ]


def _matching(words: tuple[str, ...]) -> list[Card]:
    core = _core(words)
    if not core:
        return []
    same = [card for card, its_words, _ in _cards() if its_words == words]
    same = same or [card for card, _, its_core in _cards() if its_core == core]
    same = same or [card for card, _, its_core in _cards() if core <= its_core]
    # Words beyond a whole name: "ASUS RTX 3090 Turbo". The longest name that fits wins.
    within = [(len(its_core), card) for card, _, its_core in _cards() if its_core <= core]
    return same or [card for size, card in within if size == max(size for size, _ in within)]


def _starting_with(name: str) -> list[Card]:
    start = re.sub(r"^\s*nvidia\s*", "", name.rstrip().rstrip(".…").lower())
    found = [card for card, _, _ in _cards() if f"{card.name.lower()} ".startswith(start)]
    words = _words(start)
    return found or _matching(words if start.endswith(" ") else words[:-1])


def _drives(driver: str | None, card: Card) -> bool:
    row = catalog.architecture(card.capability)
    if driver is None or row is None:
        return True
    branch = catalog.driver_branch(driver)
    return (row.first_driver or 0) <= branch <= (row.last_driver or branch)
