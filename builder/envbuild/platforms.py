"""The processor and operating system that an image is for."""

from enum import Enum
from typing import Literal


class Platform(str, Enum):
    AMD64 = "linux/amd64"

    def __str__(self) -> str:
        return self.value

    @property
    def architecture(self) -> str:
        """As Docker, Debian and Kubernetes name it."""
        return self.value.partition("/")[2]

    @property
    def machine(self) -> str:
        """As uname and wheels name it."""
        return "x86_64"

    @property
    def conda_subdir(self) -> Literal["linux-64"]:
        return "linux-64"


DEFAULT_PLATFORM = Platform.AMD64
