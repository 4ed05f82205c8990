import shlex

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from envbuild.core.errors import InputError
from envbuild.core.remedies import (
    AddApt,
    AddConda,
    AddExtension,
    AddPackage,
    Constrain,
    Exclude,
    Override,
    Patch,
    SetKey,
)
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile, shipped_profiles

GIT = "https://example.org/kernels.git"
# Each remedy comes with a test of the profile that it has edited.
REMEDIES = [
    (AddPackage("einops>=0.4"), lambda profile: "einops>=0.4" in profile.packages),
    (Constrain("h5py<3,>=2"), lambda profile: "h5py<3,>=2" in profile.constraints + profile.packages),
    (Override("six==1.16.0"), lambda profile: "six==1.16.0" in profile.overrides),
    (Exclude("sklearn"), lambda profile: "sklearn" in profile.exclude),
    (AddApt("libegl1 libsm6"), lambda profile: {"libegl1", "libsm6"} <= set(profile.apt)),
    (AddConda("gxx=11"), lambda profile: "gxx=11" in profile.conda),
    (AddExtension("torch-scatter"), lambda profile: profile.extensions[-1].package == "torch-scatter"),
    (AddExtension("models/ops", place="path"), lambda profile: profile.extensions[-1].path == "models/ops"),
    (
        AddExtension(GIT, place="git", subdirectory="a"),
        lambda profile: profile.extensions[-1].subdirectory == "a",
    ),
    (SetKey("3.10", key="python"), lambda profile: profile.python == "3.10"),
    (SetKey("true", key="compilers"), lambda profile: profile.compilers is True),
    (SetKey("11.8", key="cuda.version"), lambda profile: profile.cuda.version == "11.8"),
    (SetKey("7.5;8.0+PTX", key="env.ARCH"), lambda profile: profile.env["ARCH"] == "7.5;8.0+PTX"),
    (
        Patch("b # c", file="a.py", replace='x: "y"\n'),
        lambda profile: profile.patches[-1].replace == 'x: "y"\n',
    ),
]
LAYOUTS = {
    "bare": "framework: jax",
    "blocks": (
        "# top\n---\nframework: jax  # pinned\n\npython: 3.9\ncuda: 12\n# on packages\npackages:\n"
        "  # first\n  - tqdm   # bars\n\n  - 'absl-py'\n  # - unused\n\n# on env\nenv:\n    A: b  # letter\n"
        "patches:\n  - file: b.py\n    replace: |\n      x\n    with: y\nsetup:\n  - |\n    echo\n    # kept\n\n...\n"
    ),
    "flow": "framework: jax\npackages: [tqdm,  # bars\n  absl-py,]  # two\napt: []\nenv: {}\ncuda: {from: pip}\n",
    "unindented lists": "framework: jax\napt:\n- git  # clones\npackages:\n- tqdm\n",
    "empty keys": "framework: jax\napt:  # none yet\npackages: null\nenv:\npython: ~\n",
    "odd spaces": "framework:\xa0jax\t# pinned\napt:\t[git]\n",
    "margin": "  framework: jax\n  packages:\n    - tqdm\n",
    "json": '{"framework": "jax",\n "packages": ["tqdm"]}\n',
    "windows": "\ufeffpackages: [tqdm]\r\nframework: jax  # pinned\r\napt:\r\n  - git\r\n",
    "aliases": "framework: jax\npackages: &same\n  - tqdm\nconstraints: *same  # again\n",
}


def edited(text, *remedies, loaded=None):
    editor = ProfileEditor(text, loaded)
    for remedy in remedies:
        remedy.apply(editor, "why")
    return editor.text


@pytest.fixture
def load(write):
    return lambda text: load_profile(str(write("p.yaml", text))).profile


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("remedy", "holds"), REMEDIES, ids=lambda case: getattr(case, "value", ""))
def test_a_remedy_changes_its_key_alone_and_keeps_comments(remedy, holds, layout, load):
    text = LAYOUTS[layout]
    after = edited(text, remedy)
    assert holds(load(after)), after
    old = load(text).model_dump()
    new = load(after).model_dump()
    assert len([key for key in old if old[key] != new[key]]) == 1
    assert all(line[line.index("#") :] in after for line in text.splitlines() if "#" in line)
    assert len(set(text.splitlines()) - set(after.splitlines())) <= 2
    assert "# why" in after
    assert ("\r\n" in text) == ("\n" not in after.replace("\r\n", ""))
    assert load(edited(after, remedy)) == load(after)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_all_remedies_in_turn(layout, load):
    profile = load(edited(LAYOUTS[layout], *(remedy for remedy, _ in REMEDIES)))
    assert (len(profile.extensions), profile.python, profile.conda) == (3, "3.10", ["gxx=11"])


@pytest.mark.parametrize("name", shipped_profiles())
def test_a_shipped_profile_only_gains_lines(name):
    text = shipped_profiles()[name].read_text()
    after = edited(text, AddConda("gxx=11"))
    assert after.replace("conda:\n  - gxx=11  # why\n", "") == text


@pytest.mark.parametrize(("remedy", "holds"), REMEDIES, ids=lambda case: getattr(case, "value", ""))
def test_the_line_in_words_is_the_same_change(remedy, holds, load):
    assert holds(load(f"framework: jax\n{remedy.profile_line}"))


@pytest.mark.parametrize(
    ("entry", "bound", "result"),
    [
        (
            "packages: ['scipy[a]==1.14; os_name==\"posix\"']",
            "scipy<1.13",
            'scipy[a]<1.13; os_name == "posix"',
        ),
        ("packages: [scipy>=1.9]", "scipy<1.13", "scipy<1.13,>=1.9"),
        ("packages: [SciPy>=1.13]", "scipy<1.13", "SciPy<1.13"),
        ("constraints: [scipy<1.15]", "scipy<1.13", "scipy<1.13"),
        ("constraints: [scipy<1.10]", "scipy>=1.12", "scipy>=1.12"),
        ("overrides: [scipy==1.14]", "scipy<1.13", "scipy<1.13"),
    ],
)
def test_a_bound_never_contradicts_the_profile(entry, bound, result, load):
    profile = load(edited(f"framework: jax\n{entry}\n", Constrain(bound)))
    assert profile.packages + profile.constraints + profile.overrides == [result]


def test_a_bound_on_the_framework_goes_to_its_key(load):
    assert (
        load(edited("framework: jax[cuda12]==0.5\n", Constrain("jax<0.4.24"))).framework
        == "jax[cuda12]<0.4.24"
    )
    assert load(edited("framework: torch\n", Constrain("jax<0.4.24"))).constraints == ["jax<0.4.24"]


def test_a_pin_in_a_requirements_file_gives_way(load, write):
    write("requirements.txt", "scipy==1.14\n")
    text = "framework: jax\nrequirements: [requirements.txt]\n"
    assert load(edited(text, Constrain("scipy<1.13"), loaded=load(text))).packages == ["scipy<1.13"]


@pytest.mark.parametrize(
    ("packages", "left"),
    [
        ("[a, torch_scatter==2.1.2, b]", "[a, b]"),
        ("[a, torch_scatter==2.1.2]", "[a]"),
        ("\n  # one\n  - torch_scatter==2.1.2\n  # two\n  - a", "\n  # one\n  # two\n  - a"),
    ],
)
def test_a_package_that_becomes_an_extension_takes_its_pin_along(packages, left):
    after = edited(f"framework: torch\npackages: {packages}\n", AddExtension("torch-scatter"))
    assert after == f"framework: torch\npackages: {left}\nextensions:\n  - torch_scatter==2.1.2  # why\n"


def test_a_repository_that_becomes_an_extension_keeps_its_revision(load):
    text = f"framework: torch\npackages: ['git+{GIT}@v1#subdirectory=a']\n"
    profile = load(
        edited(text, AddExtension("https://example.org/other", place="git", distribution="kernels"))
    )
    assert (profile.packages, profile.extensions[0].model_dump(exclude_defaults=True)) == (
        [],
        {"git": GIT, "rev": "v1", "subdirectory": "a"},
    )


def test_a_misnamed_package_is_replaced(load):
    after = edited("framework: jax\npackages: [cv2]\n", AddPackage("opencv-python", instead_of="cv2"))
    assert load(after).packages == ["opencv-python"]


def test_an_extension_is_listed_once(load):
    text = "framework: torch\nextensions: [{package: mmcv==2.1.0, env: {A: b}}]\n"
    assert edited(text, AddExtension("mmcv")) == text


def test_a_key_that_drops_what_it_inherits_is_left_to_a_person():
    with pytest.raises(InputError, match="apt: null"):
        edited("extends: base\napt: null\n", AddApt("git"))


@given(st.text(min_size=1), st.text())
def test_any_text_stays_text(text, why):
    editor = ProfileEditor("framework: jax\n")
    Patch(text, file="a.py", replace=text).apply(editor, why)
    data = yaml.safe_load(editor.text)
    assert data == {"framework": "jax", "patches": [{"file": "a.py", "replace": text, "with": text}]}


def test_json_and_commands():
    assert SetKey("egl", key="env.MUJOCO_GL").as_json() == {
        "action": "set",
        "key": "env.MUJOCO_GL",
        "value": "egl",
    }
    assert AddExtension("ops", place="path").as_json() == {
        "action": "add-extension",
        "value": {"path": "ops"},
    }
    assert shlex.split(Constrain("numpy<2").command) == ["pip", "install", "numpy<2"]
    assert AddExtension(GIT, place="git", subdirectory="a").command.endswith(f"'git+{GIT}#subdirectory=a'")
