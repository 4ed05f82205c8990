# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 45a97920c832d35d
inputs: c22b71bc3b55f6d1
as_of: '2026-12-24'
plan:
  framework:
    name: tensorflow
    version: 2.22.0
    binary: 2.22.0
    build: cuda12.5
  python: 3.14.8
  cuda: '12.9'
  cudnn: 9.10.2.21
  cuda_from: pip
  ptxas: '12.9'
  base_image: nvidia/cuda:12.0.1-base-ubuntu22.04
  glibc: '2.35'
  reasons:
    framework: as asked
    python: of 3.10 to 3.14, which have wheels, the newest that was well established at the release
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the most drivers'
    build: from PyPI, with machine code for sm 60, 70, 80, 89, 90
    cuda: from NVIDIA's wheels; the build is made for 12.5 or later
    cudnn: the wheel of the release's day; the build needs 9.10 or a later 9.x; 9.11 drops the target's GPU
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
- {name: absl-py, version: 2.5.1, layer: dependencies, sha256: [721200f2f0e9960f2ca9dc3a2a706b201f5f75d812c158f059cbbe29eeafbdb8]}
- {name: astunparse, version: 1.6.3, layer: dependencies, sha256: [c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8]}
- {name: certifi, version: 2026.10.19.post1, layer: dependencies, sha256: [1324c476b4811eff41a8bc2122cd0bbd4d9c7234c725446d99ab1612b3a7fdd2]}
- {name: charset-normalizer, version: 3.5.3, layer: dependencies, sha256: [26c6ad87bb79628954b52f8f7b9e18ab5cd9667546712ded9689fb7677e630d6, 96e268b0cbda016ac519513294fcd17032264085b600abaac58b93049477e132, ee9de080e8d6221bbe4ba2667367b1cee0f47a53f60ffc5e431b698cd2f2b214]}
- {name: cuda-toolkit, version: 12.9.1, layer: cuda, sha256: [0c8636dfacbecfe9867a949a211864f080a805bc54023ce4a361aa4e1fd8738b]}
- {name: flatbuffers, version: 26.12.11, layer: dependencies, sha256: [d66fbef33012bcb895eed8254f91ced8c3d5ef4ed6019ae3fe96195edd53e6b3]}
- {name: gast, version: 0.7.0, layer: dependencies, sha256: [99cbf1365633a74099f69c59bd650476b96baa5ef196fec88032b00b31ba36f7]}
- {name: google-pasta, version: 0.2.0, layer: dependencies, sha256: [b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed]}
- {name: grpcio, version: 1.86.1, layer: dependencies, sha256: [85e08f5c95683a33ec4ddf77a2a05c7ac1a20cc42de0a748186eca6cf5a21823]}
- {name: h5py, version: 3.15.1, layer: dependencies, sha256: [28a20e1a4082a479b3d7db2169f3a5034af010b90842e75ebbf2e9e49eb4183e]}
- {name: idna, version: '3.22', layer: dependencies, sha256: [31a31af1332d71003834bba75d6ace36b5c68932a27e803d745d3fb0e78988e4]}
- {name: keras, version: 3.16.0, layer: dependencies, sha256: [f79877ec97dd8c654dd1ac35f8ed4fa28f0bd35997789ee34d16543457089f88]}
- {name: libclang, version: 18.1.1, layer: dependencies, sha256: [c533091d8a3bbf7460a00cb6c1a71da93bffe148f172c7d03b1c31fbf8aa2a0b]}
- {name: markdown-it-py, version: 4.4.0, layer: dependencies, sha256: [54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad]}
- {name: mdurl, version: 0.1.2, layer: dependencies, sha256: [84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8]}
- {name: ml-dtypes, version: 0.7.0, layer: dependencies, sha256: [d0e87fdd2d380fa32f45e117687070b0e312b9f9a431bb0555edcd3a7821cb1d]}
- {name: namex, version: 0.1.0, layer: dependencies, sha256: [e2012a474502f1e2251267062aae3114611f07df4224b6e06334c57b0f2ce87c]}
- {name: numpy, version: 2.5.5, layer: dependencies, sha256: [c48960d420e90cf305cb1fde0d4e6082cc90512cda87a9acf0b6e04e91cf4abe]}
- {name: nvidia-cublas-cu12, version: 12.9.1.4, layer: cuda, sha256: [453611eb21a7c1f2c2156ed9f3a45b691deda0440ec550860290dc901af5b4c2]}
- {name: nvidia-cuda-cccl-cu12, version: 12.9.27, layer: cuda, sha256: [37869e17ce2e1ecec6eddf1927cca0f8c34e64fd848d40453df559091e2d7117]}
- {name: nvidia-cuda-cupti-cu12, version: 12.9.79, layer: cuda, sha256: [096bcf334f13e1984ba36685ad4c1d6347db214de03dbb6eebb237b41d9d934f]}
- {name: nvidia-cuda-nvcc-cu12, version: 12.9.86, layer: cuda, sha256: [5d6a0d32fdc7ea39917c20065614ae93add6f577d840233237ff08e9a38f58f0]}
- {name: nvidia-cuda-nvrtc-cu12, version: 12.9.86, layer: cuda, sha256: [210cf05005a447e29214e9ce50851e83fc5f4358df8b453155d5e1918094dcb4]}
- {name: nvidia-cuda-runtime-cu12, version: 12.9.79, layer: cuda, sha256: [25bba2dfb01d48a9b59ca474a1ac43c6ebf7011f1b0b8cc44f54eb6ac48a96c3]}
- {name: nvidia-cudnn-cu12, version: 9.10.2.21, layer: cuda, sha256: [949452be657fa16687d0930933f032835951ef0892b37d2d53824d1a84dc97a8]}
- {name: nvidia-cufft-cu12, version: 11.4.1.4, layer: cuda, sha256: [c67884f2a7d276b4b80eb56a79322a95df592ae5e765cf1243693365ccab4e28]}
- {name: nvidia-curand-cu12, version: 10.3.10.19, layer: cuda, sha256: [49b274db4780d421bd2ccd362e1415c13887c53c214f0d4b761752b8f9f6aa1e]}
- {name: nvidia-cusolver-cu12, version: 11.7.5.82, layer: cuda, sha256: [15da72d1340d29b5b3cf3fd100e3cd53421dde36002eda6ed93811af63c40d88]}
- {name: nvidia-cusparse-cu12, version: 12.5.10.65, layer: cuda, sha256: [73060ce019ac064a057267c585bf1fd5a353734151f87472ff02b2c5c9984e78]}
- {name: nvidia-nccl-cu12, version: 2.32.7, layer: cuda, sha256: [bd5afed3ab97da24cfa7986abf061f84cb651f507d6b46ab12a0518f45cf5a4b]}
- {name: nvidia-nvjitlink-cu12, version: 12.9.86, layer: cuda, sha256: [e3f1171dbdc83c5932a45f0f4c99180a70de9bd2718c1ab77d14104f6d7147f9]}
- {name: nvidia-nvshmem-cu12, version: 3.9.1, layer: cuda, sha256: [635eadd36bc4ccb77e083fffd21944ff116d0185fdb6bea080b7797983fd6655]}
- {name: opt-einsum, version: 3.4.0, layer: dependencies, sha256: [69bb92469f86a1565195ece4ac0323943e83477171b91d24c35afe028a90d7cd]}
- {name: optree, version: 0.20.0, layer: dependencies, sha256: [f8a155152d8ad308d7e00016a23c0928f4a3feb516b9ee5af7e52761a61e25f3]}
- {name: packaging, version: '26.4', layer: dependencies, sha256: [81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2]}
- {name: protobuf, version: 7.37.1, layer: dependencies, sha256: [4bd055200f6efc2ce1a7bdfc73c9849092b2c12b3a3f6be4d39cc1d1c4a7331d, bd78ca54d30a0569dafd4230d20891906145c06a98343e83bf71b186fca81417]}
- {name: pygments, version: 2.21.1, layer: dependencies, sha256: [25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6]}
- {name: requests, version: 2.34.2, layer: dependencies, sha256: [2a0d60c172f83ac6ab31e4554906c0f3b3588d37b5cb939b1c061f4907e278e0]}
- {name: rich, version: 15.0.0, layer: dependencies, sha256: [33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb]}
- {name: six, version: 1.17.0, layer: dependencies, sha256: [4721f391ed90541fddacab5acf947aa0d3dc7d27b2e1e8eda2be8970586c3274]}
- {name: tensorflow, version: 2.22.0, layer: framework, sha256: [4ea4bbc504d6c1018b5c39ff9a5ba40c8f308daeec6e0d536abe6ff21b874525]}
- {name: termcolor, version: 3.4.0, layer: dependencies, sha256: [eacb73868bc126e423bce347b91a8bbe437851dd2ac6adaf917bfcb087b44d76]}
- {name: typing-extensions, version: 4.16.0, layer: dependencies, sha256: [481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8]}
- {name: urllib3, version: 2.8.1, layer: dependencies, sha256: [12e17a1ecf5a4b92c85b50e43c624b039033bf0ffadb98f77cd8e53fa57b0435]}
- {name: wheel, version: 0.48.0, layer: dependencies, sha256: [3217dcc807155e45db462d7ef2431f5ddda0d7273b700d05a67b271ceb1287ab]}
- {name: wrapt, version: 2.5.2, layer: dependencies, sha256: [59b7e6d1dea7c3f38bab21954f587499c27c16ea537058eee4add6e4da1780ea, 61eb54e9540ea522c2c4752a57549a83d3c67e6704ed708403d28e067aaf90f0]}
