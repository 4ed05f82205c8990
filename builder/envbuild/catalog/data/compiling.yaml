sources: {}
rows:
  apex: {env: {APEX_CPP_EXT: 1, APEX_CUDA_EXT: 1}}
  causal-conv1d: {env: {CAUSAL_CONV1D_FORCE_BUILD: "TRUE"}, wheel_url: "https://github.com/Dao-AILab/causal-conv1d/releases/download/v{version}/causal_conv1d-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl", wheel_cudas: {11: [118], 12: [122]}}
  flash-attn: {env: {FLASH_ATTENTION_FORCE_BUILD: "TRUE"}, gigabytes_a_job: 9, oldest_gpu: {0: 7.5, 2: 8.0}, wheel_url: "https://github.com/Dao-AILab/flash-attention/releases/download/v{version}/flash_attn-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl", wheel_cudas: {11: [118], 12: [123, 122]}}
  mamba-ssm: {env: {MAMBA_FORCE_BUILD: "TRUE"}, wheel_url: "https://github.com/state-spaces/mamba/releases/download/v{version}/mamba_ssm-{version}+{cuda}torch{torch}cxx11abi{cxx11}-{tags}.whl", wheel_cudas: {11: [118], 12: [122]}}
  mmcv: {tools: [setuptools<81], wheel_page: "https://download.openmmlab.com/mmcv/dist/{cuda}/torch{torch}.0/index.html"}
  mmcv-full: {env: {MMCV_WITH_OPS: 1}, tools: [setuptools<81], wheel_page: "https://download.openmmlab.com/mmcv/dist/{cuda}/torch{torch}.0/index.html"}
  pytorch3d: {gigabytes_a_job: 4}
  spconv: {cuda_builds: [10.2, 11.3, 11.4, 11.6, 11.7, 11.8, 12.0, 12.1, 12.4, 12.6]}
  tinycudann: {tools: [setuptools<81], gigabytes_a_job: 4}
  torch-cluster: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-scatter: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-sparse: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
  torch-spline-conv: {wheel_page: "https://data.pyg.org/whl/torch-{torch}.0%2B{cuda}.html"}
