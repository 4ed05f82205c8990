from envbuild.plan.frameworks.base import Framework, extra
from envbuild.plan.stack import Stack


class TensorFlow(Framework):
    name = binary_package = "tensorflow"

    def requirements(self, stack: Stack) -> list[str]:
        # A CPU-only image uses the same wheel, since other packages depend on tensorflow and not on tensorflow-cpu.
        package = (stack.build and stack.build.package) or self.name
        return [f"{package}{extra(stack)}=={stack.version}"]
