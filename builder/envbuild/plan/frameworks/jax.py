from envbuild.catalog.schema import Build
from envbuild.core.versions import v
from envbuild.machine.settings import JAX_INDEX
from envbuild.plan.frameworks.base import Framework, OwnIndex, extra
from envbuild.plan.stack import Stack


class Jax(Framework):
    name = "jax"
    binary_package = "jaxlib"

    def requirements(self, stack: Stack) -> list[str]:
        index = self.own_index(stack)
        pins = [f"jax=={stack.version}", f"jaxlib=={index.version if index else stack.binary.version}"]
        if stack.build and not index:
            plugin = f"jax-{stack.build.name}"
            pins.append(f"{plugin}{extra(stack)}=={stack.binary.version}")
            pins.append(f"{plugin.replace('plugin', 'pjrt')}=={stack.binary.version}")
        return pins

    def own_index(self, stack: Stack) -> OwnIndex | None:
        build = stack.build
        if not (build or stack.binary).own_index:
            return None
        folder = build.name.partition(".")[0] if build else "nocuda"
        return OwnIndex(
            url=f"{JAX_INDEX}/{'jax_cuda_releases' if build else 'jax_releases'}.html",
            is_flat=True,
            package="jaxlib",
            release=stack.binary.version,
            build=build.name if build else None,
            companions=(),
            folder_url=f"{JAX_INDEX}/{folder}",
            stack=stack,
            naming=self.wheel_tags(stack.platform),
            needs=self.dependencies(stack.binary),
        )

    def presumed_build(self, version: str, cuda: str) -> Build:
        build = super().presumed_build(version, cuda)
        return build.model_copy(update={"name": f"cuda{v(cuda).major}-plugin"})
