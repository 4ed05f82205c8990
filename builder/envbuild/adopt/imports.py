"""Compares what the code imports with what is declared. Nothing is ever installed by an import's name."""

from dataclasses import dataclass
from pathlib import Path

from envbuild.adopt.code import Import
from envbuild.adopt.usage import Usage
from envbuild.catalog import distributions
from envbuild.findings import Finding

# Each is a process of its own in the smoke test.
MOST_SMOKE_IMPORTS = 15


@dataclass(frozen=True)
class Imports:
    usage: Usage
    packages: set[str]
    framework: str

    def is_declared(self, module: str) -> bool:
        plain = module.replace("_", "-").lower()
        names = distributions.providers(module) or (plain, f"py{plain}", f"python-{plain}", f"{plain}-py")
        brought = (name for package in self.packages for name in distributions.named(package).brings)
        return module in (*brought, self.framework, *distributions.repositories().always_there) or bool(
            self.packages & set(names)
        )

    def _undeclared(self, path: Path) -> list[Import]:
        outside = self.usage.outside(path)
        return [
            each
            for each in outside
            if not each.is_optional and not self.is_declared(each.name.partition(".")[0])
        ]

    def findings(self) -> list[Finding]:
        places: dict[str, str] = {}
        for path in self.usage.files:
            for each in self._undeclared(path):
                places.setdefault(each.name.partition(".")[0], f"{path}:{each.line}")
        listed = ", ".join(
            f"{name} ({at})" for name, at in places.items() if not self.usage.is_somewhere_local(name)
        )
        fix = (
            "Some may come with other packages. Add the rest to `packages` or `source`, after checking that the "
            "package of that name is the one meant."
        )
        return (
            [Finding("undeclared-import", "warning", f"Imported, and in no file: {listed}.", fix)]
            if listed
            else []
        )

    def for_smoke(self) -> list[str]:
        """The entry point's own, as far as they are known to be there."""
        usage, entry = self.usage, self.usage.entry
        if entry is None:
            return []
        direct = [each for each in usage.modules[entry].imports if not each.is_optional]
        tops = [each.name.partition(".")[0] for each in usage.outside(entry) if not each.is_optional]
        names = [top for top in tops if top != self.framework and self.is_declared(top)]
        for each in direct:
            files = usage.local_files(each, entry)
            module = ".".join(files[-1].with_suffix("").parts).removesuffix(".__init__") if files else ""
            reached = [path for start in files for path in usage.reached_from(start, at_import=True)]
            if (
                module
                and f"{each.name}.".startswith(f"{module}.")
                and not any(map(self._undeclared, reached))
            ):
                names.append(module)
        return [name for name in dict.fromkeys(names) if name.isascii()][:MOST_SMOKE_IMPORTS]
