"""Maps paths under /src in the image to the profile's local source folders on this machine."""

import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from envbuild.profile.schema import Profile


@dataclass(frozen=True)
class LocalFolders:
    # Each folder's path under /src, and its real path on this machine. Later folders override earlier ones.
    places: tuple[tuple[PurePosixPath, Path], ...]

    @classmethod
    def of(cls, profile: Profile) -> "LocalFolders":
        places = ((source.into, source.path) for source in profile.source)
        return cls(tuple((PurePosixPath(into), path.resolve()) for into, path in places if path))

    def behind(self, name: PurePosixPath) -> list[Path]:
        """Return the paths on this machine that correspond to a path under /src."""
        paths = (root / name.relative_to(into) for into, root in self.places if name.is_relative_to(into))
        return list(filter(os.path.lexists, paths))

    def file(self, name: PurePosixPath) -> Path | None:
        return next((path for path in reversed(self.behind(name)) if path.is_file()), None)

    def real_name(self, name: PurePosixPath) -> PurePosixPath | None:
        """Return a file's path under /src once links are followed, or None if it is in none of the folders."""
        if (path := self.file(name)) is None:
            return None
        real = path.resolve()
        inside = [into / real.relative_to(root) for into, root in self.places if real.is_relative_to(root)]
        return name if name in inside else next(iter(inside), None)
