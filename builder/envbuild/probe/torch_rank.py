"""Runs one process of PyTorch's all-reduce check: torch_rank.py BACKEND RANK COUNT FOLDER."""

import sys


def main(backend: str, rank: int, count: int, folder: str) -> None:
    import torch
    import torch.distributed

    device = f"cuda:{rank}" if backend == "nccl" else "cpu"
    if backend == "nccl":
        torch.cuda.set_device(rank)
    torch.distributed.init_process_group(backend, f"file://{folder}/meeting", rank=rank, world_size=count)
    values = torch.full((1024,), rank + 1.0, device=device)
    torch.distributed.all_reduce(values)
    sums = set(values.tolist())
    torch.distributed.destroy_process_group()
    if sums != {count * (count + 1) / 2}:
        sys.exit(f"rank {rank} of {count} has the sums {sorted(sums)}")


if __name__ == "__main__":
    # The first entry is the probe's folder, whose modules would shadow those that torch imports.
    del sys.path[0]
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])
