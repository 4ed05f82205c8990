import re
import shlex
from pathlib import Path
from typing import get_args

import click
import pytest

import reference
from envbuild.cli.main import cli
from envbuild.core.causes import Cause
from envbuild.profile.load import load_profile, shipped_profiles

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def found(pattern, languages=None):
    """Each match in the pages, or in their code blocks of these languages, as a test's parameters."""
    matches = []
    for page in PAGES:
        text = page.read_text()
        for part in re.findall(rf"(?s)```(?:{languages})\n(.*?)```", text) if languages else [text]:
            matches += [pytest.param(page, each, id=page.name) for each in re.findall(pattern, part)]
    assert matches, f"no page has {pattern}"
    return matches


def test_what_is_generated_is_current():
    behind = [path.name for path, text in reference.generated().items() if path.read_text() != text]
    assert not behind, "run `make reference`"


@pytest.mark.parametrize(("page", "link"), found(r"\]\((?!https?:)([^)]*)\)"))
def test_links_lead_somewhere(page, link):
    name, _, anchor = link.partition("#")
    headings = re.findall(r"(?m)^#+ (.*)", (page.parent / name if name else page).read_text())
    assert anchor in ["", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)]


@pytest.mark.parametrize(("page", "line"), found(r"(?m)^(?:\$ |.*\| )?envbuild (\w.*)$", "sh|console|text"))
def test_example_commands_use_real_flags(page, line):
    name, *words = shlex.split(line.partition(" -- ")[0].partition("&&")[0], comments=True)
    command = cli.get_command(click.Context(cli), name)
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert {word for word in words if re.match(r"--?\w", word)} <= flags, line


@pytest.mark.parametrize(("page", "text"), found(r"(?ms)\A.*^(?:framework|extends):.*", "yaml"))
def test_example_profiles_load(page, text, write):
    assert load_profile(str(write("p.yaml", text))).profile.framework


def test_every_cause_is_explained():
    table = (ROOT / "docs/reference.md").read_text().partition("## Causes")[2]
    assert set(get_args(Cause)) - set(re.findall(r"`([a-z-]+)`", table)) == set()


def test_every_shipped_profile_says_what_was_run():
    first_cells = re.findall(r"(?m)^\| (`.*?`) \|", (ROOT / "docs/results.md").read_text())
    assert set(shipped_profiles()) <= set(re.findall(r"`(\S+)`", " ".join(first_cells)))


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text()))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_source_names_only_pages_that_exist():
    folders = ("builder", "scripts", "benchmarks", "profiles")
    files = [
        path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".yaml")
    ]
    named = {(path, page) for path in files for page in re.findall(r"\bdocs/[\w-]+\.md", path.read_text())}
    assert named
    assert [(str(path), page) for path, page in named if not (ROOT / page).exists()] == []
