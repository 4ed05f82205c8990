from dataclasses import astuple

import pytest

from envbuild.catalog.gpu_names import cards_named, known_names
from envbuild.host.slurm import read_sinfo
from envbuild.host.smi import read_smi

TABLE = """\
+-----------------------------------------------------------------------------+
| NVIDIA-SMI 470.82.01    Driver Version: 470.82.01    CUDA Version: 11.4     |
|-------------------------------+----------------------+----------------------+
| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |
|===============================+======================+======================|
|   0  Tesla K80           Off  | 00000000:05:00.0 Off |                    0 |
| N/A   41C    P0    57W / 149W |      0MiB / 11441MiB |      0%      Default |
|   1  NVIDIA GeForce ...  On   | 00000000:06:00.0  On |                  N/A |
+-----------------------------------------------------------------------------+
|    0   N/A  N/A      1661      G   /usr/lib/xorg/Xorg                198MiB |
"""
BOTH = ["Tesla K80", "NVIDIA GeForce ..."]


@pytest.mark.parametrize(
    ("name", "capabilities"),
    [
        *((name, "3.7") for name in ("k80", "Tesla K80", "TESLA-K80", "nvidia-tesla-k80", "3 x K80")),
        *(
            (name, "8.6")
            for name in ("3090", "rtx3090ti", "A10", "a6000", "sm_86", "sm86", "8.6", "ASUS RTX 3090 OC")
        ),
        *(
            (name, "8.0")
            for name in ("A100 80GB", "a100", "A100-SXM4-40GB", "A100 40 GB", "NVIDIA A100 80G...")
        ),
        *(
            (name, "8.9")
            for name in ("rtx-4090", "RTX 4090 D", "4070 Ti Super", "L4", "RTX 6000 Ada", "RTX_4090")
        ),
        *((name, "6.1") for name in ("1080ti", "GTX 1080", "P4", "P4000", "TITAN Xp", "GeForce GTX 105...")),
        ("GRID V100D-32Q", "7.0"),
        ("Tesla V100S", "7.0"),
        ("T4", "7.5"),
        ("2080S", "7.5"),
        ("GeForce RTX 2070 with Max-Q Design", "7.5"),
        ("NVIDIA A100-SXM4-80GB MIG 1g.10gb", "8.0"),
        ("NVIDIA GeForce RTX 5080 Laptop GPU", "12.0"),
        ("NVIDIA GeForce RTX 3060 Lap...", "8.6"),
        ("NVIDIA RTX PRO 6000 Blac...", "12.0"),
        ("sm_90a", "9.0"),
        ("GeForce GTX TITAN", "3.5"),
        ("GTX Titan X", "5.2"),
        ("Titan X", "5.2 6.1"),
        ("RTX 6000", "7.5 8.9 12.0"),
        ("Radeon 7900", ""),
        ("GeForce RTX 9090", ""),
        ("NVIDIA", ""),
        *((name, "") for name in ("Apple M4", "M4 Pro", "Apple M4 Max", "Intel Arc A40", "a770", "rtx9090")),
        *((name, "8.0") for name in ("a10080gb", "4xA100", "a100x4", "GRID A100D-40C", "a100sxm4")),
        *((name, "8.6") for name in ("rtxa6000", "2x3090", "geforcertx3090ti")),
        *((name, "7.5") for name in ("titanrtx", "T4G", "quadrortx6000")),
        ("Tesla M4", "5.2"),
        ("rtx6000ada", "8.9"),
        ("h100pcie", "9.0"),
        ("v100l", "7.0"),
        ("p100l", "6.0"),
    ],
)
def test_names_as_people_type_them(name, capabilities):
    assert {card.capability for card in cards_named(name)} == set(capabilities.split())


@pytest.mark.parametrize(
    ("typed", "echoed"),
    [
        ("RTX 5070 Ti", "GeForce RTX 5070 Ti"),
        ("5070", "GeForce RTX 5070"),
        ("4070 ti super", "GeForce RTX 4070 Ti SUPER"),
        ("2080S", "GeForce RTX 2080 SUPER"),
        ("1080ti", "GeForce GTX 1080 Ti"),
        ("h100pcie", "H100 PCIe"),
        ("a100", "A100"),
    ],
)
def test_a_card_is_named_as_exactly_as_it_was_typed(typed, echoed):
    assert [card.name for card in cards_named(typed)] == [echoed]


def test_every_full_name_means_one_capability():
    assert [
        name
        for name in known_names()
        if len({card.capability for card in cards_named(f"NVIDIA {name}")}) != 1
    ] == []


def test_the_driver_narrows_a_truncated_name():
    assert {card.capability for card in cards_named("NVIDIA GeForce ...", "525.1")} == {
        *("5.0", "5.2", "6.1", "7.5", "8.6", "8.9")
    }


@pytest.mark.parametrize(
    ("text", "driver", "names"),
    [
        (TABLE, "470.82.01", BOTH),
        ("".join(f"> 12:00:01 {line}\n" for line in TABLE.splitlines()), "470.82.01", BOTH),
        (" ".join(TABLE.split()), "470.82.01", BOTH),
        (TABLE.replace("Tesla", "\x1b[1mTesla"), "470.82.01", BOTH),
        (TABLE.replace("Driver Version: 470.82.01", "KMD Version: 615.71.09"), "615.71.09", BOTH),
        (TABLE.replace("Off  |", "WDDM |").replace("Version: 470.82.01", "Version: 472.12"), "472.12", BOTH),
        ("GPU 0: Tesla T4 (UUID: GPU-1)\n  MIG 1g.5gb Device 0: (UUID: MIG-1)", None, ["Tesla T4"]),
        (
            "Driver Version   : 535.104.05\nGPU 00000000:01:00.0\n    Product Name  : NVIDIA L4",
            "535.104.05",
            ["NVIDIA L4"],
        ),
        (
            "name, driver_version\nNVIDIA A10G, 550.54.14\nNVIDIA A10G, 550.54.14",
            "550.54.14",
            ["NVIDIA A10G"] * 2,
        ),
    ],
)
def test_each_form_of_nvidia_smi_output(text, driver, names):
    host = read_smi(text, "test")
    assert (host.driver, [gpu.name for gpu in host.gpus], host.problems) == (driver, names, ())


def test_a_driver_without_compute_cap_is_asked_again(envbuild, nvidia_smi):
    env = nvidia_smi(
        'case "$1" in *compute_cap*) echo \'Field "compute_cap" is not a valid field to query.\'; exit 2;; esac\n'
        "echo 'Tesla K80, 470.82.01'"
    )
    answer = envbuild("check", "k80-cuda11.4-tf2.11", "--json", env=env).json
    assert answer["verdict"] == "ok"
    assert answer["host"] == {
        "driver": "470.82.01",
        "gpus": [{"name": "Tesla K80", "capability": "3.7"}],
        "origin": "this machine",
    }


def test_a_reported_capability_makes_up_for_an_unknown_name(envbuild, nvidia_smi):
    env = nvidia_smi("echo 'NVIDIA Graphics Device, 580.65.06, 9.0'")
    assert envbuild("check", "cuda13-jax0.12", "--json", env=env).json["verdict"] == "ok"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18", "driver-mismatch"),
        (
            'echo "NVIDIA-SMI has failed because it couldn\'t communicate with the NVIDIA driver."; exit 9',
            "driver-not-loaded",
        ),
        ("echo 'No devices were found'; exit 6", "no-gpu"),
        ("kill -SEGV $$", "driver-not-loaded"),
    ],
)
def test_a_broken_nvidia_smi_is_diagnosed(envbuild, nvidia_smi, script, cause):
    assert envbuild("suggest", "--json", env=nvidia_smi(script), status=1).causes("error") == [cause]


def test_doctor_lists_no_profile_for_an_arm_machine(envbuild):
    assert envbuild("doctor", "--gpu", "GH200", "--driver", "580", "--json").json["profiles"] == []


def test_doctor_judges_pasted_output(envbuild):
    answer = envbuild(
        "doctor", "--smi", "-", "--json", stdin=TABLE.replace("NVIDIA GeForce ...", "Tesla K40m")
    ).json
    assert answer["gpus"] == [
        {"name": "Tesla K80", "capability": "3.7"},
        {"name": "Tesla K40m", "capability": "3.5"},
    ]
    fitting = {profile["name"]: profile["verdict"] for profile in answer["profiles"]}
    assert fitting == {"k80-cuda11.4-tf2.11": "ok", "titanx-cuda11.2-trax1.3.8": "ok"}
    assert "no GPU" in envbuild("doctor", "--smi", "-", stdin="hello", status=2).err


def test_slurms_gpus_are_counted_by_partition_and_type():
    printed = "cpu|90|(null)\ngpu|3|gpu:v100:4(S:0-1)\ngpu|2|gpu:v100:4(S:0,1),mps:400\nold|1|gpu:2\n"
    printed += "mig|1|gpu:a100:2(S:0),gpu:a100_3g.20gb:4(S:1)\n"
    assert [astuple(nodes) for nodes in read_sinfo(printed)] == [
        ("gpu", "v100", 4, 5),
        ("old", None, 2, 1),
        ("mig", "a100", 2, 1),
        ("mig", "a100_3g.20gb", 4, 1),
    ]
