- name: torch-six
  when: torch>=1.9
  summary: torch._six and other private helpers are gone
  steps:
    - renames:
        torch._six.container_abcs: "collections.abc:"
        torch._six.int_classes: builtins.int
        "torch._six.{PY3, PY37}": "True"
        torch._six.PY2: "False"
    - when: torch>=2
      renames: {"torch._six.{inf, nan}": math.*, torch._six.string_classes: "(str, bytes)"}
    - {when: torch>=2.3, renames: {torch._utils._accumulate: itertools.accumulate}}
    - {when: torch>=2, uses: torch._six, advice: Use what Python 3 has for it.}
    - uses: torch.autograd.gradcheck.zero_gradients
      advice: Call `x.grad.zero_()` on each tensor whose `grad` is not None.
  example:
    runs_in: ["2019", current]
    code: |2
      + import itertools
        import torch
      - from torch._six import container_abcs, inf, string_classes
      + from collections import abc as container_abcs
      + from math import inf
      + string_classes = (str, bytes)
        result = [isinstance([], container_abcs.Iterable), isinstance(b"", string_classes), str(inf)]
      - result.append(list(torch._utils._accumulate([1, 2, 3])))
      + result.append(list(itertools.accumulate([1, 2, 3])))
    kept: |2
      ! from torch._six import with_metaclass
      ! Base = with_metaclass(type)

- name: torch-load
  when: torch>=2.6
  summary: torch.load needs weights_only=False for a checkpoint that holds more than tensors, and then trusts the file
  steps:
    # A file is trusted only if the project saves some, and its path names a checkpoint and not a download.
    # A state dict loads as it is, and a project that knows the keyword has made its choice.
    - calls: torch.load
      signature: f, map_location=None, ...
      lacks_keyword: weights_only
      where: {f: '(?i)(?!.*(pre_?train|fine_?tun|url|download|hub|http)).*(resume|ckpt|checkpoint|snapshot|latest|last).*'}
      unless: &state_dict {inside: {kind: argument_list, inside: {pattern: $_.load_state_dict($$$)}}}
      project_uses: [torch.save, pytorch_lightning.Trainer]
      project_lacks: \bweights_only\b
      add: weights_only=False
    - calls: torch.load
      lacks_keyword: weights_only
      unless: *state_dict
      advice: >-
        It now refuses a file that holds more than tensors and plain values. If that happens and you trust the file,
        pass `weights_only=False`, which lets the file run any code.
  example:
    runs_in: ["2019", current]
    code: |2
        import argparse
        import torch
        torch.save({"args": argparse.Namespace(lr=0.1), "step": torch.ones(1)}, "last.pt")
      - checkpoint = torch.load("last.pt", map_location="cpu")
      + checkpoint = torch.load("last.pt", map_location="cpu", weights_only=False)
        result = [checkpoint["args"].lr, checkpoint["step"]]
    kept: |2
        import torch
        torch.save(model.state_dict(), path)
        model.load_state_dict(torch.load(path))
      ! weights = torch.load(args.pretrained_checkpoint)
      ! data = torch.load(path)

- name: torch-local-rank
  when: torch>=2
  summary: torch.distributed.launch passes --local-rank, not --local_rank
  steps:
    - match:
        kind: string
        regex: ^.--local_rank.$
        inside: {kind: argument_list, inside: {pattern: $_.add_argument($$$)}}
      where: {NODE: '(?P<quote>.).*'}
      file_lacks: add_argument\([^)]*--local-rank
      unless: {precedes: {kind: string, regex: --local-rank, stopBy: end}}
      new: $NODE, $quote--local-rank$quote
  example:
    runs_in: ["2019", current]
    code: |2
        import argparse
        import torch
        parser = argparse.ArgumentParser()
      - parser.add_argument('--local_rank', type=int, default=-1)
      + parser.add_argument('--local_rank', '--local-rank', type=int, default=-1)
        flag = "--local_rank=1" if torch.__version__.startswith("1.") else "--local-rank=1"
        result = parser.parse_known_args([flag])[0].local_rank

- name: torch-iterator-next
  when: torch>=1.13
  summary: a DataLoader's iterator has no method next
  steps:
    - {match: {pattern: $ITERATOR.next()}, made_by: {ITERATOR: builtins.iter}, new: "${builtins.next}($ITERATOR)"}
    - match: {pattern: $ITERATOR.next()}
      where: {ITERATOR: '(?i).*iter.*'}
      project_lacks: def next\(
      advice: If this is an iterator over a DataLoader, write `next(iterator)` for `iterator.next()`.
  example:
    runs_in: ["2019", current]
    code: |2
        from torch.utils.data import DataLoader
        batches = iter(DataLoader([1, 2, 3], batch_size=2))
      - result = [batches.next(), iter(DataLoader([7])).next()]
      + result = [next(batches), next(iter(DataLoader([7])))]
    kept: |2
        member = archive.next()
      ! batch = self.data_iter.next()

- name: torch-scalar-item
  when: torch>=1
  summary: a loss has no dimension to index with .data[0]
  steps:
    # `backward()` without a gradient proves that the tensor has one element.
    - match: &first_of_data {pattern: "$TENSOR.data[0]"}
      unless: &assigned {any: [{inside: {kind: assignment, field: left}}, {inside: {kind: augmented_assignment, field: left}}]}
      file_has: (?m)^\s*$TENSOR\.backward\((\)|retain_|create_graph)
      new: $TENSOR.item()
    - match: *first_of_data
      where: {TENSOR: '.*\.(sum|mean|max|min|norm)\(\)'}
      unless: *assigned
      new: $TENSOR.item()
    # A file that never calls `.item()` is from before torch 0.4, where this was the way to read a loss.
    - match: *first_of_data
      unless: *assigned
      where: &named_as_a_loss {TENSOR: '(?is).*(loss|err|cost).*'}
      file_has: \bVariable\(
      file_lacks: &item \.item\(\)
      new: $TENSOR.item()
    - match: *first_of_data
      unless: *assigned
      file_has: (?m)^\s*$TENSOR = [\w.]*(loss|criterion)\w*\((?!.*reduc).*\)\s*$
      file_lacks: *item
      new: $TENSOR.item()
    - match: *first_of_data
      where: *named_as_a_loss
      advice: If this tensor is a single number, write `.item()` for `.data[0]`.
  example:
    runs_in: ["2019", current]
    # On the old release, the loss gets the shape that every loss had up to torch 0.3.
    code: |2
        import torch
        loss = (torch.ones(3, requires_grad=True) * 2).sum()
        loss = loss.view(1) if torch.__version__.startswith("1.") else loss
        loss.backward()
        criterion = lambda scale: loss * scale
        mse = criterion(2)
        kl_loss = torch.autograd.Variable(loss * 3)
      - result = [loss.data[0], mse.data[0], kl_loss.data[0]]
      + result = [loss.item(), mse.item(), kl_loss.item()]
    kept: |2
        image = images.data[0]
      ! total += test_loss.data[0]

- name: torch-async
  when: torch>=1
  summary: async is a reserved word, and the argument is now non_blocking
  steps:
    - match:
        kind: identifier
        regex: ^async$
        inside: {kind: keyword_argument, field: name, inside: {inside: {pattern: $_.$METHOD($$$)}}}
      where: {METHOD: cuda|to|copy_|type}
      new: non_blocking
  example:
    # The old form needs Python 3.6 and torch 0.3.
    code: |2
      - target = target.cuda(async=True)
      + target = target.cuda(non_blocking=True)

- name: torch-accuracy-view
  when: torch>=1.7
  summary: the top-k accuracy of PyTorch's ImageNet example views a tensor that is no longer contiguous
  steps:
    - {match: {pattern: "correct[:$K].view(-1)"}, file_has: \.topk\(, new: "correct[:$K].reshape(-1)"}
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        pred = torch.tensor([[3.0, 2, 1], [1, 2, 3]]).topk(3, 1)[1].t()
        correct = pred.eq(torch.tensor([1, 0]).view(1, -1).expand_as(pred))
      - result = correct[:2].view(-1).float().sum(0)
      + result = correct[:2].reshape(-1).float().sum(0)

- name: torch-scheduler-verbose
  when: torch>=2.7
  summary: learning rate schedulers take no verbose
  steps:
    - {calls: torch.optim.lr_scheduler.*, has_keyword: verbose, keywords: {verbose: null}}
    - match:
        regex: ^verbose\b
        any: [{kind: identifier}, {kind: keyword_argument}]
        inside:
          kind: argument_list
          inside:
            pattern: super($$$).__init__($$$)
            inside:
              kind: class_definition
              stopBy: {kind: class_definition}
              has: {field: superclasses, pattern: {context: "class C($BASE): pass", selector: argument_list}}
        not: {precedes: {kind: identifier, stopBy: end}}
      refers_to: {BASE: torch.optim.lr_scheduler.*}
      new: ""
    - calls: torch.optim.lr_scheduler.ReduceLROnPlateau
      signature: optimizer, mode, factor, patience, fifth, sixth=None, seventh=None, ...
      where: {fifth: True|False|.*verbose.*}
      advice: Its fifth argument was `verbose`, and is now `threshold`. Remove it, and name those after it.
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        from torch.optim import lr_scheduler
        class Plateau(lr_scheduler.ReduceLROnPlateau):
            def __init__(self, optimizer, verbose=False):
      -         super().__init__(optimizer, patience=0, verbose=verbose)
      +         super().__init__(optimizer, patience=0)
        optimizer = torch.optim.SGD([torch.ones(1, requires_grad=True)], lr=1)
        scheduler = lr_scheduler.ReduceLROnPlateau(
            optimizer,
      -     verbose=True,
            patience=0,
        )
        for used in (scheduler, scheduler, Plateau(optimizer)):
            used.step(1)
        result = optimizer.param_groups[0]["lr"]
    kept: |2
        import torch
      ! torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, "min", 0.1, 5, True)

- name: torch-adam-betas
  when: torch>=2.6
  summary: Adam's betas must both be floats
  steps:
    - match:
        kind: integer
        regex: ^0$
        inside:
          any: [{kind: tuple}, {kind: list}]
          inside: {kind: keyword_argument, regex: ^betas\b, inside: {inside: {pattern: $OPTIMIZER($$$)}}}
      refers_to: {OPTIMIZER: "torch.optim.{Adam, AdamW}"}
      new: "0.0"
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        weight = torch.ones(1, requires_grad=True)
      - optimizer = torch.optim.Adam([weight], lr=0.1, betas=(0, 0.9))
      + optimizer = torch.optim.Adam([weight], lr=0.1, betas=(0.0, 0.9))
        weight.sum().backward()
        optimizer.step()
        result = weight

- name: torch-fft
  when: torch>=1.8
  summary: the FFT functions moved to torch.fft, and take and return complex tensors
  steps:
    - calls: torch.rfft
      signature: &real input, signal_ndim, normalized=False, onesided=True
      maps:
        signal_ndim: &axes {"1": "(-1,)", "2": "(-2, -1)", "3": "(-3, -2, -1)"}
        normalized: &norm {"False": "", "True": ', norm="ortho"'}
        onesided: {"True": rfftn, "False": fftn}
      new: ${torch.view_as_real}(${torch.fft}.$onesided($input, dim=$signal_ndim$normalized))
    - calls: torch.fft
      signature: &complex input, signal_ndim, normalized=False
      maps: &plain {signal_ndim: *axes, normalized: *norm}
      new: ${torch.view_as_real}(${torch.fft.fftn}(${torch.view_as_complex}($input.contiguous()), dim=$signal_ndim$normalized))
    - calls: torch.ifft
      signature: *complex
      maps: *plain
      new: ${torch.view_as_real}(${torch.fft.ifftn}(${torch.view_as_complex}($input.contiguous()), dim=$signal_ndim$normalized))
    - calls: torch.irfft
      signature: input, signal_ndim, normalized=False, onesided=True, signal_sizes
      where: {signal_sizes: '(?!None$|\(\)$).*'}
      maps: *plain
      new: ${torch.fft.irfftn}(${torch.view_as_complex}($input.contiguous()), s=$signal_sizes, dim=$signal_ndim$normalized)
    - calls: torch.irfft
      signature: *real
      where: {onesided: "False"}
      maps: {signal_ndim: {"1": "-2:-1], dim=(-1,)", "2": "-3:-1], dim=(-2, -1)", "3": "-4:-1], dim=(-3, -2, -1)"}, normalized: *norm}
      new: ${torch.fft.irfftn}(${torch.view_as_complex}($input.contiguous()), s=$input.shape[$signal_ndim$normalized)
    - uses: "torch.{rfft, irfft, ifft}"
      advice: &fft >-
        Use torch.fft.rfftn, irfftn, fftn or ifftn. They work on complex tensors, so convert with torch.view_as_complex
        and torch.view_as_real. Give irfftn the signal's size as `s`, since its default differs.
    - {calls: torch.fft, advice: *fft}
    # The input is real unless the file deals with complex numbers.
    - when: torch>=2
      calls: torch.stft
      lacks_keyword: return_complex
      file_lacks: complex
      add: return_complex=True
      new: ${torch.view_as_real}($CALL)
    - when: torch>=2
      calls: torch.stft
      lacks_keyword: return_complex
      advice: For a real input, pass `return_complex=True`, and wrap the call in torch.view_as_real.
    - {when: torch>=2, calls: torch.istft, file_lacks: complex, advice: Convert its input with torch.view_as_complex.}
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        x = torch.arange(60.0).sin().view(2, 5, 6)
      - half = torch.rfft(x, 2, normalized=True)
      + half = torch.view_as_real(torch.fft.rfftn(x, dim=(-2, -1), norm="ortho"))
      - full = torch.rfft(x + 1, signal_ndim=1, onesided=False)
      + full = torch.view_as_real(torch.fft.fftn(x + 1, dim=(-1,)))
      - there = torch.fft(full * 2, 3)
      + there = torch.view_as_real(torch.fft.fftn(torch.view_as_complex((full * 2).contiguous()), dim=(-3, -2, -1)))
      - back = torch.ifft(full, 2, True)
      + back = torch.view_as_real(torch.fft.ifftn(torch.view_as_complex(full.contiguous()), dim=(-2, -1), norm="ortho"))
      - signal = torch.irfft(half, 2, signal_sizes=x.shape[1:])
      + signal = torch.fft.irfftn(torch.view_as_complex(half.contiguous()), s=x.shape[1:], dim=(-2, -1))
      - real = torch.irfft(back, 2, onesided=False)
      + real = torch.fft.irfftn(torch.view_as_complex(back.contiguous()), s=back.shape[-3:-1], dim=(-2, -1))
      - frames = torch.stft(x.view(-1), 16, window=torch.hann_window(16))
      + frames = torch.view_as_real(torch.stft(x.view(-1), 16, window=torch.hann_window(16), return_complex=True))
        result = [half, full, there, back, signal, real, frames]
    kept: |2
        import torch
        spectrum = torch.fft.rfft(x)
      ! signal = torch.irfft(spectrum, 1)
      ! spectrum = torch.rfft(x, dimensions)

- name: torch-linalg
  when: torch>=1.13
  summary: linear algebra moved to torch.linalg, with other arguments and results
  steps:
    - calls: torch.symeig
      signature: input, eigenvectors=False, upper=True
      where: {eigenvectors: True|False}
      maps: {upper: {"True": U, "False": L}}
      new: ${torch.linalg.eigh}($input, UPLO="$upper")
    # torch.linalg.solve reads a right side with one dimension less than the matrix as a batch of vectors.
    - calls: torch.solve
      signature: input, A
      first_result: solution
      new: ${torch.linalg.solve}($A, $input[(None,) * ($A.dim() - $input.dim())])
    - {calls: torch.matrix_rank, signature: input, new: "${torch.linalg.matrix_rank}($input)"}
    - when: torch>=2.14
      calls: torch.qr
      signature: input, some=True
      maps: {some: {"True": "", "False": ', mode="complete"'}}
      new: ${torch.linalg.qr}($input$some)
    - {when: torch>=2.14, calls: torch.cholesky, signature: "input, upper=False", new: "${torch.linalg.cholesky}($input, upper=$upper)"}
    - {uses: torch.symeig, advice: 'Use torch.linalg.eigh, with UPLO="U" for the old default.'}
    - {uses: "torch.{solve, gesv}", advice: "Use torch.linalg.solve(A, B), which swaps the arguments and returns only the solution."}
    - {uses: torch.matrix_rank, advice: "Use torch.linalg.matrix_rank, where `symmetric` is `hermitian`."}
    - {uses: torch.eig, advice: "Use torch.linalg.eig, which returns complex tensors and not pairs of real numbers."}
    - uses: "torch.{lstsq, gels}"
      advice: Use torch.linalg.lstsq(A, B).solution, which swaps the arguments and has no rows for the residuals.
    - {when: torch>=2.14, uses: "torch.{qr, cholesky}", advice: Use the function of that name in torch.linalg.}
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        a = torch.tensor([[4.0, 1], [3, 5]])
        b = torch.tensor([[1.0, 2], [0, 1]])
        batch = torch.stack([a, a.t()])
      - values, vectors = torch.symeig(a, eigenvectors=True)
      + values, vectors = torch.linalg.eigh(a, UPLO="U")
      - x, _ = torch.solve(b, batch)
      + x = torch.linalg.solve(batch, b[(None,) * (batch.dim() - b.dim())])
      - result = [values, vectors.abs(), x, torch.solve(b, a)[0], torch.matrix_rank(a)]
      + result = [values, vectors.abs(), x, torch.linalg.solve(a, b[(None,) * (a.dim() - b.dim())]), torch.linalg.matrix_rank(a)]
      - result += [torch.qr(a)[1].abs(), torch.cholesky(a @ a.t(), True)]
      + result += [torch.linalg.qr(a)[1].abs(), torch.linalg.cholesky(a @ a.t(), upper=True)]
    kept: |2
        import torch
      ! x, factors = torch.solve(b, a)
      ! values = torch.eig(a)
      ! x = torch.lstsq(b, a)

- name: torchvision-names
  when: torchvision>=0.10
  summary: torchvision renamed transforms, modules and arguments
  steps:
    - match: {pattern: "float($VERSION[:3]) < $LIMIT"}
      refers_to: {VERSION: torchvision.__version__}
      where: {LIMIT: '0\.(?P<minor>\d)'}
      new: tuple(map(int, $VERSION.split(".")[:2])) < (0, $minor)
    - {when: torchvision>=0.11, renames: {torchvision.models.utils.load_state_dict_from_url: "torch.hub:load_state_dict_from_url"}}
    - when: torchvision>=0.12
      renames:
        torchvision.transforms.Scale: torchvision.transforms.Resize
        torchvision.transforms.RandomSizedCrop: torchvision.transforms.RandomResizedCrop
    - when: torchvision>=0.14
      calls: ["torchvision.utils.{make_grid, save_image}"]
      keywords: {range: value_range}
    - when: torchvision>=0.14
      calls: ["torchvision.transforms.{RandomRotation, RandomAffine}", "torchvision.transforms.functional.{rotate, affine}"]
      keywords: {resample: interpolation, fillcolor: fill}
    - when: torchvision>=0.17
      renames: {torchvision.transforms.functional_tensor: "torchvision.transforms._functional_tensor:"}
    - when: torchvision>=0.15
      uses: [torchvision.models.resnet.model_urls, torchvision.models.vgg.model_urls]
      advice: Take the URL from the model's weights, such as `ResNet50_Weights.IMAGENET1K_V1.url`.
  example:
    runs_in: ["2019", current]
    code: |2
        import torch
        import torchvision
        from PIL import Image
        from torchvision import transforms, utils
      - from torchvision.models.utils import load_state_dict_from_url
      + from torch.hub import load_state_dict_from_url
        image = Image.frombytes("L", (4, 4), bytes(range(0, 160, 10)))
      - moved = transforms.functional.affine(image, 0, (1, 0), 1, 0, resample=Image.NEAREST, fillcolor=7)
      + moved = transforms.functional.affine(image, 0, (1, 0), 1, 0, interpolation=Image.NEAREST, fill=7)
      - result = [transforms.Scale(2)(image).size, list(moved.tobytes()), load_state_dict_from_url.__name__]
      + result = [transforms.Resize(2)(image).size, list(moved.tobytes()), load_state_dict_from_url.__name__]
      - result.append(utils.make_grid(torch.zeros(2, 1, 1, 1), normalize=True, range=(-1, 1), padding=0))
      + result.append(utils.make_grid(torch.zeros(2, 1, 1, 1), normalize=True, value_range=(-1, 1), padding=0))
      - result.append(float(torchvision.__version__[:3]) < 0.5)
      + result.append(tuple(map(int, torchvision.__version__.split(".")[:2])) < (0, 5))
        if torchvision.__version__:
      -     result.append(float(torchvision.__version__[:3]) < 0.3)
      +     result.append(tuple(map(int, torchvision.__version__.split(".")[:2])) < (0, 3))
