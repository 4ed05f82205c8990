# TensorFlow wheels for Linux x86_64.
# The fields are described in docs/development.md.
sources:
  releases: the wheels on PyPI
  builds: the tested configurations in tensorflow/docs (site/en/install/source.md at 7c3650212), and build_info.py and the metadata of the wheels
  dependencies: the metadata of the wheels on PyPI, from 2.4, for NumPy, Keras and six alone
  irreplaceable: TensorFlow's guide to migrating from 1 to 2
  vendor_builds: the releases of NVIDIA/tensorflow and its issue 116; qqwweee/keras-yolo3 issue 332
  bounds: the wheels' metadata, which lacks them; tensorflow/tensorflow issue 56266
  same_series: the metadata of their wheels on PyPI; tf-keras 2.14.1 and 2.15.0 declare no TensorFlow
  cpu_twins: the wheels on PyPI, which install into the same folder
releases:
  - {version: 1.15.0, date: 2019-10-16, python: [3.5, 3.7]}
  - {version: 1.15.2, date: 2020-01-26, python: [3.5, 3.7]}
  - {version: 1.15.3, date: 2020-05-18, python: [3.5, 3.7]}
  - {version: 1.15.4, date: 2020-09-24, python: [3.5, 3.7]}
  - {version: 1.15.5, date: 2021-01-06, python: [3.6, 3.7]}
  - {version: 2.0.0, date: 2019-09-30, python: [3.5, 3.7]}
  - {version: 2.0.1, date: 2020-01-26, python: [3.5, 3.7]}
  - {version: 2.0.2, date: 2020-05-18, python: [3.5, 3.7]}
  - {version: 2.0.3, date: 2020-09-24, python: [3.5, 3.7]}
  - {version: 2.0.4, date: 2021-01-06, python: [3.6, 3.7]}
  - {version: 2.1.0, date: 2020-01-08, python: [3.5, 3.7]}
  - {version: 2.1.1, date: 2020-05-18, python: [3.5, 3.7]}
  - {version: 2.1.2, date: 2020-09-24, python: [3.5, 3.7]}
  - {version: 2.1.3, date: 2021-01-06, python: [3.6, 3.7]}
  - {version: 2.1.4, date: 2021-06-15, python: [3.6, 3.7]}
  - {version: 2.2.0, date: 2020-05-07, python: [3.5, 3.8]}
  - {version: 2.2.1, date: 2020-09-24, python: [3.5, 3.8]}
  - {version: 2.2.2, date: 2021-01-06, python: [3.6, 3.8]}
  - {version: 2.2.3, date: 2021-06-15, python: [3.6, 3.8]}
  - {version: 2.3.0, date: 2020-07-27, python: [3.5, 3.8]}
  - {version: 2.3.1, date: 2020-09-24, python: [3.5, 3.8]}
  - {version: 2.3.2, date: 2021-01-06, python: [3.6, 3.8]}
  - {version: 2.3.3, date: 2021-06-15, python: [3.6, 3.8]}
  - {version: 2.3.4, date: 2021-08-10, python: [3.6, 3.8]}
  - {version: 2.4.0, date: 2020-12-14, python: [3.6, 3.8]}
  - {version: 2.4.1, date: 2021-01-21, python: [3.6, 3.8]}
  - {version: 2.4.2, date: 2021-06-15, python: [3.6, 3.8]}
  - {version: 2.4.3, date: 2021-08-10, python: [3.6, 3.8]}
  - {version: 2.4.4, date: 2021-11-01, python: [3.6, 3.8]}
  - {version: 2.5.0, date: 2021-05-13, python: [3.6, 3.9]}
  - {version: 2.5.1, date: 2021-08-10, python: [3.6, 3.9]}
  - {version: 2.5.2, date: 2021-11-01, python: [3.6, 3.9]}
  - {version: 2.5.3, date: 2022-02-02, python: [3.7, 3.9]}
  - {version: 2.6.0, date: 2021-08-11, python: [3.6, 3.9]}
  - {version: 2.6.1, date: 2021-11-01, python: [3.6, 3.9]}
  - {version: 2.6.2, date: 2021-11-04, python: [3.6, 3.9]}
  - {version: 2.6.3, date: 2022-02-02, python: [3.7, 3.9]}
  - {version: 2.6.4, date: 2022-05-16, python: [3.7, 3.9]}
  - {version: 2.6.5, date: 2022-05-23, python: [3.7, 3.9]}
  - {version: 2.7.0, date: 2021-11-04, python: [3.7, 3.9]}
  - {version: 2.7.1, date: 2022-02-02, python: [3.7, 3.9]}
  - {version: 2.7.2, date: 2022-05-16, python: [3.7, 3.9]}
  - {version: 2.7.3, date: 2022-05-23, python: [3.7, 3.9]}
  - {version: 2.7.4, date: 2022-09-02, python: [3.7, 3.9]}
  - {version: 2.8.0, date: 2022-02-02, python: [3.7, 3.10]}
  - {version: 2.8.1, date: 2022-05-16, python: [3.7, 3.10]}
  - {version: 2.8.2, date: 2022-05-23, python: [3.7, 3.10]}
  - {version: 2.8.3, date: 2022-09-02, python: [3.7, 3.10]}
  - {version: 2.8.4, date: 2022-11-16, python: [3.7, 3.10]}
  - {version: 2.9.0, date: 2022-05-16, python: [3.7, 3.10]}
  - {version: 2.9.1, date: 2022-05-23, python: [3.7, 3.10]}
  - {version: 2.9.2, date: 2022-09-03, python: [3.7, 3.10]}
  - {version: 2.9.3, date: 2022-11-16, python: [3.7, 3.10]}
  - {version: 2.10.0, date: 2022-09-06, python: [3.7, 3.10]}
  - {version: 2.10.1, date: 2022-11-16, python: [3.7, 3.10]}
  - {version: 2.11.0, date: 2022-11-18, python: [3.7, 3.10]}
  - {version: 2.11.1, date: 2023-03-20, python: [3.8, 3.10]}
  - {version: 2.12.0, date: 2023-03-22, python: [3.8, 3.11]}
  - {version: 2.12.1, date: 2023-07-05, python: [3.8, 3.11]}
  - {version: 2.13.0, date: 2023-07-05, python: [3.8, 3.11]}
  - {version: 2.13.1, date: 2023-09-26, python: [3.8, 3.11]}
  - {version: 2.14.0, date: 2023-09-26, python: [3.9, 3.11]}
  - {version: 2.14.1, date: 2023-11-14, python: [3.9, 3.11]}
  - {version: 2.15.0, date: 2023-11-14, python: [3.9, 3.11]}
  - {version: 2.15.0.post1, date: 2023-12-05, python: [3.9, 3.11]}
  - {version: 2.15.1, date: 2024-03-08, python: [3.9, 3.11]}
  - {version: 2.16.1, date: 2024-03-09, python: [3.9, 3.12]}
  - {version: 2.16.2, date: 2024-06-28, python: [3.9, 3.12]}
  - {version: 2.17.0, date: 2024-07-11, python: [3.9, 3.12]}
  - {version: 2.17.1, date: 2024-10-24, python: [3.9, 3.12]}
  - {version: 2.18.0, date: 2024-10-25, python: [3.9, 3.12]}
  - {version: 2.18.1, date: 2025-03-12, python: [3.9, 3.12]}
  - {version: 2.19.0, date: 2025-03-12, python: [3.9, 3.12]}
  - {version: 2.19.1, date: 2025-08-13, python: [3.9, 3.12]}
  - {version: 2.20.0, date: 2025-08-13, python: [3.9, 3.13]}
  - {version: 2.21.0, date: 2026-03-06, python: [3.10, 3.13]}
  - {version: 2.22.0, date: 2026-11-30, python: [3.10, 3.14]}
builds:
  - {name: cuda10.0, first: 1.15.0, last: 2.0.4, cuda: 10.0, accepts: [10.0, 10.0], cudnn: 7.6, sm: [35, 37, 52, 60, 61, 70], ptx: [70], package: tensorflow-gpu, unverified: [sm]}
  - {name: cuda10.1, first: 2.1.0, last: 2.2.3, cuda: 10.1, accepts: [10.1, 10.1], cudnn: 7.6, sm: [35, 37, 52, 60, 61, 70], ptx: [70], unverified: [sm]}
  - {name: cuda10.1, first: 2.3.0, last: 2.3.4, cuda: 10.1, accepts: [10.1, 10.1], cudnn: 7.6, sm: [35, 37, 52, 60, 61, 70], ptx: [70]}
  - {name: cuda11.0, first: 2.4.0, last: 2.4.4, cuda: 11.0, accepts: [11.0, 11.0], cudnn: 8.0, sm: [35, 50, 60, 70, 75, 80], ptx: [80]}
  - {name: cuda11.2, first: 2.5.0, last: 2.11.1, cuda: 11.2, accepts: [11.1, 11.8], cudnn: 8.1, sm: [35, 50, 60, 70, 75, 80], ptx: [80]}
  - {name: cuda11.8, first: 2.12.0, last: 2.13.1, cuda: 11.8, accepts: [11.1, 11.8], cudnn: 8.6, sm: [35, 50, 60, 70, 75, 80], ptx: [80]}
  - {name: cuda11.8, first: 2.14.0, last: 2.14.1, cuda: 11.8, accepts: [11.1, 11.8], cudnn: 8.7, sm: [35, 50, 60, 70, 75, 80], ptx: [80], prefers_wheels: true}
  - {name: cuda12.2, first: 2.15.0, last: 2.15.1, cuda: 12.2, accepts: [12.0, 12.9], cudnn: 8.9, sm: [50, 60, 70, 75, 80], ptx: [80], prefers_wheels: true}
  - {name: cuda12.3, first: 2.16.1, last: 2.16.2, cuda: 12.3, accepts: [12.0, 12.9], cudnn: 8.9, sm: [50, 60, 70, 80, 90], ptx: [90], prefers_wheels: true}
  - {name: cuda12.3, first: 2.17.0, last: 2.17.1, cuda: 12.3, accepts: [12.0, 12.9], cudnn: 8.9, sm: [60, 70, 80, 89, 90], ptx: [90], prefers_wheels: true}
  - {name: cuda12.5, first: 2.18.0, last: 2.19.1, cuda: 12.5, accepts: [12.0, 12.9], cudnn: 9.3, sm: [60, 70, 80, 89, 90], ptx: [90], prefers_wheels: true}
  - {name: cuda12.5, first: 2.20.0, last: 2.21.0, cuda: 12.5, accepts: [12.0, 12.9], cudnn: 9.3, sm: [60, 70, 80, 89, 90], ptx: [90], prefers_wheels: true, extra: and-cuda}
  - {name: cuda12.5, first: 2.22.0, last: 2.22.0, cuda: 12.5, accepts: [12.0, 12.9], cudnn: 9.10, sm: [60, 70, 80, 89, 90], ptx: [90], prefers_wheels: true, extra: and-cuda}
dependencies:
  - {first: 2.4.0, last: 2.5.3, needs: ["numpy~=1.19.2", "six~=1.15.0"]}
  - {first: 2.6.0, last: 2.6.1, needs: ["keras~=2.6", "numpy~=1.19.2", "six~=1.15.0"]}
  - {first: 2.6.2, last: 2.6.5, needs: ["keras==2.6.*", "numpy~=1.19.2", "six~=1.15.0"]}
  - {first: 2.7.0, last: 2.7.4, needs: ["keras==2.7.*", "numpy>=1.14.5", "six>=1.12"]}
  - {first: 2.8.0, last: 2.8.4, needs: ["keras==2.8.*", "numpy>=1.20", "six>=1.12"]}
  - {first: 2.9.0, last: 2.9.3, needs: ["keras==2.9.*", "numpy>=1.20", "six>=1.12"]}
  - {first: 2.10.0, last: 2.10.1, needs: ["keras==2.10.*", "numpy>=1.20", "six>=1.12"]}
  - {first: 2.11.0, last: 2.11.1, needs: ["keras==2.11.*", "numpy>=1.20", "six>=1.12"]}
  - {first: 2.12.0, last: 2.12.0, needs: ["keras==2.12.*", "numpy>=1.22,<1.24", "six>=1.12"]}
  - {first: 2.12.1, last: 2.12.1, needs: ["keras==2.12.*", "numpy>=1.22,<=1.24.3", "six>=1.12"]}
  - {first: 2.13.0, last: 2.13.1, needs: ["keras~=2.13.1", "numpy>=1.22,<=1.24.3", "six>=1.12"]}
  - {first: 2.14.0, last: 2.14.1, needs: ["keras==2.14.*", "numpy>=1.23.5", "six>=1.12"]}
  - {first: 2.15.0, last: 2.15.1, needs: ["keras==2.15.*", "numpy>=1.23.5", "six>=1.12"]}
  - {first: 2.16.1, last: 2.16.2, needs: ["keras>=3", "numpy>=1.23.5", "numpy>=1.26;python_version>='3.12'", "six>=1.12"]}
  - {first: 2.17.0, last: 2.17.1, needs: ["keras>=3.2", "numpy>=1.23.5", "numpy>=1.26;python_version>='3.12'", "six>=1.12"]}
  - {first: 2.18.0, last: 2.18.1, needs: ["keras>=3.5", "numpy>=1.26,<2.1", "six>=1.12"]}
  - {first: 2.19.0, last: 2.19.1, needs: ["keras>=3.5", "numpy>=1.26,<2.2", "six>=1.12"]}
  - {first: 2.20.0, last: 2.20.0, needs: ["keras>=3.10", "numpy>=1.26", "six>=1.12"]}
  - {first: 2.21.0, last: 2.22.0, needs: ["keras>=3.12", "numpy>=1.26", "six>=1.12"]}
bounds:
  - {releases: "<2.18", needs: "numpy<2", why: "it was built against NumPy 1"}
  - {releases: "<2.1", needs: "numpy<1.20", why: "NumPy 1.20 cannot convert its symbolic tensors"}
  - {releases: "<2.10", needs: "protobuf<3.21", why: "its generated code predates protobuf 4"}
# Packages whose major and minor version must be TensorFlow's.
same_series: [tensorflow-text, tf-keras]
cpu_twins: [tensorflow-cpu]
irreplaceable: [tensorflow.contrib]
vendor_builds:
  - releases: "<2"
    sm: [80, 90]
    advice: Outside envbuild, NVIDIA has its own TensorFlow 1.15 for Ampere to Hopper GPUs, in the NGC container
      tensorflow:23.03-tf1-py3. Users report that NVIDIA's build works; envbuild has not tested it.
  - releases: "<2"
    sm: [100, 120]
    advice: No vendor's TensorFlow 1 is known for this GPU. Outside envbuild, NVIDIA's NGC container
      tensorflow:25.02-tf2-py3 is reported to work, and has tensorflow.compat.v1 but not tensorflow.contrib.
  - releases: ">=2"
    sm: [100, 120]
    advice: Outside envbuild, NVIDIA's own build in the NGC container tensorflow:25.02-tf2-py3 is reported to work.
