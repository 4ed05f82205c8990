"""The machine that a stack is judged for."""

from dataclasses import dataclass, replace
from functools import cached_property

from envbuild.catalog.gpu_names import Card, cards_named
from envbuild.core.findings import Finding
from envbuild.core.platforms import Platform


@dataclass(frozen=True)
class Gpu:
    name: str
    # As the driver reported it, if it did.
    capability: str | None = None


@dataclass(frozen=True)
class Host:
    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    # Where this came from, in words: "this machine", "the profile's target".
    origin: str = ""
    problems: tuple[Finding, ...] = ()
    # Its processor, where that was seen and not merely follows from the GPUs.
    machine: Platform | None = None

    @classmethod
    def named(cls, gpus: "list[str] | tuple[str, ...]", driver: str | None, origin: str = "") -> "Host":
        return cls(tuple(Gpu(name) for name in gpus), driver, origin)

    @property
    def is_known(self) -> bool:
        return bool(self.gpus or self.driver)

    @property
    def platform(self) -> Platform | None:
        """None where either kind of processor could have these GPUs."""
        is_arm = bool(self.cards) and all(card.is_on_arm for card in self.cards)
        return self.machine or (Platform.ARM64 if is_arm else None)

    def part_on(self, platform: Platform) -> "Host":
        """A target that names GPUs of both kinds is two machines, one for each platform."""
        on_arm = {gpu for gpu, cards in self.candidates.items() if cards and all(c.is_on_arm for c in cards)}
        gpus = tuple(gpu for gpu in self.gpus if (gpu in on_arm) == (platform is Platform.ARM64))
        return replace(self, gpus=gpus) if gpus else self

    @cached_property
    def candidates(self) -> dict[Gpu, tuple[Card, ...]]:
        """For each distinct GPU, the cards that it may be."""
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
        counted = {gpu.name: sum(other.name == gpu.name for other in self.gpus) for gpu in self.gpus}
        names = ", ".join(name if count == 1 else f"{count} x {name}" for name, count in counted.items())
        return f"{names or 'GPU not known'}, driver {self.driver or 'not known'}"
