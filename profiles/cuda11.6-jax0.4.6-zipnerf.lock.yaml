# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 153673c537c3ec05
inputs: 84922633ba4bdda3
as_of: '2024-01-31'
plan:
  framework:
    name: jax
    version: 0.4.6
    binary: 0.4.6
    build: cuda11.cudnn82
  python: 3.10.22
  cuda: '11.6'
  cudnn: 8.4.0.27
  cuda_from: image
  ptxas: '11.6'
  base_image: nvidia/cuda:11.6.2-cudnn8-runtime-ubuntu20.04
  toolkit_image: nvidia/cuda:11.6.2-devel-ubuntu20.04
  glibc: '2.31'
  bounds:
  - numpy<2
  - scipy<1.13
  reasons:
    framework: as asked
    python: as asked
    base_image: '`runtime` has the libraries; ptxas and libdevice are copied from `devel`'
    binary: as asked
    build: from jax's own index, with machine code for sm 52, 60, 70, 80
    cuda: as asked; from the base image
    cudnn: the base image's; the build needs 8.2 or a later 8.x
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
- {name: asttokens, version: 2.4.1, sha256: [051ed49c3dcae8913ea7cd08e46a606dba30b79993209636c4875bc1d637bc24]}
- {name: astunparse, version: 1.6.3, sha256: [c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8]}
- {name: cachetools, version: 5.3.2, sha256: [861f35a13a451f94e301ce2bec7cac63e881232ccce7ed67fab9b5df4d3beaa1]}
- {name: certifi, version: 2023.11.17, sha256: [e036ab49d5b79556f99cfc2d9320b34cfbe5be05c5871b51de9329f0603b0474]}
- {name: charset-normalizer, version: 3.3.2, sha256: [3e4d1f6587322d2788836a99c69062fbb091331ec940e02d12d179c1d53e25fc, 8465322196c8b4d7ab6d1e049e4c5cb460d0394da4a27d23cc242fbf0034b6b5]}
- {name: chex, version: 0.1.7, sha256: [9f583015303b1205443843c0b55849bb287f1dfdbd22d9907b1ebb04f964d93e]}
- {name: contextlib2, version: 21.6.0, sha256: [3fbdb64466afd23abaf6c977627b75b6139a5a3e8ce38405c5b413aed7a0471f]}
- {name: contourpy, version: 1.2.0, sha256: [b69303ceb2e4d4f146bf82fda78891ef7bcd80c41bf16bfca3d0d7eb545448aa]}
- {name: cycler, version: 0.12.1, sha256: [85cef7cff222d8644161529808465972e51340599459b8ac3ccbac5a854e0d30]}
- {name: decorator, version: 5.1.1, sha256: [b8c3f85900b9dc423225913c5aace94729fe1fa9763b38939a95226f02d37186]}
- {name: dm-pix, version: 0.4.2, sha256: [1d6c5f2f4ffa127f4790a3fce74d011863d27077a398a62d8a5be00fb72d05ed]}
- {name: dm-tree, version: 0.1.8, sha256: [e4d714371bb08839e4e5e29024fc95832d9affe129825ef38836b143028bd144]}
- {name: etils, version: 1.6.0, sha256: [3da192b057929f2511f9ef713cee7d9c498e741740f8b2a9c0f6392d787201d4]}
- {name: exceptiongroup, version: 1.2.0, sha256: [4bfd3996ac73b41e9b9628b04e079f193850720ea5945fc96a08633c66912f14]}
- {name: executing, version: 2.0.1, sha256: [eac49ca94516ccc753f9fb5ce82603156e590b27525a8bc32cce8ae302eb61bc]}
- {name: flatbuffers, version: 23.5.26, sha256: [c0ff356da363087b915fde4b8b45bdda73432fc17cddb3c8157472eab1422ad1]}
- {name: flax, version: 0.6.1, sha256: [8e06af49089d7befd713a741ac0f9e6d9fb2a64e934d84c2c1b11561b6c0c0d7]}
- {name: fonttools, version: 4.47.2, sha256: [7eb7ad665258fba68fd22228a09f347469d95a97fb88198e133595947a20a184, f83a4daef6d2a202acb9bf572958f91cfde5b10c8ee7fb1d09a4c81e5d851fd8]}
- {name: fsspec, version: 2023.12.2, sha256: [d800d87f72189a745fa3d6b033b9dc4a34ad069f60ca60b943a63599f5501960]}
- {name: gast, version: 0.4.0, sha256: [b7adcdd5adbebf1adf17378da5ba3f543684dbec47b1cda1f3997e573cd542c4]}
- {name: gin-config, version: 0.5.0, sha256: [bddb7ca221ea2b46cdb59321e79fecf02d6e3b728906047fcd4076c297609fd6]}
- {name: google-auth, version: 2.27.0, sha256: [8e4bad367015430ff253fe49d500fdc3396c1a434db5740828c728e45bcce245]}
- {name: google-auth-oauthlib, version: 0.4.6, sha256: [3f2a6e802eebbb6fb736a370fbf3b055edcb6b52878bf2f26330b5e041316c73]}
- {name: google-pasta, version: 0.2.0, sha256: [b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed]}
- {name: grpcio, version: 1.60.0, sha256: [43e636dc2ce9ece583b3e2ca41df5c983f4302eabc6d5f9cd04f0562ee8ec1ae]}
- {name: h5py, version: 3.10.0, sha256: [f42e6c30698b520f0295d70157c4e202a9e402406f50dc08f5a7bc416b24e52d]}
- {name: idna, version: '3.6', sha256: [c05567e9c24a6b9faaa835c4821bad0590fbb9d5779e7caa6e1cc4978e7eb24f]}
- {name: immutabledict, version: 4.1.0, sha256: [c176e99aa90aedb81716ad35218bb2055d049b549626db4523dbe011cf2f32ac]}
- {name: importlib-resources, version: 6.1.1, sha256: [e8bf90d8213b486f428c9c39714b920041cb02c184686a3dee24905aaa8105d6]}
- {name: ipython, version: 8.21.0, sha256: [1050a3ab8473488d7eee163796b02e511d0735cf43a04ba2a8348bd0f2eaf8a5]}
- {name: jax, version: 0.4.6, layer: framework, sha256: [d06ea8fba4ed315ec55110396058cb48c8edb2ab0b412f28c8a123beee9e58ab], sdist: true}
- {name: jaxcam, version: 0.1.1, sha256: [6b2195c3838eedcc453adc731c5a3d32b43325780339f1c8f799a3bd768f31d2]}
- {name: jaxlib, version: 0.4.6+cuda11.cudnn82, layer: framework, url: 'https://storage.googleapis.com/jax-releases/cuda11/jaxlib-0.4.6%2Bcuda11.cudnn82-cp310-cp310-manylinux2014_x86_64.whl', no_hash: true}
- {name: jedi, version: 0.19.1, sha256: [e983c654fe5c02867aef4cdfce5a2fbb4a50adc0af145f70504238f18ef5e7e0]}
- {name: keras, version: 2.10.0, sha256: [26a6e2c2522e7468ddea22710a99b3290493768fc08a39e75d1173a0e3452fdf]}
- {name: keras-preprocessing, version: 1.1.2, sha256: [7b82029b130ff61cc99b55f3bd27427df4838576838c5b2f65940e4fcec99a7b]}
- {name: kiwisolver, version: 1.4.5, sha256: [ec20916e7b4cbfb1f12380e46486ec4bcbaa91a9c448b97023fde0d5bbf9e4ff]}
- {name: libclang, version: 16.0.6, sha256: [9dcdc730939788b8b69ffd6d5d75fe5366e3ee007f1e36a99799ec0b0c001492]}
- {name: markdown, version: 3.5.2, sha256: [d43323865d89fc0cb9b20c75fc8ad313af307cc087e84b657d9eec768eddeadd]}
- {name: markdown-it-py, version: 3.0.0, sha256: [355216845c60bd96232cd8d8c40e8f9765cc86f46880e43a8fd22dc1a1a8cab1]}
- {name: markupsafe, version: 2.1.4, sha256: [dac1ebf6983148b45b5fa48593950f90ed6d1d26300604f321c74a9ca1609f8e]}
- {name: matplotlib, version: 3.8.2, sha256: [4e208f46cf6576a7624195aa047cb344a7f802e113bb1a06cfd4bee431de5e31]}
- {name: matplotlib-inline, version: 0.1.6, sha256: [f1f41aab5328aa5aaea9b16d083b128102f8712542f819fe7e6a420ff581b311]}
- {name: mdurl, version: 0.1.2, sha256: [84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8]}
- {name: mediapy, version: 1.2.0, sha256: [7b69355d9aa4c513f41a642a9969899dcdc0303c4b20eea0be46a0226fb1fd14]}
- {name: ml-collections, version: 0.1.1, sha256: [3fefcc72ec433aa1e5d32307a3e474bbb67f405be814ea52a2166bfc9dbe68cc], sdist: true}
- {name: msgpack, version: 1.0.7, sha256: [28efb066cde83c479dfe5a48141a53bc7e5f13f785b92ddde336c716663039ee]}
- {name: numpy, version: 1.26.3, layer: dependencies, sha256: [bdd2b45bf079d9ad90377048e2747a0c82351989a2165821f0c96831b4a2a54b]}
- {name: oauthlib, version: 3.2.2, sha256: [8139f29aac13e25d502680e9e19963e83f16838d48a0d71c287fe40e7067fbca]}
- {name: opencv-python-headless, version: 4.9.0.80, sha256: [976656362d68d9f40a5c66f83901430538002465f7db59142784f3893918f3df]}
- {name: opt-einsum, version: 3.3.0, layer: dependencies, sha256: [2455e59e3947d3c275477df7f5205b30635e266fe6dc300e3d9f9646bfcea147]}
- {name: optax, version: 0.1.8, sha256: [9a76a895511a1d9b50078c55e9fffd7f095e5e947d4c804eead7f3dc51c5c270]}
- {name: packaging, version: '23.2', sha256: [8c491190033a9af7e1d931d0b5dacc2ef47509b34dd0de67ed209b5203fc88c7]}
- {name: parso, version: 0.8.3, sha256: [c001d4636cd3aecdaf33cbb40aebb59b094be2a74c556778ef5576c175e19e75]}
- {name: pexpect, version: 4.9.0, sha256: [7236d1e080e4936be2dc3e326cec0af72acf9212a7e1d060210e70a47e253523]}
- {name: pillow, version: 10.2.0, sha256: [322bdf3c9b556e9ffb18f93462e5f749d3444ce081290352c6070d014c93feb2, da2b52b37dad6d9ec64e653637a096905b258d2fc2b984c41ae7d08b938a67e4]}
- {name: prompt-toolkit, version: 3.0.43, sha256: [a11a29cb3bf0a28a387fe5122cdb649816a957cd9261dcedf8c9f1fef33eacf6]}
- {name: protobuf, version: 3.19.6, sha256: [11478547958c2dfea921920617eb457bc26867b0d1aa065ab05f35080c5d9eb6, 14082457dc02be946f60b15aad35e9f5c69e738f80ebbc0900a19bc83734a5a4]}
- {name: ptyprocess, version: 0.7.0, sha256: [4b41f3967fce3af57cc7e94b888626c18bf37a083e3651ca8feeb66d492fef35]}
- {name: pure-eval, version: 0.2.2, sha256: [01eaab343580944bc56080ebe0a674b39ec44a945e6d09ba7db3cb8cec289350]}
- {name: pyasn1, version: 0.5.1, sha256: [4439847c58d40b1d0a573d07e3856e95333f1976294494c325775aeca506eb58]}
- {name: pyasn1-modules, version: 0.3.0, sha256: [d3ccd6ed470d9ffbc716be08bd90efbd44d0734bc9303818f7336070984a162d]}
- {name: pygments, version: 2.17.2, sha256: [b27c2826c47d0f3219f29554824c30c5e8945175d888647acd804ddd04af846c]}
- {name: pyparsing, version: 3.1.1, sha256: [32c7c0b711493c72ff18a981d24f28aaf9c1fb7ed5e9667c9e84e3db623bdbfb]}
- {name: python-dateutil, version: 2.8.2, sha256: [961d03dc3453ebbc59dbdea9e4e11c5651520a876d0f4db161e8674aae935da9]}
- {name: pyyaml, version: 6.0.1, sha256: [ba336e390cd8e4d1739f42dfe9bb83a3cc2e80f567d8805e11b46f4a943f5515]}
- {name: rawpy, version: 0.19.0, sha256: [5eee1379200325171f976518918930357722d21b4241476c8537ac6884ed3f16]}
- {name: requests, version: 2.31.0, sha256: [58cd2187c01e70e6e26505bca751777aa9f2ee0b7f4300988b709f44e013003f]}
- {name: requests-oauthlib, version: 1.3.1, sha256: [2577c501a2fb8d05a304c09d090d6e47c306fef15809d102b327cf8364bddab5]}
- {name: rich, version: 13.7.0, sha256: [6da14c108c4866ee9520bbffa71f6fe3962e193b7da68720583850cd4548e235]}
- {name: rsa, version: '4.9', sha256: [90260d9058e514786967344d0ef75fa8727eed8a7d2e43ce9f4bcf1b536174f7]}
- {name: scipy, version: 1.12.0, layer: dependencies, sha256: [5e32847e08da8d895ce09d108a494d9eb78974cf6de23063f93306a3e419960c]}
- {name: setuptools, version: 69.0.3, sha256: [385eb4edd9c9d5c17540511303e39a147ce2fc04bc55289c322b9e5904fe2c05]}
- {name: six, version: 1.16.0, sha256: [8abb2f1d86890a2dfb989f9a77cfcfd3e47c2a354b01111771326f8aa26e0254]}
- {name: stack-data, version: 0.6.3, sha256: [d5558e0c25a4cb0853cddad3d77da9891a08cb85dd9f9f91b9f8cd66e511e695]}
- {name: tensorboard, version: 2.10.1, sha256: [fb9222c1750e2fa35ef170d998a1e229f626eeced3004494a8849c88c15d8c1c]}
- {name: tensorboard-data-server, version: 0.6.1, sha256: [809fe9887682d35c1f7d1f54f0f40f98bb1f771b14265b453ca051e2ce58fca7, d8237580755e58eff68d1f3abefb5b1e39ae5c8b127cc40920f9c4fb33f4b98a]}
- {name: tensorboard-plugin-wit, version: 1.8.1, sha256: [ff26bdd583d155aa951ee3b152b3d0cffae8005dc697f72b44a8e8c2a77a8cbe]}
- {name: tensorflow, version: 2.10.0, sha256: [e129114dc529e63af9c419b5917b3407d0d26a4c8b73e114f601a175a7eb0477]}
- {name: tensorflow-estimator, version: 2.10.0, sha256: [f324ea17cd57f16e33bf188711d5077e6b2e5f5a12c328d6e01a07b23888edcd]}
- {name: tensorflow-io-gcs-filesystem, version: 0.35.0, sha256: [ac8f1de60fdf9c734aea967b98555e366ac8743f77bca15c49eff023f587076b]}
- {name: termcolor, version: 2.4.0, sha256: [9297c0df9c99445c2412e832e882a7884038a25617c60cea2ad69488d4040d63]}
- {name: toolz, version: 0.12.1, sha256: [d22731364c07d72eea0a0ad45bafb2c2937ab6fd38a3507bf55eae8744aa7d85]}
- {name: traitlets, version: 5.14.1, sha256: [2e5a030e6eff91737c643231bfcf04a65b0132078dad75e4936700b213652e74]}
- {name: typing-extensions, version: 4.9.0, sha256: [af72aea155e91adfc61c3ae9e0e342dbc0cba726d6cba4b6c72c1f34e47291cd]}
- {name: urllib3, version: 2.2.0, sha256: [ce3711610ddce217e6d113a2732fafad960a03fd0318c91faa79481e35c11224]}
- {name: wcwidth, version: 0.2.13, sha256: [3da69048e4540d84af32131829ff948f1e022c1c6bdb8d6102117aac784f6859]}
- {name: werkzeug, version: 3.0.1, sha256: [90a285dc0e42ad56b34e696398b8122ee4c681833fb35b8334a095d82c56da10]}
- {name: wheel, version: 0.42.0, sha256: [177f9c9b0d45c47873b619f5b650346d632cdc35fb5e4d25058e09c9e581433d]}
- {name: wrapt, version: 1.16.0, sha256: [6906c4100a8fcbf2fa735f6059214bb13b97f75b1a61777fcf6432121ef12ef1, ac83a914ebaf589b69f7d0a1277602ff494e21f4c2f743313414378f8f50a4cf]}
- {name: zipp, version: 3.17.0, sha256: [0e923e726174922dce09c53c59ad483ff7bbb8e572e00c7f7c46b88556409f31]}
source:
- url: https://github.com/jonbarron/camp_zipnerf.git
  rev: 16206bd88f37d5c727976557abfbd9b4fa28bbe1
  commit: 16206bd88f37d5c727976557abfbd9b4fa28bbe1
- url: https://github.com/rmbrualla/pycolmap.git
  rev: af32dca290811bc083496bc5cdfe4bdfee5914d4
  commit: af32dca290811bc083496bc5cdfe4bdfee5914d4
