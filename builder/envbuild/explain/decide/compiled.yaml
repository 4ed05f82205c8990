# Compiled extensions by distribution, from their set-up scripts and installation pages.
#   modules: the package first, and then its compiled top-level modules.
#   git, subdirectory: where its source is, if the index has none or another project of that name.
#   env: what its build needs. note: what else helps.
#   follows_torch: each release is for one torch. in_repository: papers carry their own copy of it.
torchvision: {modules: [torchvision], follows_torch: true}
torchaudio: {modules: [torchaudio], follows_torch: true}
torchtext: {modules: [torchtext], follows_torch: true, note: "Its last release, 0.18, is for torch 2.3."}
xformers: {modules: [xformers], follows_torch: true}
vllm: {modules: [vllm], follows_torch: true}
flash-attn:
  modules: [flash_attn, flash_attn_2_cuda, flash_attn_cuda]
  env: {FLASH_ATTENTION_FORCE_BUILD: "TRUE"}
  note: Its releases page has wheels for each torch, CUDA and C++ ABI, which spare the hours of compiling.
mamba-ssm: {modules: [mamba_ssm, selective_scan_cuda], env: {MAMBA_FORCE_BUILD: "TRUE"}}
causal-conv1d: {modules: [causal_conv1d, causal_conv1d_cuda], env: {CAUSAL_CONV1D_FORCE_BUILD: "TRUE"}}
apex:
  modules: [apex, amp_C, apex_C, fused_layer_norm_cuda, fused_adam_cuda, fused_weight_gradient_mlp_cuda, syncbn, mlp_cuda,
    scaled_softmax_cuda, scaled_masked_softmax_cuda, scaled_upper_triang_masked_softmax_cuda]
  git: https://github.com/NVIDIA/apex.git
  env: {APEX_CPP_EXT: "1", APEX_CUDA_EXT: "1"}
  note: Older revisions take `python setup.py install --cpp_ext --cuda_ext`. The apex on PyPI is another project.
mmcv:
  modules: [mmcv]
  env: {MMCV_WITH_OPS: "1", FORCE_CUDA: "1"}
  note: Before 2.0, the one with compiled operators is mmcv-full. `mim install` finds a wheel for the installed torch.
detectron2: {modules: [detectron2], git: "https://github.com/facebookresearch/detectron2.git", env: {FORCE_CUDA: "1"}}
pytorch3d: {modules: [pytorch3d], git: "https://github.com/facebookresearch/pytorch3d.git", env: {FORCE_CUDA: "1"}}
torch-scatter: &pyg
  modules: [torch_scatter]
  env: {FORCE_CUDA: "1"}
  note: Or reinstall from the wheels for your torch and CUDA at https://data.pyg.org/whl.
torch-sparse: {<<: *pyg, modules: [torch_sparse]}
torch-cluster: {<<: *pyg, modules: [torch_cluster]}
torch-spline-conv: {<<: *pyg, modules: [torch_spline_conv]}
tinycudann: {modules: [tinycudann, tinycudann_bindings], git: "https://github.com/NVlabs/tiny-cuda-nn.git", subdirectory: bindings/torch}
nvdiffrast: {modules: [nvdiffrast], git: "https://github.com/NVlabs/nvdiffrast.git"}
groundingdino:
  modules: [groundingdino]
  git: https://github.com/IDEA-Research/GroundingDINO.git
  note: It skips its CUDA code unless CUDA_HOME is set.
auto-gptq: {modules: [auto_gptq, autogptq_cuda_256, autogptq_cuda_64, exllama_kernels, exllamav2_kernels]}
diff-gaussian-rasterization: {modules: [diff_gaussian_rasterization], in_repository: true, note: "It is in submodules/, which needs `git clone --recursive`."}
simple-knn: {modules: [simple_knn], in_repository: true, note: "It is in submodules/, which needs `git clone --recursive`."}
multiscaledeformableattention: {modules: [MultiScaleDeformableAttention], in_repository: true, note: "It is in the ops folder, with a make.sh."}
pointnet2-ops: {modules: [pointnet2_ops], in_repository: true}
