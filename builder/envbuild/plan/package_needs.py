"""Works out what a profile's packages need in the image, beyond what they and the framework declare."""

from collections.abc import Iterable, Mapping

from envbuild import catalog
from envbuild.catalog import distributions
from envbuild.catalog.cuda_libraries import Need, needs_of, toolkit_extra, wheel_of
from envbuild.core.platforms import Platform
from envbuild.core.versions import v
from envbuild.host import Host
from envbuild.plan.frameworks import FRAMEWORKS
from envbuild.plan.frameworks.base import is_within
from envbuild.plan.model import Plan

# sm_70 is the V100. Clusters of older GPUs seldom train across nodes.
_OLDEST_SM_WITH_INFINIBAND = 70


def lacking_libraries(plan: Plan, versions: Mapping[str, str]) -> list[Need]:
    """Return the CUDA libraries that these packages load, but that no package and no base image provides."""
    framework = FRAMEWORKS[plan.framework.name]
    base = catalog.image_tag(plan.base_image)
    release = plan.framework.version
    has_full_toolkit = (
        plan.cuda_from != "pip"
        or (base is not None and base["flavour"] != "base")
        or (plan.platform is Platform.ARM64 and is_within(release, framework.on_arm.holds_cuda))
    )
    if plan.cuda is None or has_full_toolkit:
        return []
    bundled = {name for name, releases in framework.table.bundled.items() if is_within(release, releases)}
    return [
        need
        for need in needs_of(versions, plan.cuda)
        if need.library not in bundled and wheel_of(need.library, plan.cuda) not in versions
    ]


def library_wheels(plan: Plan, versions: Mapping[str, str]) -> list[str]:
    """Return a requirement for the missing CUDA libraries. Return none before CUDA 11, which has no wheels."""
    lacking = lacking_libraries(plan, versions)
    if not lacking or plan.cuda is None:
        return []
    cuda = v(plan.cuda)
    # CUDA libraries work across minor versions, so use the first toolkit from this version on that is on PyPI.
    published = (
        row.wheels
        for row in catalog.cuda().toolkits
        if row.wheels and v(row.version).major == cuda.major and v(row.version) >= cuda
    )
    toolkit = versions.get("cuda-toolkit") or next(published, None)
    extras = sorted({extra for need in lacking if (extra := toolkit_extra(need.library))})
    return [f"cuda-toolkit[{','.join(extras)}]=={toolkit}"] if toolkit else []


def library_conda_specs(plan: Plan, versions: Mapping[str, str]) -> list[str]:
    """Return a spec for conda-forge's toolkit if CUDA libraries are missing and that CUDA has no wheels."""
    is_needed = plan.cuda and v(plan.cuda).major < 11 and lacking_libraries(plan, versions)
    return [f"cudatoolkit={plan.cuda}"] if is_needed else []


def builds_for_other_cuda(plan: Plan, names: Iterable[str]) -> dict[str, str]:
    """Map each package that is built for the wrong major version of CUDA to the variant that matches the plan."""
    major = v(plan.cuda).major if plan.cuda else None
    return {
        name: variant
        for name in names
        if major and distributions.named(name).for_cuda not in (None, major)
        for variant in distributions.variants(name)
        if distributions.named(variant).for_cuda == major
    }


def infiniband_packages(plan: Plan, target: Host) -> list[str]:
    """Return the apt packages with which NCCL uses InfiniBand, if the target may be in a cluster.

    A target that is given only as a compute capability may be a data-center GPU, so it counts too.
    """
    in_cluster = any(
        card.kind in ("datacenter", None) and card.sm >= _OLDEST_SM_WITH_INFINIBAND for card in target.cards
    )
    return list(catalog.cuda().packages.infiniband) if plan.cuda and in_cluster else []


def driver_capabilities(names: Iterable[str]) -> str:
    """Return NVIDIA_DRIVER_CAPABILITIES, which decides which of the driver's libraries a container gets."""
    extra = {capability for name in names for capability in distributions.named(name).driver_capabilities}
    return ",".join(["compute", "utility", *sorted(extra)])


def build_variables(env: Mapping[str, str]) -> dict[str, str]:
    """Return those variables of a profile's `env` that are also set while its extensions are compiled."""
    return {name: value for name, value in env.items() if name in catalog.cuda().packages.build_variables}
