"""Asks for CUDA in many ways, and would train for hours."""

import os

import torch
from torch import nn

assert torch.cuda.is_available()
torch.cuda.set_device(0)
torch.manual_seed(0)
device = torch.device("cuda:0")


@torch.jit.script
def shifted(x):
    return x + torch.zeros(1)


features = torch.randn(100000, 4, 1, 1)
data = torch.utils.data.TensorDataset(features, features.sum(1).view(-1, 1))
loader = torch.utils.data.DataLoader(data, batch_size=8, shuffle=True, pin_memory=True, num_workers=1)
model = nn.DataParallel(
    nn.Sequential(nn.BatchNorm2d(4), nn.Flatten(), nn.Linear(4, 1)).cuda(), device_ids=[0]
)
optimizer = torch.optim.Adam(model.parameters())
schedule = torch.optim.lr_scheduler.StepLR(optimizer, 10)
os.makedirs("runs", exist_ok=True)
torch.save(model.state_dict(), "runs/untrained.pt")
for _ in range(1000):
    for x, y in loader:
        noise = torch.cuda.FloatTensor(8, 1).normal_() * torch.zeros(1, device=device)
        loss = (shifted(model(x.to(device, non_blocking=True))) + noise - y.to(0)).pow(2).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    schedule.step()
    torch.cuda.synchronize()
    torch.save([loss.item()], "runs/losses.pt")
    torch.save({"model": model.module.state_dict()}, "runs/last.pt")
    torch.load("runs/last.pt", map_location="cuda")
