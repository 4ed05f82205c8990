# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 4
platform: linux/arm64
plan_inputs: ba27b1e00c409fd7
inputs: b0ea1c3eefce2e57
as_of: '2024-11-15'
plan:
  framework:
    name: jax
    version: 0.4.35
    binary: 0.4.35
    build: cuda12-plugin
  python: 3.11.15
  cuda: '12.4'
  cudnn: 9.4.0.58
  cuda_from: pip
  ptxas: '12.4'
  base_image: nvidia/cuda:12.4.1-base-ubuntu22.04
  glibc: '2.35'
  reasons:
    framework: as asked
    python: as asked
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the target''s driver'
    platform: as asked
    binary: the one released with jax 0.4.35
    build: from PyPI, with machine code for sm 50, 60, 70, 80, 90
    cuda: from NVIDIA's wheels; the build is made for 12.1 or later and driver 550 knows up to 12.4
    cudnn: the wheel of the release's day; the build needs 9.1 or a later 9.x
  platform: linux/arm64
micromamba:
  file: linux-aarch64/micromamba-2.9.0-0.tar.bz2
  sha256: e705ffeed90ce0659eb546e4b1e1028c9eaf0bc9cc854867b19ac5ce0ba5852f
conda:
  tools:
    channel: conda-forge
    specs:
    - uv>=0.11.7
    packages:
    - {file: linux-aarch64/_openmp_mutex-4.5-20_gnu.conda, sha256: a2527b1d81792a0ccd2c05850960df119c2b6d8f5fdec97f2db7d25dc23b1068}
    - {file: linux-aarch64/libgcc-16.2.0-h205dda4_7.conda, sha256: eae7a3449d5a3b5351c5427137c076cc3fc826645c7bfc42dc10772b783826f1}
    - {file: linux-aarch64/libgomp-16.2.0-h8acb6b2_7.conda, sha256: 4406fd67c5beeb99b9372f9bf07aa3e40ca141e337eceebac3ff64aa72799494}
    - {file: linux-aarch64/libstdcxx-16.2.0-hef695bb_7.conda, sha256: b241a3acfa9cdb1359112864a1241225533c92642de3000d52ae65ef5d3a9786}
    - {file: linux-aarch64/uv-0.11.7-he5ca43f_0.conda, sha256: 8f2926c419c0ed40a72cc4b6b432809e1ee361c32c12229766199b0962204e89}
  python:
    channel: conda-forge
    specs:
    - python=3.11
    - pip
    - libstdcxx
    packages:
    - {file: linux-aarch64/_openmp_mutex-4.5-20_gnu.conda, sha256: a2527b1d81792a0ccd2c05850960df119c2b6d8f5fdec97f2db7d25dc23b1068}
    - {file: linux-aarch64/bzip2-1.0.8-h4777abc_10.conda, sha256: 24eacc8a20fd7c4616566178562bef7f9344eb4a8700cfc3180fa75a6ff9d39f}
    - {file: noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda, sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159}
    - {file: linux-aarch64/icu-78.3-py311h3512406_2.conda, sha256: 54d921defd947adb58a90e10203d3bfe6c1f209f5f1a1ad2c6a9f7617f2fb59e}
    - {file: linux-aarch64/ld_impl_linux-aarch64-2.46.1-default_h1979696_103.conda, sha256: 516808982ad26ebdc4a9d8f71ee86ea55d0bc95382b7bca80620e0ac220971f3}
    - {file: linux-aarch64/libexpat-2.8.5-h4154aff_0.conda, sha256: d155b9ee74abac0865095a66ebb008be967937a6deea6e7666ba01ead4a155fc}
    - {file: linux-aarch64/libffi-3.5.2-h376a255_0.conda, sha256: 3df4c539449aabc3443bbe8c492c01d401eea894603087fca2917aa4e1c2dea9}
    - {file: linux-aarch64/libgcc-16.2.0-h205dda4_7.conda, sha256: eae7a3449d5a3b5351c5427137c076cc3fc826645c7bfc42dc10772b783826f1}
    - {file: linux-aarch64/libgcc-ng-16.2.0-he9431aa_7.conda, sha256: d7502682cfce6f51aabd40bba63cd6b46db3d3e4b67abdb00f54ae72332523db}
    - {file: linux-aarch64/libgomp-16.2.0-h8acb6b2_7.conda, sha256: 4406fd67c5beeb99b9372f9bf07aa3e40ca141e337eceebac3ff64aa72799494}
    - {file: linux-aarch64/liblzma-5.8.3-he30d5cf_1.conda, sha256: f760669fd1cea27f689f411c0d5488e26ce50e382c9b63e4ad348f959850124a}
    - {file: linux-aarch64/libnsl-2.0.1-h86ecc28_1.conda, sha256: c0dc4d84198e3eef1f37321299e48e2754ca83fd12e6284754e3cb231357c3a5}
    - {file: linux-aarch64/libsqlite-3.53.4-h399dd60_1.conda, sha256: fae75e68e9dbc3c90dcf93d4bae6315f1330c95aaf1404a721e8468266c23475}
    - {file: linux-aarch64/libstdcxx-16.2.0-hef695bb_7.conda, sha256: b241a3acfa9cdb1359112864a1241225533c92642de3000d52ae65ef5d3a9786}
    - {file: linux-aarch64/libuuid-2.42.4-hd6fdeab_0.conda, sha256: 4d94770cc7c47eb4a0d7b92f16d7a450506d1a82406d63c987d6208ab2fb8a16}
    - {file: linux-aarch64/libxcrypt-4.4.36-h31becfc_1.conda, sha256: 6b46c397644091b8a26a3048636d10b989b1bf266d4be5e9474bf763f828f41f}
    - {file: linux-aarch64/libzlib-1.3.2-hdc9db2a_3.conda, sha256: 76efa6cc9d7e6f5ee3bbca0939f64054af2bdfb3c3632531f8e633cf6c2ea41e}
    - {file: linux-aarch64/ncurses-6.6-h2b6f883_1.conda, sha256: d69a04914139627f0a6bfd19412d6c7f1e37edc896af84a6011e07e8bc1e69fa}
    - {file: linux-aarch64/openssl-3.6.5-he6ad1d5_0.conda, sha256: 238136f1df197ecd89bafd728a34d0642176f3170423d13d8276746d675a9485}
    - {file: noarch/packaging-26.3-pyhc364b38_0.conda, sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044}
    - {file: noarch/pip-26.2.1-pyh8b19718_0.conda, sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259}
    - {file: linux-aarch64/python-3.11.15-h91f4b29_0_cpython.conda, sha256: da3aa4c63af904d38c2e0b6ceecfa539d60c2653ac3cff7cae79d87298dc4fb0}
    - {file: linux-aarch64/readline-8.3-ha7194a6_1.conda, sha256: 80167dcf73a96b6d0c1bb2298d7b8b9bc21b27cc5bf56979f9c548b49a4d1722}
    - {file: noarch/setuptools-84.0.0-pyh332efcf_0.conda, sha256: 9e200ee5f9ff19a4d94e4b51c4856d53dec849f91032f345cf0c6bc3d51a7183}
    - {file: linux-aarch64/tk-8.6.13-noxft_hf03c496_4.conda, sha256: a1aa0d0f0b3d539644ff992e6dd0facf950c79df58fc37590ce5be84ff5e3f22}
    - {file: noarch/tzdata-2026c-h151e31d_0.conda, sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8}
    - {file: noarch/wheel-0.48.0-pyhd8ed1ab_0.conda, sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd}
    - {file: linux-aarch64/zstd-1.5.7-h9d15635_7.conda, sha256: 427fd14bcb3b8659796fecc682716617409350fb5a98e5b7b47558a10d1a2fc7}
wheels:
- {name: cuda-toolkit, version: 12.4.1, layer: cuda, sha256: [5d60f1b4fedec4e798b08f4768a41ceb010cb842d5330499c6efe794570463c4]}
- {name: jax, version: 0.4.35, layer: framework, sha256: [fa99e909a31424abfec750019a6dd36f6acc18a6e7d40e2c0086b932cc351325]}
- {name: jax-cuda12-pjrt, version: 0.4.35, layer: framework, sha256: [81980f1696749351364d7999ee5cb21bedd9d14daa01b40eb60d20f2210da11c]}
- {name: jax-cuda12-plugin, version: 0.4.35, layer: framework, sha256: [982c9b6fcc6f7a64cb4cb19aa2f9f98cfc29faac28ef04721b4617da76d81949]}
- {name: jaxlib, version: 0.4.35, layer: framework, sha256: [e1cee6dc291251f3fb6b0127fdd96c0439ac1ea97e01571d06910df72d6ac6e1]}
- {name: ml-dtypes, version: 0.5.0, layer: dependencies, sha256: [76942f6aeb5c40766d5ea62386daa4148e6a54322aaf5b53eae9e7553240222f]}
- {name: numpy, version: 2.1.3, layer: dependencies, sha256: [762479be47a4863e261a840e8e01608d124ee1361e48b96916f38b119cfda04a]}
- {name: nvidia-cublas-cu12, version: 12.4.5.8, layer: cuda, sha256: [0f8aa1706812e00b9f19dfe0cdb3999b092ccb8ca168c0db5b8ea712456fd9b3]}
- {name: nvidia-cuda-cupti-cu12, version: 12.4.127, layer: cuda, sha256: [79279b35cf6f91da114182a5ce1864997fd52294a87a16179ce275773799458a]}
- {name: nvidia-cuda-nvcc-cu12, version: 12.4.131, layer: cuda, sha256: [00ba32f3d7928548455baa877e748a4676ba0731cfc73d4213336fc67bdc87e9]}
- {name: nvidia-cuda-nvrtc-cu12, version: 12.4.127, layer: cuda, sha256: [0eedf14185e04b76aa05b1fea04133e59f465b6f960c0cbf4e37c3cb6b0ea198]}
- {name: nvidia-cuda-runtime-cu12, version: 12.4.127, layer: cuda, sha256: [961fe0e2e716a2a1d967aab7caee97512f71767f852f67432d572e36cb3a11f3]}
- {name: nvidia-cudnn-cu12, version: 9.4.0.58, layer: cuda, sha256: [eabcbb94ebc0c8eb12e42133e4aaec6b2d73750beb144d360f7f60fec81489e1]}
- {name: nvidia-cufft-cu12, version: 11.2.1.3, layer: cuda, sha256: [5dad8008fc7f92f5ddfa2101430917ce2ffacd86824914c82e28990ad7f00399]}
- {name: nvidia-curand-cu12, version: 10.3.5.147, layer: cuda, sha256: [1f173f09e3e3c76ab084aba0de819c49e56614feae5c12f69883f4ae9bb5fad9]}
- {name: nvidia-cusolver-cu12, version: 11.6.1.9, layer: cuda, sha256: [d338f155f174f90724bbde3758b7ac375a70ce8e706d70b018dd3375545fc84e]}
- {name: nvidia-cusparse-cu12, version: 12.3.1.170, layer: cuda, sha256: [9d32f62896231ebe0480efd8a7f702e143c98cfaa0e8a76df3386c1ba2b54df3]}
- {name: nvidia-nccl-cu12, version: 2.23.4, layer: cuda, sha256: [aa946c8327e22ced28e7cef508a334673abc42064ec85f02d005ba1785ea4cec]}
- {name: nvidia-nvjitlink-cu12, version: 12.4.127, layer: cuda, sha256: [4abe7fef64914ccfa909bc2ba39739670ecc9e820c83ccc7a6ed414122599b83]}
- {name: opt-einsum, version: 3.4.0, layer: dependencies, sha256: [69bb92469f86a1565195ece4ac0323943e83477171b91d24c35afe028a90d7cd]}
- {name: scipy, version: 1.14.1, layer: dependencies, sha256: [278266012eb69f4a720827bdd2dc54b2271c97d84255b2faaa8f161a158c3b37]}
- {name: tabulate, version: 0.9.0, sha256: [024ca478df22e9340661486f85298cff5f6dcdba14f3813e8830015b9ed1948f]}
- {name: toml, version: 0.10.2, sha256: [806143ae5bfb6a3c6e736a764057db0e6a0e05e338b5630894a5f779cabb4f9b]}
entries: 56
