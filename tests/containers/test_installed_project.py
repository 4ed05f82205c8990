"""A workspace's packages are installed in the image, and an edit to their code needs no build."""

from project_locks import BUILD_SYSTEM, uv_package

CODE = """from importlib.metadata import version
import lab_core
def main():
    print({word!r}, lab_core.WORD, version("lab"), version("lab-core"))
"""


def test_scripts_run_and_members_have_metadata(bench, small, envbuild, write, tmp_path):
    project = "[project]\nname = 'lab'\nversion = '1.2'\nscripts.lab-train = 'lab:main'\n"
    write("paper/pyproject.toml", f"{project}{BUILD_SYSTEM}[tool.uv.workspace]\nmembers = ['packages/*']\n")
    write(
        "paper/packages/core/pyproject.toml", f"[project]\nname = 'lab-core'\nversion = '0.3'\n{BUILD_SYSTEM}"
    )
    write(
        "paper/uv.lock",
        'version = 1\nrequires-python = ">=3.10"\n[manifest]\nmembers = ["lab", "lab-core"]\n'
        + uv_package("lab", "1.2", 'editable = "."')
        + uv_package("lab-core", "0.3", 'editable = "packages/core"'),
    )
    write("paper/src/lab/__init__.py", CODE.format(word="first"))
    write("paper/packages/core/src/lab_core/__init__.py", "WORD = 'first'\n")
    small("source: {path: paper}\nproject_lock: paper/uv.lock\n")
    image = bench.build("p.yaml", cwd=tmp_path).json["images"][0]["ref"]
    assert bench.run(image, "lab-train") == "first first 1.2 0.3\n"

    write("paper/src/lab/__init__.py", CODE.format(word="second"))
    write("paper/packages/core/src/lab_core/__init__.py", "WORD = 'second'\n")
    ran = envbuild("run", "p.yaml", "--", "lab-train")
    assert (ran.out, "Building" in ran.err) == ("second second 1.2 0.3\n", False)
    assert bench.run(image, "lab-train", flags=["--volume", f"{tmp_path / 'paper'}:/workspace"]) == ran.out
