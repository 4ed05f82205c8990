import datetime
from pathlib import Path

import jsonschema
import pytest
import yaml

from envbuild.core.errors import InputError
from envbuild.profile.json_schema import json_schema
from envbuild.profile.load import load_profile, shipped_profiles

PLAIN = (
    "description: café\nframework: jax\npython: 3.10\ntarget: {gpu: 8.6, driver: 470.10}\nas_of: 2024-02-07\n"
)


def refusal(path):
    with pytest.raises(InputError) as caught:
        load_profile(str(path))
    return f"{caught.value.message} | {caught.value.fix}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_values_are_read_as_typed_however_the_file_was_saved(write, encoding, newline):
    profile = load_profile(str(write("p.yaml", PLAIN.replace("\n", newline).encode(encoding)))).profile
    assert (profile.description, profile.python, profile.as_of) == ("café", "3.10", datetime.date(2024, 2, 7))
    assert (profile.target.gpu, profile.target.driver) == (["8.6"], "470.10")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("pakages: [a]", 2, "Did you mean 'packages'?"),
        ("target:\n  drivr: 470", 3, "Did you mean 'driver'?"),
        ("source: {git: a, revv: b}", 2, "Did you mean 'rev'?"),
        ("patches:\n- {diff: a}\n- {file: a, replace: b,\n   wiht: c}", 5, "Did you mean 'with'?"),
        ("packages: numpy", 2, "Did you mean `packages: [numpy]`?"),
        ("python: [3.8]", 2, "Write a single value"),
        ("compilers: maybe", 2, "true or false"),
        ("cuda: {from: cnda}", 2, "Did you mean 'conda'?"),
        ("cuda: eleven", 2, "Write it like 11.4"),
        ("python: 3.8\npython: 3.9", 3, "duplicate key 'python'"),
        ("python: 3.6", 2, "3.7 or later"),
        ("packages:\n- numpy\n- scipy=1.2", 4, "Use == for a pin"),
        ("packages: ['a @ https://me:secret@example.org/a.whl']", 2, "credentials"),
        ("as_of: 07/02/2024", 2, "2024-02-07"),
        ('env:\n  A: "x\\nRUN y"', 3, "line break"),
        ("env:\n  A B: x", 3, "variable name"),
        ("env: {PATH: '/x:$PATH'}", 2, "not expanded"),
        ("conda:\n- jq\n- ffmpeg=>6", 4, "'ffmpeg=>6'"),
        ("conda: ['bioconda::samtools']", 2, "conda-forge"),
        ("apt: ['vim; reboot']", 2, "apt package"),
        ('base_image: "a\\nRUN b"', 2, "image name"),
        ("source: {path: ., into: ../etc}", 2, "'../etc'"),
        ("source: {path: nowhere}", 2, "/nowhere"),
        ("source: {git: --upload-pack=x}", 2, "git URL"),
        ("patches: [{file: /etc/passwd, replace: a, with: b}]", 2, "'/etc/passwd'"),
        ("patches: [{file: a, replace: b}]", 2, "go together"),
        ("env:\n\tA: b", 3, "spaces, not tabs"),
        ("extends: k80-cuda11.4-tf2.1", 2, "Did you mean 'k80-cuda11.4-tf2.11'?"),
        ("extends: p.yaml", 2, "cycle: p.yaml -> p.yaml"),
    ],
)
def test_bad_input_names_file_line_and_fix(write, text, line, words):
    path = write("p.yaml", f"framework: jax\n{text}\n")
    message = refusal(path)
    assert message.startswith(f"{path}:{line}: ")
    assert words in message


def test_framework_is_required_and_must_be_known(write):
    assert "'framework' is missing" in refusal(write("p.yaml", ""))
    assert "Did you mean 'tensorflow'?" in refusal(write("p.yaml", "framework: tensorflw"))


def test_a_cycle_through_several_files_is_shown(write):
    write("b.yaml", "extends: a.yaml")
    assert "a.yaml -> b.yaml -> a.yaml" in refusal(write("a.yaml", "extends: b"))


def test_nested_aliases_are_refused_before_they_fill_memory(write):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "Remove the nested aliases" in refusal(write("p.yaml", "\n".join(["k0: &k0 x", *levels])))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[" * 10**6, "p.yaml:2: more than 20 levels"),
        ("[" + "a," * 10**6 + "]", "100,000 values"),
        ("a" * 5 * 2**20, "larger than 4 MiB"),
        ("{<<: {A: b}}", "p.yaml:2: YAML's merge key"),
    ],
    ids=["deep", "wide", "large", "merge"],
)
def test_yaml_past_a_limit_is_refused(write, text, words):
    assert words in refusal(write("p.yaml", f"framework: jax\nenv: {text}"))


def test_extends_has_a_depth_limit(write):
    paths = [
        write(f"{level}.yaml", f"extends: {level - 1}.yaml" if level else "framework: jax")
        for level in range(22)
    ]
    assert load_profile(str(paths[20])).profile.framework == "jax"
    assert "more than 20 deep" in refusal(paths[21])


@pytest.mark.parametrize(("depth", "width"), [(11, 1), (9, 20)])
def test_includes_that_go_too_deep_or_multiply_are_refused_and_init_reads_each_once(
    envbuild, write, depth, width
):
    for level in range(depth):
        write(f"code/{level or 'requirements'}.txt", "jax==0.4.30\n" + f"-r {level + 1}.txt\n" * width)
    write(f"code/{depth}.txt", "six")
    assert ("10 levels" if depth > 10 else "1,000 includes") in refusal(
        write("p.yaml", "framework: jax\nrequirements: [code/requirements.txt]")
    )
    made = envbuild("init", "code", "--gpu", "a100", "--json")
    assert (
        ("packages" in yaml.safe_load(made.json["profile"]))
        == (depth <= 10)
        == ("nested too deeply" not in made.out)
    )


def test_a_requirements_line_of_megabytes_is_read(write):
    write("r.txt", "six" + " " * 10**6 + " \\\n" * 10**5 + "==1.0")
    (package,) = load_profile(str(write("p.yaml", "framework: jax\nrequirements: [r.txt]"))).profile.packages
    assert package.split() == ["six", "==1.0"]


def test_extends_merges_maps_replaces_packages_by_name_and_appends_lists(write):
    write(
        "base/parent.yaml",
        "framework: jax\ncuda: {version: 11.3, from: image}\ntarget: {gpu: k80, driver: 470}\npython: 3.9\n"
        "packages: [Foo_Bar==1, baz]\napt: [git]\nenv: {A: a, B: b, C: c}\nsource: {path: .}\ncommand: one\n",
    )
    child = write(
        "child.yaml",
        "extends: base/parent.yaml\ncuda: 11.6\ntarget: {gpu: v100}\npython: null\npackages: [foo-bar==2]\n"
        "apt: [vim]\nenv: {B: new, C: null}\nconstraints:\ncommand: [two]\n",
    )
    profile = load_profile(str(child)).profile
    assert (profile.cuda.version, profile.cuda.origin) == ("11.6", "image")
    assert (profile.target.gpu, profile.target.driver, profile.python) == (["v100"], "470", None)
    assert (profile.packages, profile.apt, profile.command) == (
        ["baz", "foo-bar==2"],
        ["git", "vim"],
        ["two"],
    )
    assert profile.env == {"A": "a", "B": "new"}
    assert profile.source[0].path == child.parent / "base"


def test_extends_replaces_a_conda_package_however_it_is_written(write):
    write("parent.yaml", "framework: jax\nconda: ['ffmpeg 6.* gpl*', 'gxx_linux-64>=11,<12', jq]")
    child = write("child.yaml", "extends: parent.yaml\nconda: [ffmpeg=7, gxx_linux-64]")
    assert load_profile(str(child)).profile.conda == ["jq", "ffmpeg=7", "gxx_linux-64"]


def test_requirements_files_are_read_as_pip_reads_them(write):
    write("deps/more.txt", "tqdm>=4 ; python_version >= '3.7'".encode("utf-16"))
    write("deps/caps.txt", "scipy<1.13")
    write(
        "deps/all.txt",
        "# comment\r\n-r more.txt\r\n--constraint=caps.txt\r\n"
        "numpy==1.26.3 \\\r\n  --hash=sha256:00  # why\r\nsix==1.0\r\n"
        "-f https://storage.googleapis.com/jax-releases/jax_cuda_releases.html\r\n"
        "-e git+https://example.org/x.git@main#egg=lab&subdirectory=py\r\ngit+https://example.org/CLIP.git",
    )
    profile = load_profile(
        str(write("p.yaml", "framework: jax\nrequirements: [deps/all.txt]\npackages: [six]"))
    ).profile
    assert profile.packages == [
        "tqdm>=4 ; python_version >= '3.7'",
        "numpy==1.26.3",
        "lab @ git+https://example.org/x.git@main#subdirectory=py",
        "CLIP @ git+https://example.org/CLIP.git",
        "six",
    ]
    assert profile.constraints == ["scipy<1.13"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("-e .", "`source`"),
        ("-r r.txt", "includes itself"),
        ("-i https://example.org", "`indexes`"),
        ("a=1", "=="),
    ],
)
def test_a_bad_requirements_line_is_named(write, line, words):
    listing = write("r.txt", f"numpy\n{line}")
    message = refusal(write("p.yaml", "framework: jax\nrequirements: [r.txt]"))
    assert message.startswith(f"{listing}:2: ")
    assert words in message


@pytest.mark.parametrize("name", shipped_profiles())
def test_the_json_schema_accepts_each_shipped_profile(name):
    data = yaml.safe_load(Path(shipped_profiles()[name]).read_text())
    jsonschema.validate(
        {key: str(value) if key == "as_of" else value for key, value in data.items()}, json_schema()
    )


@pytest.mark.parametrize(
    "data", [{}, {"framework": "jax", "pakages": []}, {"framework": "jax", "cuda": {"from": "x"}}]
)
def test_the_json_schema_rejects_mistakes(data):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, json_schema())


def test_a_joined_emoji_is_text(write):
    text = "\U0001f468\u200d\U0001f52c"
    assert (
        load_profile(str(write("p.yaml", f"framework: jax\ndescription: {text}"))).profile.description == text
    )
