# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: eee049960463f165
inputs: e75a4579f7140575
as_of: '2026-12-24'
plan:
  framework:
    name: torch
    version: 2.10.0
    binary: 2.10.0
    build: cu128
  python: 3.13.16
  cuda: '12.8'
  cudnn: 9.10.2.21
  cuda_from: pip
  base_image: nvidia/cuda:12.0.1-base-ubuntu22.04
  glibc: '2.35'
  apt:
  - g++
  reasons:
    framework: as asked
    python: of 3.10 to 3.14, which have wheels, the newest that was well established at the release
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the most drivers'
    build: from PyPI, with machine code for sm 70, 75, 80, 86, 90, 100, 120
    cuda: the build brings it as wheels
    cudnn: the build brings it
micromamba:
  file: linux-64/micromamba-2.9.0-0.tar.bz2
  sha256: 8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd
conda:
  tools:
    channel: conda-forge
    specs:
    - uv>=0.12
    packages:
    - {file: linux-64/_openmp_mutex-4.5-20_gnu.conda, sha256: 1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9}
    - {file: linux-64/libgcc-16.2.0-ha9f2e26_7.conda, sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea}
    - {file: linux-64/libgomp-16.2.0-he0feb66_7.conda, sha256: 92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758}
    - {file: linux-64/liblzma-5.8.3-hb03c661_1.conda, sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/uv-0.12.21-h841d291_0.conda, sha256: 89dae92f8e08497e363634fb3906c62a2b09c8831845ad724a1d1e7a13acfdde}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
  python:
    channel: conda-forge
    specs:
    - python=3.13
    - pip
    - libstdcxx
    packages:
    - {file: linux-64/_openmp_mutex-4.5-20_gnu.conda, sha256: 1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9}
    - {file: linux-64/bzip2-1.0.8-hda65f42_10.conda, sha256: 1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96}
    - {file: noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda, sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159}
    - {file: linux-64/ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda, sha256: 901649b1edbe841fd4ee7e2d491a05184ed540eb01cdae506872f344babc1d28}
    - {file: linux-64/libexpat-2.8.5-hd2095e1_0.conda, sha256: 6de73033a7c5f712c9c5a54124e4581e025691029835e5bceaf10a333a7e7bc0}
    - {file: linux-64/libffi-3.7.0-h81df57d_1.conda, sha256: c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106}
    - {file: linux-64/libgcc-16.2.0-ha9f2e26_7.conda, sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea}
    - {file: linux-64/libgomp-16.2.0-he0feb66_7.conda, sha256: 92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758}
    - {file: linux-64/liblzma-5.8.3-hb03c661_1.conda, sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab}
    - {file: linux-64/libmpdec-4.0.0-hb03c661_2.conda, sha256: 46820b4a835e175940ae20bec00fdddaff804cda27a1408ab1b95e77a2196437}
    - {file: linux-64/libpython-3.13.16-hd51c5da_102_cp313.conda, sha256: 87aa891c1e06aee56aabadf3ac0a1fd07432aa7f3834c24f3baccffcebe9f8bb}
    - {file: linux-64/libsqlite-3.54.1-h0737f62_100.conda, sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libuuid-2.42.4-hcfc3c73_0.conda, sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/ncurses-6.6-hdb14827_1.conda, sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3}
    - {file: linux-64/openssl-3.6.5-h781a0a9_0.conda, sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c}
    - {file: noarch/pip-26.2.1-pyh145f28c_0.conda, sha256: 0f7021cfb3ff454c91a5e28e1f5060906a52c6d1cde3f879a7d03ac33c28b1c3}
    - {file: linux-64/python-3.13.16-hf47f18c_102_cp313.conda, sha256: 38d9b47548304992a6bcdc9bc5472730a77178047ecee142381acf626984c5d2}
    - {file: noarch/python_abi-3.13-9_cp313.conda, sha256: 9dc0cb6a20ebc7e9bcd8c6868f2bec083c114b0ba20b7118405c036533d5c522}
    - {file: linux-64/readline-8.3-hd6e31c0_1.conda, sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d}
    - {file: linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda, sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1}
    - {file: noarch/tzdata-2026c-h151e31d_0.conda, sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
wheels:
- {name: cuda-bindings, version: 12.9.4, layer: dependencies, sha256: [32bdc5a76906be4c61eb98f546a6786c5773a881f3b166486449b5d141e4a39f]}
- {name: cuda-pathfinder, version: 1.10.2, layer: dependencies, sha256: [8852df4715c81592b3eda8aa51dc5c1303116507eda5f4e0250305628ae8c8af]}
- {name: filelock, version: 4.7.0, layer: dependencies, sha256: [4683ff145006a0a568ae9ebcacedab5b7c36974ff1852beb8d24eb543b68769b]}
- {name: fsspec, version: 2026.9.0, layer: dependencies, sha256: [8dd6e646e99ea382bd85f97a45e6b526a442d79423a7dc673f1e2756d05fcb5f]}
- {name: jinja2, version: 3.1.6, layer: dependencies, sha256: [85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67]}
- {name: markupsafe, version: 3.0.4, layer: dependencies, sha256: [434139499bb20b502ed3baa1f169e618f924a97e7a777fea1a49446d80106cf6]}
- {name: mpmath, version: 1.3.0, layer: dependencies, sha256: [a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c]}
- {name: networkx, version: '3.7', layer: dependencies, sha256: [e3fd2c13a7814cee3746340d8d7f8598a67f16a58bf47fb7f8793fab6efca1b0]}
- {name: numpy, version: 2.5.5, sha256: [824025655df929268bfe6b47ed91a00d14209a6f760847cf150be446829e1ce4]}
- {name: nvidia-cublas-cu12, version: 12.8.4.1, layer: cuda, sha256: [8ac4e771d5a348c551b2a426eda6193c19aa630236b418086020df5ba9667142]}
- {name: nvidia-cuda-cupti-cu12, version: 12.8.90, layer: cuda, sha256: [ea0cb07ebda26bb9b29ba82cda34849e73c166c18162d3913575b0c9db9a6182]}
- {name: nvidia-cuda-nvrtc-cu12, version: 12.8.93, layer: cuda, sha256: [a7756528852ef889772a84c6cd89d41dfa74667e24cca16bb31f8f061e3e9994]}
- {name: nvidia-cuda-runtime-cu12, version: 12.8.90, layer: cuda, sha256: [adade8dcbd0edf427b7204d480d6066d33902cab2a4707dcfc48a2d0fd44ab90]}
- {name: nvidia-cudnn-cu12, version: 9.10.2.21, layer: cuda, sha256: [949452be657fa16687d0930933f032835951ef0892b37d2d53824d1a84dc97a8]}
- {name: nvidia-cufft-cu12, version: 11.3.3.83, layer: cuda, sha256: [4d2dd21ec0b88cf61b62e6b43564355e5222e4a3fb394cac0db101f2dd0d4f74]}
- {name: nvidia-cufile-cu12, version: 1.13.1.3, layer: cuda, sha256: [1d069003be650e131b21c932ec3d8969c1715379251f8d23a1860554b1cb24fc]}
- {name: nvidia-curand-cu12, version: 10.3.9.90, layer: cuda, sha256: [b32331d4f4df5d6eefa0554c565b626c7216f87a06a4f56fab27c3b68a830ec9]}
- {name: nvidia-cusolver-cu12, version: 11.7.3.90, layer: cuda, sha256: [4376c11ad263152bd50ea295c05370360776f8c3427b30991df774f9fb26c450]}
- {name: nvidia-cusparse-cu12, version: 12.5.8.93, layer: cuda, sha256: [1ec05d76bbbd8b61b06a80e1eaf8cf4959c3d4ce8e711b65ebd0443bb0ebb13b]}
- {name: nvidia-cusparselt-cu12, version: 0.7.1, layer: cuda, sha256: [f1bb701d6b930d5a7cea44c19ceb973311500847f81b634d802b7b539dc55623]}
- {name: nvidia-nccl-cu12, version: 2.27.5, layer: cuda, sha256: [ad730cf15cb5d25fe849c6e6ca9eb5b76db16a80f13f425ac68d8e2e55624457]}
- {name: nvidia-nvjitlink-cu12, version: 12.8.93, layer: cuda, sha256: [81ff63371a7ebd6e6451970684f916be2eab07321b73c9d244dc2b4da7f73b88]}
- {name: nvidia-nvshmem-cu12, version: 3.4.5, layer: cuda, sha256: [042f2500f24c021db8a06c5eec2539027d57460e1c1a762055a6554f72c369bd]}
- {name: nvidia-nvtx-cu12, version: 12.8.90, layer: cuda, sha256: [5b17e2001cc0d751a5bc2c6ec6d26ad95913324a4adb86788c944f8ce9ba441f]}
- {name: pillow, version: 13.0.0, sha256: [5f56499c1a74d2b862beb0c33b8016f99d095858455df9d21583bbbc1c15b582]}
- {name: setuptools, version: 84.2.1, layer: dependencies, sha256: [ca140b45d5325a9478f880e351484f62fef15f336462e449ca0c03c873d589c2]}
- {name: sympy, version: 1.14.0, layer: dependencies, sha256: [e091cc3e99d2141a0ba2847328f5479b05d94a6635cb96148ccb3f34671bd8f5]}
- {name: torch, version: 2.10.0, layer: framework, sha256: [6b71486353fce0f9714ca0c9ef1c850a2ae766b409808acd58e9678a3edb7738, 80b1b5bfe38eb0e9f5ff09f206dcac0a87aadd084230d4a36eea5ec5232c115b]}
- {name: torchvision, version: 0.25.0, sha256: [855c0dc6d37f462482da7531c6788518baedca1e0847f3df42a911713acdfe52]}
- {name: triton, version: 3.6.0, layer: dependencies, sha256: [10c7f76c6e72d2ef08df639e3d0d30729112f47a56b0c81672edc05ee5116ac9]}
- {name: typing-extensions, version: 4.16.0, layer: dependencies, sha256: [481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8]}
