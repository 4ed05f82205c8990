import accelerate
import torch

accelerator = accelerate.Accelerator()
model = torch.nn.Linear(4, 1)
loader = torch.utils.data.DataLoader(torch.randn(10**6, 4), batch_size=2)
model, optimizer, loader = accelerator.prepare(model, torch.optim.SGD(model.parameters(), lr=0.01), loader)
while True:
    for x in loader:
        optimizer.zero_grad()
        accelerator.backward(model(x).pow(2).mean())
        optimizer.step()
    accelerator.save_model(model, "saved")
