"""Renders the Jinja templates and gathers the files that they copy."""

import json
import re
from functools import cache
from pathlib import Path, PurePosixPath

import jinja2

from envbuild import catalog
from envbuild.errors import InputError
from envbuild.files import read_text, shipped
from envbuild.lock.model import EnvironmentName, Lock
from envbuild.lock.store import lock_text
from envbuild.plan.model import Plan
from envbuild.profile.schema import Profile
from envbuild.render import quoting
from envbuild.render.context import Context
from envbuild.render.layers import apt_layers, wheel_layers
from envbuild.render.wheel_lists import add_wheel_lists
from envbuild.settings import Settings, without_login
from envbuild.versions import minor

PROBE = Path(__file__).resolve().parents[1] / "probe"


def render(profile: Profile, lock: Lock, settings: Settings, channel: str) -> Context:
    """`channel` is the URL of conda-forge, or of its mirror."""
    settings, channel = settings.for_images(), without_login(channel)
    context = python_context(profile, lock, settings, channel)
    if "cuda" in lock.conda:
        _add_conda_list(context, lock, "cuda", channel)
    layers = wheel_layers(profile, lock)
    add_wheel_lists(context, lock, layers, settings)
    _add_source(context, profile, lock)
    _add_patches(context, profile)
    _add_probe(context, profile, lock)
    # Only BuildKit runs stages side by side.
    side_stages = [layer for layer in layers if layer.can_install_apart and settings.builder == "buildx"]
    values = _values(profile, lock, settings) | {"layers": layers, "side_stages": side_stages}
    context.add_text("Dockerfile", _templates().get_template("Dockerfile.j2").render(values))
    return context


def python_context(profile: Profile, lock: Lock, settings: Settings, channel: str) -> Context:
    """The image's first layers alone, in which the resolver may build sdists."""
    settings, channel = settings.for_images(), without_login(channel)
    context = Context()
    context.add_text(
        "bootstrap/online", _templates().get_template("scripts/online.j2").render(settings=settings)
    )
    for name in ("install_wheels.py", "link-cuda", "envbuild-smoke"):
        context.add_text(f"bootstrap/{name}", _script(name))
    _add_conda_list(context, lock, "tools", channel)
    _add_conda_list(context, lock, "python", channel)
    dockerfile = _templates().get_template("python.Dockerfile.j2")
    context.add_text("Dockerfile", dockerfile.render(_values(profile, lock, settings), side_stages=[]))
    return context


def image_tag(name: str, profile: Profile, lock: Lock) -> str:
    """From the inputs alone: rendered as if there were no mirrors."""
    repository = re.sub(r"[^a-z0-9]{2,}|[^a-z0-9.-]", "-", name.lower()).strip(".-") or "profile"
    return f"envbuild/{repository[:100]}:{render(profile, lock, Settings(), 'conda-forge').digest()[:12]}"


def _values(profile: Profile, lock: Lock, settings: Settings) -> dict[str, object]:
    plan = lock.plan
    tag = catalog.image_tag(plan.base_image)
    early_apt, late_apt = apt_layers(profile, lock)
    return {
        "profile": profile,
        "lock": lock,
        "plan": plan,
        "base_image": settings.image(plan.base_image),
        "toolkit_image": plan.toolkit_image and settings.image(plan.toolkit_image),
        "base_cuda": minor(tag["cuda"]) if tag else None,
        "early_apt": early_apt,
        "late_apt": late_apt,
        "env": _environment(profile, plan),
        "secret": "--mount=type=secret,id=netrc " * (settings.builder == "buildx"),
    }


def _environment(profile: Profile, plan: Plan) -> dict[str, str]:
    gpus = {"NVIDIA_VISIBLE_DEVICES": "all", "NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
    env = (
        (gpus if plan.cuda else {})
        | ({"PYTHONPATH": "/src"} if profile.source else {})
        | plan.env
        | profile.env
    )
    if "XLA_FLAGS" in plan.env and "XLA_FLAGS" in profile.env:
        env["XLA_FLAGS"] = f"{plan.env['XLA_FLAGS']} {profile.env['XLA_FLAGS']}"
    return env


def _add_conda_list(context: Context, lock: Lock, name: EnvironmentName, channel: str) -> None:
    lines = [f"{channel}/{package.file}#sha256:{package.sha256}" for package in lock.conda[name].packages]
    context.add_text(
        f"{'' if name == 'cuda' else 'bootstrap/'}{name}.txt", "\n".join(["@EXPLICIT", *lines, ""])
    )


def _add_source(context: Context, profile: Profile, lock: Lock) -> None:
    checkouts = iter(lock.source)
    for entry in profile.source:
        folder = str(PurePosixPath("src", entry.into))
        if entry.path is None:
            context.checkouts.append((folder, next(checkouts)))
            continue
        before = dict(context.files)
        context.add_folder(folder, entry.path)
        if context.files == before:
            raise InputError(f"{entry.path} has no files that are not ignored", "Check its ignore files.")


def _add_patches(context: Context, profile: Profile) -> None:
    if not profile.patches:
        return
    patches = []
    for patch in profile.patches:
        entry = patch.model_dump(mode="json", by_alias=True, exclude_none=True)
        if patch.diff:
            entry.update(diff=read_text(patch.diff).rstrip("\n") + "\n", name=patch.diff.name)
        patches.append(entry)
    context.add_text("patches/patches.json", json.dumps(patches, indent=1))
    context.add_text("patches/apply_patches.py", _script("apply_patches.py"))


def _add_probe(context: Context, profile: Profile, lock: Lock) -> None:
    for module in sorted(PROBE.glob("*.py")):
        context.add_text(f"smoke/probe/{module.name}", read_text(module))
    scripts = [f"checks/{number}/{path.name}" for number, path in enumerate(profile.smoke.scripts)]
    for name, path in zip(scripts, profile.smoke.scripts, strict=True):
        context.add_text(f"smoke/{name}", read_text(path))
    wanted = {"framework": lock.plan.framework.name, "imports": profile.smoke.imports, "scripts": scripts}
    context.add_text("smoke/smoke.json", json.dumps(wanted | {"cuda": lock.plan.cuda}, indent=1))
    context.add_text("smoke/lock.yaml", lock_text(lock))


def _script(name: str) -> str:
    return read_text(shipped("dockerfiles") / "scripts" / name)


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("dockerfiles")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        word=quoting.word, string=quoting.string, shell=quoting.shell, argv=quoting.argv
    )
    return environment
