"""Working code that hooks could break: complex and sparse weights, a warm-up from 0, pickling and the meta device."""

import pickle

import torch
from torch import nn

for function in (torch.zeros, torch.save, torch.Tensor.cuda):
    pickle.dumps(function)
with torch.device("meta"):
    assert torch.zeros(1).is_meta
model = nn.ModuleList(
    [nn.Embedding(4, 4, sparse=True), nn.Linear(4, 4, dtype=torch.cfloat), nn.LazyLinear(1)]
)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: float(step > 2))
for _ in range(6):
    optimizer.zero_grad()
    model[1](model[0](torch.arange(4)).cfloat()).abs().mean().backward()
    optimizer.step()
    schedule.step()
torch.save(model, "model.pt")
