"""Tests which remedy each kind of fault gets, and whose code is blamed."""

import io

import pytest

from envbuild import apis
from envbuild.core.findings import ranked, verdict
from envbuild.explain.report import explain
from envbuild.explain.situation import KnownFacts
from envbuild.host import Host

SITE = "/env/lib/python3.10/site-packages"
CUDART = "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: not there\n"
OLD_DRIVER = (
    "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11040).\n"
)


def raised(message, *frames):
    """Return a traceback. A frame is given as a path and its line of code."""
    lines = "".join(f'  File "{path}", line 1, in f\n    {code}\n' for path, code in frames)
    return f"Traceback (most recent call last):\n{lines}{message}\n"


def in_user_code(message, code="run()"):
    return raised(message, ("/src/train.py", code))


def inside(path, message, code="run()"):
    return raised(message, ("/src/train.py", "main()"), (f"{SITE}/{path}", code))


def findings(log, gpu=None, driver=None, **facts):
    host = Host.named([gpu] if gpu else [], driver)
    return ranked(explain(io.BytesIO(log.encode()), KnownFacts(host, **facts)).findings)


def lines(log, **facts):
    return [remedy.profile_line for remedy in findings(log, **facts)[0].remedies]


def absent(module):
    return f"ModuleNotFoundError: No module named '{module}'"


@pytest.mark.parametrize(
    ("log", "cause", "remedy"),
    [
        (
            in_user_code("ImportError: cannot import name 'AdamW' from 'transformers'"),
            "api-removed",
            "transformers<4.50",
        ),
        (
            in_user_code("ImportError: cannot import name 'LlamaTokenizer' from 'transformers'"),
            "dependency-drift",
            "transformers>=4.28",
        ),
        (
            in_user_code("AttributeError: module 'torch' has no attribute 'compile'"),
            "dependency-drift",
            "framework: torch>=2.0",
        ),
        (in_user_code(absent("sklearn.cross_validation")), "api-removed", "scikit-learn<0.20"),
        (
            in_user_code("ImportError: cannot import name 'packaging' from 'pkg_resources'"),
            "api-removed",
            "setuptools<70",
        ),
        (
            in_user_code("AttributeError: 'DataFrame' object has no attribute 'append'"),
            "api-removed",
            "pandas<2.0",
        ),
        (
            in_user_code(
                "AttributeError: 'GlmModel' object has no attribute '_extract_past_from_model_output'"
            ),
            "api-removed",
            "transformers<4.49",
        ),
        (
            in_user_code(
                "TypeError: __init__() got an unexpected keyword argument 'gpus'", "pl.Trainer(gpus=1)"
            ),
            "api-removed",
            "pytorch-lightning<2.0",
        ),
        (
            inside(
                "transformers/trainer.py",
                "TypeError: Accelerator.__init__() got an unexpected keyword argument 'dispatch_batches'",
            ),
            "dependency-drift",
            "accelerate<1.0",
        ),
        (
            in_user_code("ValueError: It has model type `qwen2` but Transformers does not recognize it"),
            "dependency-drift",
            "transformers>=4.37",
        ),
        (
            in_user_code("ImportError: Training requires `accelerate>=0.21.0`."),
            "dependency-drift",
            "accelerate>=0.21.0",
        ),
        (
            in_user_code("RuntimeError: module compiled against API version 0x10 but this is 0xe"),
            "abi-mismatch",
            "numpy>=1.23,<2",
        ),
        (in_user_code(absent("attr")), "package-missing", "packages: [attrs]"),
        (in_user_code(absent("clip")), "package-missing", "clip @ git+https://github.com/openai/CLIP"),
        (in_user_code(absent("cv2")), "package-missing", "packages: [opencv-python]"),
        (in_user_code(absent("torch_scatter")), "package-missing", "extensions: [torch-scatter]"),
        (
            inside("mmcv/utils/ext_loader.py", absent("mmcv._ext")),
            "build-failed",
            "extensions: [{package: mmcv, env",
        ),
        (
            raised(absent("deform_cuda"), ("/src/models/ops/deform.py", "import deform_cuda")),
            "build-failed",
            "{path: models/ops}",
        ),
        (
            inside("detectron2/attn.py", "NameError: name '_C' is not defined"),
            "build-failed",
            "facebookresearch/detectron2",
        ),
        (
            "Collecting my_ops\n/tmp/pip-build-env-a/overlay\n" + absent("torch"),
            "build-failed",
            "extensions: [my-ops]",
        ),
        (
            "ImportError: libXrender.so.1: cannot open shared object file",
            "system-library-missing",
            "apt: [libxrender1]",
        ),
        (
            "a.c:1:10: fatal error: Eigen/Dense: No such file or directory",
            "system-library-missing",
            "libeigen3-dev",
        ),
        (
            "a.h:6:10: fatal error: cusparse.h: No such file or directory",
            "compiler-missing",
            "compilers: true",
        ),
        (
            "error: command 'gcc' failed: No such file or directory",
            "compiler-missing",
            "apt: [build-essential]",
        ),
        ("nvcc fatal : Unsupported gpu architecture 'compute_89'", "gpu-too-new", 'version: "11.8"'),
        (
            inside("mujoco/renderer.py", "mujoco.FatalError: gladLoadGL error"),
            "system-library-missing",
            "MUJOCO_GL: egl",
        ),
        ("qt.qpa.xcb: could not connect to display", "system-library-missing", "QT_QPA_PLATFORM: offscreen"),
        ("ERROR: No matching distribution found for tensorflow==2.4.0", "wheel-unavailable", 'python: "3.8"'),
        (
            "ERROR: Package 'a' requires a different Python: 3.8.10 not in '>=3.10'",
            "wheel-unavailable",
            'python: "3.10"',
        ),
    ],
    ids=lambda text: text.strip().rpartition("\n")[2][-60:],
)
def test_the_first_remedy(log, cause, remedy):
    first = findings(log)[0]
    assert (first.cause, first.severity) == (cause, "error")
    assert remedy in first.remedies[0].profile_line
    assert first.remedies[0].in_words in first.fix


def test_the_table_has_forty_libraries():
    assert len(set(apis.libraries().values())) >= 40
    assert all(apis.matching(name, r"\S+") for name in apis.libraries().values())


def test_a_calling_package_may_move_up_instead():
    log = inside("diffusers/a.py", "ImportError: cannot import name 'cached_download' from 'huggingface_hub'")
    assert lines(log) == ["constraints: [huggingface-hub<0.26]", "constraints: [diffusers>=0.29]"]


def test_a_package_is_patched_before_the_framework_is_held_back():
    code = "from torchvision.transforms.functional_tensor import rgb_to_grayscale"
    log = inside("basicsr/data/a.py", absent("torchvision.transforms.functional_tensor"), code)
    patch, bound = findings(log)[0].remedies
    assert (patch.package, patch.file, patch.replace) == ("basicsr", "basicsr/data/a.py", code)
    assert patch.value == "from torchvision.transforms.functional import rgb_to_grayscale"
    assert bound.value == "torchvision<0.17"


def test_own_code_is_patched_with_its_own_name_for_the_module():
    log = in_user_code("AttributeError: module 'numpy' has no attribute 'NaN'", "x = np.NaN + np.NaNs")
    patch = findings(log)[0].remedies[1]
    assert (patch.file, patch.value) == ("train.py", "x = np.nan + np.NaNs")


def test_the_installed_version_tells_the_direction():
    log = in_user_code(
        "ImportError: cannot import name 'LlamaFlashAttention2' from 'transformers.models.llama.modeling_llama'"
    )
    assert lines(log, installed={"transformers": "4.50.0"}) == ["constraints: [transformers<4.48]"]
    assert lines(log, installed={"Transformers": "4.30.0"}) == ['constraints: ["transformers<4.48,>=4.34"]']
    assert lines(log, installed={"transformers": "4.40.0"}) == []


@pytest.mark.parametrize(
    "traceback",
    [
        "File ~/env/site-packages/clip/a.py:6\n      5 import os\n----> 6 import b\n      7 x\n\n",
        "~/env/site-packages/clip/a.py in <module>\n---> 6 import b\n\n",
        "\u2502 /env/site-packages/clip/a.py:6 in <module>    \u2502\n\u2502 \u2771  6 import b    \u2502\n",
        '  File "C:\\env\\Lib\\site-packages\\clip\\a.py", line 6\n    import b\n',
    ],
)
def test_each_style_of_traceback_tells_who_asked(traceback):
    (finding,) = findings(f"{traceback}AttributeError: module 'numpy' has no attribute 'float'")
    assert finding.cause == "dependency-drift"
    assert "clip" in finding.message


@pytest.mark.parametrize(
    "log",
    [
        in_user_code(absent("reqeusts")),
        in_user_code(absent("utils")),
        in_user_code("ImportError: Please run `pip install reqeusts`"),
    ],
)
def test_a_name_that_only_looks_right_is_never_installed(log):
    assert lines(log) == []


def test_the_repositorys_own_module_is_put_on_the_path():
    modules = {"paper": "lib", "timm": "lib/models"}
    assert lines(in_user_code(absent("paper")), own_modules=modules) == ['env: {PYTHONPATH: "/src:/src/lib"}']
    assert lines(in_user_code(absent("timm")), own_modules=modules) == ["packages: [timm]"]


def test_a_library_comes_from_conda_where_the_base_lacks_it():
    log = "ImportError: libssl.so.1.1: cannot open shared object file"
    assert lines(log, base_image="ubuntu:20.04")[0] == "apt: [libssl1.1]"
    assert lines(log, base_image="ubuntu:24.04") == ["conda: [openssl=1.1]"]


def test_a_mismatch_names_both_sides():
    (finding,) = findings(f"{SITE}/mmcv/_ext.so: undefined symbol: _ZN3c104cudaE", framework="torch==2.3.0")
    assert (finding.cause, finding.package) == ("abi-mismatch", "mmcv")
    assert all(fact in finding.message for fact in ("mmcv", "torch", "2.3.0"))
    log = "RuntimeError: operator torchvision::nms does not exist"
    assert lines(log, installed={"torch": "2.3.1+cu121"}) == ['constraints: ["torchvision>=0.18.1,<0.19.0"]']


@pytest.mark.parametrize(
    ("log", "facts", "remedy"),
    [
        (OLD_DRIVER, {"framework": "torch==2.1.0"}, 'cuda: "11.8"'),
        (
            "no kernel image is available",
            {"gpu": "5090", "framework": "torch==2.5.1"},
            "framework: torch==2.7.0",
        ),
        (
            "invalid value for --gpu-architecture",
            {"gpu": "4090", "framework": "torch==1.10.0", "cuda": "11.3"},
            "framework: torch==2.0.1",
        ),
    ],
)
def test_the_nearest_stack_is_offered(log, facts, remedy):
    assert lines(log, **facts) == [remedy]


def test_what_ended_the_run_outranks_a_warning():
    def errors(log):
        return [finding.cause for finding in findings(log) if finding.severity == "error"]

    assert errors(OLD_DRIVER + in_user_code(absent("cv2"))) == ["package-missing"]
    assert errors(OLD_DRIVER + in_user_code("RuntimeError: No CUDA GPUs are available")) == ["driver-too-old"]
    assert findings(OLD_DRIVER + in_user_code("ValueError: bad config"))[0].cause == "unrecognised"
    assert findings(OLD_DRIVER + in_user_code("KeyError: 'label'"))[0].cause == "not-environment"


def test_warnings_of_working_runs_are_harmless():
    assert verdict(findings(CUDART, framework="torch")) == "ok"
    assert verdict(findings(CUDART, framework="tensorflow")) == "fail"
    warning = (
        "Found GPU0 NVIDIA GB10 which is of cuda capability 12.1.\n"
        "Minimum and Maximum cuda capability supported by this version of PyTorch is (8.0) - ({})"
    )
    assert verdict(findings(warning.format("12.0"))) == "ok"
    assert findings(warning.format("9.0"))[0].cause == "gpu-too-new"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (in_user_code("KeyError: 'label'"), "not-environment"),
        (
            in_user_code("AttributeError: module 'torch.nn' has no attribute 'Relu'. Did you mean: 'ReLU'?"),
            "not-environment",
        ),
        (
            inside("PIL/Image.py", "FileNotFoundError: [Errno 2] No such file or directory: 'a/b.png'"),
            "not-environment",
        ),
        ("KeyError: 'label'", "unrecognised"),
        (inside("lab/a.py", "NameError: name 'helper' is not defined"), "unrecognised"),
        (
            in_user_code("AttributeError: 'Trainer' object has no attribute 'model'", "self.model.eval()"),
            "unrecognised",
        ),
        (
            inside(
                "torch/nn/a.py",
                "TypeError: forward() got an unexpected keyword argument 'is_causal'",
                "f(**kw)",
            ),
            "unrecognised",
        ),
        (
            in_user_code("TypeError: forward() missing 1 required positional argument: 'labels'"),
            "unrecognised",
        ),
        (
            inside("torch/nn/modules/module.py", "AttributeError: 'MyNet' object has no attribute 'module'"),
            "unrecognised",
        ),
    ],
)
def test_blame_needs_evidence(log, cause):
    assert findings(log)[0].cause == cause


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("The minimum required Cuda capability is 3.5", "gpu-too-old"),
        ("CUDA driver version is insufficient", "driver-too-old"),
        ("Error 803: system", "driver-mismatch"),
        ("Error 804: forward", "driver-mismatch"),
        ("Loaded runtime CuDNN library: 8.0.5", "cudnn-mismatch"),
        ("Can't find libdevice", "compiler-missing"),
        ("No PTX compilation provider", "compiler-missing"),
        ("CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "compiler-too-new"),
        ("CUDA_ERROR_NO_BINARY_FOR_GPU", "no-kernel-image"),
        ("RESOURCE_EXHAUSTED: failed", "out-of-memory"),
        ("Could not load library libcudnn_ops_infer.so.8. Error", "library-missing"),
        ("OSError: libcuda.so.1: wrong ELF class", "no-container-runtime"),
        ("Found no NVIDIA driver", "no-container-runtime"),
    ],
)
def test_what_a_smoke_check_prints_is_named(line, cause):
    assert findings(line)[0].cause == cause


def test_an_old_python_names_the_module_in_the_line_of_code():
    log = in_user_code(
        "ImportError: cannot import name 'compare_ssim'", "from skimage.measure import compare_ssim"
    )
    assert lines(log) == ["constraints: [scikit-image<0.18]"]


@pytest.mark.parametrize(
    "log",
    [
        in_user_code("TypeError: build_lab() got an unexpected keyword argument 'tint'"),
        "ImportError: cannot import name 'Tint' from 'lab.colours'",
        inside("lab/a.py", "AttributeError: 'list' object has no attribute 'get_tint'"),
        inside("lab/a.py", "AttributeError: 'Bench' object has no attribute 'tint'"),
        in_user_code("AttributeError: 'MyGenerationConfig' object has no attribute 'tint'"),
    ],
)
def test_a_name_that_no_table_dates_is_only_a_warning(log):
    (finding,) = findings(log)
    assert (finding.severity, finding.remedies) == ("warning", ())
    assert "--online" in finding.fix


def test_a_symbol_that_torch_itself_lacks_is_no_extensions():
    (finding,) = findings(f"ImportError: {SITE}/torch/lib/libtorch_cpu.so: undefined symbol: _ZN3c104cudaE")
    assert "LD_LIBRARY_PATH" in finding.fix
