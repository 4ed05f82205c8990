"""Coming back to a container that `run` started."""

import datetime
import shutil

from envbuild.core.errors import InputError, OutsideError, did_you_mean
from envbuild.engine.protocols import Container, Containers
from envbuild.engine.tools import Tools
from envbuild.machine.files import staged
from envbuild.machine.places import data_folder


def containers_of(tools: Tools) -> Containers:
    if tools.engine.containers is None:
        raise InputError(
            f"named and detached runs need Docker, and the engine here is {tools.engine.program}",
            "Use tmux, or submit a job: `envbuild export slurm`.",
        )
    return tools.engine.containers


def require_client(tools: Tools) -> None:
    if shutil.which(program := tools.engine.program) is None:
        raise OutsideError(
            f"this needs the {program} command, which is not on PATH", "Install the engine's client."
        )


def named(name: str, tools: Tools) -> Container:
    own = {each.name: each for each in containers_of(tools).all()}
    if name not in own:
        raise InputError(
            f"you have no container named '{name}' that envbuild started",
            f"{did_you_mean(name, own)}`envbuild ps` lists them.",
        )
    return own[name]


def running(name: str, tools: Tools) -> Container:
    container = named(name, tools)
    if not container.is_running:
        fix = f"`envbuild logs {name}` shows what it printed, and `envbuild shell` starts a new one."
        raise InputError(f"{name} is not running: {container.status}", fix)
    return container


def require_free_name(name: str, tools: Tools) -> None:
    """A name is free again once the user's run of that name has ended."""
    containers = containers_of(tools)
    earlier = next((each for each in containers.all() if each.name == name), None)
    if earlier and earlier.is_running:
        raise InputError(f"{name} is still running", f"Choose another name, or run `envbuild stop {name}`.")
    if earlier is None and containers.is_taken(name):
        raise InputError(
            f"a container that is not one of your runs is named '{name}'", "Choose another name."
        )


def release_name(name: str, tools: Tools) -> None:
    """Removes the ended run of that name, and keeps its log."""
    containers = containers_of(tools)
    for earlier in (each for each in containers.all() if each.name == name and not each.is_running):
        path = (
            data_folder() / "logs" / f"{name}-{datetime.datetime.now():%Y%m%d-%H%M%S}-{earlier.id[:12]}.log"
        )
        with staged(path) as scratch, scratch.open("wb") as file:
            file.writelines(containers.log(earlier))
        containers.remove(earlier)
        tools.progress.result(f"The log of the earlier {name} is now in {path}")
