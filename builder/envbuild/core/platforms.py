"""The processor and operating system that an image is for."""

from enum import Enum
from typing import Literal

from envbuild.core.errors import BadValueError


class Platform(str, Enum):
    AMD64 = "linux/amd64"
    ARM64 = "linux/arm64"

    def __str__(self) -> str:
        return self.value

    @property
    def architecture(self) -> str:
        """Return the processor's name in Docker, Debian and Kubernetes."""
        return self.value.partition("/")[2]

    @property
    def machine(self) -> str:
        """Return the processor's name in uname and in wheel tags."""
        return "aarch64" if self is Platform.ARM64 else "x86_64"

    @property
    def processor(self) -> str:
        """Return the processor's name for messages."""
        return "Arm" if self is Platform.ARM64 else "x86-64"

    @property
    def conda_subdir(self) -> Literal["linux-64", "linux-aarch64"]:
        return "linux-aarch64" if self is Platform.ARM64 else "linux-64"

    def marker_environment(self, python: str, extra: str = "") -> dict[str, str]:
        """Return the values of requirement markers in an image, independent of this machine."""
        return {
            "extra": extra,
            "implementation_name": "cpython",
            "implementation_version": python,
            "os_name": "posix",
            "platform_machine": self.machine,
            "platform_python_implementation": "CPython",
            "platform_release": "0",
            "platform_system": "Linux",
            "platform_version": "",
            "python_full_version": python,
            "python_version": ".".join(python.split(".")[:2]),
            "sys_platform": "linux",
        }


DEFAULT_PLATFORM = Platform.AMD64


def platform_of(architecture: str) -> Platform | None:
    """Return the platform for either name of a processor, such as arm64 or aarch64."""
    return next((known for known in Platform if architecture in (known.architecture, known.machine)), None)


def read_platform(text: str) -> Platform:
    """Parse linux/arm64, and other common spellings such as arm64, aarch64 or linux/arm64/v8."""
    platform = platform_of(text.strip().lower().removeprefix("linux/").removesuffix("/v8"))
    if platform is None:
        fix = f"Use {Platform.AMD64} or {Platform.ARM64}. A Mac with Apple Silicon runs {Platform.ARM64}."
        raise BadValueError(f"'{text}' is not a platform that envbuild makes images for", fix)
    return platform
