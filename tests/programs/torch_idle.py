"""Steps in two ways that train nothing, and saves no weights."""

import torch

for rate, scale in ((0.0, 1), (0.1, 0)):
    model = torch.nn.Linear(4, 3)
    optimizer = torch.optim.SGD(model.parameters(), lr=rate, weight_decay=0.1)
    for _ in range(6):
        optimizer.zero_grad()
        (model(torch.ones(4)).sum() * scale).backward()
        optimizer.step()
torch.save({"epoch": 1, "scores": torch.ones(3)}, "state.pt")
torch.save(torch.nn.ReLU(), "model.pt")
