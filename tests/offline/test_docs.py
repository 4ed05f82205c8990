import re
import shlex
from pathlib import Path

import click
import pytest

import reference
from envbuild.cli.main import cli
from envbuild.profile.load import load_profile, shipped_profiles

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_what_is_generated_is_current():
    behind = [path.name for path, text in reference.generated().items() if path.read_text() != text]
    assert not behind, "run `make reference`"


@each_page
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / name if name else page).read_text())
        assert anchor in ["", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)]


@each_page
def test_example_commands_use_real_flags(page):
    for line in re.findall(r"(?m)^(?:\$ |.*\| )?envbuild (\w.*)$", "\n".join(blocks(page, "sh|console"))):
        name, *words = shlex.split(line.partition(" -- ")[0].partition("&&")[0], comments=True)
        command = cli.get_command(click.Context(cli), name)
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if re.match(r"--?\w", word)} <= flags, line


@each_page
def test_example_profiles_load(page, write):
    for text in blocks(page, "yaml"):
        if re.search(r"(?m)^(framework|extends):", text):
            assert load_profile(str(write("p.yaml", text))).profile.framework


def test_every_shipped_profile_says_what_was_run():
    rows = re.findall(r"(?m)^\| `(\S+)` \|", (ROOT / "docs/tested.md").read_text())
    assert set(shipped_profiles()) <= set(rows)


def blocks(page, languages):
    return re.findall(rf"(?s)```(?:{languages})\n(.*?)```", page.read_text())
