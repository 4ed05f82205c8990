description: PyTorch 2.16 on CUDA 13, for Turing to Blackwell and driver 580 on
target: {gpu: ["7.5", "12.0"], driver: "580.65.06"}
framework: torch==2.16.0
cuda: "13"
as_of: 2026-12-24
packages: [torchvision]
smoke: {imports: [torchvision]}
