"""Describes and detects the machine on which an image will run.

A *host* is that machine's GPUs and NVIDIA driver. A *card* is a GPU model in envbuild's catalog. One GPU name can
match several cards.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from envbuild.catalog.gpu_names import Card, cards_named
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform


@dataclass(frozen=True)
class Gpu:
    name: str
    # The compute capability, if the driver reported it.
    capability: str | None = None


@dataclass(frozen=True)
class Host:
    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    # The source of these facts, for messages: "this machine" or "the profile's target".
    origin: str = ""
    problems: tuple[Finding, ...] = ()
    # The CPU architecture, if it was detected. It is None if it can only be inferred from the GPUs.
    machine: Platform | None = None

    @classmethod
    def named(cls, gpus: list[str] | tuple[str, ...], driver: str | None, origin: str = "") -> "Host":
        return cls(tuple(Gpu(name) for name in gpus), driver, origin)

    @property
    def is_known(self) -> bool:
        return bool(self.gpus or self.driver)

    @property
    def platform(self) -> Platform | None:
        """Return the machine's platform, or None if these GPUs could be in either an x86-64 or an Arm machine."""
        return self.machine or (Platform.ARM64 if _need_arm(self.cards) else None)

    def part_on(self, platform: Platform) -> "Host":
        """Return this host with only one platform's GPUs, for a profile that targets both Arm and x86-64 machines."""
        is_arm = platform is Platform.ARM64
        gpus = tuple(gpu for gpu in self.gpus if _need_arm(self.candidates[gpu]) == is_arm)
        return replace(self, gpus=gpus) if gpus else self

    @cached_property
    def candidates(self) -> dict[Gpu, tuple[Card, ...]]:
        """Map each distinct GPU to the catalog's cards that match it."""
        return {gpu: self._cards(gpu) for gpu in self.gpus}

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for cards in self.candidates.values() for card in cards)

    def capability(self, gpu: Gpu) -> str | None:
        possible = {card.capability for card in self.candidates[gpu]}
        return possible.pop() if len(possible) == 1 else None

    def _cards(self, gpu: Gpu) -> tuple[Card, ...]:
        cards = cards_named(gpu.name, self.driver)
        if gpu.capability is None:
            return cards
        agreeing = tuple(replace(card, verified=True) for card in cards if card.capability == gpu.capability)
        return agreeing or (Card(gpu.name, gpu.capability),)

    def __str__(self) -> str:
        counted = Counter(gpu.name for gpu in self.gpus)
        names = ", ".join(name if count == 1 else f"{count} x {name}" for name, count in counted.items())
        return f"{names or 'GPU not known'}, driver {self.driver or 'not known'}"


def _need_arm(cards: tuple[Card, ...]) -> bool:
    return bool(cards) and all(card.is_on_arm for card in cards)
