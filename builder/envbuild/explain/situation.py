"""Describes the machine and the packages that produced a log. Flags and the lock override what the log says."""

import contextlib
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from envbuild.catalog import distributions
from envbuild.core.errors import InputError
from envbuild.core.findings import Finding
from envbuild.core.remedies import Constrain, Remedy, SetKey
from envbuild.explain.clues import Clues
from envbuild.explain.online import Online
from envbuild.host import Host
from envbuild.machine.settings import Settings
from envbuild.plan.candidates import candidates
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.judge import judge
from envbuild.plan.releases import offers
from envbuild.plan.request import Request, request_from_flags
from envbuild.plan.stack import Stack


@dataclass(frozen=True)
class KnownFacts:
    """The facts that are known without the log, from the command's flags or from a profile and its lock."""

    host: Host | None = None
    framework: str | None = None
    cuda: str | None = None
    # The version of each installed distribution, as a lock has them.
    installed: Mapping[str, str] = field(default_factory=dict)
    python: str | None = None
    base_image: str | None = None
    # The repository's top-level modules, each with the folder that holds it, relative to /src.
    own_modules: Mapping[str, str] = field(default_factory=dict)
    # The name of the repository at the top of /src, by which its code may import it.
    repository: str | None = None
    # The package index is asked only if these settings are given.
    online: Settings | None = None
    # The lock's values for the profile's keys, such as `cuda.from`, and the packages that it compiles from source.
    planned: Mapping[str, str] = field(default_factory=dict)
    compiled: frozenset[str] = frozenset()
    # Returns a file's text as the image has it, or None. It takes a distribution, or None for /src, and a path.
    read_file: Callable[[str | None, str], str | None] | None = None


@dataclass(frozen=True)
class Situation:
    """The known facts combined with the details found in the log."""

    facts: KnownFacts
    clues: Clues

    @cached_property
    def host(self) -> Host:
        named = self.facts.host or Host()
        seen = self.clues.host
        adds = (seen.gpus and not named.gpus) or (seen.driver and not named.driver)
        origin = " and ".join(filter(None, [named.origin, seen.origin if adds else ""]))
        return Host(named.gpus or seen.gpus, named.driver or seen.driver, origin)

    @cached_property
    def online(self) -> Online:
        return Online(self.facts.online)

    @cached_property
    def locked(self) -> dict[str, str]:
        return {canonicalize_name(name): version for name, version in self.facts.installed.items()}

    @cached_property
    def request(self) -> Request | None:
        versions = self.clues.versions | self.locked
        # JAX's logs name TensorFlow too, and its users have that installed for data.
        order = ("torch", "jax", "tensorflow")
        frameworks = (name for names in (versions, self.clues.mentioned) for name in order if name in names)
        spec = self.facts.framework or next(frameworks, None)
        if spec is None:
            return None
        spec = f"{spec}=={versions[spec]}" if spec in versions else spec
        cuda = self.facts.cuda or self.clues.facts.get("cuda", "").replace(",", ".")
        with contextlib.suppress(ValueError):
            return request_from_flags(spec, self.host, cuda=cuda)
        return None

    @property
    def framework(self) -> str | None:
        return self.request.framework if self.request else None

    @property
    def python(self) -> str | None:
        return self.facts.python or self.clues.facts.get("python", "").replace(",", ".") or None

    def version_of(self, distribution: str) -> Version | None:
        pinned = self.request.pin if self.request and distribution == self.framework else None
        version = self.locked.get(distribution) or pinned or self.clues.listed.get(distribution)
        with contextlib.suppress(InvalidVersion):
            return Version(Version(version or "").base_version)
        return None

    def bound(self, requirement: str) -> Remedy:
        """Return the remedy that applies a requirement. A profile has a separate key for the framework."""
        name = Requirement(requirement).name
        if name in FRAMEWORKS and self.framework in (None, name):
            return SetKey(requirement, key="framework")
        # If a variant such as tensorflow-cpu is installed, a bound on the usual name would have no effect.
        variants = (other for other in self.locked if distributions.named(other).variant_of == name)
        installed = name if name in self.locked else next(variants, name)
        return Constrain(requirement.replace(name, installed, 1))

    @cached_property
    def stack(self) -> Stack | None:
        """Return the build that was most likely installed."""
        if self.request is None or self.request.pin is None:
            return None
        with contextlib.suppress(InputError):
            offer = offers(self.request)[0]
            stacks = [*candidates(self.request, offer)] or [*candidates(self.request, offer, exact=False)]
            return min(stacks, key=lambda stack: bool(stack.build and stack.build.own_index), default=None)
        return None

    @cached_property
    def obstacles(self) -> list[Finding]:
        """Return the known incompatibilities between the installed build and this GPU or driver."""
        return judge(self.stack, self.host) if self.stack and self.host.is_known else []

    @property
    def init_command(self) -> str:
        words = ["envbuild", "init", "--framework", self.framework or "NAME"]
        for gpu, cards in self.host.candidates.items():
            words += ["--gpu", gpu.name] if cards else []
        return shlex.join(words + (["--driver", self.host.driver] if self.host.driver else []))
