import torch

weights = torch.ones(4, requires_grad=True, device="cuda")
for _ in range(6):
    weights.pow(2).sum().backward()
    weights.data -= 0.1 * weights.grad
    weights.grad.zero_()
torch.save(weights, "weights.pt")
