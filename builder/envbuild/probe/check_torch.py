"""The checks for PyTorch, from 1.4 on."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy
import torch

from . import outcome
from .outcome import CheckError, Details


def versions(device: str) -> Details:
    return {"torch": str(torch.__version__), "built for CUDA": torch.version.cuda, "numpy": numpy.__version__}


def devices(device: str) -> Details:
    if device == "gpu" and torch.version.cuda:
        # This raises an error with the reason, whereas is_available() only returns False.
        torch.cuda.init()
    count = torch.cuda.device_count() if device == "gpu" else 0
    gpus = [torch.cuda.get_device_name(index) for index in range(count)]
    outcome.require_devices(device, gpus, "PyTorch", torch.version.cuda is not None)
    return outcome.listing(device, gpus)


def jit(device: str) -> Details:
    def function(left: Any, right: Any) -> Any:
        return torch.tanh(left @ right) + torch.sin(left)

    left, right = (_tensor(matrix, device) for matrix in outcome.matrices(device))
    # torch.compile needs a C++ compiler. On a GPU it also needs Triton, which requires Ampere or later.
    can_compile = hasattr(torch, "compile") and shutil.which("g++") is not None
    can_compile = can_compile and (device == "cpu" or torch.cuda.get_device_capability()[0] >= 8)

    # The first call compiles, so that the benchmark times the compilation.
    @functools.lru_cache(maxsize=None)
    def compile_once() -> Any:
        return torch.compile(function) if can_compile else torch.jit.trace(function, (left, right))

    details = outcome.benchmark(
        device,
        lambda: compile_once()(left, right),
        lambda: function(left, right),
        lambda result: result[0, 0].item(),
        lambda result: result.cpu().numpy(),
    )
    outcome.require_device("the result", str(compile_once()(left, right).device), _name(device))
    compiler = "torch.compile" if can_compile else "TorchScript"
    return {**details, "summary": f"{compiler}: {details['summary']}", "compiler": compiler}


def convolution(device: str) -> Details:
    if device == "gpu" and not torch.backends.cudnn.is_available():
        raise CheckError("library-missing", "PyTorch cannot use cuDNN")
    images, filters = (_tensor(values, device) for values in outcome.convolution_inputs())
    filters = filters.permute(3, 2, 0, 1).contiguous().requires_grad_()
    result = torch.nn.functional.conv2d(images.permute(0, 3, 1, 2).contiguous(), filters)
    result.pow(2).sum().backward()
    filters.grad.sum().item()
    return outcome.convolved(result.detach().permute(0, 2, 3, 1).cpu().numpy(), device)


def train_step(device: str) -> Details:
    # A failure of `jit` is only a warning, so the eager product is checked here.
    left, right = outcome.matrices(device)
    product = _tensor(left, device) @ _tensor(right, device)
    outcome.require_close(product.cpu().numpy(), left.astype("float64") @ right, device)
    features, targets = (_tensor(values, device) for values in outcome.regression())
    model = _model(device, seed=0)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    losses = []
    for _ in range(20):
        optimizer.zero_grad()
        loss = torch.nn.functional.mse_loss(model(features), targets)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    for weight in model.parameters():
        outcome.require_device("after a train step, the weights", str(weight.device), _name(device))
    return outcome.trained(losses, _name(device))


def checkpoint(device: str) -> Details:
    saved = _model(device, seed=0)
    restored = _model(device, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        torch.save(saved.state_dict(), f"{folder}/model.pt")
        restored.load_state_dict(torch.load(f"{folder}/model.pt"))
    for before, after in zip(saved.parameters(), restored.parameters()):
        outcome.require_restored(before.detach().cpu().numpy(), after.detach().cpu().numpy(), "torch.load")
    return {"summary": "saved and restored with torch.save"}


def transfer(device: str) -> Details:
    count = torch.cuda.device_count() if device == "gpu" else 1
    outcome.require_several_devices(count)
    (start,) = outcome.inputs((256, 256))
    values = torch.from_numpy(start)
    for index in range(count):
        values = values.to(f"cuda:{index}") * 2
    outcome.require_close(values.cpu().numpy(), start * 2.0**count, device)
    return {"summary": f"through {count} devices"}


def all_reduce(device: str) -> Details:
    """Sum across one process for each GPU, as torchrun starts them. On the CPU, only `--only` runs this."""
    backend = "nccl" if device == "gpu" else "gloo"
    on_cpu = int(os.environ.get("ENVBUILD_SMOKE_CPU_RANKS", "1"))
    count = torch.cuda.device_count() if device == "gpu" else on_cpu
    outcome.require_several_devices(count)
    command = [sys.executable, str(Path(__file__).with_name("torch_rank.py")), backend]
    # A container with no network has only this interface, and its host name does not resolve.
    env = {"NCCL_SOCKET_IFNAME": "lo", "GLOO_SOCKET_IFNAME": "lo", **os.environ}
    ranks = []
    with tempfile.TemporaryDirectory() as folder:
        for rank in range(count):
            ranks.append(subprocess.Popen([*command, str(rank), str(count), folder], env=env))
        # The first failure ends the check, since the other processes would wait for ever.
        for _ in ranks:
            if os.wait()[1]:
                raise CheckError("check-failed", f"a process of the all-reduce with {backend} failed")
    return {"summary": f"across {count} processes, with {backend}"}


def _model(device: str, seed: int) -> Any:
    torch.manual_seed(seed)
    model = torch.nn.Sequential(torch.nn.Linear(8, 16), torch.nn.Tanh(), torch.nn.Linear(16, 1))
    return model.to(_name(device))


def _name(device: str) -> str:
    return "cuda:0" if device == "gpu" else "cpu"


def _tensor(values: Any, device: str) -> Any:
    return torch.from_numpy(values).to(_name(device))
