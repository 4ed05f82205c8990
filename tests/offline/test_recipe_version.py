"""An image's tag holds the recipe's version, and not its text. So a change to the recipe must raise it."""

import ast
import io
import re
import tokenize
from pathlib import Path

from envbuild.core.digests import digest
from envbuild.lock.store import beside, read_lock
from envbuild.machine.files import shipped
from envbuild.machine.settings import Settings
from envbuild.profile.load import load_profile
from envbuild.render.definition import Base, definition_folder
from envbuild.render.dockerfile import dockerfile
from envbuild.render.recipe import RECIPE_VERSION, recipe_for
from envbuild.render.support_files import support_files

# Add a row for each new version. Never change the row of one that has been released.
FINGERPRINTS = {1: "33c112f0a330ab92", 2: "187416a864f6ceaa", 3: "307fb7dede603064"}
SAMPLES = sorted((Path(__file__).parents[1] / "data").glob("*/profile.yaml"))
OWN_STEPS = {"apt": ["git"], "setup": ["make"], "source": ["any"], "patches": ["any"]}


def without_comments(name, text):
    lines = text.split("\n")
    if name.endswith(".py"):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                lines[node.lineno - 1 : node.end_lineno] = [""] * (node.end_lineno - node.lineno + 1)
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                lines[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
    return [line.rstrip() for line in lines if not re.match(r"\s*(#(?!!)|$)", line)]


def fingerprint():
    texts = []
    for path in SAMPLES:
        profile = load_profile(str(path)).profile
        lock = read_lock(beside(path))
        for keys in ({}, OWN_STEPS):
            recipe = recipe_for("sample", profile.model_copy(update=keys), lock)
            bases = {image: Base("docker", image) for image in recipe.images}
            # Apptainer's definition, with its steps and every script that either engine runs.
            files = definition_folder(recipe, support_files(recipe, "channel"), bases, {}).entries
            texts += [
                (name, without_comments(name, data.decode()))
                for name, data in sorted(files.items())
                # envbuild brings its own probe to every check, so an image with an older one is not outdated.
                if "/probe/" not in name
            ]
            texts += [
                without_comments("", dockerfile(recipe, Settings(), buildkit)) for buildkit in (False, True)
            ]
    # The samples have no extensions and no editable packages.
    for pattern in (
        "steps/compile.j2",
        "steps/editables.j2",
        "steps/extensions.j2",
        "steps/in-place.j2",
        "steps/build-packages.j2",
        "scripts/*.py",
    ):
        for path in sorted(shipped("dockerfiles").glob(pattern)):
            texts.append(without_comments(path.name, re.sub(r"\{#.*#\}", "", path.read_text())))
    return digest(texts)


def test_the_version_changes_when_the_recipe_does():
    assert FINGERPRINTS.get(RECIPE_VERSION) == fingerprint(), "raise RECIPE_VERSION, and add its row"


def test_comments_are_no_part_of_the_recipe_and_code_is():
    plain = without_comments("a.py", "def f():\n    return '#'\n")
    assert without_comments("a.py", '"""A\nB."""\ndef f():\n    # Why.\n    return \'#\'  # So.\n') == plain
    assert without_comments("a.py", "def f():\n    return '# '\n") != plain
