# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: e60fa4385fa36d5b
inputs: 1e267474d8fb3d8d
as_of: '2026-12-24'
plan:
  framework:
    name: torch
    version: 2.16.0
    binary: 2.16.0
    build: cu132
  python: 3.14.8
  cuda: '13.2'
  cudnn: 9.28.1.4
  cuda_from: pip
  base_image: nvidia/cuda:13.0.0-base-ubuntu22.04
  glibc: '2.35'
  apt:
  - g++
  reasons:
    framework: as asked
    python: of 3.11 to 3.15, which have wheels, the newest that was well established at the release
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the target''s driver'
    build: from PyPI, with machine code for sm 75, 80, 86, 90, 100, 120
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
    - python=3.14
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
    - {file: linux-64/libpython-3.14.8-hd51c5da_102_cp314.conda, sha256: 8af871319cee737bf75913c7b6b2c65a0cc09376a8992dd80b3251d82066fc63}
    - {file: linux-64/libsqlite-3.54.1-h0737f62_100.conda, sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libuuid-2.42.4-hcfc3c73_0.conda, sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/ncurses-6.6-hdb14827_1.conda, sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3}
    - {file: linux-64/openssl-3.6.5-h781a0a9_0.conda, sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c}
    - {file: noarch/pip-26.2.1-pyh145f28c_0.conda, sha256: 0f7021cfb3ff454c91a5e28e1f5060906a52c6d1cde3f879a7d03ac33c28b1c3}
    - {file: linux-64/python-3.14.8-hcd007b5_102_cp314.conda, sha256: 32a39d6b85fd55d9949ea48d63887bef0dc61dca46d9844d4b409eb993460617}
    - {file: noarch/python_abi-3.14-9_cp314.conda, sha256: e7f8e965bbfb98e08feb2365cacdad8bb218fa5b5a0a2752f747287f425f213c}
    - {file: linux-64/readline-8.3-hd6e31c0_1.conda, sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d}
    - {file: linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda, sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1}
    - {file: noarch/tzdata-2026c-h151e31d_0.conda, sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
wheels:
- {name: cuda-bindings, version: 13.5.1, layer: dependencies, sha256: [8a427799890c94b94ad919d9d752ada2228a33f939bb89314616219b07aee80d]}
- {name: cuda-pathfinder, version: 1.10.2, layer: dependencies, sha256: [8852df4715c81592b3eda8aa51dc5c1303116507eda5f4e0250305628ae8c8af]}
- {name: cuda-toolkit, version: 13.2.2, layer: cuda, sha256: [d12edc1aad1356236a2ee10c0d794b1aff5d3e79bfeca54867c3bb8e5afd87b0]}
- {name: filelock, version: 4.7.0, layer: dependencies, sha256: [4683ff145006a0a568ae9ebcacedab5b7c36974ff1852beb8d24eb543b68769b]}
- {name: fsspec, version: 2026.9.0, layer: dependencies, sha256: [8dd6e646e99ea382bd85f97a45e6b526a442d79423a7dc673f1e2756d05fcb5f]}
- {name: jinja2, version: 3.1.6, layer: dependencies, sha256: [85ece4451f492d0c13c5dd7c13a64681a86afae63a5f347908daf103ce6d2f67]}
- {name: markupsafe, version: 3.0.4, layer: dependencies, sha256: [a8e9f292fcda89b324f2f5c91d13f1424a153e40fc2756f38ee23b15835ff300]}
- {name: mpmath, version: 1.3.0, layer: dependencies, sha256: [a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c]}
- {name: networkx, version: '3.7', layer: dependencies, sha256: [e3fd2c13a7814cee3746340d8d7f8598a67f16a58bf47fb7f8793fab6efca1b0]}
- {name: numpy, version: 2.5.5, sha256: [c48960d420e90cf305cb1fde0d4e6082cc90512cda87a9acf0b6e04e91cf4abe]}
- {name: nvidia-cublas, version: 13.4.3.11, layer: cuda, sha256: [56682374ec2a1c386b20308a834ebb346c438db29db143e6e75b70b1b0009eea]}
- {name: nvidia-cuda-cccl, version: 13.3.5.0.6, layer: cuda, sha256: [d5230098fa2df5021e1a00c0c4eee41797671a91119d31e892463e5ccf3ee326]}
- {name: nvidia-cuda-cupti, version: 13.2.86, layer: cuda, sha256: [8fa29f15dd8336181f961764d9d95236fc6b931dd0c8fcf8cd70aab0c310b586]}
- {name: nvidia-cuda-nvrtc, version: 13.2.86, layer: cuda, sha256: [8111c5130e967b78222ea2124145f8efe9ce201b752b2579a2513100a53be1c5]}
- {name: nvidia-cuda-runtime, version: 13.2.86, layer: cuda, sha256: [3498247680dfddce31bad102af7e3e26fc795342a3cac64722bb0fa95e7f60f0]}
- {name: nvidia-cudnn-cu13, version: 9.28.1.4, layer: cuda, sha256: [a54f205b1db1f2895d99f398754db1369816f0569dd459731f925635cf7b65ec]}
- {name: nvidia-cufft, version: 12.2.0.57, layer: cuda, sha256: [34da27fadf3979b0b042c43823f0530be8408b86df31ee0108e1ca0b621d4ef6]}
- {name: nvidia-cufile, version: 1.17.1.22, layer: cuda, sha256: [87feaf8c3ad20d3d03a01933181801ff6892bace5c8f0b1e4b48f319d3e62d36]}
- {name: nvidia-cusolver, version: 12.2.0.11, layer: cuda, sha256: [fab5778f6769947389a1a6abc07e635576825a08c0ffc68c3ae7f1392c794b42]}
- {name: nvidia-cusparse, version: 12.7.10.12, layer: cuda, sha256: [25907c75e4db1581685f06f61cc6cdecc04611765516a52373e0a18ebd69fa00]}
- {name: nvidia-cusparselt-cu13, version: 0.8.1.post1, layer: cuda, sha256: [0dd8522d704f8181f5fa60b14e350495096bc53990749b7685e82262ac53b48c]}
- {name: nvidia-nccl-cu13, version: 2.32.3, layer: cuda, sha256: [1459723080ac889d73a26edfa3e04383a7928ab31ac8f0ec43b3ea9548b04ff3]}
- {name: nvidia-nvjitlink, version: 13.5.79, layer: cuda, sha256: [a5921ccc7a3b110952e60bfac6b4886d296f526d51c07beeef7e51113651dcf0]}
- {name: nvidia-nvshmem-cu13, version: 3.8.0, layer: cuda, sha256: [81a4d1f666543e6d34df6d2ff940c7da1435e34e186aab6f3c2b48861b64ef38]}
- {name: nvidia-nvtx, version: 13.2.86, layer: cuda, sha256: [968ce72baee2a01791c7d3254000eac81f24677b0b91c62d21b449a1f309c245]}
- {name: pillow, version: 13.0.0, sha256: [e91c2b1cbeae768c98752e67e717e283d68dae45717b41f2d91eaee648e37b7d]}
- {name: setuptools, version: 84.2.1, layer: dependencies, sha256: [ca140b45d5325a9478f880e351484f62fef15f336462e449ca0c03c873d589c2]}
- {name: sympy, version: 1.14.0, layer: dependencies, sha256: [e091cc3e99d2141a0ba2847328f5479b05d94a6635cb96148ccb3f34671bd8f5]}
- {name: torch, version: 2.16.0, layer: framework, sha256: [9447de737887f91d9c4ed49c8ce8edb517181cbd4f287e23e12e93fae16b01cf]}
- {name: torchvision, version: 0.29.2, sha256: [0875f7a23bd298813240f716c56df44ce72ddb45146589442a38edd0e1f59637]}
- {name: triton, version: 3.9.0, layer: dependencies, sha256: [5e52ab4e2f1d64f0ac494c9aa723697b793f81a91c4cae4c36608ca0bc4267bf]}
- {name: typing-extensions, version: 4.16.0, layer: dependencies, sha256: [481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8]}
