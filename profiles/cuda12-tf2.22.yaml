description: TensorFlow 2.22 on CUDA 12, for Pascal to Hopper and driver 525 on
target: {gpu: ["6.0", "9.0"]}
framework: tensorflow==2.22.0
cuda: "12"
as_of: 2026-12-24
