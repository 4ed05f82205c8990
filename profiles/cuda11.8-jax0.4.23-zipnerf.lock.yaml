# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 60af9203c489277f
inputs: d2425acf2a70bbe5
as_of: '2024-01-31'
plan:
  framework:
    name: jax
    version: 0.4.23
    binary: 0.4.23
    build: cuda11-plugin
  python: 3.11.17
  cuda: '11.8'
  cudnn: 8.9.6.50
  cuda_from: pip
  ptxas: '11.8'
  base_image: nvidia/cuda:11.8.0-base-ubuntu22.04
  glibc: '2.35'
  bounds:
  - numpy<2
  - scipy<1.13
  reasons:
    framework: as asked
    python: as asked
    base_image: '`base`, since wheels bring CUDA, in a version that starts on the target''s driver'
    binary: as asked
    build: from PyPI, with machine code for sm 50, 60, 70, 80, 90
    cuda: as asked; from NVIDIA's wheels
    cudnn: the wheel of the release's day; the build needs 8.6 or a later 8.x
    bounds: 'numpy<2: it was built against NumPy 1; scipy<1.13: it imports scipy.linalg.tril, which SciPy 1.13 removed'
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
    - python=3.11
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
    - {file: linux-64/libpython-3.11.17-ha57cdbe_2_cpython.conda, sha256: 0ea77899926834769e1878e319615d1af1735127941456a646aa255f0b09043b}
    - {file: linux-64/libsqlite-3.54.1-h0737f62_100.conda, sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libuuid-2.42.4-hcfc3c73_0.conda, sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041}
    - {file: linux-64/libxcrypt-4.4.38-h280c20c_0.conda, sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/ncurses-6.6-hdb14827_1.conda, sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3}
    - {file: linux-64/openssl-3.6.5-h781a0a9_0.conda, sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c}
    - {file: noarch/packaging-26.3-pyhc364b38_0.conda, sha256: c432626b16768b8dab228bfb706f7060c2d462a21c516d240f68f2f902b5a044}
    - {file: noarch/pip-26.2.1-pyh8b19718_0.conda, sha256: c205bae42eb11b364fe3663a817cbcbc20a8ef544c6b2ff6f391013487117259}
    - {file: linux-64/python-3.11.17-h5f976f7_2_cpython.conda, sha256: 4429baf50718406938c256b8b65bc4fbbaeb9b1513ba161f618908f302cc03e3}
    - {file: linux-64/readline-8.3-hd6e31c0_1.conda, sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d}
    - {file: noarch/setuptools-84.0.0-pyh332efcf_0.conda, sha256: 9e200ee5f9ff19a4d94e4b51c4856d53dec849f91032f345cf0c6bc3d51a7183}
    - {file: linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda, sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1}
    - {file: noarch/tzdata-2026c-h151e31d_0.conda, sha256: b928c30ddcb0e3f544c6eade8352737e6e610e263276b90232db6a578ef899d8}
    - {file: noarch/wheel-0.48.0-pyhd8ed1ab_0.conda, sha256: ba64b29b6d418024cb565081a1799262cb2780d2534ff4c14f76aa858c4286cd}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
wheels:
- {name: absl-py, version: 2.1.0, sha256: [526a04eadab8b4ee719ce68f204172ead1027549089702d99b9059f129ff1308]}
- {name: asttokens, version: 2.4.1, sha256: [051ed49c3dcae8913ea7cd08e46a606dba30b79993209636c4875bc1d637bc24]}
- {name: astunparse, version: 1.6.3, sha256: [c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8]}
- {name: cachetools, version: 5.3.2, sha256: [861f35a13a451f94e301ce2bec7cac63e881232ccce7ed67fab9b5df4d3beaa1]}
- {name: certifi, version: 2023.11.17, sha256: [e036ab49d5b79556f99cfc2d9320b34cfbe5be05c5871b51de9329f0603b0474]}
- {name: charset-normalizer, version: 3.3.2, sha256: [3e4d1f6587322d2788836a99c69062fbb091331ec940e02d12d179c1d53e25fc, 753f10e867343b4511128c6ed8c82f7bec3bd026875576dfd88483c5c73b2fd8]}
- {name: chex, version: 0.1.85, sha256: [32c96719aa94045339174138a6aec14aed2630a8a17fb2633ad3eb868890551d]}
- {name: contextlib2, version: 21.6.0, sha256: [3fbdb64466afd23abaf6c977627b75b6139a5a3e8ce38405c5b413aed7a0471f]}
- {name: contourpy, version: 1.2.0, sha256: [18fc2b4ed8e4a8fe849d18dce4bd3c7ea637758c6343a1f2bae1e9bd4c9f4686]}
- {name: cuda-toolkit, version: 11.8.0, layer: cuda, sha256: [93016c3f9b22cf44cddf919b9161bf41f0db6753b829da778442c52d343a75d6]}
- {name: cycler, version: 0.12.1, sha256: [85cef7cff222d8644161529808465972e51340599459b8ac3ccbac5a854e0d30]}
- {name: decorator, version: 5.1.1, sha256: [b8c3f85900b9dc423225913c5aace94729fe1fa9763b38939a95226f02d37186]}
- {name: dm-pix, version: 0.4.2, sha256: [1d6c5f2f4ffa127f4790a3fce74d011863d27077a398a62d8a5be00fb72d05ed]}
- {name: etils, version: 1.6.0, sha256: [3da192b057929f2511f9ef713cee7d9c498e741740f8b2a9c0f6392d787201d4]}
- {name: executing, version: 2.0.1, sha256: [eac49ca94516ccc753f9fb5ce82603156e590b27525a8bc32cce8ae302eb61bc]}
- {name: flatbuffers, version: 23.5.26, sha256: [c0ff356da363087b915fde4b8b45bdda73432fc17cddb3c8157472eab1422ad1]}
- {name: flax, version: 0.7.5, sha256: [bb8cf313e4935089e222fe676e09ea96e9b4d2f9ad355f8acff37c2ca5640d08]}
- {name: fonttools, version: 4.47.2, sha256: [3480eeb52770ff75140fe7d9a2ec33fb67b07efea0ab5129c7e0c6a639c40c70, 7eb7ad665258fba68fd22228a09f347469d95a97fb88198e133595947a20a184]}
- {name: fsspec, version: 2023.12.2, sha256: [d800d87f72189a745fa3d6b033b9dc4a34ad069f60ca60b943a63599f5501960]}
- {name: gast, version: 0.5.4, sha256: [6fc4fa5fa10b72fb8aab4ae58bcb023058386e67b6fa2e3e34cec5c769360316]}
- {name: gin-config, version: 0.5.0, sha256: [bddb7ca221ea2b46cdb59321e79fecf02d6e3b728906047fcd4076c297609fd6]}
- {name: google-auth, version: 2.27.0, sha256: [8e4bad367015430ff253fe49d500fdc3396c1a434db5740828c728e45bcce245]}
- {name: google-auth-oauthlib, version: 1.2.0, sha256: [297c1ce4cb13a99b5834c74a1fe03252e1e499716718b190f56bcb9c4abc4faf]}
- {name: google-pasta, version: 0.2.0, sha256: [b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed]}
- {name: grpcio, version: 1.60.0, sha256: [3b36a2c6d4920ba88fa98075fdd58ff94ebeb8acc1215ae07d01a418af4c0253]}
- {name: h5py, version: 3.10.0, sha256: [6c013d2e79c00f28ffd0cc24e68665ea03ae9069e167087b2adb5727d2736a52]}
- {name: idna, version: '3.6', sha256: [c05567e9c24a6b9faaa835c4821bad0590fbb9d5779e7caa6e1cc4978e7eb24f]}
- {name: immutabledict, version: 4.1.0, sha256: [c176e99aa90aedb81716ad35218bb2055d049b549626db4523dbe011cf2f32ac]}
- {name: importlib-resources, version: 6.1.1, sha256: [e8bf90d8213b486f428c9c39714b920041cb02c184686a3dee24905aaa8105d6]}
- {name: ipython, version: 8.21.0, sha256: [1050a3ab8473488d7eee163796b02e511d0735cf43a04ba2a8348bd0f2eaf8a5]}
- {name: jax, version: 0.4.23, layer: framework, sha256: [a7a07ccd1577111e3b82378c79a8ed0f9d6613b1e98fb6bf3c0b459198f73eaa]}
- {name: jax-cuda11-pjrt, version: 0.4.23, layer: framework, sha256: [7fd1906a21184051ee1bc69c37742917785ce3d0aa54d118ddd3dbf0bb9134d0]}
- {name: jax-cuda11-plugin, version: 0.4.23, layer: framework, sha256: [338d258f9b3d21cb16b89264af8baa9b40fc5d44902881a7bca91988f50c8946]}
- {name: jaxcam, version: 0.1.1, sha256: [6b2195c3838eedcc453adc731c5a3d32b43325780339f1c8f799a3bd768f31d2]}
- {name: jaxlib, version: 0.4.23, layer: framework, sha256: [984766d309b21ca83846503babdfded4e3aef817c670f281092bcbc177c58492]}
- {name: jedi, version: 0.19.1, sha256: [e983c654fe5c02867aef4cdfce5a2fbb4a50adc0af145f70504238f18ef5e7e0]}
- {name: keras, version: 2.15.0, sha256: [2dcc6d2e30cf9c951064b63c1f4c404b966c59caf09e01f3549138ec8ee0dd1f]}
- {name: kiwisolver, version: 1.4.5, sha256: [040c1aebeda72197ef477a906782b5ab0d387642e93bda547336b8957c61022e]}
- {name: libclang, version: 16.0.6, sha256: [9dcdc730939788b8b69ffd6d5d75fe5366e3ee007f1e36a99799ec0b0c001492]}
- {name: markdown, version: 3.5.2, sha256: [d43323865d89fc0cb9b20c75fc8ad313af307cc087e84b657d9eec768eddeadd]}
- {name: markdown-it-py, version: 3.0.0, sha256: [355216845c60bd96232cd8d8c40e8f9765cc86f46880e43a8fd22dc1a1a8cab1]}
- {name: markupsafe, version: 2.1.4, sha256: [3ab3a886a237f6e9c9f4f7d272067e712cdb4efa774bef494dccad08f39d8ae6]}
- {name: matplotlib, version: 3.8.2, sha256: [5ba9cbd8ac6cf422f3102622b20f8552d601bf8837e49a3afed188d560152788]}
- {name: matplotlib-inline, version: 0.1.6, sha256: [f1f41aab5328aa5aaea9b16d083b128102f8712542f819fe7e6a420ff581b311]}
- {name: mdurl, version: 0.1.2, sha256: [84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8]}
- {name: mediapy, version: 1.2.0, sha256: [7b69355d9aa4c513f41a642a9969899dcdc0303c4b20eea0be46a0226fb1fd14]}
- {name: ml-collections, version: 0.1.1, sha256: [3fefcc72ec433aa1e5d32307a3e474bbb67f405be814ea52a2166bfc9dbe68cc], sdist: true}
- {name: ml-dtypes, version: 0.2.0, layer: dependencies, sha256: [e85ba8e24cf48d456e564688e981cf379d4c8e644db0a2f719b78de281bac2ca]}
- {name: msgpack, version: 1.0.7, sha256: [6d4c80667de2e36970ebf74f42d1088cc9ee7ef5f4e8c35eee1b40eafd33ca5b]}
- {name: nest-asyncio, version: 1.6.0, sha256: [87af6efd6b5e897c81050477ef65c62e2b2f35d51703cae01aff2905b1852e1c]}
- {name: numpy, version: 1.26.3, layer: dependencies, sha256: [f25e2811a9c932e43943a2615e65fc487a0b6b49218899e62e426e7f0a57eeda]}
- {name: nvidia-cublas-cu11, version: 11.11.3.6, layer: cuda, sha256: [39fb40e8f486dd8a2ddb8fdeefe1d5b28f5b99df01c87ab3676f057a74a5a6f3, 60252822adea5d0b10cd990a7dc7bedf7435f30ae40083c7a624a85a43225abc]}
- {name: nvidia-cuda-cupti-cu11, version: 11.8.87, layer: cuda, sha256: [0e50c707df56c75a2c0703dc6b886f3c97a22f37d6f63839f75b7418ba672a8d, 4191a17913a706b5098681280cd089cd7d8d3df209a6f5cb79384974a96d24f2]}
- {name: nvidia-cuda-nvcc-cu11, version: 11.8.89, layer: cuda, sha256: [3e25894debe6ce87e6dbb99b2311fba6f56c1b647daae2c4e5de537dc5d88876, f8e1e995166c884f2f5bf94975d7abb89175363b8712f7f81cd38d0df1b2cd85]}
- {name: nvidia-cuda-nvrtc-cu11, version: 11.8.89, layer: cuda, sha256: [1f27d67b0f72902e9065ae568b4f6268dfe49ba3ed269c9a3da99bb86d1d2008, a8d02f3cba345be56b1ffc3e74d8f61f02bb758dd31b0f20e12277a5a244f756]}
- {name: nvidia-cuda-runtime-cu11, version: 11.8.89, layer: cuda, sha256: [92d04069a987e1fbc9213f8376d265df0f7bb42617d44f5eda1f496acea7f2d1, f587bd726eb2f7612cf77ce38a2c1e65cf23251ff49437f6161ce0d647f64f7c]}
- {name: nvidia-cudnn-cu11, version: 8.9.6.50, layer: cuda, sha256: [319a8f7ca3d65139f1b69998595c7076ae0e4271a325e5dfde50a3ca31f55584]}
- {name: nvidia-cufft-cu11, version: 10.9.0.58, layer: cuda, sha256: [222f9da70c80384632fd6035e4c3f16762d64ea7a843829cb278f98b3cb7dd81, e21037259995243cc370dd63c430d77ae9280bedb68d5b5a18226bfc92e5d748]}
- {name: nvidia-curand-cu11, version: 10.3.0.86, layer: cuda, sha256: [ac439548c88580269a1eb6aeb602a5aed32f0dbb20809a31d9ed7d01d77f6bf5, cd4cffbf78bb06580206b4814d5dc696d1161c902aae37b2bba00056832379e6]}
- {name: nvidia-cusolver-cu11, version: 11.4.1.48, layer: cuda, sha256: [ca538f545645b7e6629140786d3127fe067b3d5a085bd794cde5bfe877c8926f, ea9fb1ad8c644ca9ed55af13cc39af3b7ba4c3eb5aef18471fe1fe77d94383cb]}
- {name: nvidia-cusparse-cu11, version: 11.7.5.86, layer: cuda, sha256: [4ae709fe78d3f23f60acaba8c54b8ad556cf16ca486e0cc1aa92dca7555d2d2b, 8d7cf1628fd8d462b5d2ba6678fae34733a48ecb80495b9c68672ec6a6dde5ef]}
- {name: nvidia-nccl-cu11, version: 2.19.3, layer: cuda, sha256: [7c58afbeddf7f7c6b7dd7d84a7f4e85462610ee0c656287388b96d89dcf046d5]}
- {name: oauthlib, version: 3.2.2, sha256: [8139f29aac13e25d502680e9e19963e83f16838d48a0d71c287fe40e7067fbca]}
- {name: opencv-python-headless, version: 4.9.0.80, sha256: [976656362d68d9f40a5c66f83901430538002465f7db59142784f3893918f3df]}
- {name: opt-einsum, version: 3.3.0, layer: dependencies, sha256: [2455e59e3947d3c275477df7f5205b30635e266fe6dc300e3d9f9646bfcea147]}
- {name: optax, version: 0.1.8, sha256: [9a76a895511a1d9b50078c55e9fffd7f095e5e947d4c804eead7f3dc51c5c270]}
- {name: orbax-checkpoint, version: 0.4.3, sha256: [2cc19961eef4169a328989291030b9132d8184b9b138892c9149395c0fbf280a]}
- {name: packaging, version: '23.2', sha256: [8c491190033a9af7e1d931d0b5dacc2ef47509b34dd0de67ed209b5203fc88c7]}
- {name: parso, version: 0.8.3, sha256: [c001d4636cd3aecdaf33cbb40aebb59b094be2a74c556778ef5576c175e19e75]}
- {name: pexpect, version: 4.9.0, sha256: [7236d1e080e4936be2dc3e326cec0af72acf9212a7e1d060210e70a47e253523]}
- {name: pillow, version: 10.2.0, sha256: [11fa2e5984b949b0dd6d7a94d967743d87c577ff0b83392f17cb3990d0d2fd6e, a086c2af425c5f62a65e12fbf385f7c9fcb8f107d0849dba5839461a129cf311]}
- {name: prompt-toolkit, version: 3.0.43, sha256: [a11a29cb3bf0a28a387fe5122cdb649816a957cd9261dcedf8c9f1fef33eacf6]}
- {name: protobuf, version: 4.23.4, sha256: [e9d0be5bf34b275b9f87ba7407796556abeeba635455d036c7351f7c183ef8ff, effeac51ab79332d44fba74660d40ae79985901ac21bca408f8dc335a81aa597]}
- {name: ptyprocess, version: 0.7.0, sha256: [4b41f3967fce3af57cc7e94b888626c18bf37a083e3651ca8feeb66d492fef35]}
- {name: pure-eval, version: 0.2.2, sha256: [01eaab343580944bc56080ebe0a674b39ec44a945e6d09ba7db3cb8cec289350]}
- {name: pyasn1, version: 0.5.1, sha256: [4439847c58d40b1d0a573d07e3856e95333f1976294494c325775aeca506eb58]}
- {name: pyasn1-modules, version: 0.3.0, sha256: [d3ccd6ed470d9ffbc716be08bd90efbd44d0734bc9303818f7336070984a162d]}
- {name: pygments, version: 2.17.2, sha256: [b27c2826c47d0f3219f29554824c30c5e8945175d888647acd804ddd04af846c]}
- {name: pyparsing, version: 3.1.1, sha256: [32c7c0b711493c72ff18a981d24f28aaf9c1fb7ed5e9667c9e84e3db623bdbfb]}
- {name: python-dateutil, version: 2.8.2, sha256: [961d03dc3453ebbc59dbdea9e4e11c5651520a876d0f4db161e8674aae935da9]}
- {name: pyyaml, version: 6.0.1, sha256: [d2b04aac4d386b172d5b9692e2d2da8de7bfb6c387fa4f801fbf6fb2e6ba4673]}
- {name: rawpy, version: 0.19.0, sha256: [3f6bfc5b9126de96b1f67cda7d39bbb28a9af1ed8b91c5a1fd9417f4d6327749]}
- {name: requests, version: 2.31.0, sha256: [58cd2187c01e70e6e26505bca751777aa9f2ee0b7f4300988b709f44e013003f]}
- {name: requests-oauthlib, version: 1.3.1, sha256: [2577c501a2fb8d05a304c09d090d6e47c306fef15809d102b327cf8364bddab5]}
- {name: rich, version: 13.7.0, sha256: [6da14c108c4866ee9520bbffa71f6fe3962e193b7da68720583850cd4548e235]}
- {name: rsa, version: '4.9', sha256: [90260d9058e514786967344d0ef75fa8727eed8a7d2e43ce9f4bcf1b536174f7]}
- {name: scipy, version: 1.12.0, layer: dependencies, sha256: [8b8066bce124ee5531d12a74b617d9ac0ea59245246410e19bca549656d9a40a]}
- {name: setuptools, version: 69.0.3, sha256: [385eb4edd9c9d5c17540511303e39a147ce2fc04bc55289c322b9e5904fe2c05]}
- {name: six, version: 1.16.0, sha256: [8abb2f1d86890a2dfb989f9a77cfcfd3e47c2a354b01111771326f8aa26e0254]}
- {name: stack-data, version: 0.6.3, sha256: [d5558e0c25a4cb0853cddad3d77da9891a08cb85dd9f9f91b9f8cd66e511e695]}
- {name: tensorboard, version: 2.15.1, sha256: [c46c1d1cf13a458c429868a78b2531d8ff5f682058d69ec0840b0bc7a38f1c0f]}
- {name: tensorboard-data-server, version: 0.7.2, sha256: [7e0610d205889588983836ec05dc098e80f97b7e7bbff7e994ebb78f578d0ddb, ef687163c24185ae9754ed5650eb5bc4d84ff257aabdc33f0cc6f74d8ba54530]}
- {name: tensorflow, version: 2.15.0.post1, sha256: [8716acd8eb2950db126d74a419ac1ed870558ba34efc7d8e506165ad5896b261]}
- {name: tensorflow-estimator, version: 2.15.0, sha256: [aedf21eec7fb2dc91150fc91a1ce12bc44dbb72278a08b58e79ff87c9e28f153]}
- {name: tensorflow-io-gcs-filesystem, version: 0.35.0, sha256: [b8fb3402fb1457482c386ea19371bc76383412ae9ea4396edb1e8adb4ba76f21]}
- {name: tensorstore, version: 0.1.45, sha256: [ca212d127fcc4debb9f6b4274d584fe7724b2a349ca9444258a4127878dc3033]}
- {name: termcolor, version: 2.4.0, sha256: [9297c0df9c99445c2412e832e882a7884038a25617c60cea2ad69488d4040d63]}
- {name: toolz, version: 0.12.1, sha256: [d22731364c07d72eea0a0ad45bafb2c2937ab6fd38a3507bf55eae8744aa7d85]}
- {name: traitlets, version: 5.14.1, sha256: [2e5a030e6eff91737c643231bfcf04a65b0132078dad75e4936700b213652e74]}
- {name: typing-extensions, version: 4.9.0, sha256: [af72aea155e91adfc61c3ae9e0e342dbc0cba726d6cba4b6c72c1f34e47291cd]}
- {name: urllib3, version: 2.2.0, sha256: [ce3711610ddce217e6d113a2732fafad960a03fd0318c91faa79481e35c11224]}
- {name: wcwidth, version: 0.2.13, sha256: [3da69048e4540d84af32131829ff948f1e022c1c6bdb8d6102117aac784f6859]}
- {name: werkzeug, version: 3.0.1, sha256: [90a285dc0e42ad56b34e696398b8122ee4c681833fb35b8334a095d82c56da10]}
- {name: wheel, version: 0.42.0, sha256: [177f9c9b0d45c47873b619f5b650346d632cdc35fb5e4d25058e09c9e581433d]}
- {name: wrapt, version: 1.14.1, sha256: [a9008dad07d71f68487c91e96579c8567c98ca4c3881b9b113bc7b33e9fd78b8]}
- {name: zipp, version: 3.17.0, sha256: [0e923e726174922dce09c53c59ad483ff7bbb8e572e00c7f7c46b88556409f31]}
source:
- url: https://github.com/jonbarron/camp_zipnerf.git
  rev: 16206bd88f37d5c727976557abfbd9b4fa28bbe1
  commit: 16206bd88f37d5c727976557abfbd9b4fa28bbe1
- url: https://github.com/rmbrualla/pycolmap.git
  rev: af32dca290811bc083496bc5cdfe4bdfee5914d4
  commit: af32dca290811bc083496bc5cdfe4bdfee5914d4
