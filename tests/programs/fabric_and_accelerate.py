"""Gives Accelerate and Fabric options that only a GPU can meet."""

import torch
from accelerate import Accelerator
from lightning.fabric import Fabric

assert Accelerator(mixed_precision="fp16").mixed_precision == "no"
fabric = Fabric(accelerator="cuda", devices=2, strategy="ddp", precision="16-mixed")
fabric.launch()
model = torch.nn.Linear(1, 1)
model, optimizer = fabric.setup(model, torch.optim.SGD(model.parameters(), lr=0.01))
for x in fabric.setup_dataloaders(torch.utils.data.DataLoader(range(10**9))):
    fabric.backward(model(x.float().sin()).pow(2).sum())
    optimizer.step()
    optimizer.zero_grad()
torch.save(model.state_dict(), "last.pt")
