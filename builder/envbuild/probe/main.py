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

from . import child, extensions, installed, machine, notebook_runner, supervisor, trials
from .report import report
from .scan.check import REMOVED_VARIABLE
from .supervisor import Check

FRAMEWORKS = ("jax", "torch", "tensorflow")
# Nothing else can pass once one of these has failed.
PREREQUISITES = ("versions", "devices")
_COMPUTATIONS = ("jit", "convolution", "train-step", "checkpoint", "cost-analysis", "transfer", "all-reduce")
CHECKS = (*PREREQUISITES, *_COMPUTATIONS)
# The kinds of check that a profile adds.
OWN_CHECKS = ("extension", "import", "entry", "scan", "script")
CONFIG = Path(__file__).resolve().parent.parent / "smoke.json"


def main() -> int:
    if sys.argv[1:2] == ["--rehearse"]:
        # Only a rehearsal brings this package along.
        from .rehearsal.supervisor import main as rehearse

        return rehearse(sys.argv[2:])
    if sys.argv[1:2] == ["--notebook"]:
        return notebook_runner.main(sys.argv[2:])
    if sys.argv[1:2] == ["--child"]:
        framework, kind, subject, device, result = sys.argv[2:]
        child.run(framework, kind, subject, device, Path(result))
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
    importable = filter(importlib.util.find_spec, FRAMEWORKS)
    framework = options.framework or config.get("framework") or next(importable, "")
    if not framework:
        parser.error(f"none of {', '.join(FRAMEWORKS)} is installed for {sys.executable}")
    has_cuda = config.get("cuda", True) is not None
    device = options.device
    if device == "auto":
        device = "gpu" if has_cuda and machine.has_gpu() else "cpu"
    checks = [Check(kind) for kind in CHECKS if framework == "jax" or kind != "cost-analysis"]
    checks += [Check("extension", name) for name in config.get("extensions", {})]
    checks += [Check("import", module) for module in config.get("imports", [])]
    checks += [Check(kind, config["entry"]) for kind in ("entry", "scan") if config.get("entry")]
    checks += [Check("script", str(options.config.parent / script)) for script in config.get("scripts", [])]
    if options.only:
        checks = [check for check in checks if check.kind in ("devices", *options.only)]
    checks = [check for check in checks if check.kind not in options.skip]
    if "all-reduce" in (options.only or ()):
        os.environ["ENVBUILD_SMOKE_CPU_RANKS"] = "2"
    os.environ[REMOVED_VARIABLE] = " ".join(options.removed)
    # As process 1 of a container it would otherwise ignore `docker stop`.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        results = _run(framework, checks, device, options.time_limit)
    except KeyboardInterrupt:
        return 130
    summary = report(results, device, has_cuda, options.emulated or machine.is_emulated())
    print(json.dumps(summary) if options.json else _as_text(summary))
    return int(summary["verdict"] == "fail")


def _parser() -> argparse.ArgumentParser:
    description = "Runs real computations with JAX, TensorFlow or PyTorch, and reports the results."
    parser = argparse.ArgumentParser(prog="envbuild-smoke", description=description)
    add = parser.add_argument
    add("--device", choices=("auto", "gpu", "cpu"), default="auto", help="auto: the GPU, if one is present")
    add("--framework", choices=FRAMEWORKS, help="default: the profile's, or the first that is installed")
    add("--only", action="append", choices=(*CHECKS, *OWN_CHECKS), help="run this check; may be repeated")
    add("--time-limit", type=float, default=300, metavar="SECONDS", help="for each check (default: 300)")
    add("--json", action="store_true", help="print the report as JSON, with every check's log")
    add("--config", type=Path, default=CONFIG, help=argparse.SUPPRESS)
    add("--skip", action="append", default=[], help=argparse.SUPPRESS)
    add("--removed", action="append", default=[], help=argparse.SUPPRESS)
    add("--audit", help=argparse.SUPPRESS)
    add("--installed", action="store_true", help=argparse.SUPPRESS)
    add("--emulated", action="store_true", help=argparse.SUPPRESS)
    return parser


def _run(framework: str, checks: list[Check], device: str, time_limit: float) -> list[dict[str, Any]]:
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        jit_cache = Path(os.environ.get("CUDA_CACHE_PATH") or scratch)
        for check in checks:
            result = supervisor.supervise(framework, check, device, time_limit, jit_cache)
            if (framework, check.kind, result["status"]) == ("torch", "jit", "failed"):
                # PyTorch trains without its compilers, and in many stacks only those are broken.
                result["status"] = "warning"
            results.append(result)
            print(f"{result['status']:<8}{check.name:<15} {result['summary']}", file=sys.stderr, flush=True)
            if result["status"] == "failed" and check.kind in PREREQUISITES:
                break
    return results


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
        lines.append("Pass this output to `envbuild explain` to find the cause.")
    return "\n".join([*lines, f"Verdict: {summary['verdict']} (on the {summary['device'].upper()})"])
