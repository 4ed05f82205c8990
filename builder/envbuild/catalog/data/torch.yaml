# PyTorch wheels for Linux x86_64.
# The fields are described in docs/development.md.
sources:
  releases: the wheels on PyPI
  builds: RELEASE.md and the wheel build scripts of pytorch/pytorch and pytorch/builder; the architecture flags and metadata of the wheels on PyPI; for `superseded`, pytorch/pytorch issue 97041
  dependencies: the metadata of the same release's wheel on PyPI
  bounds: the wheels' metadata, which lacks them; PyTorch 2.3 is the first to be built against NumPy 2
  companions: the metadata of their wheels on PyPI, and where that names no exact release, the tables in torchaudio's manual and torchcodec's README. torchtext 0.18 declares no ceiling, and is built against 2.3. torchaudio 2.11.0 refuses another minor version of CUDA (the notes of 2.11.1), and PyPI's torch has one from 2.15 on
  undeclared: the wheels' metadata, which names no NumPy from 1.9 on
  apt: torch.compile builds C and C++ at run time
  toolkit_extras: the metadata of the wheels on PyPI
  from_own_index: PyTorch's page of previous versions, where torchaudio has no CUDA builds before 0.10
  cuda_from_own_index: the index's URLs in public projects; the dynamic sections of the wheels on PyPI
  cxx11_abi: Dao-AILab/flash-attention issue 1644
  bundled: the file lists of the wheels on PyPI; manywheel/build_cuda.sh in pytorch/builder
  index_hosts: the index's URLs as public lock files and scripts record them
  wheel_tags: the index's URLs as public lock files and logs record them; PyPI's file for torchvision 0.29.2. The index itself was not read
  triton_ptxas: pytorch/pytorch issue 119054; the wheels of triton 2.0.0 and 2.1.0, which hold ptxas 12 and read TRITON_PTXAS_PATH
releases:
  - {version: 1.4.0, date: 2020-01-15, python: [3.5, 3.8]}
  - {version: 1.5.0, date: 2020-04-21, python: [3.5, 3.8]}
  - {version: 1.5.1, date: 2020-06-18, python: [3.5, 3.8]}
  - {version: 1.6.0, date: 2020-07-28, python: [3.6, 3.8]}
  - {version: 1.7.0, date: 2020-10-27, python: [3.6, 3.8]}
  - {version: 1.7.1, date: 2020-12-10, python: [3.6, 3.9]}
  - {version: 1.8.0, date: 2021-03-04, python: [3.6, 3.9]}
  - {version: 1.8.1, date: 2021-03-25, python: [3.6, 3.9]}
  - {version: 1.9.0, date: 2021-06-15, python: [3.6, 3.9]}
  - {version: 1.9.1, date: 2021-09-20, python: [3.6, 3.9]}
  - {version: 1.10.0, date: 2021-10-21, python: [3.6, 3.9]}
  - {version: 1.10.1, date: 2021-12-15, python: [3.6, 3.9]}
  - {version: 1.10.2, date: 2022-01-27, python: [3.6, 3.9]}
  - {version: 1.11.0, date: 2022-03-10, python: [3.7, 3.10]}
  - {version: 1.12.0, date: 2022-06-28, python: [3.7, 3.10]}
  - {version: 1.12.1, date: 2022-08-05, python: [3.7, 3.10]}
  - {version: 1.13.0, date: 2022-10-28, python: [3.7, 3.11]}
  - {version: 1.13.1, date: 2022-12-15, python: [3.7, 3.11]}
  - {version: 2.0.0, date: 2023-03-15, python: [3.8, 3.11]}
  - {version: 2.0.1, date: 2023-05-08, python: [3.8, 3.11]}
  - {version: 2.1.0, date: 2023-10-04, python: [3.8, 3.11]}
  - {version: 2.1.1, date: 2023-11-15, python: [3.8, 3.11]}
  - {version: 2.1.2, date: 2023-12-14, python: [3.8, 3.11]}
  - {version: 2.2.0, date: 2024-01-30, python: [3.8, 3.12]}
  - {version: 2.2.1, date: 2024-02-22, python: [3.8, 3.12]}
  - {version: 2.2.2, date: 2024-03-27, python: [3.8, 3.12]}
  - {version: 2.3.0, date: 2024-04-24, python: [3.8, 3.12]}
  - {version: 2.3.1, date: 2024-06-05, python: [3.8, 3.12]}
  - {version: 2.4.0, date: 2024-07-24, python: [3.8, 3.12]}
  - {version: 2.4.1, date: 2024-09-04, python: [3.8, 3.12]}
  - {version: 2.5.0, date: 2024-10-17, python: [3.9, 3.13]}
  - {version: 2.5.1, date: 2024-10-29, python: [3.9, 3.13]}
  - {version: 2.6.0, date: 2025-01-29, python: [3.9, 3.13]}
  - {version: 2.7.0, date: 2025-04-23, python: [3.9, 3.13]}
  - {version: 2.7.1, date: 2025-06-04, python: [3.9, 3.13]}
  - {version: 2.8.0, date: 2025-08-06, python: [3.9, 3.13]}
  - {version: 2.9.0, date: 2025-10-15, python: [3.10, 3.14]}
  - {version: 2.9.1, date: 2025-11-12, python: [3.10, 3.14]}
  - {version: 2.10.0, date: 2026-01-21, python: [3.10, 3.14]}
  - {version: 2.11.0, date: 2026-03-23, python: [3.10, 3.14]}
  - {version: 2.12.0, date: 2026-05-13, python: [3.10, 3.14]}
  - {version: 2.12.1, date: 2026-06-17, python: [3.10, 3.14]}
  - {version: 2.13.0, date: 2026-07-08, python: [3.10, 3.14]}
  - {version: 2.14.0, date: 2026-09-02, python: [3.10, 3.14]}
  - {version: 2.14.1, date: 2026-09-30, python: [3.10, 3.14]}
  - {version: 2.15.0, date: 2026-10-28, python: [3.11, 3.15]}
  - {version: 2.16.0, date: 2026-12-17, python: [3.11, 3.15]}
builds:
  - {name: cu92, first: 1.4.0, last: 1.5.1, cuda: 9.2, cudnn: 7.6, sm: [37, 50, 60, 61, 70], ptx: [37], own_index: true, unverified: [cudnn]}
  - {name: cu101, first: 1.4.0, last: 1.4.0, cuda: 10.1, cudnn: 7.6, sm: [37, 50, 60, 61, 70, 75], ptx: [37], unverified: [cudnn]}
  - {name: cu101, first: 1.5.0, last: 1.5.1, cuda: 10.1, cudnn: 7.6, sm: [37, 50, 60, 61, 70, 75], ptx: [37], own_index: true, unverified: [cudnn]}
  - {name: cu102, first: 1.5.0, last: 1.5.1, cuda: 10.2, cudnn: 7.6, sm: [37, 50, 60, 61, 70, 75], ptx: [37], unverified: [cudnn]}
  - {name: cu92, first: 1.6.0, last: 1.7.1, cuda: 9.2, cudnn: 7.6, sm: [37, 50, 60, 70], own_index: true, unverified: [cudnn]}
  - {name: cu101, first: 1.6.0, last: 1.6.0, cuda: 10.1, cudnn: 7.6, sm: [37, 50, 60, 70], own_index: true, unverified: [cudnn]}
  - {name: cu102, first: 1.6.0, last: 1.7.1, cuda: 10.2, cudnn: 7.6, sm: [37, 50, 60, 70, 75], unverified: [cudnn]}
  - {name: cu101, first: 1.7.0, last: 1.7.1, cuda: 10.1, cudnn: 7.6, sm: [37, 50, 60, 70, 75], own_index: true, unverified: [cudnn]}
  - {name: cu110, first: 1.7.0, last: 1.7.1, cuda: 11.0, cudnn: 8.0.5, sm: [37, 50, 60, 70, 75, 80], own_index: true, unverified: [cudnn]}
  - {name: cu101, first: 1.8.0, last: 1.8.1, cuda: 10.1, cudnn: 7.6, sm: [37, 50, 60, 70], own_index: true, unverified: [cudnn]}
  - {name: cu102, first: 1.8.0, last: 1.12.1, cuda: 10.2, cudnn: 7.6, sm: [37, 50, 60, 70], unverified: [cudnn]}
  - {name: cu111, first: 1.8.0, last: 1.10.2, cuda: 11.1, cudnn: 8.0.5, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn]}
  - {name: cu113, first: 1.10.0, last: 1.10.2, cuda: 11.3, cudnn: 8.2, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn, exists]}
  - {name: cu113, first: 1.11.0, last: 1.11.0, cuda: 11.3, cudnn: 8.2, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn]}
  - {name: cu115, first: 1.11.0, last: 1.11.0, cuda: 11.5, cudnn: 8.2, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn, exists]}
  - {name: cu113, first: 1.12.0, last: 1.12.1, cuda: 11.3, cudnn: 8.3.2, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn]}
  - {name: cu116, first: 1.12.0, last: 1.13.1, cuda: 11.6, cudnn: 8.3.2, sm: [37, 50, 60, 70, 75, 80, 86], own_index: true, unverified: [cudnn]}
  - {name: cu117, first: 1.13.0, last: 2.0.1, cuda: 11.7, cudnn: 8.5.0.96, sm: [37, 50, 60, 70, 75, 80, 86]}
  - {name: cu118, first: 2.0.0, last: 2.0.0, cuda: 11.8, cudnn: 8.7.0.84, sm: [37, 50, 60, 70, 75, 80, 86, 90], own_index: true, superseded: true}
  - {name: cu118, first: 2.0.1, last: 2.3.1, cuda: 11.8, cudnn: 8.7.0.84, sm: [37, 50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu121, first: 2.1.0, last: 2.3.1, cuda: 12.1, cudnn: 8.9.2.26, sm: [50, 60, 70, 75, 80, 86, 90]}
  - {name: cu118, first: 2.4.0, last: 2.5.1, cuda: 11.8, cudnn: 9.1.0.70, sm: [37, 50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu121, first: 2.4.0, last: 2.4.1, cuda: 12.1, cudnn: 9.1.0.70, sm: [50, 60, 70, 75, 80, 86, 90]}
  - {name: cu124, first: 2.4.0, last: 2.4.1, cuda: 12.4, cudnn: 9.1.0.70, sm: [50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu121, first: 2.5.0, last: 2.5.1, cuda: 12.1, cudnn: 9.1.0.70, sm: [50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu124, first: 2.5.0, last: 2.6.0, cuda: 12.4, cudnn: 9.1.0.70, sm: [50, 60, 70, 75, 80, 86, 90]}
  - {name: cu118, first: 2.6.0, last: 2.7.1, cuda: 11.8, cudnn: 9.1.0.70, sm: [37, 50, 60, 70, 75, 80, 86, 90], own_index: true, unverified: [sm]}
  - {name: cu126, first: 2.6.0, last: 2.6.0, cuda: 12.6, cudnn: 9.5.1.17, sm: [50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu126, first: 2.7.0, last: 2.7.1, cuda: 12.6, cudnn: 9.5.1.17, sm: [50, 60, 70, 75, 80, 86, 90]}
  - {name: cu128, first: 2.7.0, last: 2.7.1, cuda: 12.8, cudnn: 9.7.1.26, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm]}
  - {name: cu126, first: 2.8.0, last: 2.14.1, cuda: 12.6, cudnn: 9.10.2.21, sm: [50, 60, 70, 75, 80, 86, 90], own_index: true}
  - {name: cu128, first: 2.8.0, last: 2.10.0, cuda: 12.8, cudnn: 9.10.2.21, sm: [70, 75, 80, 86, 90, 100, 120]}
  - {name: cu129, first: 2.8.0, last: 2.8.0, cuda: 12.9, cudnn: 9.10.2.21, sm: [70, 75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm]}
  - {name: cu130, first: 2.9.0, last: 2.9.1, cuda: 13.0, cudnn: 9.13.0.50, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn]}
  - {name: cu130, first: 2.10.0, last: 2.10.0, cuda: 13.0, cudnn: 9.15.1.9, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn]}
  - {name: cu128, first: 2.11.0, last: 2.11.0, cuda: 12.8, cudnn: 9.19.0.56, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn]}
  - {name: cu129, first: 2.11.0, last: 2.11.0, cuda: 12.9, cudnn: 9.19.0.56, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm]}
  - {name: cu130, first: 2.11.0, last: 2.11.0, cuda: 13.0, cudnn: 9.19.0.56, sm: [75, 80, 86, 90, 100, 120]}
  - {name: cu130, first: 2.12.0, last: 2.13.0, cuda: 13.0, cudnn: 9.20.0.48, sm: [75, 80, 86, 90, 100, 120]}
  - {name: cu132, first: 2.12.0, last: 2.13.0, cuda: 13.2, cudnn: 9.20.0.48, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn]}
  - {name: cu130, first: 2.14.0, last: 2.14.1, cuda: 13.0, cudnn: 9.24.0.43, sm: [75, 80, 86, 90, 100, 120]}
  - {name: cu132, first: 2.14.0, last: 2.14.1, cuda: 13.2, cudnn: 9.24.0.43, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn]}
  - {name: cu130, first: 2.15.0, last: 2.15.0, cuda: 13.0, cudnn: 9.26.0.51, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm, exists]}
  - {name: cu132, first: 2.15.0, last: 2.15.0, cuda: 13.2, cudnn: 9.26.0.51, sm: [75, 80, 86, 90, 100, 120], unverified: [sm]}
  - {name: cu134, first: 2.15.0, last: 2.15.0, cuda: 13.4, cudnn: 9.26.0.51, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm]}
  - {name: cu132, first: 2.16.0, last: 2.16.0, cuda: 13.2, cudnn: 9.28.1.4, sm: [75, 80, 86, 90, 100, 120], unverified: [sm]}
  - {name: cu134, first: 2.16.0, last: 2.16.0, cuda: 13.4, cudnn: 9.28.1.4, sm: [75, 80, 86, 90, 100, 120], own_index: true, unverified: [cudnn, sm, exists]}
dependencies:
  - {first: 1.5.0, last: 1.6.0, needs: [future, numpy]}
  - {first: 1.7.0, last: 1.7.0, needs: [future, typing-extensions, numpy]}
  - {first: 1.7.1, last: 1.8.1, needs: [typing-extensions, numpy]}
  - {first: 1.9.0, last: 1.13.1, needs: [typing-extensions]}
  - {first: 2.0.0, last: 2.0.1, needs: [filelock, typing-extensions, sympy, networkx, jinja2, "nvidia-nccl-cu{cuda}==2.14.3", "triton==2.0.0"]}
  - {first: 2.1.0, last: 2.1.2, needs: [filelock, typing-extensions, sympy, networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.18.1", "triton==2.1.0"]}
  - {first: 2.2.0, last: 2.2.2, needs: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.19.3", "triton==2.2.0"]}
  - {first: 2.3.0, last: 2.3.0, needs: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.20.5", "triton==2.3.0"]}
  - {first: 2.3.1, last: 2.3.1, needs: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.20.5", "triton==2.3.1"]}
  - {first: 2.4.0, last: 2.4.1, needs: [filelock, "typing-extensions>=4.8.0", sympy, networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.20.5", "triton==3.0.0"]}
  - {first: 2.5.0, last: 2.5.1, needs: [filelock, "typing-extensions>=4.8.0", networkx, jinja2, fsspec, "nvidia-nccl-cu{cuda}==2.21.5", "triton==3.1.0", setuptools, "sympy==1.13.1"]}
  - {first: 2.6.0, last: 2.6.0, needs: [filelock, "typing-extensions>=4.10.0", networkx, jinja2, fsspec, "nvidia-cusparselt-cu{cuda}==0.6.2", "nvidia-nccl-cu{cuda}==2.21.5", "triton==3.2.0", setuptools, "sympy==1.13.1"]}
  - {first: 2.7.0, last: 2.7.0, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", networkx, jinja2, fsspec, "nvidia-cusparselt-cu{cuda}==0.6.3", "nvidia-nccl-cu{cuda}==2.26.2", "triton==3.3.0"]}
  - {first: 2.7.1, last: 2.7.1, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", networkx, jinja2, fsspec, "nvidia-cusparselt-cu{cuda}==0.6.3", "nvidia-nccl-cu{cuda}==2.26.2", "triton==3.3.1"]}
  - {first: 2.8.0, last: 2.8.0, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", networkx, jinja2, fsspec, "nvidia-cusparselt-cu{cuda}==0.7.1", "nvidia-nccl-cu{cuda}==2.27.3", "triton==3.4.0"]}
  - {first: 2.9.0, last: 2.9.0, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.7.1", "nvidia-nccl-cu{cuda}==2.27.5", "nvidia-nvshmem-cu{cuda}==3.3.20", "triton==3.5.0"]}
  - {first: 2.9.1, last: 2.9.1, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.7.1", "nvidia-nccl-cu{cuda}==2.27.5", "nvidia-nvshmem-cu{cuda}==3.3.20", "triton==3.5.1"]}
  - {first: 2.10.0, last: 2.10.0, needs: [filelock, "typing-extensions>=4.10.0", setuptools, "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.7.1", "nvidia-nccl-cu{cuda}==2.27.5", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton==3.6.0"]}
  - {first: 2.11.0, last: 2.11.0, needs: [filelock, "typing-extensions>=4.10.0", "setuptools<82", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.0", "nvidia-nccl-cu{cuda}==2.28.9", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton==3.6.0"]}
  - {first: 2.12.0, last: 2.12.0, needs: [filelock, "typing-extensions>=4.10.0", "setuptools<82", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1", "nvidia-nccl-cu{cuda}==2.29.7", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton==3.7.0"]}
  - {first: 2.12.1, last: 2.12.1, needs: [filelock, "typing-extensions>=4.10.0", "setuptools<82", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1", "nvidia-nccl-cu{cuda}==2.29.7", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton==3.7.1"]}
  - {first: 2.13.0, last: 2.13.0, needs: [filelock, "typing-extensions>=4.10.0", "setuptools>=77.0.3", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1", "nvidia-nccl-cu{cuda}==2.29.7", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton==3.7.1"]}
  - {first: 2.14.0, last: 2.14.1, needs: [filelock, "typing-extensions>=4.10.0", "setuptools>=77.0.3", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1", "nvidia-nccl-cu{cuda}==2.30.7", "nvidia-nvshmem-cu{cuda}==3.4.5", "triton~=3.8.0"]}
  - {first: 2.15.0, last: 2.15.0, needs: [filelock, "typing-extensions>=4.13.0", "setuptools>=77.0.3", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1", "nvidia-nccl-cu{cuda}==2.30.7", "nvidia-nvshmem-cu{cuda}==3.7.2", "triton~=3.9.0"]}
  - {first: 2.16.0, last: 2.16.0, needs: [filelock, "typing-extensions>=4.15.0", "setuptools>=77.0.3", "sympy>=1.13.3", "networkx>=2.5.1", jinja2, "fsspec>=0.8.5", "nvidia-cusparselt-cu{cuda}==0.8.1.post1", "nvidia-nccl-cu{cuda}==2.32.3", "nvidia-nvshmem-cu{cuda}==3.8.0", "triton~=3.9.0"]}
bounds:
  - {releases: "<2.3", needs: "numpy<2", why: "it was built against NumPy 1"}
  - {releases: "<2.3", needs: "setuptools<70", why: "it compiles through a part of pkg_resources that later ones lack"}
# Packages that are compiled against PyTorch. From each of their versions up to the next: the PyTorch that it runs with.
companions:
  torchvision:
    {0.5.0: "==1.4.0", 0.6.0: "==1.5.0", 0.6.1: "==1.5.1", 0.7.0: "==1.6.0", 0.8.0: "==1.7.0",
     0.8.1: "==1.7.0", 0.8.2: "==1.7.1", 0.9.0: "==1.8.0", 0.9.1: "==1.8.1", 0.10.0: "==1.9.0",
     0.10.1: "==1.9.1", 0.11.0: "==1.10.0", 0.11.1: "==1.10.0", 0.11.2: "==1.10.1", 0.11.3: "==1.10.2",
     0.12.0: "==1.11.0", 0.13.0: "==1.12.0", 0.13.1: "==1.12.1", 0.14.0: "==1.13.0", 0.14.1: "==1.13.1",
     0.15.0: "==2.0.0", 0.15.1: "==2.0.0", 0.15.2: "==2.0.1", 0.16.0: "==2.1.0", 0.16.1: "==2.1.1",
     0.16.2: "==2.1.2", 0.17.0: "==2.2.0", 0.17.1: "==2.2.1", 0.17.2: "==2.2.2", 0.18.0: "==2.3.0",
     0.18.1: "==2.3.1", 0.19.0: "==2.4.0", 0.19.1: "==2.4.1", 0.20.0: "==2.5.0", 0.20.1: "==2.5.1",
     0.21.0: "==2.6.0", 0.22.0: "==2.7.0", 0.22.1: "==2.7.1", 0.23.0: "==2.8.0", 0.24.0: "==2.9.0",
     0.24.1: "==2.9.1", 0.25.0: "==2.10.0", 0.26.0: "==2.11.0", 0.27.0: "==2.12.0", 0.27.1: "==2.12.1",
     0.28.0: "==2.13.0", 0.29.0: "==2.14.0", 0.29.1: ">=2.14"}
  torchaudio:
    {0.4.0: "==1.4.0", 0.5.0: "==1.5.0", 0.5.1: "==1.5.1", 0.6.0: "==1.6.0", 0.7.0: "==1.7.0",
     0.7.2: "==1.7.1", 0.8.0: "==1.8.0", 0.8.1: "==1.8.1", 0.9.0: "==1.9.0", 0.9.1: "==1.9.1",
     0.10.0: "==1.10.0", 0.10.1: "==1.10.1", 0.10.2: "==1.10.2", 0.11.0: "==1.11.0", 0.12.0: "==1.12.0",
     0.12.1: "==1.12.1", 0.13.0: "==1.13.0", 0.13.1: "==1.13.1", 2.0.0: "==2.0.0", 2.0.1: "==2.0.0",
     2.0.2: "==2.0.1", 2.1.0: "==2.1.0", 2.1.1: "==2.1.1", 2.1.2: "==2.1.2", 2.2.0: "==2.2.0",
     2.2.1: "==2.2.1", 2.2.2: "==2.2.2", 2.3.0: "==2.3.0", 2.3.1: "==2.3.1", 2.4.0: "==2.4.0",
     2.4.1: "==2.4.1", 2.5.0: "==2.5.0", 2.5.1: "==2.5.1", 2.6.0: "==2.6.0", 2.7.0: "==2.7.0",
     2.7.1: "==2.7.1", 2.8.0: "==2.8.0", 2.9.0: "==2.9.0", 2.9.1: "==2.9.1", 2.10.0: "==2.10.0",
     2.11.0: ">=2.11,<2.15", 2.11.1: ">=2.11"}
  # Up to 0.6 it is plain Python, which old code pins beside any PyTorch.
  torchtext:
    {0: ">=0", 0.7.0: "==1.6.0", 0.8.0: "==1.7.0", 0.8.1: "==1.7.1", 0.9.0: "==1.8.0", 0.9.1: "==1.8.1",
     0.10.0: "==1.9.0", 0.10.1: "==1.9.1", 0.11.0: "==1.10.0", 0.11.1: "==1.10.1", 0.11.2: "==1.10.2",
     0.12.0: "==1.11.0", 0.13.0: "==1.12.0", 0.13.1: "==1.12.1", 0.14.0: "==1.13.0", 0.14.1: "==1.13.1",
     0.15.0: "==2.0.0", 0.15.1: "==2.0.0", 0.15.2: "==2.0.1", 0.16.0: "==2.1.0", 0.16.1: "==2.1.1",
     0.16.2: "==2.1.2", 0.17.0: "==2.2.0", 0.17.1: "==2.2.1", 0.17.2: "==2.2.2", 0.18.0: "==2.3.*"}
  torchcodec:
    {0.0.3: "==2.4.*", 0.1: "==2.5.*", 0.2: "==2.6.*", 0.3: "==2.7.*", 0.6: "==2.8.*", 0.8: "==2.9.*",
     0.10: "==2.10.*", 0.11: "==2.11.*", 0.12: ">=2.11"}
undeclared: [numpy, setuptools]
apt: {g++: ">=2"}
toolkit_extras: [cublas, cudart, cufft, cufile, cupti, curand, cusolver, cusparse, nvjitlink, nvrtc, nvtx]
# The releases whose wheels hold a CUDA library as a file, unless they depend on NVIDIA's wheel of it.
# The other libraries are linked in statically, where no other package can use them.
bundled: {cudart: "<2.2", cublas: ">=1.12,<2.2", cublasLt: ">=1.12,<2.2"}
cxx11_abi: {since: 2.7, earlier_builds: [cu126]}
# The index's pages are on the first host, and link to files on the second.
index_hosts: [download.pytorch.org, download-r2.pytorch.org]
# The releases of PyTorch for which a companion has a wheel for each build.
from_own_index: {torchvision: ">=0", torchaudio: ">=1.10"}
# The same, for packages that the index has only for the CUDA builds on x86-64.
cuda_from_own_index: {xformers: ">=2.1,<2.11"}
# The first row that matches names a file.
wheel_tags:
  - {package: torch, versions: ">=2.7", platform: manylinux_2_28}
  - {package: torch, build: cu126, platform: manylinux_2_28}
  - {package: torchvision, versions: ">=0.29.2", interpreter: py3, abi: none, platform: manylinux_2_28}
  - {package: torchvision, versions: ">=0.22", platform: manylinux_2_28}
  - {package: torchaudio, versions: ">=2.11.1", interpreter: py3, abi: none, platform: manylinux_2_28}
  - {package: torchaudio, versions: ">=2.7", platform: manylinux_2_28}
  - {package: xformers, versions: ">=0.0.35", interpreter: py39, abi: none, platform: manylinux_2_28, names_build: false}
  - {package: xformers, versions: ">=0.0.31", interpreter: cp39, abi: abi3, platform: manylinux_2_28, names_build: false}
  - {package: xformers, versions: ">=0.0.28", platform: manylinux_2_28, names_build: false}
  - {package: xformers, build: cu118, platform: manylinux2014}
  - {package: xformers, platform: manylinux2014, names_build: false}
  - {platform: linux}
# Triton starts at Volta, and on Hopper it needs the ptxas of CUDA 12.
triton_ptxas: {releases: ">=2", driver_cuda: 11, sm: [70, 89], needs: nvidia-cuda-nvcc-cu11==11.8.89}
