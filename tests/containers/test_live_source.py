"""`run` sees the source as it is now, with what the build made of it, and changes none of it."""

import json

import pytest

DIFF = """--- a/pkg/old.py
+++ b/pkg/old.py
@@ -1 +1 @@
-VALUE = "old"
+VALUE = "diffed"
--- /dev/null
+++ b/pkg/new.py
@@ -0,0 +1 @@
+VALUE = "new"
"""


@pytest.fixture
def run(bench, envbuild):
    def in_container(script, builds=False, **options):
        before = {image["Id"] for image in bench.api.images()}
        ran = envbuild("run", "--", "sh", "-c", script, **options)
        made = [image for image in bench.api.images() if image["Id"] not in before]
        bench.made += [tag for image in made for tag in image["RepoTags"] or []]
        assert bool(made) == builds, ran.err
        return ran

    return in_container


def contents(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in paths}


def test_patches_follow_edits_without_a_build(bench, run, write, tmp_path):
    write("main.py", "import helper\nprint('broken', helper.N)\nopen('out.txt', 'w').close()\n")
    write("helper.py", "N = 1\n")
    write("sub/tool.py", "import main\n")
    patch = "patches: [{file: main.py, replace: broken, with: patched}]"
    write("envbuild.yaml", f"extends: {bench.small}\nsource: {{path: .}}\n{patch}")
    image = bench.image(cwd=tmp_path)
    before = contents(tmp_path)
    assert run("python main.py").out == "patched 1\n"
    assert contents(tmp_path) == before | {"out.txt": ""}

    write("helper.py", "N = 2\n")
    write("main.py", "import helper\nprint('broken', helper.N, 'edited')\n")
    assert run("python main.py; python sub/tool.py").out == "patched 2 edited\n" * 2
    assert run("python tool.py", cwd=tmp_path / "sub").out == "patched 2 edited\n"
    assert "patched 1" in bench.run(image, "python", "/src/main.py")
    assert bench.run(bench.image(cwd=tmp_path), "python", "/src/main.py") == "patched 2 edited\n"

    write("main.py", "print('mended by hand')\n")
    assert "occurs 0 times in main.py" in run("true", builds=True, status=125).err


@pytest.mark.slow
def test_built_files_are_laid_over_the_source(bench, run, write, tmp_path):
    write(
        "main.py",
        "import top, word\nfrom pkg import old, new, made\nprint(old.VALUE, new.VALUE, made.N, top.N, word.W)",
    )
    write("word.py", "W = 'plain'\n")
    write("pkg/__init__.py", "")
    write("pkg/old.py", 'VALUE = "old"\n')
    write("pkg/unused.py", "")
    write("number.txt", "1")
    write("fix.diff", DIFF)
    setup = ["echo N = $(cat number.txt) | tee pkg/made.py > top.py", "sed -i s/plain/rewritten/ wor*"]
    keys = f"source: {{path: .}}\npatches: [{{diff: fix.diff}}]\nsetup: {json.dumps(setup)}"
    write("envbuild.yaml", f"extends: {bench.small}\n{keys}")
    bench.image(cwd=tmp_path)
    before = contents(tmp_path)
    first = run("python main.py && python /src/main.py && touch out")
    assert first.out == "diffed new 1 1 rewritten\n" * 2
    assert "not in /workspace: top.py" in first.err
    assert contents(tmp_path) == before | {"out": ""}
    assert "Read-only" in run("touch pkg/lost", status=1).err

    write("pkg/old.py", 'VALUE = "old"\nVALUE += "+edit"\n')
    assert run("python main.py").out == "diffed+edit new 1 1 rewritten\n"
    write("number.txt", "2")
    assert run("python main.py", builds=True).out == "diffed+edit new 2 2 rewritten\n"
    write("word.py", "W = 'plain too'\n")
    (tmp_path / "pkg/unused.py").unlink()
    assert run("python main.py; ls /src/pkg/unused.py", builds=True, status=2).out.endswith("rewritten too\n")


def test_what_a_setup_command_makes_follows_the_files_that_it_read(bench, run, write, tmp_path):
    generate = """import glob
values = [open(name).read() for name in sorted(glob.glob("rates/*.txt"))]
open("generated.py", "w").write(f"RATES = {values}")
"""
    for checkout, rate in (("first", "0.1"), ("second", "0.9")):
        write(f"{checkout}/gen.py", generate)
        write(f"{checkout}/rates/a.txt", rate)
        write(f"{checkout}/train.py", "import generated; print(*generated.RATES)")
        write(
            f"{checkout}/envbuild.yaml",
            f"extends: {bench.small}\nsource: {{path: .}}\nsetup: [python gen.py]",
        )

    def train(checkout="first", builds=False):
        return run("python train.py && touch out.log", builds, cwd=tmp_path / checkout).out

    assert train(builds=True) == "0.1\n"
    write("first/train.py", "import generated; print('edited', *generated.RATES)")
    assert train() == "edited 0.1\n"
    image = bench.image(cwd=tmp_path / "first")
    mounted = ["--volume", f"{tmp_path}/first:/workspace"]
    assert bench.run(image, "python", "train.py", flags=mounted) == "edited 0.1\n"
    write("first/rates/a.txt", "0.5")
    with pytest.raises(AssertionError, match=r"rates/a\.txt has changed"):
        bench.run(image, "python", "train.py", flags=mounted)
    assert train(builds=True) == "edited 0.5\n"
    write("first/rates/b.txt", "0.7")
    assert train(builds=True) == "edited 0.5 0.7\n"
    assert train("second", builds=True) == "0.9\n"
    assert train() == "edited 0.5 0.7\n"


def test_a_file_that_is_written_beside_a_module_reaches_the_source(bench, run, write, tmp_path):
    write("src/lab.py", "open(__file__ + '.log', 'w').close()")
    write("envbuild.yaml", f"extends: {bench.small}\nsource: {{path: .}}\nenv: {{PYTHONPATH: /src/src}}")
    run("python -c 'import lab'", builds=True)
    assert (tmp_path / "src/lab.py.log").exists()


def test_several_sources_and_a_mount_inside_one(bench, run, write, tmp_path):
    write("app/main.py", "import extra.lib\nprint(extra.lib.N, open('/src/data/x').read())")
    write("library/lib.py", "N = 1")
    write("data/x", "mounted")
    keys = "source: [{path: app}, {path: library, into: extra}]\nmounts: {/src/data: data}"
    write("envbuild.yaml", f"extends: {bench.small}\n{keys}")
    bench.image(cwd=tmp_path)
    write("library/lib.py", "N = 22")
    before = contents(tmp_path)
    assert run("python app/main.py").out == "22 mounted\n"
    assert contents(tmp_path) == before
