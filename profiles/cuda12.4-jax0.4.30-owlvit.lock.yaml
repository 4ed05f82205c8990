# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 4ab24328635608d2
inputs: 6fa11909950a234a
as_of: '2024-07-25'
plan:
  framework:
    name: jax
    version: 0.4.30
    binary: 0.4.30
    build: cuda12-plugin
  python: 3.10.22
  cuda: '12.4'
  cudnn: 9.1.0.70
  cuda_from: pip
  ptxas: '12.4'
  base_image: nvidia/cuda:12.4.1-base-ubuntu22.04
  glibc: '2.35'
  reasons:
    framework: as asked
    python: as asked
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the target''s driver'
    binary: the one released with jax 0.4.30
    build: from PyPI, with machine code for sm 50, 60, 70, 80, 90
    cuda: as asked; from NVIDIA's wheels
    cudnn: as asked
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
    - python=3.10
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
    - {file: linux-64/libnsl-2.0.1-hb9d3cd8_1.conda, sha256: 927fe72b054277cde6cb82597d0fcf6baf127dcbce2e0a9d8925a68f1265eef5}
    - {file: linux-64/libsqlite-3.54.1-h0737f62_100.conda, sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libuuid-2.42.4-hcfc3c73_0.conda, sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041}
    - {file: linux-64/libxcrypt-4.4.38-h280c20c_0.conda, sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/ncurses-6.6-hdb14827_1.conda, sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3}
    - {file: linux-64/openssl-3.6.5-h781a0a9_0.conda, sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c}
    - {file: noarch/packaging-26.3-pyhc364b38_0.conda, sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044}
    - {file: noarch/pip-26.2.1-pyh8b19718_0.conda, sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259}
    - {file: linux-64/python-3.10.22-h267e890_0_cpython.conda, sha256: 819fa140a71ab005c448bf164eb182f91610b50f0bffca5b0b94cb6773c5e2f4}
    - {file: linux-64/readline-8.3-hd6e31c0_1.conda, sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d}
    - {file: noarch/setuptools-84.0.0-pyh332efcf_0.conda, sha256: 9e200ee5f9ff19a4d94e4b51c4856d53dec849f91032f345cf0c6bc3d51a7183}
    - {file: linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda, sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1}
    - {file: noarch/tzdata-2026c-h151e31d_0.conda, sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8}
    - {file: noarch/wheel-0.48.0-pyhd8ed1ab_0.conda, sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
wheels:
- {name: absl-py, version: 2.1.0, sha256: [526a04eadab8b4ee719ce68f204172ead1027549089702d99b9059f129ff1308]}
- {name: array-record, version: 0.5.1, sha256: [897362036f2920093eff3d729c2a6e1844e3077f513d6bd29640cd02f98e07c7]}
- {name: astunparse, version: 1.6.3, sha256: [c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8]}
- {name: certifi, version: 2024.7.4, sha256: [c198e21b1289c2ab85ee4e67bb4b4ef3ead0892059901a8d5b622f24a1101e90]}
- {name: charset-normalizer, version: 3.3.2, sha256: [3e4d1f6587322d2788836a99c69062fbb091331ec940e02d12d179c1d53e25fc, 8465322196c8b4d7ab6d1e049e4c5cb460d0394da4a27d23cc242fbf0034b6b5]}
- {name: chex, version: 0.1.86, sha256: [251c20821092323a3d9c28e1cf80e4a58180978bec368f531949bd9847eee568]}
- {name: click, version: 8.1.7, sha256: [ae74fb96c20a0277a1d615f1e4d73c8414f5a98db8b799a7931d1582f3390c28]}
- {name: clip, git: {url: 'https://github.com/openai/CLIP.git', rev: dcba3cb2e2827b402d2701e7e1c7d9fed8a20ef1, commit: dcba3cb2e2827b402d2701e7e1c7d9fed8a20ef1}}
- {name: clu, version: 0.0.12, sha256: [0d183e7d25f7dd0700444510a264e24700e2f068bdabd199ed22866f7e54edba]}
- {name: contextlib2, version: 21.6.0, sha256: [3fbdb64466afd23abaf6c977627b75b6139a5a3e8ce38405c5b413aed7a0471f]}
- {name: contourpy, version: 1.2.1, sha256: [39f3ecaf76cd98e802f094e0d4fbc6dc9c45a8d0c4d185f0f6c2234e14e5f75b]}
- {name: cuda-toolkit, version: 12.4.1, layer: cuda, sha256: [5d60f1b4fedec4e798b08f4768a41ceb010cb842d5330499c6efe794570463c4]}
- {name: cycler, version: 0.12.1, sha256: [85cef7cff222d8644161529808465972e51340599459b8ac3ccbac5a854e0d30]}
- {name: cython, version: 3.0.10, sha256: [401aba1869a57aba2922ccb656a6320447e55ace42709b504c2f8e8b166f46e1, fcbb679c0b43514d591577fd0d20021c55c240ca9ccafbdb82d3fb95e5edfee2]}
- {name: dm-tree, version: 0.1.8, sha256: [e4d714371bb08839e4e5e29024fc95832d9affe129825ef38836b143028bd144]}
- {name: docstring-parser, version: '0.16', sha256: [bf0a1387354d3691d102edef7ec124f219ef639982d096e26e3b60aeffa90637]}
- {name: einops, version: 0.8.0, sha256: [9572fb63046264a862693b0a87088af3bdc8c068fde03de63453cbbde245465f]}
- {name: etils, version: 1.7.0, sha256: [61af8f7c242171de15e22e5da02d527cb9e677d11f8bcafe18fcc3548eee3e60]}
- {name: filelock, version: 3.15.4, sha256: [6ca1fffae96225dab4c6eaf1c4f4f28cd2568d3ec2a44e15a08520504de468e7]}
- {name: flatbuffers, version: 24.3.25, sha256: [8dbdec58f935f3765e4f7f3cf635ac3a77f83568138d6a2311f524ec96364812]}
- {name: flax, version: 0.8.5, sha256: [c96e46d1c48a300d010ebf5c4846f163bdd7acc6efff5ff2bfb1cb5b08aa65d8]}
- {name: fonttools, version: 4.53.1, sha256: [a1c7c5aa18dd3b17995898b4a9b5929d69ef6ae2af5b96d585ff4005033d82f0, f1f8758a2ad110bd6432203a344269f445a2907dc24ef6bccfd0ac4e14e0d71d]}
- {name: fsspec, version: 2024.6.1, sha256: [3cb443f8bcd2efb31295a5b9fdb02aee81d8452c80d28f97a6d0959e6cee101e]}
- {name: ftfy, version: 6.2.0, sha256: [f94a2c34b76e07475720e3096f5ca80911d152406fbde66fdb45c4d0c9150026]}
- {name: gast, version: 0.6.0, sha256: [52b182313f7330389f72b069ba00f174cfe2a06411099547288839c6cbafbd54]}
- {name: google-pasta, version: 0.2.0, sha256: [b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed]}
- {name: grpcio, version: 1.65.1, sha256: [a8422dc13ad93ec8caa2612b5032a2b9cd6421c13ed87f54db4a3a2c93afaf77]}
- {name: h5py, version: 3.11.0, sha256: [77b19a40788e3e362b54af4dcf9e6fde59ca016db2c61360aa30b47c7b7cef00]}
- {name: idna, version: '3.7', sha256: [82fee1fc78add43492d3a1898bfa6d8a904cc97d8427f683ed8e798d07761aa0]}
- {name: imageio, version: 2.34.2, sha256: [a0bb27ec9d5bab36a9f4835e51b21d2cb099e1f78451441f94687ff3404b79f8]}
- {name: immutabledict, version: 4.2.0, sha256: [d728b2c2410d698d95e6200237feb50a695584d20289ad3379a439aa3d90baba]}
- {name: importlib-resources, version: 6.4.0, sha256: [50d10f043df931902d4194ea07ec57960f66a80449ff867bfe782b4c486ba78c]}
- {name: jax, version: 0.4.30, layer: framework, sha256: [289b30ae03b52f7f4baf6ef082a9f4e3e29c1080e22d13512c5ecf02d5f1a55b]}
- {name: jax-cuda12-pjrt, version: 0.4.30, layer: framework, sha256: [895d0198ad99638fcaf976c47592e2a543eef79ea15fabd24a402d055390c328]}
- {name: jax-cuda12-plugin, version: 0.4.30, layer: framework, sha256: [8021452c32d39fcf7f639caea4529b2091bf36b10a3714b02dd3429ab39435e7]}
- {name: jaxlib, version: 0.4.30, layer: framework, sha256: [d83f36ef42a403bbf7c7f2da526b34ba286988e170f4df5e58b3bb735417868c]}
- {name: jinja2, version: 3.1.4, sha256: [bc5dd2abb727a5319567b7a813e6a2e7318c39f4f487cfe6c89c6f9c7d25197d]}
- {name: keras, version: 3.4.1, sha256: [15599c51e2090c12f39de6db6489a0cf265ddf6653f0731b82db5af2bfa19105]}
- {name: kiwisolver, version: 1.4.5, sha256: [ec20916e7b4cbfb1f12380e46486ec4bcbaa91a9c448b97023fde0d5bbf9e4ff]}
- {name: lazy-loader, version: '0.4', sha256: [342aa8e14d543a154047afb4ba8ef17f5563baad3fc610d7b15b213b0f119efc]}
- {name: libclang, version: 18.1.1, sha256: [c533091d8a3bbf7460a00cb6c1a71da93bffe148f172c7d03b1c31fbf8aa2a0b]}
- {name: lvis, version: 0.5.3, sha256: [4f07153330df342b3161fafb46641ce7c02864113a8ddf0d6ffab6b02407bef0]}
- {name: markdown, version: '3.6', sha256: [48f276f4d8cfb8ce6527c8f79e2ee29708508bf4d40aa410fbc3b4ee832c850f]}
- {name: markdown-it-py, version: 3.0.0, sha256: [355216845c60bd96232cd8d8c40e8f9765cc86f46880e43a8fd22dc1a1a8cab1]}
- {name: markupsafe, version: 2.1.5, sha256: [2174c595a0d73a3080ca3257b40096db99799265e1c27cc5a610743acd86d62f]}
- {name: matplotlib, version: 3.9.0, sha256: [eaf3978060a106fab40c328778b148f590e27f6fa3cd15a19d6892575bce387d]}
- {name: mdurl, version: 0.1.2, sha256: [84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8]}
- {name: ml-collections, version: 0.1.1, sha256: [3fefcc72ec433aa1e5d32307a3e474bbb67f405be814ea52a2166bfc9dbe68cc], sdist: true}
- {name: ml-dtypes, version: 0.4.0, layer: dependencies, sha256: [03e7cda6ef164eed0abb31df69d2c00c3a5ab3e2610b6d4c42183a43329c72a5]}
- {name: mpmath, version: 1.3.0, sha256: [a0b2b9fe80bbcd81a6647ff13108738cfb482d481d826cc0e02f5b35e5c88d2c]}
- {name: msgpack, version: 1.0.8, sha256: [00e073efcba9ea99db5acef3959efa45b52bc67b61b00823d2a1a6944bf45982]}
- {name: namex, version: 0.0.8, sha256: [7ddb6c2bb0e753a311b7590f84f6da659dd0c05e65cb89d519d54c0a250c0487]}
- {name: nest-asyncio, version: 1.6.0, sha256: [87af6efd6b5e897c81050477ef65c62e2b2f35d51703cae01aff2905b1852e1c]}
- {name: networkx, version: '3.3', sha256: [28575580c6ebdaf4505b22c6256a2b9de86b316dc63ba9e93abde3d78dfdbcf2]}
- {name: numpy, version: 1.26.4, layer: dependencies, sha256: [ffa75af20b44f8dba823498024771d5ac50620e6915abac414251bd971b4529f]}
- {name: nvidia-cublas-cu12, version: 12.4.5.8, layer: cuda, sha256: [2fc8da60df463fdefa81e323eef2e36489e1c94335b5358bcb38360adf75ac9b]}
- {name: nvidia-cuda-cupti-cu12, version: 12.4.127, layer: cuda, sha256: [9dec60f5ac126f7bb551c055072b69d85392b13311fcc1bcda2202d172df30fb]}
- {name: nvidia-cuda-nvcc-cu12, version: 12.4.131, layer: cuda, sha256: [e4c9a35435c3b0e36c6397c5696334c9ea6650e524736cbd1c5d345ea099bb04]}
- {name: nvidia-cuda-nvrtc-cu12, version: 12.4.127, layer: cuda, sha256: [a178759ebb095827bd30ef56598ec182b85547f1508941a3d560eb7ea1fbf338]}
- {name: nvidia-cuda-runtime-cu12, version: 12.4.127, layer: cuda, sha256: [64403288fa2136ee8e467cdc9c9427e0434110899d07c779f25b5c068934faa5]}
- {name: nvidia-cudnn-cu12, version: 9.1.0.70, layer: cuda, sha256: [165764f44ef8c61fcdfdfdbe769d687e06374059fbb388b6c89ecb0e28793a6f]}
- {name: nvidia-cufft-cu12, version: 11.2.1.3, layer: cuda, sha256: [f083fc24912aa410be21fa16d157fed2055dab1cc4b6934a0e03cba69eb242b9]}
- {name: nvidia-curand-cu12, version: 10.3.5.147, layer: cuda, sha256: [a88f583d4e0bb643c49743469964103aa59f7f708d862c3ddb0fc07f851e3b8b]}
- {name: nvidia-cusolver-cu12, version: 11.6.1.9, layer: cuda, sha256: [19e33fa442bcfd085b3086c4ebf7e8debc07cfe01e11513cc6d332fd918ac260]}
- {name: nvidia-cusparse-cu12, version: 12.3.1.170, layer: cuda, sha256: [ea4f11a2904e2a8dc4b1833cc1b5181cde564edd0d5cd33e3c168eff2d1863f1]}
- {name: nvidia-nccl-cu12, version: 2.21.5, layer: cuda, sha256: [8579076d30a8c24988834445f8d633c697d42397e92ffc3f63fa26766d25e0a0]}
- {name: nvidia-nvjitlink-cu12, version: 12.4.127, layer: cuda, sha256: [06b3b9b25bf3f8af351d664978ca26a16d2c5127dbd53c0497e28d1fb9611d57]}
- {name: nvidia-nvtx-cu12, version: 12.4.127, layer: cuda, sha256: [781e950d9b9f60d8241ccea575b32f5105a5baf4c2351cab5256a24869f12a1a]}
- {name: opencv-python-headless, version: 4.10.0.84, sha256: [377d08a7e48a1405b5e84afcbe4798464ce7ee17081c1c23619c8b398ff18295]}
- {name: opt-einsum, version: 3.3.0, layer: dependencies, sha256: [2455e59e3947d3c275477df7f5205b30635e266fe6dc300e3d9f9646bfcea147]}
- {name: optax, version: 0.2.3, sha256: [083e603dcd731d7e74d99f71c12f77937dd53f79001b4c09c290e4f47dd2e94f]}
- {name: optree, version: 0.12.1, sha256: [efffa3814ab8e3aaf7bf88495e4b6d263de9689d6f02dfa4490f8f64736806ac]}
- {name: orbax-checkpoint, version: 0.5.22, sha256: [d1334e23eb52fe324f14431ac2ae4e5b4d1bd36b38be58f43a549bada6634676]}
- {name: ott-jax, version: 0.3.1, sha256: [7eb01380a067af8d03e21e917d6a2f0dd01ca255c2d7e53c50665fd36d84e813]}
- {name: packaging, version: '24.1', sha256: [5b8f2217dbdbd2f7f384c41c628544e6d52f2d0f53c6d0c3ea61aa5d1d7ff124]}
- {name: pillow, version: 10.4.0, sha256: [a985e028fc183bf12a77a8bbf36318db4238a3ded7fa9df1b9a133f1cb79f8fc, e4d49b85c4348ea0b31ea63bc75a9f3857869174e2bf17e7aba02945cd218e6f]}
- {name: promise, version: '2.3', sha256: [dfd18337c523ba4b6a58801c164c1904a9d4d1b1747c7d5dbf45b693a49d93d0], sdist: true}
- {name: protobuf, version: 3.20.3, sha256: [9aae4406ea63d825636cc11ffb34ad3379335803216ee3a856787bcf5ccc751e, a7ca6d488aa8ff7f329d4c545b2dbad8ac31464f1d8b1c87ad1346717731e4db]}
- {name: psutil, version: 6.0.0, sha256: [5fd9a97c8e94059b0ef54a7d4baf13b405011176c3b6ff257c247cae0d560ecd]}
- {name: pyarrow, version: 17.0.0, sha256: [75c06d4624c0ad6674364bb46ef38c3132768139ddec1c56582dbac54f2663e2, f7ae2de664e0b158d1607699a16a488de3d008ba99b3a7aa5de1cbc13574d047]}
- {name: pycocotools, version: 2.0.8, sha256: [663c14cd471913aabecb17ddb52b3b254a65dcaba26ccfea408c52c75cc3862c]}
- {name: pygments, version: 2.18.0, sha256: [b8e6aca0523f3ab76fee51799c488e38782ac06eafcf95e7ba832985c8e7b13a]}
- {name: pyparsing, version: 3.1.2, sha256: [f9db75911801ed778fe61bb643079ff86601aca99fcae6345aa67292038fb742]}
- {name: python-dateutil, version: 2.9.0.post0, sha256: [a8b2bc7bffae282281c8140a97d3aa9c14da0b136dfe83f850eea9a5f7470427]}
- {name: pyyaml, version: 6.0.1, sha256: [ba336e390cd8e4d1739f42dfe9bb83a3cc2e80f567d8805e11b46f4a943f5515]}
- {name: regex, version: 2024.7.24, sha256: [7a5486ca56c8869070a966321d5ab416ff0f83f30e0e2da1ab48815c8d165d46, bf7a89eef64b5455835f5ed30254ec19bf41f7541cd94f266ab7cbd463f00c41]}
- {name: requests, version: 2.32.3, sha256: [70761cfe03c773ceb22aa2f671b4757976145175cdfca038c02654d061d6dcc6]}
- {name: rich, version: 13.7.1, sha256: [4edbae314f59eb482f54e9e30bf00d33350aaa94f4bfcd4e9e3110e64d0d7222]}
- {name: scikit-image, version: 0.24.0, sha256: [39ee0af13435c57351a3397eb379e72164ff85161923eec0c38849fecf1b4764]}
- {name: scipy, version: 1.14.0, layer: dependencies, sha256: [42470ea0195336df319741e230626b6225a740fd9dce9642ca13e98f667047c0]}
- {name: setuptools, version: 71.1.0, sha256: [33874fdc59b3188304b2e7c80d9029097ea31627180896fb549c578ceb8a0855]}
- {name: simple-parsing, version: 0.1.5, sha256: [46f35ed7002f9bb25dca3a49eac491cc78d2140e4adcbe156225ae643c2874ea]}
- {name: six, version: 1.16.0, sha256: [8abb2f1d86890a2dfb989f9a77cfcfd3e47c2a354b01111771326f8aa26e0254]}
- {name: sympy, version: 1.13.1, sha256: [db36cdc64bf61b9b24578b6f7bab1ecdd2452cf008f34faa33776680c26d66f8]}
- {name: tensorboard, version: 2.17.0, sha256: [859a499a9b1fb68a058858964486627100b71fcb21646861c61d31846a6478fb]}
- {name: tensorboard-data-server, version: 0.7.2, sha256: [7e0610d205889588983836ec05dc098e80f97b7e7bbff7e994ebb78f578d0ddb, ef687163c24185ae9754ed5650eb5bc4d84ff257aabdc33f0cc6f74d8ba54530]}
- {name: tensorflow, version: 2.17.0, sha256: [147c93ded4cb7e500a65d3c26d74744ff41660db7a8afe2b00d1d08bf329b4ec]}
- {name: tensorflow-datasets, version: 4.9.6, sha256: [b14698a575e4a1e30f8e2ad6614e8e5f97036cc415b0d21eea6bc9f4d82b24ed]}
- {name: tensorflow-io-gcs-filesystem, version: 0.37.1, sha256: [9679b36e3a80921876f31685ab6f7270f3411a4cc51bc2847e80d0e4b5291e27]}
- {name: tensorflow-metadata, version: 1.15.0, sha256: [cb84d8e159128aeae7b3f6013ccd7969c69d2e6d1a7b255dbfa6f5344d962986]}
- {name: tensorstore, version: 0.1.63, sha256: [b9dc391e5d952ea60543d27566b2bb9cfc36672f5e1d23c314984ba4fae1cb3d]}
- {name: termcolor, version: 2.4.0, sha256: [9297c0df9c99445c2412e832e882a7884038a25617c60cea2ad69488d4040d63]}
- {name: tifffile, version: 2024.7.24, sha256: [f5cce1a915c37bc44ae4a792e3b42c07a30a3fa88406f5c6060a3de076487ed1]}
- {name: toml, version: 0.10.2, sha256: [806143ae5bfb6a3c6e736a764057db0e6a0e05e338b5630894a5f779cabb4f9b]}
- {name: toolz, version: 0.12.1, sha256: [d22731364c07d72eea0a0ad45bafb2c2937ab6fd38a3507bf55eae8744aa7d85]}
- {name: torch, version: 2.5.1, sha256: [71328e1bbe39d213b8721678f9dcac30dfc452a46d586f1d514a6aa0a99d4744]}
- {name: torchvision, version: 0.20.1, sha256: [8ffbdf8bf5b30eade22d459f5a313329eeadb20dc75efa142987b53c007098c3]}
- {name: tqdm, version: 4.66.4, sha256: [b75ca56b413b030bc3f00af51fd2c1a1a5eac6a0c1cca83cbb37a5c52abce644]}
- {name: typing-extensions, version: 4.12.2, sha256: [04e5ca0351e0f3f85c6853954072df659d0d13fac324d0072316b67d7794700d]}
- {name: urllib3, version: 2.2.2, sha256: [a448b2f64d686155468037e1ace9f2d2199776e17f0a46610480d311f73e3472]}
- {name: wcwidth, version: 0.2.13, sha256: [3da69048e4540d84af32131829ff948f1e022c1c6bdb8d6102117aac784f6859]}
- {name: werkzeug, version: 3.0.3, sha256: [fc9645dc43e03e4d630d23143a04a7f947a9a3b5727cd535fdfe155a17cc48c8]}
- {name: wheel, version: 0.43.0, sha256: [55c570405f142630c6b9f72fe09d9b67cf1477fcf543ae5b8dcb1f5b7377da81]}
- {name: wrapt, version: 1.16.0, sha256: [6906c4100a8fcbf2fa735f6059214bb13b97f75b1a61777fcf6432121ef12ef1, ac83a914ebaf589b69f7d0a1277602ff494e21f4c2f743313414378f8f50a4cf]}
- {name: zipp, version: 3.19.2, sha256: [f091755f667055f2d02b32c53771a7a6c8b47e1fdbc4b72a8b9072b3eef8015c]}
source:
- url: https://github.com/google-research/scenic.git
  rev: 934c94225d7a23d20dae2fecab5338ef5ef871b0
  commit: 934c94225d7a23d20dae2fecab5338ef5ef871b0
- url: https://github.com/google-research/big_vision.git
  rev: b8dab6e4de3436849415f37c591399c93b1eaf39
  commit: b8dab6e4de3436849415f37c591399c93b1eaf39
