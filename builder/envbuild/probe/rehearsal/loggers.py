"""Keeps experiment trackers offline, even with a network: a rehearsal is no run for the user's dashboard."""

from __future__ import annotations

import os
from typing import Any, Callable

from .events import SETTINGS
from .patching import after_import, wrap

VARIABLES = {
    "WANDB_MODE": "offline",
    "NEPTUNE_MODE": "offline",
    "COMET_MODE": "offline",
    "COMET_START_ONLINE": "0",
    "SWANLAB_MODE": "offline",
    "CLEARML_OFFLINE_MODE": "1",
    # A window would wait for somebody to close it.
    "MPLBACKEND": "Agg",
}


def _offline(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A mode that the code passes would win over the variable."""
    if kwargs.get("mode") not in (None, "disabled", "debug"):
        kwargs["mode"] = "offline"
    return original(*args, **kwargs)


@after_import(r"wandb|swanlab|neptune(\.new)?")
def _keep_offline(module: Any) -> None:
    if module.__name__ == "wandb" and not hasattr(module, "sdk"):
        # The name of the offline mode before 0.10.
        os.environ["WANDB_MODE"] = "dryrun"
    for name in {"init", "init_run"} & set(vars(module)):
        wrap(module, name, _offline)
    if "login" in vars(module):
        wrap(module, "login", lambda *_args, **_kwargs: True)


@after_import("comet_ml")
def _keep_comet_offline(comet: Any) -> None:
    os.environ["COMET_OFFLINE_DIRECTORY"] = SETTINGS.folder
    comet.Experiment = comet.OfflineExperiment


@after_import("mlflow")
def _keep_mlflow_local(mlflow: Any) -> None:
    def set_uri(original: Callable[[Any], None], uri: Any) -> None:
        if not str(uri).startswith(("http", "databricks", "postgres", "mysql")):
            original(uri)

    os.environ.pop("MLFLOW_TRACKING_URI", None)
    wrap(mlflow, "set_tracking_uri", set_uri)


@after_import("visdom")
def _keep_visdom_offline(visdom: Any) -> None:
    def construct(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        original(*args, **{**kwargs, "offline": True, "log_to_filename": f"{SETTINGS.folder}/visdom.log"})

    wrap(visdom.Visdom, "__init__", construct)
