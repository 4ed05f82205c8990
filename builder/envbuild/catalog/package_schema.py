"""The shape of the data files on Python packages. docs/catalog.md explains the fields."""

from envbuild.catalog.schema import Row, Table


class Removal(Row):
    # The first release without them.
    release: str
    # Each with its replacement, if it has one.
    apis: dict[str, str]
    moved_to: str | None = None


class RemovedApi(Row):
    name: str
    package: str
    removed: str
    use: str


class Distribution(Row):
    modules: tuple[str, ...] | None = None
    brings: tuple[str, ...] = ()
    misnamed_as: tuple[str, ...] = ()
    conda_names: tuple[str, ...] = ()
    apt: tuple[str, ...] = ()
    means_program: bool = False
    built_against_torch: bool = False
    fast_moving: bool = False
    removed: tuple[Removal, ...] = ()


class Distributions(Table):
    distributions: dict[str, Distribution]


class Neighbours(Row):
    implied_by: tuple[str, ...]
    tied: tuple[str, ...]
    companions: tuple[str, ...] = ()
    companions_follow_in_days: int = 0


class Repositories(Table):
    frameworks: dict[str, Neighbours]
    cuda: tuple[str, ...]
    system: tuple[str, ...]
    torchvision: dict[str, str]
    conda_programs: tuple[str, ...]
    conda_libraries: tuple[str, ...]
    always_there: tuple[str, ...]
