"""Finds the containers that `run` started, and manages their names."""

import datetime
import shutil

from envbuild.core.errors import InputError, OutsideError, did_you_mean
from envbuild.engine.protocols import Container, Containers
from envbuild.engine.tools import Tools
from envbuild.machine.files import staged
from envbuild.machine.places import data_folder


def containers_of(tools: Tools) -> Containers:
    if tools.engine.containers is None:
        problem = f"named and detached runs need Docker, and the engine here is {tools.engine.program}"
        raise InputError(problem, "Use tmux, or submit the job that `envbuild export slurm` writes.")
    return tools.engine.containers


def require_client(tools: Tools) -> None:
    if shutil.which(program := tools.engine.program) is None:
        raise OutsideError(f"the {program} command is not on PATH", f"Install the {program} client.")


def find_container(name: str, tools: Tools) -> Container:
    runs = _runs_by_name(tools)
    if name not in runs:
        fix = f"{did_you_mean(name, runs)}Run `envbuild ps` to list your runs."
        raise InputError(f"you have no container named '{name}' that envbuild started", fix)
    return runs[name]


def require_running(container: Container) -> None:
    if not container.is_running:
        fix = f"`envbuild logs {container.name}` shows its output. `envbuild shell` starts a new one."
        raise InputError(f"{container.name} is not running: {container.status}", fix)


def require_free_name(name: str, tools: Tools) -> None:
    """Raise an error unless the name is unused, or belongs to one of the user's finished runs."""
    earlier = _runs_by_name(tools).get(name)
    if earlier and earlier.is_running:
        raise InputError(f"{name} is still running", f"Choose another name, or run `envbuild stop {name}`.")
    if earlier is None and containers_of(tools).is_taken(name):
        raise InputError(f"'{name}' is taken by a container that is not your run", "Choose another name.")


def release_name(name: str, tools: Tools) -> None:
    """Remove the ended run of this name, and save its log."""
    earlier = _runs_by_name(tools).get(name)
    if earlier and not earlier.is_running:
        now = datetime.datetime.now()
        path = data_folder() / "logs" / f"{name}-{now:%Y%m%d-%H%M%S}-{earlier.id[:12]}.log"
        with staged(path) as scratch, scratch.open("wb") as file:
            file.writelines(containers_of(tools).log(earlier))
        containers_of(tools).remove(earlier)
        tools.progress.result(f"The log of the earlier {name} is now in {path}")


def _runs_by_name(tools: Tools) -> dict[str, Container]:
    return {container.name: container for container in containers_of(tools).all()}
