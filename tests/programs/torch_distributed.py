"""For torchrun: NCCL, mixed precision, a fused optimizer, compilation and gradient accumulation."""

import os

import torch
from torch import distributed, nn

rank = int(os.environ["LOCAL_RANK"])
distributed.init_process_group("nccl")
torch.cuda.set_device(rank)
layers = nn.Sequential(nn.Linear(4, 4), nn.BatchNorm1d(4), nn.Linear(4, 1))
model = nn.SyncBatchNorm.convert_sync_batchnorm(layers).to(rank)
model = torch.compile(nn.parallel.DistributedDataParallel(model, device_ids=[rank]))
optimizer = torch.optim.AdamW(model.parameters(), fused=True)
scaler = torch.cuda.amp.GradScaler()
generator = torch.Generator(device="cuda").manual_seed(rank)
loader = torch.utils.data.DataLoader(torch.randn(100000, 4, generator=generator), batch_size=8)
while True:
    for number, x in enumerate(loader, 1):
        with torch.cuda.stream(torch.cuda.Stream()), torch.autocast("cuda", dtype=torch.bfloat16):
            loss = model(x.cuda()).pow(2).mean()
        scaler.scale(loss).backward()
        if number % 8 == 0:
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
    distributed.barrier(device_ids=[rank])
    if rank == 0:
        torch.save(model.state_dict(), "last.pt")
