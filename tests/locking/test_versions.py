"""Tests which versions a lock holds, against the real PyPI and conda-forge."""

from pathlib import Path

import yaml

from command import K80, SMALL


def versions(wheels, *names):
    return [wheels[name]["version"] for name in names]


def test_what_is_not_pinned_resolves_as_of_the_date_and_exact_pins_are_exempt(lock):
    wheels = lock(SMALL + "packages: [tqdm, six==1.17.0]")
    assert versions(wheels, "tqdm", "six", "numpy") == ["4.66.1", "1.17.0", "1.26.3"]
    assert all(wheel["sha256"] for wheel in wheels.values())


def test_a_package_can_have_its_own_date(lock):
    wheels = lock(SMALL + "packages: [tqdm, idna]\npackage_dates: {tqdm: 2022-06-01}")
    assert versions(wheels, "tqdm", "idna") == ["4.64.0", "3.6"]


def test_the_bounds_that_old_jax_forgot_hold_without_a_date(lock):
    wheels = lock("framework: jax==0.4.23\ncuda: none\npython: '3.10'")
    assert versions(wheels, "numpy", "scipy") == ["1.26.4", "1.12.0"]


def test_only_an_override_beats_a_bound_of_the_plan(lock, envbuild, write):
    write("p.yaml", SMALL + "packages: [scipy==1.13.1]")
    assert "scipy<1.13" in envbuild("lock", "p.yaml", "--json", status=2).json["error"]["fix"]
    assert versions(lock(SMALL + "overrides: [scipy==1.13.1]"), "scipy") == ["1.13.1"]


def test_markers_are_judged_for_the_images_python(lock):
    assert "importlib-metadata" in lock(SMALL.replace("3.10", "3.9"))
    assert "importlib-metadata" not in lock(SMALL)


def test_relocking_keeps_versions_until_upgrade(lock):
    lock(SMALL + "packages: [tqdm==4.64.0]")
    assert versions(lock(SMALL + "packages: [tqdm, six]"), "tqdm") == ["4.64.0"]
    assert versions(lock(SMALL + "packages: [tqdm, six]", "--upgrade"), "tqdm") == ["4.66.1"]


def test_constraints_overrides_and_exclude(lock):
    wheels = lock(
        SMALL
        + "packages: [requests]\nconstraints: [idna<3, tqdm<4]\noverrides: [urllib3==1.20]\nexclude: [certifi]"
    )
    assert versions(wheels, "idna", "urllib3") == ["2.10", "1.20"]
    assert not {"certifi", "tqdm"} & set(wheels)


def test_an_excluded_git_package_is_not_fetched(lock):
    assert "lab" not in lock(SMALL + "packages: ['lab @ git+file:///no/such/repository']\nexclude: [lab]")


def test_a_lock_is_stale_only_when_its_inputs_change(lock, envbuild, write, tmp_path):
    lock(SMALL)
    before = (tmp_path / "p.lock.yaml").read_text()
    assert "http" not in before
    write("p.yaml", SMALL + "env: {A: b}\ndescription: another")
    assert envbuild("lock", "p.yaml", "--json").json["changed"] is False
    write("p.yaml", SMALL + "packages: [six]")
    assert "is stale" in envbuild("render", "p.yaml", "--locked", status=2).err
    assert (tmp_path / "p.lock.yaml").read_text() == before


def test_unresolvable_packages_are_named_and_the_old_lock_is_kept(lock, envbuild, write, tmp_path):
    lock(SMALL)
    before = (tmp_path / "p.lock.yaml").read_text()
    write("p.yaml", SMALL + "packages: [numpy==1.20.3]")
    error = envbuild("lock", "p.yaml", "--json", status=2).json["error"]
    assert "numpy==1.20.3" in error["message"]
    assert "`overrides`" in error["fix"]
    assert (tmp_path / "p.lock.yaml").read_text() == before


def test_an_unknown_conda_package_is_named(envbuild, write):
    write("p.yaml", SMALL + "conda: [envbuild-no-such-package]")
    assert "envbuild-no-such-package" in envbuild("lock", "p.yaml", status=2).err


def test_a_gpu_profile_never_locks_to_the_cpu(envbuild, write, tmp_path):
    write("p.yaml", "framework: jax==0.4.30\nas_of: 2024-07-25\nexclude: [jax-cuda12-plugin]")
    assert "CPU-only" in envbuild("lock", "p.yaml", status=2).err
    assert not (tmp_path / "p.lock.yaml").exists()


def test_cudnn_is_capped_for_old_gpus(lock):
    wheels = lock("framework: jax==0.6.2\ntarget: {gpu: V100, driver: '550'}")
    assert versions(wheels, "nvidia-cudnn-cu12") == ["9.10.2.21"]


def test_the_cpu_variant_keeps_the_versions_and_drops_cuda(envbuild):
    def wheels(*flags):
        path = Path(envbuild("lock", "cuda12-jax0.12", "--json", *flags).json["path"])
        return {(wheel["name"], wheel["version"]) for wheel in yaml.safe_load(path.read_text())["wheels"]}

    main = wheels()
    cpu = wheels("--cpu")
    assert cpu == {
        (name, version) for name, version in main if not name.startswith(("nvidia-", "cuda-", "jax-cuda"))
    }


def test_conda_supplies_the_newest_toolkit_that_is_no_newer(envbuild):
    stack = envbuild("lock", K80, "--cuda-from", "conda", "--json").json["stack"]
    assert (stack["python"], stack["base_image"]) == ("3.8.10", "ubuntu:22.04")
    assert "11.2" <= stack["cuda"] <= "11.4"
    assert "8.1" <= stack["cudnn"] < "8.8"


def test_a_package_that_is_added_later_gets_a_layer_of_its_own_until_upgrade(lock):
    def layers(*flags):
        wheels = lock(SMALL + "packages: [six, tqdm, nvidia-ml-py]", *flags)
        return {name: wheel["addition"] for name, wheel in wheels.items() if "addition" in wheel}

    lock(SMALL + "packages: [six]")
    assert layers() == {"nvidia-ml-py": 1, "tqdm": 1}
    assert layers("--upgrade") == {}


def test_companions_match_the_framework_although_they_declare_none(lock):
    wheels = lock("framework: torch==2.10.0\npackages: [torchaudio, torchvision]")
    assert versions(wheels, "torchaudio", "torchvision") == ["2.10.0", "0.25.0"]
