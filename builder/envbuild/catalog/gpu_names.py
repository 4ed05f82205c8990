"""From a GPU's name, as people type it or nvidia-smi cuts it short, to the cards that it may mean."""

import re
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import takewhile

from envbuild import catalog
from envbuild.catalog.schema import GpuKind
from envbuild.core.versions import v

# Words that tell neither the compute capability nor the kind of card.
_NOISE = re.compile(
    r"nvidia|geforce|tesla|grid|gpu|laptop|mobile|notebook|with|max|q|design|generation|edition|embedded"
    r"|pcie?|e|sxm\d?|nvl|hbm\w*|\d+[gc]b?|\d+q|gb|mig|ti|super|oem|lhr|d|v\d|active"
)
# Letters that vGPU profiles and clusters append to a model: A100D, v100l.
_SUFFIX = re.compile(r"[dl]|dx|x\d+")
# No name is longer, and the search for its words grows quickly with its length.
_LONGEST_GLUED = 32


@dataclass(frozen=True)
class Card:
    name: str
    capability: str
    # None when only the capability is known.
    kind: GpuKind | None = None
    verified: bool = True

    @property
    def is_on_arm(self) -> bool:
        """Whether it comes only with an Arm processor."""
        return self.name.startswith(catalog.gpus().on_arm)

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
    if is_other_makers(name):
        return ()
    computers = catalog.gpus().computers
    name = next(
        (gpu for each, gpu in computers.items() if "".join(_words(each)) in "".join(_words(name))), name
    )
    is_cut_short, words = name.rstrip().endswith(("...", "…")), _words(name)
    found = _starting_with(name) if is_cut_short else _matching(words)
    if not found and not is_cut_short:
        words = tuple(piece for word in words for piece in _split_glued(word) or [word])
        found = _matching(words)
    # A card that this driver cannot drive is not the one meant, unless no other fits.
    found = [card for card in found if _drives(driver, card)] or found
    alike: dict[tuple[str, GpuKind | None], list[Card]] = {}
    for card in sorted(found, key=lambda card: (card.sm, not card.verified, len(card.name))):
        alike.setdefault((card.capability, card.kind), []).append(card)
    return tuple(cards[0] if is_cut_short else _best_named(cards, words) for cards in alike.values())


def is_other_makers(name: str) -> bool:
    text = " ".join(re.findall(r"[a-z0-9]+", name.lower()))
    return "nvidia" not in text and bool(re.search(rf"\b({'|'.join(catalog.gpus().other_makers)})\b", text))


def _best_named(cards: list[Card], typed: tuple[str, ...]) -> Card:
    """One card for several that are alike, named by what the closest of their names have in common."""
    shared = {card: len(set(typed) & set(_words(card.name))) for card in cards}
    closest = [card for card in cards if shared[card] == max(shared.values())]
    # "A100" is any of several models, and none of their names is the one meant.
    return replace(closest[0], name=reduce(_shared_start, (card.name for card in closest)))


def _split_glued(word: str) -> list[str] | None:
    """The known words that a name without spaces is made of: rtx6000ada, a10080gb. None if there are none."""
    if len(word) > _LONGEST_GLUED:
        return None
    for end in range(len(word), 1, -1):
        head, rest = word[:end], word[end:]
        if head in _vocabulary() or _NOISE.fullmatch(head):
            tail = [] if not rest or _SUFFIX.fullmatch(rest) else _split_glued(rest)
            if tail is not None:
                return [head, *tail]
    return None


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(word for _, words, _ in _cards() for word in words)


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
    # A count that is glued to the name: "4xA100".
    text = re.sub(r"\b\d+x(?=[a-z]|\d{4})", " ", name.lower().replace("_", " "))
    text = re.sub(
        r"\b(rtx|gtx|gt(?!x)|tesla|quadro|titan(?=[xv]))(?=[a-z]?\d|[xv])",
        r"\1 ",
        text,
    )
    text = re.sub(r"(?<=\d\d[1-9]0)s\b", "super", text)
    text = re.sub(r"(?<=\d)(ti|super)|(?<=\d\d[1-9]0)d\b", r" \1", text)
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
