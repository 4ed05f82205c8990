"""Collects the GPU, the driver and the installed versions from a log. If one is given twice, the first is used."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from envbuild import catalog
from envbuild.catalog.gpu_names import cards_named
from envbuild.core.versions import v
from envbuild.explain.phrase import Phrase, captured
from envbuild.host import Gpu, Host
from envbuild.host.smi import read_smi

_INDEXED_GPU = ("gpu_index", "gpu", "capability")
# Each phrase gives the facts that are listed for it, one for each of its fields, in order.
_PHRASES = {
    Phrase("\n{gpu} with CUDA capability sm_{sm} is"): ("gpu", "sm"),
    Phrase("with CUDA capability sm_{sm} is"): ("sm",),
    Phrase("Found GPU{number} {gpu} which is of cuda capability {capability}"): _INDEXED_GPU,
    Phrase("Found GPU{number} {gpu} which is of compute capability (CC) {capability}"): _INDEXED_GPU,
    Phrase("name: {gpu}, pci bus id{...}compute capability: {capability}"): ("gpu", "capability"),
    Phrase("name: {gpu} computeCapability: {capability}"): ("gpu", "capability"),
    Phrase("compatible with compute capability {capability}"): ("capability",),
    Phrase("does not support CC {capability}"): ("capability",),
    Phrase("supports CUDA capabilities {sms}"): ("targets",),
    Phrase("supported by this version of PyTorch is ({version}) - ({other})"): ("lowest", "highest"),
    Phrase("too old (found version {number})"): ("driver_number",),
    Phrase("driver's CUDA version is {version} which"): ("driver_cuda",),
    Phrase("kernel version {version} does not"): ("driver",),
    Phrase("kernel reported version is: {version}"): ("driver",),
    Phrase("Nvidia driver version: {version}"): ("driver",),
    Phrase("Nvidia driver: {version}"): ("driver",),
    Phrase("/lib/python{version}/"): ("python",),
    Phrase("CUDA used to build PyTorch: {version}"): ("cuda",),
}
_NAMED_GPU = re.compile(
    r"\bGPU(?: \d| models and configuration)?: (?:GPU \d: )?([\w -]{2,40}?) ?(?:[\n(]| with |$)"
)
_PACKAGES = ("torch", "jax", "tensorflow", "trax")
# A list of installed packages is better evidence of a version than a requirement is.
_LISTED = r"(?im)^(?:- |\[pip3\] )?(?:py)?{}(?:-gpu)?(?: version)?(?::? |==)v?({})(?: |$)"
_REQUIRED = r"(?<![\w-]){}(?:-gpu)?(?:\[[\w,-]{{1,40}}\])?(?:==|-)({})"
_VERSION = r"\d{1,2}\.\d{1,2}(?:\.\d{1,2})?(?:\+cu\d{2,3})?"


@dataclass
class Clues:
    """The details of the machine and its packages that a log happens to mention."""

    facts: dict[str, str] = field(default_factory=dict)
    # Versions from a list of installed packages, and versions from a requirement or a wheel's name.
    listed: dict[str, str] = field(default_factory=dict)
    required: dict[str, str] = field(default_factory=dict)
    smi: Host = field(default_factory=Host)
    # The frameworks whose names occur in the log.
    mentioned: set[str] = field(default_factory=set)

    def gather(self, letters_only: bytes, text: Callable[[], str]) -> None:
        """Add the details in one chunk of the log. Its letters are searched first, since `text` is slow to call."""
        for phrase, facts in _PHRASES.items():
            is_wanted = not self.facts.keys() >= set(facts) and phrase.anchor in letters_only
            if match := is_wanted and phrase.pattern.search("\n" + text()):
                self.facts = dict(zip(facts, captured(match).values(), strict=True)) | self.facts
        if not self.smi.gpus and (b"nvidiasmi" in letters_only or b"uuidgpu" in letters_only):
            table = "\n".join(line[:200] for line in text().split("\n") if "|" in line or "UUID" in line)
            self.smi = read_smi(table, "the log") if table else self.smi
        if "gpu" not in self.facts and b"gpu" in letters_only:
            names = (match[1] for match in islice(_NAMED_GPU.finditer(text()), 20))
            if gpu := next((name for name in names if not name.isdecimal() and cards_named(name)), None):
                self.facts["gpu"] = gpu
        for name in _PACKAGES:
            if name not in self.listed and name.encode() in letters_only:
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
        sm = facts.get("sm", "")
        capability = facts.get("capability") or (f"{sm[:-1]}.{sm[-1]}" if len(sm) > 1 else None)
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
        drivers = catalog.cuda().drivers
        return next((str(branch) for branch, newest in drivers.items() if v(newest) == v(cuda)), None)
