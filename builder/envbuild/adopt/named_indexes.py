"""Reads the tables in which uv, Poetry, PDM and Pipenv name their package indexes."""

from pathlib import Path
from typing import Any

from envbuild.usercode.lines import PackageIndex, Place


def pypi_url() -> str:
    # Imported late, since it is slow to load and few repositories name an index.
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    return PYPI_SIMPLE_ENDPOINT


class NamedIndexes:
    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        # The indexes that are searched for packages which name no index, in order of priority.
        self.searched: list[PackageIndex] = []
        self._by_name: dict[str, PackageIndex] = {}

    def named(self, name: object) -> PackageIndex | None:
        """Return the index that a package names. One that the file does not define has no URL."""
        if not name:
            return None
        url = pypi_url() if str(name).lower() == "pypi" else ""
        return self._by_name.get(str(name).lower()) or PackageIndex(url, self.place(f'"{name}"'))

    def read_uv(self, uv: dict[str, Any]) -> None:
        for table in tables_in(uv.get("index")):
            self._add(
                table,
                is_searched=not table.get("explicit"),
                replaces_pypi=bool(table.get("default")),
                is_flat=table.get("format") == "flat",
            )
        for key in ("index-url", "extra-index-url", "find-links"):
            urls = uv.get(key, [])
            for url in urls if isinstance(urls, list) else [urls]:
                self._add({"url": url}, replaces_pypi=key == "index-url", is_flat=key == "find-links")

    def read_poetry(self, poetry: dict[str, Any]) -> None:
        tables = tables_in(poetry.get("source"))
        # A primary source turns PyPI off, unless PyPI is listed too.
        has_pypi = any(str(table.get("name")).lower() == "pypi" for table in tables)
        for table in tables:
            priority = table.get("priority", "supplemental" if table.get("secondary") else "primary")
            is_primary = priority in ("primary", "default")
            self._add(table, is_searched=priority != "explicit", replaces_pypi=is_primary and not has_pypi)

    def read_pdm(self, pdm: dict[str, Any]) -> None:
        for table in tables_in(pdm.get("source")):
            is_flat = table.get("type") == "find_links"
            self._add(table, replaces_pypi=table.get("name") == "pypi", is_flat=is_flat)

    def read_pipfile(self, pipfile: dict[str, Any]) -> None:
        # Pipenv searches the first source alone, unless a package names another.
        for position, table in enumerate(tables_in(pipfile.get("source"))):
            self._add(table, is_searched=position == 0, replaces_pypi=position == 0)

    def _add(
        self, table: dict[str, Any], replaces_pypi: bool, is_searched: bool = True, is_flat: bool = False
    ) -> None:
        if url := str(table.get("url", "")):
            index = PackageIndex(url, self.place(url), is_flat, replaces_pypi)
            self._by_name[str(table.get("name")).lower()] = index
            self.searched += [index] if is_searched else []

    def place(self, words: str) -> Place:
        return Place.of_words(self.path, self.text, words)


def tables_in(value: Any) -> list[dict[str, Any]]:
    return [table for table in value if isinstance(table, dict)] if isinstance(value, list) else []
