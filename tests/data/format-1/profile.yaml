description: TensorFlow 2.11 on a Tesla K80 with driver 470
target: {gpu: Tesla K80, driver: "470.42.01"}
framework: tensorflow==2.11.0
python: "3.8.10"
cuda: "11.4"
as_of: 2024-02-07
packages: [matplotlib]
# Hides, among others, the warnings about TensorRT, which training does not need.
env: {TF_CPP_MIN_LOG_LEVEL: "2"}
