"""Finds the cards that a GPU's name may mean, as people type it or as nvidia-smi truncates it."""

import re
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import takewhile

from envbuild import catalog
from envbuild.catalog.schema import GpuKind
from envbuild.core.versions import v

# Words that are ignored, because they say nothing about the compute capability or the kind of card.
_NOISE = re.compile(
    r"nvidia|geforce|tesla|grid|gpu|laptop|mobile|notebook|with|max|q|design|generation|edition|embedded"
    r"|pcie?|e|sxm\d?|nvl|hbm\w*|\d+[gc]b?|\d+q|gb|mig|ti|super|oem|lhr|d|v\d|active"
)
# Letters that vGPU profiles and clusters append to a model: A100D, v100l.
_SUFFIX = re.compile(r"[dl]|dx|x\d+")
# No real name is longer, and the time to split a name grows quickly with its length.
_MAX_JOINED_LENGTH = 32


@dataclass(frozen=True)
class Card:
    name: str
    capability: str
    # None when only the capability is known.
    kind: GpuKind | None = None
    verified: bool = True

    @property
    def is_on_arm(self) -> bool:
        """Return whether the card comes only with an Arm processor."""
        return self.name.startswith(catalog.gpus().on_arm)

    @property
    def sm(self) -> int:
        return v(self.capability).major * 10 + v(self.capability).minor

    def __str__(self) -> str:
        has_no_name = self.kind is None and self.name == self.capability
        return f"sm_{self.sm}" if has_no_name else f"{self.name} (sm_{self.sm})"


def cards_named(name: str, driver: str | None = None) -> tuple[Card, ...]:
    """Return one card for each capability and kind that the name may mean, or none for an unknown name."""
    if capability := as_capability(name):
        return (Card(capability, capability),)
    if is_other_vendor(name):
        return ()
    computers = catalog.gpus().computers
    joined = "".join(_words(name))
    name = next((gpu for computer, gpu in computers.items() if "".join(_words(computer)) in joined), name)
    is_truncated = name.rstrip().endswith(("...", "…"))
    words = _words(name)
    matches = _starting_with(name) if is_truncated else _matching(words)
    if not matches and not is_truncated:
        words = tuple(piece for word in words for piece in _split_joined(word) or [word])
        matches = _matching(words)
    # Prefer the cards that this driver supports. If it supports none of them, keep them all.
    matches = [card for card in matches if _is_supported(card, driver)] or matches
    groups: dict[tuple[str, GpuKind | None], list[Card]] = {}
    for card in sorted(matches, key=lambda card: (card.sm, not card.verified, len(card.name))):
        groups.setdefault((card.capability, card.kind), []).append(card)
    return tuple(cards[0] if is_truncated else _best_named(cards, words) for cards in groups.values())


def is_other_vendor(name: str) -> bool:
    text = " ".join(re.findall(r"[a-z0-9]+", name.lower()))
    return "nvidia" not in text and bool(re.search(rf"\b({'|'.join(catalog.gpus().other_makers)})\b", text))


def _best_named(cards: list[Card], typed: tuple[str, ...]) -> Card:
    """Return one card to represent a group. Its name is the common prefix of the best-matching names."""
    shared = {card: len(set(typed) & set(_words(card.name))) for card in cards}
    closest = [card for card in cards if shared[card] == max(shared.values())]
    # For example, "A100" matches several models, and naming just one of them would be a guess.
    return replace(closest[0], name=reduce(_shared_start, (card.name for card in closest)))


def _split_joined(word: str) -> list[str] | None:
    """Split a name without spaces, such as rtx6000ada, into known words. Return None if that fails."""
    if len(word) > _MAX_JOINED_LENGTH:
        return None
    for end in range(len(word), 1, -1):
        head = word[:end]
        rest = word[end:]
        if head in _vocabulary() or _NOISE.fullmatch(head):
            tail = [] if not rest or _SUFFIX.fullmatch(rest) else _split_joined(rest)
            if tail is not None:
                return [head, *tail]
    return None


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(word for _, words, _ in _cards() for word in words)


def _shared_start(one: str, other: str) -> str:
    pairs = zip(*(re.findall(r"[ -]?[^ -]+", name) for name in (one, other)), strict=False)
    return "".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) or one


def as_capability(text: str) -> str | None:
    """Return '8.6' for '8.6', 'sm_86', 'sm86' or 'compute_86'."""
    text = text.strip().lower()
    match = re.fullmatch(r"(?:(?:sm|cc|compute)[ _-]?)?(\d{1,2})\.(\d)", text) or re.fullmatch(
        r"(?:sm|cc|compute)[ _-]?(\d{1,2})(\d)[af]?", text
    )
    return f"{int(match[1])}.{match[2]}" if match else None


def known_names() -> list[str]:
    return [card.name for card, _, _ in _cards()]


def _words(name: str) -> tuple[str, ...]:
    # Drop a count that is joined to the name, as in "4xA100".
    text = re.sub(r"\b\d+x(?=[a-z]|\d{4})", " ", name.lower().replace("_", " "))
    text = re.sub(r"\b(rtx|gtx|gt(?!x)|tesla|quadro|titan(?=[xv]))(?=[a-z]?\d|[xv])", r"\1 ", text)
    text = re.sub(r"(?<=\d\d[1-9]0)s\b", "super", text)
    text = re.sub(r"(?<=\d)(ti|super)|(?<=\d\d[1-9]0)d\b", r" \1", text)
    # Drop counts and memory sizes: "4x A100", "A100 x 8", "80 GB", "1g.10gb".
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
    same = [card for card, card_words, _ in _cards() if card_words == words]
    same = same or [card for card, _, card_core in _cards() if card_core == core]
    same = same or [card for card, _, card_core in _cards() if core <= card_core]
    # The name may have extra words, as in "ASUS RTX 3090 Turbo". The longest known name in it wins.
    within = [(len(card_core), card) for card, _, card_core in _cards() if card_core <= core]
    return same or [card for size, card in within if size == max(size for size, _ in within)]


def _starting_with(name: str) -> list[Card]:
    start = re.sub(r"^\s*nvidia\s*", "", name.rstrip().rstrip(".…").lower())
    matches = [card for card, _, _ in _cards() if f"{card.name.lower()} ".startswith(start)]
    words = _words(start)
    return matches or _matching(words if start.endswith(" ") else words[:-1])


def _is_supported(card: Card, driver: str | None) -> bool:
    row = catalog.architecture(card.capability)
    if driver is None or row is None:
        return True
    branch = catalog.driver_branch(driver)
    return (row.first_driver or 0) <= branch <= (row.last_driver or branch)
