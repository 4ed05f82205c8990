# Written by `envbuild lock`. Commit it; change the profile, not this file.
format: 1
platform: linux/amd64
plan_inputs: 41770dca63a371b2
inputs: c9fbeb4e1bd88b27
as_of: '2021-06-26'
plan:
  framework:
    name: jax
    version: 0.2.16
    binary: 0.1.68
    build: cuda111
  python: 3.8.20
  cuda: '11.2'
  cudnn: 8.1.1.33
  cuda_from: image
  ptxas: '11.2'
  base_image: nvidia/cuda:11.2.2-cudnn8-runtime-ubuntu20.04
  toolkit_image: nvidia/cuda:11.2.2-devel-ubuntu20.04
  glibc: '2.31'
  bounds:
  - numpy<2
  - scipy<1.13
  reasons:
    framework: as asked
    python: as asked
    base_image: '`runtime` has the libraries; ptxas and libdevice are copied from `devel`'
    binary: the one released with jax 0.2.16
    build: from jax's own index, with machine code for sm 35, 52, 60, 61, 70
    cuda: as asked; from the base image
    cudnn: the base image's; the build needs 8.0 or a later 8.x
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
    - python=3.8
    - pip
    - libstdcxx
    packages:
    - {file: linux-64/_openmp_mutex-4.5-20_gnu.conda, sha256: 1dd3fffd892081df9726d7eb7e0dea6198962ba775bd88842135a4ddb4deb3c9}
    - {file: linux-64/bzip2-1.0.8-hda65f42_10.conda, sha256: 1a0d382c515ebf55f8ee1f38c8b81bc95af5c2acc42ad53b66bc5df932032f96}
    - {file: noarch/ca-certificates-2026.10.18-hbd8a1cb_0.conda, sha256: d65aa0c8990f34e1e86e6b505c8a149fea6cfbfcccef087a77c0bcb0b4fbe159}
    - {file: linux-64/ld_impl_linux-64-2.46.1-default_hbd61a6d_103.conda, sha256: 901649b1edbe841fd4ee7e2d491a05184ed540eb01cdae506872f344babc1d28}
    - {file: linux-64/libffi-3.7.0-h81df57d_1.conda, sha256: c8c7583ef063bc3c430f1d48298e5ad24f796a35c22ed5b14183325825a61106}
    - {file: linux-64/libgcc-16.2.0-ha9f2e26_7.conda, sha256: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea}
    - {file: linux-64/libgomp-16.2.0-he0feb66_7.conda, sha256: 92a0bb350c7be6a4eedcb4e111c60aefd176018e6b1c009a6e025dbe9bbcd758}
    - {file: linux-64/liblzma-5.8.3-hb03c661_1.conda, sha256: 9787df8c22a59c9a70d3e5a10db9ad663485e75e9ccc3f09bd092cb7b95e0dab}
    - {file: linux-64/liblzma-devel-5.8.3-hb03c661_1.conda, sha256: adef6e8b60afb684110b06b5310977c6836e1c923ce3ec199f45c0f000b42f20}
    - {file: linux-64/libnsl-2.0.1-hb9d3cd8_1.conda, sha256: 927fe72b054277cde6cb82597d0fcf6baf127dcbce2e0a9d8925a68f1265eef5}
    - {file: linux-64/libsqlite-3.54.1-h0737f62_100.conda, sha256: 107ba2f9134b45a6fdaf8d2485f432e3a643fdfaf711a325d0c9139b580b3523}
    - {file: linux-64/libstdcxx-16.2.0-h934c35e_7.conda, sha256: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745}
    - {file: linux-64/libuuid-2.42.4-hcfc3c73_0.conda, sha256: f34b8d1de9a2bf62476d8608057d9b8a918d97444236dc53a47128f2fae79041}
    - {file: linux-64/libxcrypt-4.4.38-h280c20c_0.conda, sha256: f7e9292dd219a6435bbb1223da9586c3e70d66d169c5a92f08db3f2127df04e9}
    - {file: linux-64/libzlib-1.3.2-h25fd6f3_3.conda, sha256: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736}
    - {file: linux-64/ncurses-6.6-hdb14827_1.conda, sha256: 5d46557214ed184381dafe835b7c94a474a1c3b307a08a250b1ea4779b44ffb3}
    - {file: linux-64/openssl-3.6.5-h781a0a9_0.conda, sha256: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c}
    - {file: noarch/pip-24.3.1-pyh8b19718_0.conda, sha256: 499313e72e20225f84c2e9690bbaf5b952c8d7e0bf34b728278538f766b81628}
    - {file: linux-64/python-3.8.20-h4a871b0_2_cpython.conda, sha256: 8043dcdb29e1e026d0def1056620d81b24c04f71fd98cc45888c58373b479845}
    - {file: linux-64/readline-8.3-hd6e31c0_1.conda, sha256: 01b3fe073a66e321970d09e04b388708f8cbdca5cdfbfcb7c9eeb470ad10383d}
    - {file: noarch/setuptools-75.3.0-pyhd8ed1ab_0.conda, sha256: a36d020b9f32fc3f1a6488a1c4a9c13988c6468faf6895bf30ca69521a61230e}
    - {file: linux-64/tk-8.6.13-noxft_h1df4ec4_4.conda, sha256: a1a241d172c1ccab067ba245206dd048bc3c2d1b84504b53c9468e99adfc16a1}
    - {file: noarch/wheel-0.45.1-pyhd8ed1ab_0.conda, sha256: 24f6851a336a50c53d6b50b142c1654872494a62528d57c3ff40240cbd8b13be}
    - {file: linux-64/xz-5.8.3-ha02ee65_1.conda, sha256: 547b2392d8f7b76efd4a0970946f6da2a1136ad5fe3dc936af81e02eb7181076}
    - {file: linux-64/xz-gpl-tools-5.8.3-ha02ee65_1.conda, sha256: ed6dbec5e4f0f71e7ac629b90dc4c9fba38d194cc88eab891c29e461b408977a}
    - {file: linux-64/xz-tools-5.8.3-hb03c661_1.conda, sha256: c74fa3eddd3ea648456517948f85068d8a07acad7752fd83c7e95b6cebb7114a}
    - {file: linux-64/zstd-1.5.7-hb78ec9c_7.conda, sha256: 47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60}
wheels:
- {name: absl-py, version: 0.13.0, layer: dependencies, sha256: [62bd4e248ddb19d81aec8f9446b407ff37c8175c2ba88266a7afa9b4ce4a333b]}
- {name: astunparse, version: 1.6.3, sha256: [c2652417f2c8b5bb325c885ae329bdf3f86424075c4fd1a128674bc6fba4b8e8]}
- {name: attrs, version: 21.2.0, sha256: [149e90d6d8ac20db7a955ad60cf0e6881a3f20d37096140088356da6c716b0b1]}
- {name: babel, version: 2.9.1, sha256: [ab49e12b91d937cd11f0b67cb259a57ab4ad2b59ac7a3b41d6c06c0ac5b0def9]}
- {name: cachetools, version: 4.2.2, sha256: [2cc0b89715337ab6dbba85b5b50effe2b0c74e035d83ee8ed637cf52f12ae001]}
- {name: certifi, version: 2021.5.30, sha256: [50b1e4f8446b06f41be7dd6338db18e0990601dce795c2b1686458aa7e8fa7d8]}
- {name: chardet, version: 4.0.0, sha256: [f864054d66fd9118f2e67044ac8981a54775ec5b67aed0441892edb553d21da5]}
- {name: click, version: 8.0.1, sha256: [fba402a4a47334742d782209a7c79bc448911afe1149d07bdabdf480b3e2f4b6]}
- {name: cloudpickle, version: 1.6.0, sha256: [3a32d0eb0bc6f4d0c57fbc4f3e3780f7a81e6fee0fa935072884d58ae8e1cc7c]}
- {name: cycler, version: 0.10.0, sha256: [1d8a5ae1ff6c5cf9b93e8811e581232ad8920aeec647c37316ceac982b08cb2d]}
- {name: dill, version: 0.3.4, sha256: [7e40e4a70304fd9ceab3535d36e58791d9c4a776b38ec7f7ec9afc8d3dca4d4f]}
- {name: flatbuffers, version: '1.12', layer: dependencies, sha256: [9e9ef47fa92625c4721036e7c4124182668dc6021d9e7c73704edd395648deb9]}
- {name: funcsigs, version: 1.0.2, sha256: [330cc27ccbf7f1e992e69fef78261dc7c6569012cf397db8d3de0234e6c937ca]}
- {name: future, version: 0.18.2, sha256: [b1bead90b70cf6ec3f0710ae53a525360fa360d306a86583adc6bf83a4db537d], sdist: true}
- {name: gast, version: 0.4.0, sha256: [b7adcdd5adbebf1adf17378da5ba3f543684dbec47b1cda1f3997e573cd542c4]}
- {name: gin-config, version: 0.4.0, sha256: [774aa7855cd7eca839e796e394159a96060660296b3ca9fbbbf9af427fd152ba]}
- {name: google-auth, version: 1.32.0, sha256: [b3a67fa9ba5b768861dacf374c2135eb09fa14a0e40c851c3b8ea7abe6fc8fef]}
- {name: google-auth-oauthlib, version: 0.4.4, sha256: [0e92aacacfb94978de3b7972cf4b0f204c3cd206f74ddd0dc0b31e91164e6317]}
- {name: google-pasta, version: 0.2.0, sha256: [b32482794a366b5366a32c92a9a9201b107821889935a02b3e51f6b432ea84ed]}
- {name: googleapis-common-protos, version: 1.53.0, sha256: [f6d561ab8fb16b30020b940e2dd01cd80082f4762fa9f3ee670f4419b4b8dbd0]}
- {name: grpcio, version: 1.34.1, sha256: [9d43849d8925ec24bf121bccd941a13d4e8c2cffdfa769a04a6d4ed38c6b88a2, f6fee4445cffb45593b4c1d9bb0bc7922e77ec846a1237e2e744b1223d69c863]}
- {name: gym, version: 0.17.3, sha256: [96a7dd4e9cdb39e30c7a79e5773570fd9408f7fdb58c714c293cfbb314818eb6], sdist: true}
- {name: h5py, version: 3.1.0, sha256: [ba71f6229d2013fbb606476ecc29c6223fc16b244d35fcd8566ad9dbaf910857]}
- {name: idna, version: '2.10', sha256: [b97d804b1e9b523befed77c48dacec60e6dcb0b5391d57af6a65a312a90648c0]}
- {name: importlib-resources, version: 5.1.4, sha256: [e962bff7440364183203d179d7ae9ad90cb1f2b74dcb84300e88ecc42dca3351]}
- {name: jax, version: 0.2.16, layer: framework, sha256: [75ea35f48c989bb0d81570b865e5bb60c4d4eb7f40924edf9d7860bb8a93de81], sdist: true}
- {name: jaxlib, version: 0.1.68+cuda111, layer: framework, url: 'https://storage.googleapis.com/jax-releases/cuda111/jaxlib-0.1.68%2Bcuda111-cp38-none-manylinux2010_x86_64.whl', no_hash: true}
- {name: joblib, version: 1.0.1, sha256: [feeb1ec69c4d45129954f1b7034954241eedfd6ba39b5e9e4b6883be3332d5e5]}
- {name: keras-nightly, version: 2.5.0.dev2021032900, sha256: [6ba70f738f4008222de7e7fdd5b2b18c48c49b897a9fca54c844854e25964011]}
- {name: keras-preprocessing, version: 1.1.2, sha256: [7b82029b130ff61cc99b55f3bd27427df4838576838c5b2f65940e4fcec99a7b]}
- {name: kiwisolver, version: 1.3.1, sha256: [78751b33595f7f9511952e7e60ce858c6d64db2e062afb325985ddbd34b5c131]}
- {name: markdown, version: 3.3.4, sha256: [96c3ba1261de2f7547b46a00ea8463832c921d3f9d6aba3f255a6f71386db20c]}
- {name: matplotlib, version: 3.4.2, sha256: [5826f56055b9b1c80fef82e326097e34dc4af8c7249226b7dd63095a686177d1]}
- {name: mesh-tensorflow, version: 0.1.19, sha256: [e27b34a9a25e572e5578fb1c40c0c5441a4f77963f69c3fe7fa6b9049dc3f2e0]}
- {name: nltk, version: 3.6.2, sha256: [240e23ab1ab159ef9940777d30c7c72d7e76d91877099218a7585370c11f6b9e]}
- {name: numpy, version: 1.19.5, layer: dependencies, sha256: [012426a41bc9ab63bb158635aecccc7610e3eff5d31d1eb43bc099debc979d94, a9d17f2be3b427fbb2bce61e596cf555d6f8a56c222bd2ca148baeeb5e5c783c]}
- {name: oauthlib, version: 3.1.1, sha256: [42bf6354c2ed8c6acb54d971fce6f88193d97297e18602a3a886603f9d7730cc]}
- {name: opt-einsum, version: 3.3.0, layer: dependencies, sha256: [2455e59e3947d3c275477df7f5205b30635e266fe6dc300e3d9f9646bfcea147]}
- {name: packaging, version: '20.9', sha256: [67714da7f7bc052e064859c05c595155bd1ee9f69f76557e21f051443c20947a]}
- {name: pandas, version: 1.2.5, sha256: [0c34b89215f984a9e4956446e0a29330d720085efa08ea72022387ee37d8b373]}
- {name: pillow, version: 8.2.0, sha256: [6c32cc3145928c4305d142ebec682419a6c0a8ce9e33db900027ddca1ec39178]}
- {name: portalocker, version: 2.0.0, sha256: [5d7bc386d785dfc87e763a29d7d5864556c62653379e3ff484c71e49425d1898]}
- {name: promise, version: '2.3', sha256: [dfd18337c523ba4b6a58801c164c1904a9d4d1b1747c7d5dbf45b693a49d93d0], sdist: true}
- {name: protobuf, version: 3.17.3, sha256: [2bfb815216a9cd9faec52b16fd2bfa68437a44b67c56bee59bc3926522ecb04e, 6902a1e4b7a319ec611a7345ff81b6b004b36b0d2196ce7a748b3493da3d226d]}
- {name: psutil, version: 5.8.0, sha256: [28ff7c95293ae74bf1ca1a79e8805fcde005c18a122ca983abf676ea3466362b]}
- {name: pyasn1, version: 0.4.8, sha256: [39c7e2ec30515947ff4e87fb6f456dfc6e84857d34be479c9d4a4ba4bf46aa5d]}
- {name: pyasn1-modules, version: 0.2.8, sha256: [a50b808ffeb97cb3601dd25981f6b016cbb3d31fbf57a8b8a87428e6158d0c74]}
- {name: pyglet, version: 1.5.0, sha256: [a42f599ebd0dc8113563041c402ae09be05cdcbc643bb1183785141ba3c3304e]}
- {name: pyparsing, version: 2.4.7, sha256: [ef9d7589ef3c200abe66653d3f1ab1033c3c419ae9b9bdb1240a85b024efc88b]}
- {name: python-dateutil, version: 2.8.1, sha256: [75bb3f31ea686f1197762692a9ee6a7550b59fc6ca3a1f4b5d7e32fb98e2da2a]}
- {name: pytz, version: '2021.1', sha256: [eb10ce3e7736052ed3623d49975ce333bcd712c7bb19a58b9e2089d4057d0798]}
- {name: regex, version: 2021.4.4, sha256: [4c46e22a0933dd783467cf32b3516299fb98cfebd895817d685130cc50cd1093, 6d1b01031dedf2503631d0903cb563743f397ccaf6607a5e3b19a3d76fc10480, ce15b6d103daff8e9fee13cf7f0add05245a05d866e73926c358e871221eae87]}
- {name: requests, version: 2.25.1, sha256: [c210084e36a42ae6b9219e00e48287def368a26d03a048ddad7bfee44f75871e]}
- {name: requests-oauthlib, version: 1.3.0, sha256: [7f71572defaecd16372f9006f33c2ec8c077c3cfa6f5911a9a90202beb513f3d]}
- {name: rouge-score, version: 0.0.4, sha256: [b57fd8a3589a392f1bb43a31788a46269102c84849564277761826b91f4d07d5]}
- {name: rsa, version: 4.7.2, sha256: [78f9a9bf4e7be0c5ded4583326e7461e3a3c5aae24073648b4bdfa797d78c9d2]}
- {name: sacrebleu, version: 1.5.1, sha256: [fbe54fcc7f4e370c9ded0c7cb9bbdadabc020bcde9217daea043b4906b962fdc]}
- {name: scikit-learn, version: 0.24.2, sha256: [1eec963fe9ffc827442c2e9333227c4d49749a44e592f305398c1db5c1563393, 62214d2954377fcf3f31ec867dd4e436df80121e7a32947a0b3244f58f45e455]}
- {name: scipy, version: 1.7.0, layer: dependencies, sha256: [6130e22bf6ee506f7cddde7e0515296d97eb6c6c94f7ef5103c2b77aec5833a7]}
- {name: sentencepiece, version: 0.1.96, sha256: [a336575463d75d3aac1f7e32470b8998643ccd9a73786bd726f6b0470520b6b4]}
- {name: seqio, version: 0.0.5, sha256: [5956eea94a1f7c226ee48d605fea65419860a8c3cc2f27b15d4a3a7a0661ef43]}
- {name: setuptools, version: 57.0.0, sha256: [c8b9f1a457949002e358fea7d3f2a1e1b94ddc0354b2e40afc066bf95d21bf7b]}
- {name: six, version: 1.15.0, layer: dependencies, sha256: [8b74bedcbbbaca38ff6d7491d76f2b06b3592611af620f8426e82dddb04a5ced]}
- {name: t5, version: 0.9.1, sha256: [9462eb8a22bd53b5da0dbe9631ae368d048f51615158ef4313c6b4d155476503]}
- {name: tensorboard, version: 2.5.0, sha256: [e167460085b6528956b33bab1c970c989cdce47a6616273880733f5e7bde452e]}
- {name: tensorboard-data-server, version: 0.6.1, sha256: [809fe9887682d35c1f7d1f54f0f40f98bb1f771b14265b453ca051e2ce58fca7, d8237580755e58eff68d1f3abefb5b1e39ae5c8b127cc40920f9c4fb33f4b98a]}
- {name: tensorboard-plugin-wit, version: 1.8.0, sha256: [2a80d1c551d741e99b2f197bb915d8a133e24adb8da1732b840041860f91183a]}
- {name: tensorflow, version: 2.5.0, sha256: [34ab87aac9093de98cbba68d7e8dca9159c36acd06a03e5749c956c7ab08d9da]}
- {name: tensorflow-datasets, version: 4.3.0, sha256: [f8c50ff44d4c795cff5878d601033c95feb51464818e198f1791dea8a11899b6]}
- {name: tensorflow-estimator, version: 2.5.0, sha256: [d1fe76dee8b1dcab865d807a0246da0a9c4a635b1eba6e9545bf216c3aad6955]}
- {name: tensorflow-hub, version: 0.12.0, sha256: [822fe5f7338c95efcc3a534011c6689e4309ba2459def87194179c4de8a6e1fc]}
- {name: tensorflow-metadata, version: 0.22.2, sha256: [f9ffde743dd61f775f35872e79c4eefecbc539a8870e57b20359dc74726f06eb]}
- {name: tensorflow-text, version: 2.5.0, sha256: [0eba717735fc5bb0ca24440e14845797180fb2f708beb6807b0edcb24de3aa3c]}
- {name: termcolor, version: 1.1.0, sha256: [1d6d69ce66211143803fbc56652b41d73b4a400a2891d7bf7a1cdf4c02de613b], sdist: true}
- {name: threadpoolctl, version: 2.1.0, sha256: [38b74ca20ff3bb42caca8b00055111d74159ee95c4370882bbff2b93d24da725]}
- {name: tqdm, version: 4.61.1, sha256: [aa0c29f03f298951ac6318f7c8ce584e48fa22ec26396e6411e43d038243bdb2]}
- {name: trax, version: 1.3.8, sha256: [60b6e595adbb164749f8fe00903d90c8af9104cdf2cb81c219f4f39cc8a49f0c]}
- {name: typing-extensions, version: 3.7.4.3, sha256: [7cb407020f00f7bfc3cb3e7881628838e69d8f3fcab2f64742a5e76b2f841918]}
- {name: urllib3, version: 1.26.6, sha256: [39fb8672126159acb139a7718dd10806104dec1e2f0f6c88aab05d17df10c8d4]}
- {name: werkzeug, version: 2.0.1, sha256: [6c1ec500dcdba0baa27600f6a22f6333d8b662d22027ff9f6202e3367413caa8]}
- {name: wheel, version: 0.36.2, sha256: [78b5b185f0e5763c26ca1e324373aadd49182ca90e825f7853f4b2509215dc0e]}
- {name: wrapt, version: 1.12.1, sha256: [b62ffa81fb85f4332a4f609cab4ac40709470da05643a082ec1eb88e6d9b97d7], sdist: true}
- {name: zipp, version: 3.4.1, sha256: [51cb66cc54621609dd593d1787f286ee42a5c0adbb4b29abea5a63edc3e03098]}
