"""What is known of the machine and the framework, from the flags and then from the log."""

import contextlib
import shlex
from dataclasses import dataclass
from functools import cached_property

from envbuild.errors import InputError
from envbuild.explain.clues import Clues
from envbuild.findings import Finding
from envbuild.host import Host
from envbuild.plan.advice import of_host, suggest
from envbuild.plan.candidates import candidates
from envbuild.plan.judge import judge
from envbuild.plan.releases import offers
from envbuild.plan.request import Request, request_from_flags


@dataclass(frozen=True)
class Given:
    host: Host | None = None
    framework: str | None = None
    cuda: str | None = None


@dataclass(frozen=True)
class Situation:
    given: Given
    clues: Clues

    @cached_property
    def host(self) -> Host:
        stated, seen = self.given.host or Host(), self.clues.host
        adds = (seen.gpus and not stated.gpus) or (seen.driver and not stated.driver)
        origin = " and ".join(filter(None, [stated.origin, seen.origin if adds else ""]))
        return Host(stated.gpus or seen.gpus, stated.driver or seen.driver, origin)

    @cached_property
    def request(self) -> Request | None:
        versions = self.clues.versions
        # JAX's logs name TensorFlow too, and its users have that installed for data.
        order = ("torch", "jax", "tensorflow")
        named = [name for name in order if name in versions] + [
            name for name in order if name in self.clues.mentioned
        ]
        spec = self.given.framework or next(iter(named), None)
        if spec is None:
            return None
        spec = f"{spec}=={versions[spec]}" if spec in versions else spec
        cuda = self.given.cuda or self.clues.facts.get("cuda", "").replace(",", ".")
        with contextlib.suppress(ValueError):
            return request_from_flags(spec, self.host, cuda=cuda)
        return None

    @cached_property
    def obstacles(self) -> list[Finding]:
        """What the catalog has against the build that was most likely installed."""
        request = self.request
        if request is None or request.pin is None or not self.host.is_known:
            return []
        with contextlib.suppress(InputError):
            offer = offers(request)[0]
            stacks = [*candidates(request, offer)] or [*candidates(request, offer, exact=False)]
            stacks.sort(key=lambda stack: bool(stack.build and stack.build.own_index))
            return next((judge(stack, self.host) for stack in stacks), [])
        return []

    @property
    def init_command(self) -> str:
        words = ["envbuild", "init", "--framework", self.request.framework if self.request else "NAME"]
        for gpu, cards in self.host.candidates.items():
            words += ["--gpu", gpu.name] if cards else []
        return shlex.join(words + (["--driver", self.host.driver] if self.host.driver else []))

    @cached_property
    def offer(self) -> str:
        """A sentence on what that command would choose."""
        if self.request is None or not self.host.is_known or of_host(self.host):
            return ""
        stack, _ = suggest(Request(self.request.framework, host=self.host))
        return f" The newest that fits {self.host} is {stack}." if stack else ""
