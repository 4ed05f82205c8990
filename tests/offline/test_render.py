import json
import re
from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pydantic import ValidationError

from envbuild.core.errors import InputError
from envbuild.lock import model
from envbuild.lock.store import beside, lock_text, read_lock
from envbuild.machine.settings import Settings
from envbuild.profile.load import load_profile, shipped_profiles
from envbuild.profile.schema import Profile
from envbuild.render.context import Context
from envbuild.render.dockerfile import dockerfile
from envbuild.render.own_files import own_files
from envbuild.render.recipe import image_tag, recipe_for
from envbuild.render.support_files import support_files
from envbuild.source.entries import Link

K80 = load_profile("k80-cuda11.4-tf2.11")
LOCK = read_lock(beside(K80.path))


def render(profile, lock, settings, channel):
    recipe = recipe_for("p", profile, lock)
    return SimpleNamespace(
        dockerfile=dockerfile(recipe, settings, for_buildkit=settings.builder == "buildx"),
        files=support_files(recipe, channel).entries,
    )


def rendered(settings=None, **keys):
    profile = Profile.model_validate({**K80.profile.model_dump(by_alias=True, exclude_unset=True), **keys})
    return render(profile, LOCK, settings or Settings(), "https://channel.example.org")


def instructions(text):
    lines = re.sub(r"\\[ \t]*\n", "", text).split("\n")
    return [line for line in lines if line and not line.startswith("#")]


@pytest.mark.parametrize("name", shipped_profiles())
def test_each_shipped_lock_is_current_hashed_and_renders(name):
    loaded = load_profile(name)
    lock = read_lock(beside(loaded.path))
    assert lock.inputs == model.inputs(loaded.profile)
    assert lock_text(lock) == beside(loaded.path).read_text()
    assert all(
        wheel.sha256 or wheel.git or (wheel.no_hash and wheel.name == "jaxlib") for wheel in lock.wheels
    )
    assert f"FROM {lock.plan.base_image}" in instructions(
        render(loaded.profile, lock, Settings(), "c").dockerfile
    )


def test_layers_run_from_least_to_most_often_changed():
    text = rendered(apt=["git"], setup=["make"]).dockerfile
    marks = ["conda-python", "wheels/framework", "wheels/dependencies", "apt-get install", "wheels/packages"]
    marks += ['"make"', "COPY smoke"]
    assert sorted(marks, key=text.index) == marks
    assert "apt-get" not in rendered().dockerfile


def test_system_packages_come_first_where_a_shared_layer_is_built_from_source():
    wheels = [wheel.model_copy(update={"sdist": wheel.name == "wrapt"}) for wheel in LOCK.wheels]
    profile = K80.profile.model_copy(update={"apt": ["gcc"]})
    lock = LOCK.model_copy(update={"wheels": wheels})
    text = render(profile, lock, Settings(builder="buildx"), "c").dockerfile
    assert text.index("apt-get install") < text.index("wheels/dependencies")
    (building,) = [line for line in instructions(text) if "build-packages" in line]
    assert text.index("apt-get install") < text.index(building)
    assert "--mount" not in building


def test_the_frameworks_own_cuda_overwrites_another_frameworks():
    loaded = load_profile("cuda12-jax0.12")
    lock = read_lock(beside(loaded.path))
    nccl = next(wheel for wheel in lock.wheels if wheel.name == "nvidia-nccl-cu12")
    wheels = [*lock.wheels, nccl.model_copy(update={"name": "nvidia-nccl-cu11"})]
    image = render(loaded.profile, lock.model_copy(update={"wheels": wheels}), Settings(), "c")
    assert b"nvidia-nccl-cu11" in image.files["wheels/other-cuda/0.txt"]
    assert image.dockerfile.index("wheels/other-cuda") < image.dockerfile.index("wheels/cuda")


def test_each_large_wheel_has_a_list_of_its_own_and_what_is_built_from_source_is_in_none():
    loaded = load_profile("cuda13-jax0.12")
    lock = read_lock(beside(loaded.path))

    def lists(lock, layer):
        files = render(loaded.profile, lock, Settings(), "c").files
        return [text for name, text in files.items() if re.fullmatch(rf"wheels/{layer}/\d+\.txt", name)]

    large = [text for layer in ("cuda", "cudnn", "framework") for text in lists(lock, layer)]
    assert len(large) == sum(wheel.layer in ("cuda", "framework") for wheel in lock.wheels)
    assert {(text.split()[0], text.count(b"==")) for text in large} == {(b"--require-hashes", 1)}
    assert len(lists(lock, "dependencies")) == 1
    wheels = [wheel.model_copy(update={"sdist": wheel.name == "jax"}) for wheel in lock.wheels]
    downloaded = b"".join(lists(lock.model_copy(update={"wheels": wheels}), "framework"))
    assert (b"\njaxlib==" in downloaded, b"\njax==" in downloaded) == (True, False)


@pytest.mark.parametrize("key", ["compilers", "apt", "conda", "setup"])
def test_tensorflows_headers_stay_wherever_a_compiler_could_come_from(key):
    assert "--headers tensorflow/include" in rendered().dockerfile
    assert "--headers" not in rendered(**{key: key == "compilers" or ["gxx"]}).dockerfile


@given(
    st.text() | st.text("\"\\$\n\r {}#`'RUN"),
    st.sampled_from(["description", "env", "setup", "command", "apt"]),
)
def test_no_value_changes_the_dockerfiles_structure(text, key):
    def shape(value):
        setting = {"env": {"A": value}, "setup": [value], "apt": [value]}.get(key, value)
        return [line.split(" ")[0] for line in instructions(rendered(**{key: setting}).dockerfile)]

    assume(text.strip())
    try:
        assert shape(text) == shape("plain")
    except ValidationError:
        assume(False)


def test_commands_keep_their_text():
    text = 'echo "$HOME" \\\nRUN x'
    assert json.loads(instructions(rendered(command=text).dockerfile)[-1].removeprefix("CMD "))[-1] == text


def test_the_tag_follows_the_inputs(write):
    def tag(lock=LOCK, **keys):
        profile = K80.profile.model_copy(update=keys)
        return image_tag("My Profile", profile, own_files(profile, lock, []).files)

    other_base = LOCK.model_copy(update={"plan": LOCK.plan.model_copy(update={"base_image": "lab/cuda:1"})})
    assert re.fullmatch(r"envbuild/my-profile:[0-9a-f]{12}", tag())
    assert len({tag(), tag(env={"A": "b"}), tag(other_base)}) == 3
    assert tag() == tag(mounts={"/data": "/x"})
    source = Profile(source=[{"path": write("code/a.py", "1").parent}]).source
    before = tag(source=source)
    write("code/a.py", "2")
    assert tag(source=source) != before


def test_mirrors_are_in_no_file_of_the_image_and_credentials_are_not_in_the_folder():
    context = rendered(Settings(base_mirror="hub.example.org", index_url="https://index.example.org/simple"))
    assert context.dockerfile.count("FROM hub.example.org/nvidia/cuda:") == 2
    assert "index=https://index.example.org/simple" in context.dockerfile
    assert "index.example.org" not in "".join(instructions(context.dockerfile))
    assert context.files == rendered().files
    private = Settings(
        index_url="https://me:hunter2@example.org", jax_index="https://example.org/hunter2x9Qk7Lm"
    )
    assert "hunter2" not in rendered(private).dockerfile


def test_images_look_where_gke_mounts_the_driver():
    assert ':/usr/local/nvidia/lib64"' in rendered().dockerfile
    assert 'LD_LIBRARY_PATH="/mine"' in rendered(env={"LD_LIBRARY_PATH": "/mine"}).dockerfile


def test_the_bases_own_libcuda_stays_only_where_the_target_needs_it():
    def choice(gpu):
        text = rendered(target={"gpu": gpu, "driver": "450"}).dockerfile
        return text.partition("link-cuda image 11.4 ")[2][:4]

    assert (choice("V100"), choice("RTX 2080")) == ("keep", "drop")


def test_a_link_cannot_lead_files_out_of_the_context(tmp_path):
    with pytest.raises(InputError, match=r"^src/a "):
        Context({"src/a": Link(str(tmp_path)), "src/a/b": b""}).write_folder(tmp_path / "out")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format: 1", "format: 99", "Update envbuild"),
        ("base_image: nvidia/", 'base_image: "a\\nRUN b" #', "image name"),
        ("{name: six, ", '{name: "six\\n--no-index", ', "package name"),
        ("wheels:", "<<<<<<< HEAD\nwheels:", "version control"),
    ],
)
def test_a_damaged_or_newer_lock_is_refused(envbuild, write, old, new, words):
    write("p.yaml", K80.path.read_text())
    write("p.lock.yaml", lock_text(LOCK).replace(old, new, 1))
    error = envbuild("render", "p.yaml", status=2).err
    assert "p.lock.yaml" in error
    assert words in error


def test_a_lock_goes_stale_only_when_its_own_inputs_change(envbuild, write):
    write("p.lock.yaml", lock_text(LOCK))
    write("p.yaml", K80.path.read_text().replace("description: T", "# note\napt: [git]\ndescription: A T"))
    assert "apt-get" in envbuild("render", "p.yaml", "--locked").out
    write("p.yaml", K80.path.read_text().replace("[matplotlib]", "[matplotlib, tqdm]"))
    assert "stale" in envbuild("build", "p.yaml", "--locked", status=2).err


def test_render_overwrites_nothing(envbuild, write):
    kept = write("out/notes.txt", "mine")
    envbuild("render", K80.name, "-o", "out", status=2)
    assert list(kept.parent.iterdir()) == [kept]


@pytest.mark.parametrize("key", ["patches", "smoke"])
def test_a_token_in_a_diff_or_a_smoke_script_is_refused(write, key):
    file = write("file.py", "+TOKEN = 'hf_" + "aB3dE6gH9" * 3 + "kLmNpQr'\n")
    profile = Profile.model_validate({key: [{"diff": file}] if key == "patches" else {"scripts": [file]}})
    with pytest.raises(InputError, match=r"file\.py:1: "):
        own_files(profile, LOCK, [])
