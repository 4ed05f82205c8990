"""The command line of `envbuild-smoke`."""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from . import child, extensions, installed, machine, supervisor, trials
from .report import report

FRAMEWORKS = ("jax", "torch", "tensorflow")
# Nothing else can pass once one of these has failed.
PREREQUISITES = ("versions", "devices")
CHECKS = (
    *PREREQUISITES,
    "jit",
    "convolution",
    "train-step",
    "checkpoint",
    "cost-analysis",
    "transfer",
    "all-reduce",
)
# The kinds of check that a profile adds.
OWN_CHECKS = ("extension", "import", "entry", "script")
CONFIG = Path(__file__).resolve().parent.parent / "smoke.json"


def main() -> int:
    if sys.argv[1:2] == ["--child"]:
        framework, check, device, result = sys.argv[2:]
        child.run(framework, check, device, Path(result))
        return 0
    if sys.argv[1:2] == ["--load"]:
        importlib.import_module(sys.argv[2])
        print(f"\n{json.dumps(extensions.load_errors(json.loads(sys.argv[3])))}", end="")
        return 0
    parser = _parser()
    options = parser.parse_args()
    if options.audit:
        print(json.dumps(trials.answer(json.loads(options.audit), options.config)))
        return 0
    if options.installed:
        print(json.dumps(installed.requirements()))
        return 0
    config = json.loads(options.config.read_text()) if options.config.exists() else {}
    framework = (
        options.framework or config.get("framework") or next(filter(importlib.util.find_spec, FRAMEWORKS), "")
    )
    if not framework:
        parser.error(f"none of {', '.join(FRAMEWORKS)} is installed for {sys.executable}")
    has_cuda = config.get("cuda", True) is not None
    device = (
        options.device if options.device != "auto" else "gpu" if has_cuda and machine.has_gpu() else "cpu"
    )
    names = [name for name in CHECKS if framework == "jax" or name != "cost-analysis"]
    names += [f"extension {name}" for name in config.get("extensions", {})]
    names += [f"import {module}" for module in config.get("imports", [])]
    names += [f"entry {config['entry']}"] if config.get("entry") else []
    names += [f"script {options.config.parent / script}" for script in config.get("scripts", [])]
    if options.only:
        names = [name for name in names if name.partition(" ")[0] in ("devices", *options.only)]
    names = [name for name in names if name.partition(" ")[0] not in options.skip]
    if "all-reduce" in (options.only or ()):
        os.environ["ENVBUILD_SMOKE_CPU_RANKS"] = "2"
    # As process 1 of a container it would otherwise ignore `docker stop`.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        checks = _run(framework, names, device, options.time_limit)
    except KeyboardInterrupt:
        return 130
    summary = report(checks, device, has_cuda, options.emulated or machine.is_emulated())
    print(json.dumps(summary) if options.json else _as_text(summary))
    return int(summary["verdict"] == "fail")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="envbuild-smoke",
        description="Runs real computations with JAX, TensorFlow or PyTorch, and reports.",
    )
    add = parser.add_argument
    add("--device", choices=("auto", "gpu", "cpu"), default="auto", help="auto: the GPU, if one is present")
    add("--framework", choices=FRAMEWORKS, help="default: the profile's, or the first that is installed")
    add(
        "--only",
        action="append",
        choices=(*CHECKS, *OWN_CHECKS),
        help="run this check; may be repeated",
    )
    add("--time-limit", type=float, default=300, metavar="SECONDS", help="for each check (default: 300)")
    add("--json", action="store_true", help="print the report as JSON, with every check's log")
    add("--config", type=Path, default=CONFIG, help=argparse.SUPPRESS)
    add("--skip", action="append", default=[], help=argparse.SUPPRESS)
    add("--audit", help=argparse.SUPPRESS)
    add("--installed", action="store_true", help=argparse.SUPPRESS)
    add("--emulated", action="store_true", help=argparse.SUPPRESS)
    return parser


def _run(framework: str, names: list[str], device: str, time_limit: float) -> list[dict[str, Any]]:
    checks = []
    with tempfile.TemporaryDirectory() as scratch:
        jit_cache = Path(os.environ.get("CUDA_CACHE_PATH") or scratch)
        for name in names:
            check = supervisor.supervise(framework, name, device, time_limit, jit_cache)
            check["kind"] = name.partition(" ")[0]
            if check["kind"] == "script":
                check["name"] = f"script {Path(name).name}"
            if (framework, name, check["status"]) == ("torch", "jit", "failed"):
                # PyTorch trains without its compilers, and many stacks have only those broken.
                check["status"] = "warning"
            checks.append(check)
            print(f"{check['status']:<8}{check['name']:<15} {check['summary']}", file=sys.stderr, flush=True)
            if check["status"] == "failed" and name in PREREQUISITES:
                break
    return checks


def _as_text(summary: dict[str, Any]) -> str:
    lines = []
    for check in summary["checks"]:
        if check["status"] == "failed" and check["log"].strip():
            lines += [f"--- log of {check['name']}", check["log"].rstrip(), "---"]
    for finding in summary["findings"]:
        lines.append(f"{finding['severity']}: {finding['message']} [{finding['cause']}]")
        if finding["fix"]:
            lines.append(f"  fix: {finding['fix']}")
    if summary["verdict"] == "fail":
        lines.append("`envbuild explain` names the cause in this output.")
    return "\n".join([*lines, f"Verdict: {summary['verdict']} (on the {summary['device'].upper()})"])
