"""Tests the failures that come after the imports: changed parameters, changed behaviour, and who is to blame."""

import pytest

from envbuild.apis import Span, joined
from envbuild.checks.facts import facts_for_repair
from envbuild.host import Host
from envbuild.machine.settings import load_settings
from envbuild.profile.edit import ProfileEditor
from envbuild.profile.load import load_profile
from offline.test_explain_remedies import SITE, absent, findings, in_user_code, inside, raised

DECORATOR = (f"{SITE}/torch/utils/_contextlib.py", "return func(*args, **kwargs)")
SIGFPE = "Caught signal 8 (Floating point exception: integer divide by zero)"
FOUR_VALUES = "ValueError: not enough values to unpack (expected 5, got 4)"
IN_PLACE = "one of the variables needed for gradient computation has been modified by an inplace operation"
NO_GRAD = "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"


def values(log, **facts):
    return [remedy.value for finding in findings(log, **facts) for remedy in finding.remedies]


def locked(**versions):
    framework = "jax" if "jax" in versions else "torch"
    installed = {"torch": "2.5.1"} | versions if framework == "torch" else versions
    return {
        "installed": installed,
        "framework": f"{framework}=={installed[framework]}",
        "planned": {"python": "3.10"},
    }


@pytest.mark.parametrize(
    ("message", "bound"),
    [
        ("Trainer.training_step() takes 3 positional arguments but 4 were given", "transformers<4.46"),
        ("Trainer._save_checkpoint() takes 3 positional arguments but 4 were given", "transformers<4.47"),
        ("MyTrainer._get_train_sampler() takes 1 positional argument but 2 were given", "transformers<4.52"),
        ("compute_loss() got an unexpected keyword argument 'num_items_in_batch'", "transformers<4.46"),
        ("MyTokenizer._pad() got an unexpected keyword argument 'padding_side'", "transformers<4.45"),
        (
            "on_train_batch_end() missing 1 required positional argument: 'dataloader_idx'",
            "pytorch-lightning<1.7",
        ),
        (
            "Net.optimizer_step() missing 1 required positional argument: 'optimizer_closure'",
            "pytorch-lightning<2.0",
        ),
        ("LRScheduler.__init__() takes from 2 to 3 positional arguments but 4 were given", "torch<2.7"),
        ("compute_class_weight() takes 1 positional argument but 3 were given", "scikit-learn<1.0"),
        ("load() got an unexpected keyword argument 'weights_only'", "torch>=1.13"),
        ("got an unexpected keyword argument 'squared'", "scikit-learn<1.6,>=0.22"),
    ],
)
def test_a_refused_call_gets_one_bound_from_the_history_of_its_parameters(message, bound):
    assert values(f"TypeError: {message}") == [bound]


def test_the_installed_release_tells_an_override_from_a_call():
    log = "TypeError: Trainer.training_step() takes 3 positional arguments but 4 were given"
    assert values(log, **locked(transformers="4.50.0")) == ["transformers<4.46"]
    assert values(log, **locked(transformers="4.40.0")) == ["transformers>=4.46"]
    assert values(log, **locked()) == []


def test_the_wordings_of_the_scan_are_understood():
    override = "TypeError: Mine.compute_loss() got an unexpected keyword argument 'num_items_in_batch'"
    log = in_user_code(override, "def compute_loss(self, model, inputs):")
    assert values(log, **locked(transformers="4.50.0")) == ["transformers<4.46"]
    log = in_user_code("TypeError: mel(): too many positional arguments", "librosa.filters.mel(a, b)")
    assert values(log, **locked(librosa="0.10.2")) == ["librosa<0.10"]


def test_the_users_own_method_with_a_common_name_is_not_dated():
    message = "TypeError: Trainer.evaluate() takes 2 positional arguments but 3 were given"
    assert values(in_user_code(message, "self.evaluate(a, b)"), **locked(transformers="4.50.0")) == []


@pytest.mark.parametrize(
    "message",
    [
        "can't set attribute",
        "can't set attribute 'hparams'",
        "property 'hparams' of 'Net' object has no setter",
    ],
)
def test_an_attribute_that_became_read_only_is_dated(message):
    setter = (f"{SITE}/torch/nn/modules/module.py", "object.__setattr__(self, name, value)")
    log = raised(f"AttributeError: {message}", ("/src/net.py", "self.hparams = hparams"), setter)
    assert values(log, **locked(**{"pytorch-lightning": "1.6.5"})) == ["pytorch-lightning<1.3"]
    assert findings(log, **locked())[0].cause == "not-environment"


def test_a_replacement_that_means_something_else_is_not_patched_in():
    log = raised(
        "AttributeError: jax.device_put_replicated is deprecated; use jax.device_put instead.",
        (f"{SITE}/kfac_jax/parallel.py", "return jax.device_put_replicated(obj, devices)"),
        (f"{SITE}/jax/_src/deprecations.py", "raise AttributeError(message)"),
    )
    assert values(log, **locked(jax="0.10.1")) == ["jax<0.10.0"]


def test_a_decorator_is_not_blamed_and_the_keyword_is_renamed_before_torch_is_moved():
    frames = [("/src/train.py", "save_image(x, path, range=(-1, 1))"), DECORATOR]
    frames += [(f"{SITE}/torchvision/utils.py", "grid = make_grid(tensor, **kwargs)"), DECORATOR]
    log = raised("TypeError: make_grid() got an unexpected keyword argument 'range'", *frames)
    assert (findings(log)[0].cause, findings(log)[0].package) == ("api-removed", "torchvision")
    renamed = "save_image(x, path, value_range=(-1, 1))"
    assert values(log) == ["torchvision<0.14", renamed]
    assert values(log, **locked(torchvision="0.20.1")) == [renamed, "torch<1.13"]


def test_the_bound_on_gym_depends_on_who_unpacks_the_result():
    code = "obs, reward, terminated, truncated, info = self.env.step(action)"
    assert values(in_user_code(FOUR_VALUES, code)) == ["gym>=0.26"]
    assert values(inside("gym/wrappers/time_limit.py", FOUR_VALUES, code)) == ["gym<0.26"]
    assert values(inside("gymnasium/wrappers/time_limit.py", FOUR_VALUES, code)) == []


def test_a_tuple_is_taken_for_the_result_of_reset_only_with_a_new_gym():
    log = in_user_code("TypeError: expected np.ndarray (got tuple)", "torch.from_numpy(state)")
    assert values(log, **locked(gym="0.26.2")) == ["gym<0.26"]
    assert values(log, **locked(gym="0.25.2")) == values(log) == []


def test_a_missing_option_called_seed_is_not_gyms():
    log = in_user_code("AttributeError: 'Namespace' object has no attribute 'seed'", "env.seed(args.seed)")
    assert values(log) == []


def test_a_guess_about_behaviour_needs_a_release_that_has_it():
    assert values(IN_PLACE, framework="torch==1.7.1") == ["torch<1.5"]
    assert [finding.cause for finding in findings(IN_PLACE, framework="torch==1.4.0")] == ["not-environment"]


def test_a_misuse_of_the_framework_is_drift_only_if_a_package_made_the_call():
    assert findings(in_user_code(NO_GRAD))[0].cause == "not-environment"
    assert findings(inside("pytorch_lightning/loops.py", NO_GRAD))[0].cause == "dependency-drift"


def test_an_unknown_error_between_two_packages_is_suspected_to_be_drift():
    frames = [
        ("/src/train.py", "main()"),
        (f"{SITE}/lab/a.py", "frame()"),
        (f"{SITE}/pandas/b.py", "check()"),
    ]
    (finding,) = findings(raised("ValueError: odd", *frames))
    assert (finding.cause, finding.severity, finding.package) == ("dependency-drift", "warning", "pandas")


@pytest.mark.parametrize(
    "message",
    [
        "AttributeError: 'BertTokenizer' object has no attribute 'encoder_plus'",
        "AttributeError: module 'torch.optim' has no attribute 'Adamw'",
        "AttributeError: Can't get attribute 'Net' on <module '__main__'>",
        absent("models"),
        absent("datasets.coco"),
    ],
)
def test_a_misspelt_name_or_the_repositorys_own_is_no_matter_of_versions(message):
    assert [(finding.cause, finding.severity) for finding in findings(message)] == [
        ("not-environment", "warning")
    ]


def test_a_member_that_moved_between_base_classes_lasts_until_it_leaves_the_last():
    assert values("AttributeError: BertTokenizer has no attribute encode_plus") == ["transformers<5.0"]


def test_only_a_lock_gets_bounds_on_both_sides():
    log = "AttributeError: module 'numpy' has no attribute 'bool'"
    assert values(log) == ["numpy<1.24"]
    assert values(log, **locked(numpy="1.26.4")) == ["numpy<1.24", "numpy>=2.0"]


@pytest.mark.parametrize(
    ("facts", "cause", "severity"),
    [
        ({"gpu": "NVIDIA H20"}, "gpu-too-new", "error"),
        ({}, "gpu-too-new", "warning"),
        ({"gpu": "H200"}, "unrecognised", "warning"),
        ({"gpu": "H20", "installed": {"nvidia-cublas-cu12": "12.4.5.8"}}, "unrecognised", "warning"),
    ],
)
def test_a_fault_of_one_gpu_needs_that_gpu_and_that_library(facts, cause, severity):
    (finding,) = findings(SIGFPE, **facts)
    assert (finding.cause, finding.severity) == (cause, severity)


def test_spans_that_touch_are_joined():
    spans = [Span("4", None), Span(None, "2"), Span("2", "3")]
    assert joined(spans) == [Span(None, "3"), Span("4", None)]


@pytest.mark.parametrize("source", ["\n  path: my-paper", "\n  - path: my-paper", " [{path: my-paper}]"])
def test_a_repository_that_imports_itself_moves_with_the_paths_into_it(source, write):
    write("my-paper/model.py", "")
    path = write(
        "p.yaml",
        f"framework: jax\nsource:{source}\ncommand: python tools/train.py --data data/a\n"
        "patches: [{file: model.py, replace: a, with: b, count: 2},\n"
        "  {package: lab, file: lab/a.py, replace: a, with: b}]\n"
        'extensions: [{path: ops}]\nenv: {PYTHONPATH: "/src:/src/lib"}\nsmoke: {entry: tools/train.py}\n',
    )
    before = load_profile(str(path)).profile
    facts = facts_for_repair(before, None, Host(), load_settings({}))
    log = in_user_code(absent("my_paper"), "from my_paper.model import Net")
    (remedy,) = findings(log, repository=facts.repository, own_modules=facts.own_modules)[0].remedies
    editor = ProfileEditor(path.read_text(), before)
    remedy.apply(editor, "it imports itself")
    path.write_text(editor.text)
    after = load_profile(str(path)).profile
    assert [(entry.path, entry.into) for entry in after.source] == [(before.source[0].path, "my_paper")]
    assert "python my_paper/tools/train.py --data data/a" in " ".join(after.command)
    assert [(patch.file, patch.count) for patch in after.patches] == [
        ("my_paper/model.py", 2),
        ("lab/a.py", 1),
    ]
    assert (after.extensions[0].path, after.smoke.entry) == ("my_paper/ops", "my_paper/tools/train.py")
    assert after.env["PYTHONPATH"] == "/src:/src/my_paper:/src/my_paper/lib"


def test_a_repository_that_is_named_after_a_library_still_gets_the_library():
    log = in_user_code(absent("timm"), "import timm")
    assert values(log, repository="timm", own_modules={"train": "."}) == ["timm"]


def test_keras_2_is_had_through_the_tensorflow_that_requires_it():
    frame = (f"{SITE}/tensorflow_addons/utils/types.py", "from keras.src.engine import keras_tensor")
    log = raised("ModuleNotFoundError: No module named 'keras.src.engine'", frame)
    facts = locked(keras="3.1.1", tensorflow="2.16.1") | {"framework": "tensorflow==2.16.1"}
    assert values(log, **facts) == ["tensorflow<2.16"]
