description: PyTorch 2.10 on CUDA 12.8, for Volta to Blackwell and driver 525 on
target: {gpu: ["7.0", "12.0"]}
# The last release whose CUDA 12 build covers Blackwell and Volta alike, and is on PyPI.
# On a B200 or B300, `check` warns of cuBLAS.
framework: torch==2.10.0
cuda: "12.8"
as_of: 2026-12-24
packages: [torchvision]
smoke: {imports: [torchvision]}
