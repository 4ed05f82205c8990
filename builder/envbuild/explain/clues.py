"""What a log tells of the GPU, the driver and the installed versions. The first mention counts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from envbuild import catalog
from envbuild.catalog.gpu_names import cards_named
from envbuild.core.versions import v
from envbuild.explain.phrase import Phrase, captured
from envbuild.host import Gpu, Host
from envbuild.host.smi import read_smi

# What each tells, by the name of its field.
_PHRASES = {
    Phrase(template): meanings
    for template, meanings in {
        "\n{gpu} with CUDA capability sm_{sm} is": {"gpu": "gpu", "sm": "sm"},
        "with CUDA capability sm_{sm} is": {"sm": "sm"},
        "Found GPU{number} {gpu} which is of cuda capability {capability}": {
            "gpu": "gpu",
            "capability": "capability",
        },
        "Found GPU{number} {gpu} which is of compute capability (CC) {capability}": {
            "gpu": "gpu",
            "capability": "capability",
        },
        "name: {gpu}, pci bus id{...}compute capability: {capability}": {
            "gpu": "gpu",
            "capability": "capability",
        },
        "name: {gpu} computeCapability: {capability}": {"gpu": "gpu", "capability": "capability"},
        "compatible with compute capability {capability}": {"capability": "capability"},
        "does not support CC {capability}": {"capability": "capability"},
        "supports CUDA capabilities {sms}": {"sms": "targets"},
        "supported by this version of PyTorch is ({version}) - ({other})": {
            "version": "lowest",
            "other": "highest",
        },
        "too old (found version {number})": {"number": "driver_number"},
        "driver's CUDA version is {version} which": {"version": "driver_cuda"},
        "kernel version {version} does not": {"version": "driver"},
        "kernel reported version is: {version}": {"version": "driver"},
        "Nvidia driver version: {version}": {"version": "driver"},
        "Nvidia driver: {version}": {"version": "driver"},
        "/lib/python{version}/": {"version": "python"},
        "CUDA used to build PyTorch: {version}": {"version": "cuda"},
    }.items()
}
_NAMED_GPU = re.compile(
    r"\bGPU(?: \d| models and configuration)?: (?:GPU \d: )?([\w -]{2,40}?) ?(?:[\n(]| with |$)"
)
_PACKAGES = ("torch", "jax", "tensorflow", "trax")
# A listing of what is installed, and then a requirement, which tells less.
_LISTED = r"(?im)^(?:- |\[pip3\] )?(?:py)?{}(?:-gpu)?(?: version)?(?::? |==)v?({})(?: |$)"
_REQUIRED = r"(?<![\w-]){}(?:-gpu)?(?:\[[\w,-]{{1,40}}\])?(?:==|-)({})"
_VERSION = r"\d{1,2}\.\d{1,2}(?:\.\d{1,2})?(?:\+cu\d{2,3})?"


@dataclass
class Clues:
    facts: dict[str, str] = field(default_factory=dict)
    listed: dict[str, str] = field(default_factory=dict)
    required: dict[str, str] = field(default_factory=dict)
    smi: Host = field(default_factory=Host)
    mentioned: set[str] = field(default_factory=set)

    def gather(self, squeezed: bytes, text: Callable[[], str]) -> None:
        for phrase, meanings in _PHRASES.items():
            is_wanted = not self.facts.keys() >= set(meanings.values()) and phrase.anchor in squeezed
            if match := is_wanted and phrase.pattern.search("\n" + text()):
                self.facts = {fact: captured(match)[name] for name, fact in meanings.items()} | self.facts
        if not self.smi.gpus and (b"nvidiasmi" in squeezed or b"uuidgpu" in squeezed):
            table = "\n".join(line[:200] for line in text().split("\n") if "|" in line or "UUID" in line)
            self.smi = read_smi(table, "the log") if table else self.smi
        if "gpu" not in self.facts and b"gpu" in squeezed:
            names = (match[1] for _, match in zip(range(20), _NAMED_GPU.finditer(text()), strict=False))
            self.facts |= next(
                ({"gpu": name} for name in names if not name.isdecimal() and cards_named(name)), {}
            )
        for name in _PACKAGES:
            if name not in self.listed and name.encode() in squeezed:
                self.mentioned.add(name)
                for versions, pattern in ((self.listed, _LISTED), (self.required, _REQUIRED)):
                    if match := name not in versions and re.search(pattern.format(name, _VERSION), text()):
                        versions[name] = match[1]

    @property
    def versions(self) -> dict[str, str]:
        return self.required | self.listed

    @property
    def host(self) -> Host:
        facts = self.facts
        capability = facts.get("capability") or (
            f"{facts['sm'][:-1]}.{facts['sm'][-1]}" if len(facts.get("sm", "")) > 1 else None
        )
        name = facts["gpu"].strip() if "gpu" in facts and cards_named(facts["gpu"]) else capability
        gpus = (Gpu(name, capability),) if name and (capability or not self.smi.gpus) else self.smi.gpus
        return Host(gpus, self.smi.driver or self._driver(), "the log")

    def _driver(self) -> str | None:
        if re.fullmatch(r"\d{3}(\.\d+){0,2}", self.facts.get("driver", "")):
            return self.facts["driver"]
        number = int(self.facts.get("driver_number", 0))
        cuda = f"{number // 1000}.{number % 1000 // 10}" if number else self.facts.get("driver_cuda", "")
        if not re.fullmatch(r"\d+\.\d+", cuda):
            return None
        return next(
            (str(branch) for branch, known in catalog.cuda().drivers.items() if v(known) == v(cuda)), None
        )
