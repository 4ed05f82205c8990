"""Shortens the runs of Lightning and of the transformers Trainer through their own options, and sees their saves.

Their steps are those of PyTorch's optimizers. A value that the caller gave is changed but never removed, so an
option that the installed release lacks still fails.
"""

from __future__ import annotations

import inspect
from typing import Any, Callable

from .events import SETTINGS, emit
from .patching import after_import, wrap
from .training import first_path, note_checkpoint, saver

_LIGHTNING = r"(pytorch_lightning|lightning\.pytorch)"
_EVALUATION_BATCHES = 2
_LIGHTNING_ON_THE_CPU = {
    "gpus": None,
    "devices": 1,
    "num_nodes": 1,
    "precision": 32,
    "sync_batchnorm": False,
    "auto_select_gpus": False,
    "distributed_backend": None,
}
_TRANSFORMERS_ON_THE_CPU = {"fp16": False, "bf16": False, "fp16_full_eval": False, "tf32": None}


def _defaults_of(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: value.default for name, value in inspect.signature(function).parameters.items()}


def _move_lightning_to_cpu(options: dict[str, Any], defaults: dict[str, Any]) -> None:
    # Double precision works on the CPU, and the data may be in it.
    kept = ["precision"] if str(options.get("precision")).startswith("64") else []
    options.update(
        {name: value for name, value in _LIGHTNING_ON_THE_CPU.items() if name in options and name not in kept}
    )
    if "strategy" in options:
        options["strategy"] = defaults.get("strategy")
    if options.get("accelerator"):
        # Before `devices` came, this option named a strategy.
        options["accelerator"] = "cpu" if "devices" in defaults else None


def _shorten_lightning(options: dict[str, Any], defaults: dict[str, Any]) -> None:
    accumulation = options.get("accumulate_grad_batches")
    batches = SETTINGS.steps * (accumulation if isinstance(accumulation, int) else 1)
    limits = {
        "limit_train_batches": batches,
        "limit_val_batches": _EVALUATION_BATCHES,
        "limit_test_batches": _EVALUATION_BATCHES,
    }
    for name, most in limits.items():
        stated = options.get(name)
        # A fraction is a share of the data, and 0 switches the stage off.
        if name in defaults and stated != 0:
            options[name] = min(stated, most) if isinstance(stated, int) else most
    interval = options.get("val_check_interval")
    if isinstance(interval, int) and interval > batches:
        options["val_check_interval"] = 1.0
    if options.get("check_val_every_n_epoch"):
        options["check_val_every_n_epoch"] = 1
    emit("cut", what="epoch")
    emit("cut", what="evaluation")


@after_import(rf"{_LIGHTNING}\.trainer\.trainer")
def _watch_lightning(module: Any) -> None:
    def construct(original: Callable[..., None], trainer: Any, *args: Any, **options: Any) -> None:
        defaults = _defaults_of(original)
        if SETTINGS.redirects:
            _move_lightning_to_cpu(options, defaults)
        if SETTINGS.cuts:
            _shorten_lightning(options, defaults)
        original(trainer, *args, **options)

    wrap(module.Trainer, "__init__", construct)
    wrap(module.Trainer, "save_checkpoint", saver(first_path))


@after_import(rf"{_LIGHTNING}\.callbacks\.model_checkpoint")
def _bring_lightning_saves_forward(module: Any) -> None:
    soonest = {
        "every_n_train_steps": SETTINGS.steps,
        "every_n_epochs": 1,
        "every_n_val_epochs": 1,
        "period": 1,
    }

    def construct(original: Callable[..., None], callback: Any, *args: Any, **options: Any) -> None:
        for name, most in soonest.items():
            if SETTINGS.cuts and options.get(name):
                options[name] = min(options[name], most)
        original(callback, *args, **options)

    wrap(module.ModelCheckpoint, "__init__", construct)


@after_import(r"lightning[._]fabric\.fabric")
def _move_fabric_to_cpu(module: Any) -> None:
    def construct(original: Callable[..., None], fabric: Any, *args: Any, **options: Any) -> None:
        _move_lightning_to_cpu(options, _defaults_of(original))
        original(fabric, *args, **options)

    if SETTINGS.redirects:
        wrap(module.Fabric, "__init__", construct)


@after_import(r"accelerate\.accelerator")
def _move_accelerate_to_cpu(module: Any) -> None:
    def construct(original: Callable[..., None], accelerator: Any, *args: Any, **options: Any) -> None:
        if options.get("mixed_precision"):
            options["mixed_precision"] = "no"
        if options.get("fp16"):
            options["fp16"] = False
        original(accelerator, *args, **options)

    if SETTINGS.redirects:
        wrap(module.Accelerator, "__init__", construct)


@after_import(r"transformers\.training_args")
def _move_transformers_to_cpu(module: Any) -> None:
    def finish(original: Callable[[Any], None], arguments: Any) -> None:
        for name, value in _TRANSFORMERS_ON_THE_CPU.items():
            if getattr(arguments, name, None):
                setattr(arguments, name, value)
        if "fused" in str(getattr(arguments, "optim", "")).lower():
            arguments.optim = "adamw_torch"
        original(arguments)

    if SETTINGS.redirects:
        wrap(module.TrainingArguments, "__post_init__", finish)


@after_import(r"transformers\.trainer")
def _watch_transformers(module: Any) -> None:
    def is_on(arguments: Any, *names: str) -> bool:
        strategy = next(
            (getattr(arguments, name) for name in names if getattr(arguments, name, None)), "steps"
        )
        return bool(getattr(strategy, "value", strategy) != "no")

    class Shortener(getattr(module, "TrainerCallback", object)):  # type: ignore[misc]
        steps = 0

        def on_step_end(self, args: Any, state: Any, control: Any, **_kwargs: Any) -> None:
            # The save comes first, since the evaluation may take longer than the rehearsal has.
            self.steps += 1
            if self.steps == SETTINGS.steps and is_on(args, "save_strategy"):
                control.should_save = True
            elif self.steps > SETTINGS.steps:
                control.should_evaluate = is_on(args, "eval_strategy", "evaluation_strategy")
                control.should_training_stop = True
                emit("cut", what="epoch")

    def train(original: Callable[..., Any], trainer: Any, *args: Any, **kwargs: Any) -> Any:
        if SETTINGS.cuts and hasattr(trainer, "add_callback"):
            trainer.add_callback(Shortener())
        return original(trainer, *args, **kwargs)

    def save_model(original: Callable[..., Any], trainer: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(trainer, *args, **kwargs)
        note_checkpoint(first_path(*args, **kwargs) or trainer.args.output_dir)
        return result

    wrap(module.Trainer, "train", train)
    wrap(module.Trainer, "save_model", save_model)
