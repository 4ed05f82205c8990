"""Research code's less usual ways of asking for CUDA. It saves after an epoch that would take days."""

import torch
from torch import nn

device = torch.device("cuda:0")


def get_device():
    assert torch.device("cuda", torch.ones(1).cuda().get_device()) == device


def factories():
    assert torch.scalar_tensor(2, device=device).item() == 2
    assert torch.normal(3.0, 1e-9, (1,), device=device).item() == 3
    assert torch.ones(1).type(dtype="torch.cuda.LongTensor").dtype == torch.int64
    if hasattr(torch.fft, "fftfreq"):
        assert torch.fft.fftfreq(2, device=device).tolist() == [0, -0.5]


def random_numbers():
    torch.manual_seed(7)
    assert torch.cuda.initial_seed() == 7
    with torch.random.fork_rng(devices=[0]):
        first = torch.rand(1, device=device)
    assert first == torch.rand(1, device=device)


def data_parallel():
    layer = nn.Linear(2, 3).cuda()
    assert nn.parallel.data_parallel(layer, torch.ones(4, 2), [0]).shape == (4, 3)
    model = nn.DataParallel(layer)
    assert model(torch.ones(4, 2).to(model.device_ids[0])).shape == (4, 3)


def streams():
    torch.cuda.nvtx.range_push("step")
    torch.cuda.nvtx.range_pop()
    with torch.cuda.stream(torch.cuda.Stream()):
        assert torch.cuda.current_stream().device == device


for idiom in (get_device, factories, random_numbers, data_parallel, streams):
    idiom()

weight = torch.ones(2, 2, requires_grad=True)
bias = torch.ones(3, requires_grad=True)
optimizer = torch.optim.SGD([weight, bias], lr=0.01)
for x in torch.utils.data.DataLoader(range(10**9)):
    # A loop as long as a real one needs a longer jump in the bytecode.
    loss = weight.abs().sum() + bias.sum() + x.float().sum() * 0
    loss = loss + weight.abs().mean() + weight.abs().max() + weight.abs().min()
    loss = loss + bias.abs().mean() + bias.abs().max() + bias.abs().min() + bias.abs().sum() + bias.mean()
    loss = loss + bias.pow(2).mean() + bias.pow(2).max() + bias.pow(2).min() + bias.pow(2).sum()
    loss = loss + bias.exp().mean() + bias.exp().max() + bias.exp().min() + bias.exp().sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
torch.save([weight, bias], "last.pt")
