# The modules of compiled extensions, by distribution. The catalog knows where their sources are.
#   modules: the package first, and then its compiled top-level modules. note: what else helps.
#   follows_torch: each release is for one torch; with has_sdist, it can also be compiled for another.
#   in_repository: papers carry their own copy of it.
torchvision: {modules: [torchvision], follows_torch: true}
torchaudio: {modules: [torchaudio], follows_torch: true}
torchtext: {modules: [torchtext], follows_torch: true, note: "Its last release, 0.18, is for torch 2.3."}
xformers: {modules: [xformers], follows_torch: true, has_sdist: true}
vllm: {modules: [vllm], follows_torch: true}
flash-attn:
  modules: [flash_attn, flash_attn_2_cuda, flash_attn_cuda]
  note: Its releases page has wheels for each torch, CUDA and C++ ABI, which saves hours of compiling.
mamba-ssm: {modules: [mamba_ssm, selective_scan_cuda]}
causal-conv1d: {modules: [causal_conv1d, causal_conv1d_cuda]}
apex:
  modules: [apex, amp_C, apex_C, fused_layer_norm_cuda, fused_adam_cuda, fused_weight_gradient_mlp_cuda, syncbn, mlp_cuda,
    scaled_softmax_cuda, scaled_masked_softmax_cuda, scaled_upper_triang_masked_softmax_cuda]
  note: Older revisions take `python setup.py install --cpp_ext --cuda_ext`. The apex on PyPI is another project.
mmcv:
  modules: [mmcv]
  note: Before 2.0, the one with compiled operators is mmcv-full. `mim install` finds a wheel for the installed torch.
torch-scatter: &pyg
  modules: [torch_scatter]
  note: Or reinstall from the wheels for your torch and CUDA at https://data.pyg.org/whl.
torch-sparse: {<<: *pyg, modules: [torch_sparse]}
torch-cluster: {<<: *pyg, modules: [torch_cluster]}
torch-spline-conv: {<<: *pyg, modules: [torch_spline_conv]}
tinycudann: {modules: [tinycudann, tinycudann_bindings]}
auto-gptq: {modules: [auto_gptq, autogptq_cuda_256, autogptq_cuda_64, exllama_kernels, exllamav2_kernels]}
groundingdino: {modules: [groundingdino], in_repository: true, note: It skips its CUDA code unless CUDA_HOME is set.}
diff-gaussian-rasterization: &submodule
  modules: [diff_gaussian_rasterization]
  in_repository: true
  note: It is in submodules/, which needs `git clone --recursive`.
simple-knn: {<<: *submodule, modules: [simple_knn]}
multiscaledeformableattention: {modules: [MultiScaleDeformableAttention], in_repository: true, note: "It is in the ops folder, with a make.sh."}
pointnet2-ops: {modules: [pointnet2_ops], in_repository: true}
