# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 182c49ff93b5f087
inputs: 790b697184b9b517
as_of: '2026-12-24'
plan:
  framework:
    name: jax
    version: 0.12.1
    binary: 0.12.1
    build: cuda12-plugin
  python: 3.14.8
  cuda: '12.9'
  cudnn: 9.10.2.21
  cuda_from: pip
  ptxas: '12.9'
  base_image: nvidia/cuda:12.0.1-base-ubuntu22.04
  glibc: '2.35'
  reasons:
    framework: as asked
    python: of 3.12 to 3.15, which have wheels, the newest that was well established at the release
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the most drivers'
    binary: the one released with jax 0.12.1
    build: from PyPI, with machine code for sm 50, 60, 70, 80, 90, 100, 120
    cuda: from NVIDIA's wheels; the build is made for 12.1 or later
    cudnn: the wheel of the release's day; the build needs 9.10.2 or a later 9.x; 9.11 drops the target's GPU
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
- {name: absl-py, version: 2.5.1, sha256: [721200f2f0e9960f2ca9dc3a2a706b201f5f75d812c158f059cbbe29eeafbdb8]}
- {name: aiofiles, version: 25.1.0, sha256: [abe311e527c862958650f9438e859c1fa7568a141b22abcd015e120e86a85695]}
- {name: aiohappyeyeballs, version: 2.7.1, sha256: [9243213661e29250eb41368e5daa826fc017156c3b8a11440826b2e3ed376472]}
- {name: aiohttp, version: 3.14.5, sha256: [94684b879ac1d71e4238850c99b62dc1b28d9086b156a2555f082010b85a865c, efc21a454892828368b11c2c780de0ff8bc991f73f6b99c6b66e56205470929b]}
- {name: aiosignal, version: 1.4.0, sha256: [053243f8b92b990551949e63930a839ff0cf0b0ebbe0597b0f3fb19e1a0fe82e]}
- {name: attrs, version: 26.1.0, sha256: [c647aa4a12dfbad9333ca4e71fe62ddc36f4e63b2d260a37a8b83d2f043ac309]}
- {name: certifi, version: 2026.10.19.post1, sha256: [1324c476b4811eff41a8bc2122cd0bbd4d9c7234c725446d99ab1612b3a7fdd2]}
- {name: cffi, version: 2.1.1, sha256: [b0431303acaea1089ad4b3e9ce4e6518193def1118d4073ca848635ee4ea2e96]}
- {name: charset-normalizer, version: 3.5.3, sha256: [26c6ad87bb79628954b52f8f7b9e18ab5cd9667546712ded9689fb7677e630d6, 96e268b0cbda016ac519513294fcd17032264085b600abaac58b93049477e132, ee9de080e8d6221bbe4ba2667367b1cee0f47a53f60ffc5e431b698cd2f2b214]}
- {name: cryptography, version: 51.0.1, sha256: [0555f595f0c11827b2560d7f426cb8e7f149647fea4c51c459145864aca46d4c, 17805e0fa1d90997b0841d4091e7f96b333af9ad5807f6dfee3ea2e630f5ed54, a9ce87e3b7c2c61e1372b350b2456e8944704f816fb1d9c16e884e783bf013e3, aed7bd2c5880af4e8dca50e56433c2f796a024fd6320f6eec904e228fccecae9, b5490f60ed5d4f30ac82248c09ed32fbf9c6db71d1bf71037063e4bbd7fce94f, da039a0be9bf0d9f45d9993dc73335791f254049fb0acedf83b8af86d6dd99d4]}
- {name: cuda-toolkit, version: 12.9.1, layer: cuda, sha256: [0c8636dfacbecfe9867a949a211864f080a805bc54023ce4a361aa4e1fd8738b]}
- {name: decorator, version: 5.3.2, sha256: [d3fb2a434ac31e231d14175ecbda823d83f26b7e45270cd7cd4d0350264b79e2]}
- {name: etils, version: 1.15.0, sha256: [b9e7f3d7ab980c564245cd54e2b928e6abcb0521d6042ad3fdb13eea725309f0]}
- {name: flax, version: 0.12.12, sha256: [42714e509a754d769a22b01013202a81f0cb4fd7c52988eb5592cca14167eb0f]}
- {name: frozenlist, version: 1.8.0, sha256: [0c18a16eab41e82c295618a77502e17b195883241c563b00f0aa5106fc4eaa0d, cba69cb73723c3f329622e34bdbf5ce1f80c21c290ff04256cff1cd3c2036ed2]}
- {name: fsspec, version: 2026.9.0, sha256: [8dd6e646e99ea382bd85f97a45e6b526a442d79423a7dc673f1e2756d05fcb5f]}
- {name: gcsfs, version: 2026.12.0, sha256: [7c5efd941bb69081b1f3fd4417713ff7c6a6ebf70ee7b2bba7ab971585a06557]}
- {name: google-api-core, version: 2.46.2, sha256: [5bd3274bbd7fdb4c4d0cf423da10afa0b9aa100d012cc4921757e1b74ee2eb9a]}
- {name: google-auth, version: 2.63.7, sha256: [f16b9bebc3ce358cbc1196d2ce052c8aad0742a0ab869ec07f85de586abb6058]}
- {name: google-auth-oauthlib, version: 1.6.0, sha256: [e7057df843732e031bbe0f3666172166b4080bccf05df1f6d84bc9993aea6c9b]}
- {name: google-cloud-core, version: 2.9.2, sha256: [d4e66eff6820044cf239ee5782eaa3f21f39833fab8061c2ac811141efbbd23a]}
- {name: google-cloud-storage, version: 3.18.2, sha256: [dd34504c126b0bbbd6111b2377dd61aa338a95d31347b523a644821a1b634467]}
- {name: google-cloud-storage-control, version: 1.17.0, sha256: [ed313e855d0d65810181ab9134882b474d5f7583c13dca723765aa0e993127a4]}
- {name: google-crc32c, version: 1.9.1, sha256: [73278004e4fb79774b8e4e6d15146c8ae917aa463280204b5995013e80361bbe]}
- {name: google-resumable-media, version: 2.11.1, sha256: [295299bf590682f1bdeb381cec845e3c95c04b1efa7c118342c2fca2d47b2d38]}
- {name: googleapis-common-protos, version: 1.76.0, sha256: [59e13344a9f3651aa201a03e2bee815a3bf43a4baf1f9ff8a9b62a840ce25fac]}
- {name: grpc-google-iam-v1, version: 0.14.6, sha256: [042705a3ce306f289b9c6eafc3453b23f953bab955adcac3c36545758ccd681a]}
- {name: grpcio, version: 1.86.1, sha256: [85e08f5c95683a33ec4ddf77a2a05c7ac1a20cc42de0a748186eca6cf5a21823]}
- {name: grpcio-status, version: 1.86.0, sha256: [e3610b6908dd5e691dd1fc208124974d584be573db427fb59f374954289c10ef]}
- {name: humanize, version: 4.17.0, sha256: [02d0899527760efe18011944f882df4970943b4cdff7b5a0ba7fed43a576ef98]}
- {name: idna, version: '3.22', sha256: [31a31af1332d71003834bba75d6ace36b5c68932a27e803d745d3fb0e78988e4]}
- {name: jax, version: 0.12.1, layer: framework, sha256: [617d896256e0e3781f5e6b0e5bcdbe49b038d63f69d37dd8de1edf0f1c9f0573]}
- {name: jax-cuda12-pjrt, version: 0.12.1, layer: framework, sha256: [37e8f85c75dff29d5626e4a3a57124e2afdb641f79111fc4e462ecf66bbd1342]}
- {name: jax-cuda12-plugin, version: 0.12.1, layer: framework, sha256: [5e885270bc3d249f2352c49cc7f5cc4dcc31a8e1fb4d0660c715dd4f64f9c92b]}
- {name: jaxlib, version: 0.12.1, layer: framework, sha256: [85007bf4dadbcdfd84b951cdbfefd3c418c2ff2c30e93760dc83166847345112]}
- {name: markdown-it-py, version: 4.4.0, sha256: [54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad]}
- {name: mdurl, version: 0.1.2, sha256: [84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8]}
- {name: ml-dtypes, version: 0.7.0, layer: dependencies, sha256: [d0e87fdd2d380fa32f45e117687070b0e312b9f9a431bb0555edcd3a7821cb1d]}
- {name: msgpack, version: 1.2.4, sha256: [5d65b791ce4283e02b6267742ad540899155e1b32887b9cbdda47f38f5a076b5]}
- {name: multidict, version: 7.3.0, sha256: [59eeca80a385c149e0edc52565664287015d73c89bc16a92dbce6fca1544ff69, d1d864bdcc5bc0e1cbd1d0c2a4ade7ce7e5474955440a60fb1fd6d0196657fdb]}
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
- {name: oauthlib, version: 4.0.1, sha256: [498a298876e996301950a5b053d12c31628bb7b895db03666430c69ce182eb61]}
- {name: opentelemetry-api, version: 1.46.2, sha256: [fabde235081afc2c5a5203d5df75e15297720295c423a6258ac729b60d6ac15e]}
- {name: opt-einsum, version: 3.4.0, layer: dependencies, sha256: [69bb92469f86a1565195ece4ac0323943e83477171b91d24c35afe028a90d7cd]}
- {name: optax, version: 0.2.9, sha256: [ec037b3975685e2550f9cc4994feda1492162ff9b812a0ea5face18c8fdf2948]}
- {name: orbax-checkpoint, version: 0.12.13, sha256: [4be4c377fe5849bb6ac15101d63e0dfe16675604d607a6efb491713ede5d3f22]}
- {name: prometheus-client, version: 0.27.0, sha256: [1698cdc725dec6256cc9e7080217907ac8dd6cc7fa580eefd11af72c9db10b78]}
- {name: propcache, version: 0.5.4, sha256: [62c60aec739ed00124573cce1178138fd690c7676352d67a37328c1cf51d7468, cc07876cfb079b6f6f36d21ce75784ad6c2c6b563eeac0ed26c2fa2669b85df9]}
- {name: proto-plus, version: 1.29.0, sha256: [8acd070469a7aaf43f440b022ef9757c8cac1a9f866e933f59ae98669ddc6c8b]}
- {name: protobuf, version: 7.37.1, sha256: [4bd055200f6efc2ce1a7bdfc73c9849092b2c12b3a3f6be4d39cc1d1c4a7331d, bd78ca54d30a0569dafd4230d20891906145c06a98343e83bf71b186fca81417]}
- {name: psutil, version: 7.2.2, sha256: [076a2d2f923fd4821644f5ba89f059523da90dc9014e85f8e45a5774ca5bc6f9]}
- {name: pyasn1, version: 0.6.5, sha256: [4017b0fce125096b8573b39c989fdb1a4b19cf761e683398184550fea0e66587]}
- {name: pyasn1-modules, version: 0.4.2, sha256: [29253a9207ce32b64c3ac6600edc75368f98473906e8fd1043bd6b5b1de2c14a]}
- {name: pycparser, version: '3.12', sha256: [a076f3f489b39b43ed13563a1dafe42447445bec2e294154ec5c57fcdda4c85e]}
- {name: pygments, version: 2.21.1, sha256: [25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6]}
- {name: pyyaml, version: 6.0.5, sha256: [33a42822785818bfb7622680a044ac602ff6552c4fd42b126d6ffeee0829e041]}
- {name: requests, version: 2.34.2, sha256: [2a0d60c172f83ac6ab31e4554906c0f3b3588d37b5cb939b1c061f4907e278e0]}
- {name: requests-oauthlib, version: 2.0.0, sha256: [7dd8a5c40426b779b0868c404bdef9768deccf22749cde15852df527e6269b36]}
- {name: rich, version: 15.0.0, sha256: [33bd4ef74232fb73fe9279a257718407f169c09b78a87ad3d296f548e27de0bb]}
- {name: scipy, version: 1.18.1, layer: dependencies, sha256: [ac0333bdf38309aa3dcbe7e3fa7ea29e7a2c37c6ea306a757b700ded8e4596ad]}
- {name: simplejson, version: 4.3.0, sha256: [48d5d79d723300b49f18bbd88d786c0410cc58b869c121024a132e2e49f9cf35, c0eb226f43b76c1056d90b7e6998d5be3ed3f29e4467ecc4ee50c30d73c27fec]}
- {name: tensorstore, version: 0.1.87, sha256: [8c23689542beef68890557b9b236d354da84c5891be6ee538e8ea0d15b0ed14a]}
- {name: treescope, version: 0.1.11, sha256: [40a9f38ac5c799f6b8763e2b35928afb988fe2dac6fb872fadd1e0bbc21f33f7]}
- {name: typing-extensions, version: 4.16.0, sha256: [481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8]}
- {name: urllib3, version: 2.8.1, sha256: [12e17a1ecf5a4b92c85b50e43c624b039033bf0ffadb98f77cd8e53fa57b0435]}
- {name: uvloop, version: 0.24.0, sha256: [ea484467bd3b82397cc68434064740ce432823c8520b2e75608a968c5543a4bb]}
- {name: yarl, version: 1.25.1, sha256: [30eec96e8a91bd588ce897c9543f6d5d8d34b28fbcba28a4dedf20ebeae9fe57, 681c758b0490f9e96b78e5fa8e8dc6e648e9185bb6eaebe73183c33ea0c445f3]}
- {name: zipp, version: 4.1.2, sha256: [b30cb6cd253122169c47de245ca24a86bac2a5d3802ba15bf7ba6414eb9e144d]}
