# GPU models by compute capability. Names are as nvidia-smi prints them, without "NVIDIA" and "Laptop GPU".
sources:
  architectures: NVIDIA's data-center driver documentation; each first driver from Volta on is that of the first toolkit to target it
  on_arm: the products' names, in which G stands for NVIDIA's Grace processor; Amazon offers the T4G only with its Graviton
  computers: NVIDIA's names for them
  other_makers: the vendors' and products' names
  models: developer.nvidia.com/cuda-gpus and /cuda-legacy-gpus; from Turing on, the names and PCI ids in NVIDIA/open-gpu-kernel-modules 595.45.04
# first_driver and last_driver are driver branches.
architectures:
  - {name: Fermi, capability: 2.0, last_driver: 390, unverified: [last_driver]}
  - {name: Kepler, capability: 3.0, last_driver: 470}
  - {name: Maxwell, capability: 5.0, last_driver: 580}
  - {name: Pascal, capability: 6.0, first_driver: 361, last_driver: 580, unverified: [first_driver], example: P100}
  - {name: Volta, capability: 7.0, first_driver: 384, last_driver: 580, example: V100}
  - {name: Turing, capability: 7.5, first_driver: 410, example: T4}
  - {name: Ampere, capability: 8.0, first_driver: 450, example: A100}
  - {name: Ampere, capability: 8.6, first_driver: 455, example: RTX 3090}
  - {name: Ada, capability: 8.9, first_driver: 520, example: RTX 4090}
  - {name: Hopper, capability: 9.0, first_driver: 520, example: H100}
  - {name: Blackwell, capability: 10.0, first_driver: 570, example: B200}
  - {name: Blackwell, capability: 10.3, first_driver: 575}
  - {name: Blackwell, capability: 12.0, first_driver: 570, example: RTX 5090}
  - {name: Blackwell, capability: 12.1, first_driver: 575}
# These come only with Arm processors.
on_arm: [GH200, GB200, GB300, GB10, T4G]
# Computers that people name in place of their GPU.
computers: {DGX Spark: GB10, Grace Hopper: GH200}
# Patterns for names that resemble NVIDIA's, such as Apple M4 or Arc A40.
other_makers: [apple, mac(book)?, 'm\d (pro|max|ultra)', amd, radeon, instinct, intel, arc, gaudi, tpu, ascend]
# kind decides whether a container may use a newer CUDA than the driver (forward compatibility).
models:
  - capability: 2.0
    kind: datacenter
    unverified: [capability]
    names: [Tesla C2050, Tesla C2070, Tesla C2075, Tesla M2050, Tesla M2070, Tesla M2090]
  - capability: 2.0
    kind: geforce
    unverified: [capability]
    names: [GeForce GTX 480, GeForce GTX 570, GeForce GTX 580]
  - capability: 2.1
    kind: geforce
    unverified: [capability]
    names: [GeForce 820M, GeForce GT 540M, GeForce GT 610, GeForce GT 630M, GeForce GTX 460,
      GeForce GTX 550 Ti, GeForce GTX 560]
  - capability: 3.0
    kind: datacenter
    names: [Tesla K10]
  - capability: 3.0
    kind: workstation
    names: [Quadro K4000, Quadro K4200, Quadro K5000]
  - capability: 3.0
    kind: datacenter
    unverified: [capability]
    names: [GRID K520]
  - capability: 3.0
    kind: geforce
    unverified: [capability]
    names: [GeForce GT 650M, GeForce GT 750M, GeForce GTX 650, GeForce GTX 660, GeForce GTX 670,
      GeForce GTX 680, GeForce GTX 690, GeForce GTX 760, GeForce GTX 770, GeForce GTX 770M,
      GeForce GTX 780M]
  - capability: 3.0
    kind: workstation
    unverified: [capability]
    names: [Quadro K1000M, Quadro K1100M, Quadro K2000, Quadro K2000M, Quadro K2100M, Quadro K600]
  - capability: 3.5
    kind: datacenter
    names: [Tesla K20c, Tesla K20m, Tesla K40c, Tesla K40m]
  - capability: 3.5
    kind: geforce
    names: [GeForce GTX 780, GeForce GTX 780 Ti, GeForce GTX TITAN, GeForce GTX TITAN Black,
      GeForce GTX TITAN Z]
  - capability: 3.5
    kind: workstation
    names: [Quadro K6000]
  - capability: 3.5
    kind: datacenter
    unverified: [capability]
    names: [Tesla K20, Tesla K20Xm, Tesla K40]
  - capability: 3.5
    kind: geforce
    unverified: [capability]
    names: [GeForce 920M, GeForce GT 710, GeForce GT 720, GeForce GT 730]
  - capability: 3.5
    kind: workstation
    unverified: [capability]
    names: [Quadro K5200]
  - capability: 3.7
    kind: datacenter
    names: [Tesla K80]
  - capability: 5.0
    kind: geforce
    names: [GeForce GTX 750, GeForce GTX 750 Ti]
  - capability: 5.0
    kind: workstation
    names: [Quadro K1200, Quadro K2200, Quadro K620]
  - capability: 5.0
    kind: datacenter
    unverified: [capability]
    names: [Tesla M10]
  - capability: 5.0
    kind: geforce
    unverified: [capability]
    names: [GeForce 840M, GeForce 930M, GeForce 930MX, GeForce 940M, GeForce 940MX, GeForce GTX 745,
      GeForce GTX 850M, GeForce GTX 950M, GeForce GTX 960M, GeForce MX110, GeForce MX130]
  - capability: 5.0
    kind: workstation
    unverified: [capability]
    names: [Quadro M1000M, Quadro M1200, Quadro M2000M]
  - capability: 5.2
    kind: datacenter
    names: [Tesla M40, Tesla M60]
  - capability: 5.2
    kind: geforce
    names: [GeForce GTX 960, GeForce GTX 970, GeForce GTX 980, GeForce GTX 980 Ti, GeForce GTX TITAN X]
  - capability: 5.2
    kind: workstation
    names: [Quadro M4000, Quadro M6000]
  - capability: 5.2
    kind: datacenter
    unverified: [capability]
    names: [Tesla M4, Tesla M6]
  - capability: 5.2
    kind: geforce
    unverified: [capability]
    names: [GeForce GTX 950, GeForce GTX 965M, GeForce GTX 970M, GeForce GTX 980M]
  - capability: 5.2
    kind: workstation
    unverified: [capability]
    names: [Quadro M2000, Quadro M2200, Quadro M5000]
  - capability: 6.0
    kind: datacenter
    names: [Tesla P100-PCIE-16GB, Tesla P100-SXM2-16GB]
  - capability: 6.0
    kind: workstation
    names: [Quadro GP100]
  - capability: 6.1
    kind: datacenter
    names: [Tesla P4, Tesla P40]
  - capability: 6.1
    kind: geforce
    names: [GeForce GTX 1050, GeForce GTX 1050 Ti, GeForce GTX 1060 6GB, GeForce GTX 1070,
      GeForce GTX 1070 Ti, GeForce GTX 1080, GeForce GTX 1080 Ti, TITAN X (Pascal), TITAN Xp]
  - capability: 6.1
    kind: workstation
    names: [Quadro P4000, Quadro P5000, Quadro P6000]
  - capability: 6.1
    kind: datacenter
    unverified: [capability]
    names: [Tesla P6]
  - capability: 6.1
    kind: geforce
    unverified: [capability]
    names: [GeForce GT 1030, GeForce MX150, GeForce MX230, GeForce MX250, GeForce MX330, GeForce MX350]
  - capability: 6.1
    kind: workstation
    unverified: [capability]
    names: [Quadro P1000, Quadro P2000, Quadro P2200, Quadro P3200, Quadro P400, Quadro P520, Quadro P600,
      Quadro P620]
  - capability: 7.0
    kind: datacenter
    names: [Tesla V100-PCIE-16GB, Tesla V100-PCIE-32GB, Tesla V100-SXM2-16GB, Tesla V100-SXM2-32GB]
  - capability: 7.0
    kind: geforce
    names: [TITAN V]
  - capability: 7.0
    kind: workstation
    names: [Quadro GV100]
  - capability: 7.0
    kind: datacenter
    unverified: [capability]
    names: [Tesla V100S-PCIE-32GB]
  - capability: 7.5
    kind: datacenter
    names: [DGX Display, Tesla T4, T4G]
  - capability: 7.5
    kind: geforce
    names: [GeForce GTX 1630, GeForce GTX 1650, GeForce GTX 1650 SUPER, GeForce GTX 1650 Ti,
      GeForce GTX 1660, GeForce GTX 1660 SUPER, GeForce GTX 1660 Ti, GeForce MX450, GeForce MX550,
      GeForce RTX 2060, GeForce RTX 2060 SUPER, GeForce RTX 2070, GeForce RTX 2070 SUPER, GeForce RTX 2080,
      GeForce RTX 2080 SUPER, GeForce RTX 2080 Ti, TITAN RTX]
  - capability: 7.5
    kind: workstation
    names: [Quadro RTX 3000, Quadro RTX 4000, Quadro RTX 5000, Quadro RTX 6000, Quadro RTX 8000,
      Quadro T1000, Quadro T2000, T1000, T1000 8GB, T1200, T400, T400 4GB, T400E, T500, T550, T600]
  - capability: 8.0
    kind: datacenter
    names: [A100 80GB PCIe, A100-PCIE-40GB, A100-SXM-64GB, A100-SXM4-40GB, A100-SXM4-80GB, A30,
      A800 40GB Active, A800 80GB PCIe, A800 80GB PCIe LC, A800-SXM4-40GB, A800-SXM4-80GB, AX800]
  - capability: 8.6
    kind: datacenter
    names: [A10, A10G, A10M, A16, A2, A40]
  - capability: 8.6
    kind: geforce
    names: [GeForce MX570, GeForce MX570 A, GeForce RTX 2050, GeForce RTX 3050, GeForce RTX 3050 4GB,
      GeForce RTX 3050 6GB, GeForce RTX 3050 OEM, GeForce RTX 3050 Ti, GeForce RTX 3050Ti, GeForce RTX 3060,
      GeForce RTX 3060 Ti, GeForce RTX 3070, GeForce RTX 3070 Ti, GeForce RTX 3080, GeForce RTX 3080 Ti,
      GeForce RTX 3090, GeForce RTX 3090 Ti]
  - capability: 8.6
    kind: workstation
    names: [RTX A1000, RTX A1000 6GB, RTX A2000, RTX A2000 12GB, RTX A2000 8GB, RTX A3000, RTX A3000 12GB,
      RTX A400, RTX A4000, RTX A4000H, RTX A4500, RTX A500, RTX A5000, RTX A5500, RTX A6000]
  - capability: 8.9
    kind: datacenter
    names: [L2, L20, L4, L40, L40S]
  - capability: 8.9
    kind: geforce
    names: [GeForce RTX 4050, GeForce RTX 4060, GeForce RTX 4060 Ti, GeForce RTX 4070,
      GeForce RTX 4070 SUPER, GeForce RTX 4070 Ti, GeForce RTX 4070 Ti SUPER, GeForce RTX 4080,
      GeForce RTX 4080 SUPER, GeForce RTX 4090, GeForce RTX 4090 D]
  - capability: 8.9
    kind: workstation
    names: [RTX 1000 Ada Generation, RTX 2000 Ada Generation, RTX 2000E Ada Generation,
      RTX 3000 Ada Generation, RTX 3500 Ada Generation, RTX 4000 Ada Generation,
      RTX 4000 SFF Ada Generation, RTX 4500 Ada Generation, RTX 500 Ada Generation, RTX 5000 Ada Generation,
      RTX 5880 Ada Generation, RTX 6000 Ada Generation]
  - capability: 9.0
    kind: datacenter
    names: [GH200 120GB, GH200 144G HBM3e, GH200 480GB, H100, H100 80GB HBM3, H100 NVL, H100 PCIe, H20,
      H20 NVL16, H20-3e, H200, H200 NVL, H800, H800 NVL, H800 PCIe]
  - capability: 10.0
    kind: datacenter
    names: [B200, GB200]
  - capability: 10.3
    kind: datacenter
    names: [B300 SXM6 AC, GB300]
  - capability: 12.0
    kind: datacenter
    names: [RTX PRO 6000 Blackwell Server Edition]
  - capability: 12.0
    kind: geforce
    names: [GeForce RTX 5050, GeForce RTX 5060, GeForce RTX 5060 Ti, GeForce RTX 5070, GeForce RTX 5070 Ti,
      GeForce RTX 5080, GeForce RTX 5090, GeForce RTX 5090 D, GeForce RTX 5090 D v2]
  - capability: 12.0
    kind: workstation
    names: [RTX 6000D, RTX PRO 1000 Blackwell Generation, RTX PRO 2000 Blackwell,
      RTX PRO 2000 Blackwell Generation, RTX PRO 3000 Blackwell Generation, RTX PRO 4000 Blackwell,
      RTX PRO 4000 Blackwell Generation, RTX PRO 4000 Blackwell SFF Edition, RTX PRO 4500 Blackwell,
      RTX PRO 500 Blackwell Generation, RTX PRO 5000 72GB Blackwell, RTX PRO 5000 Blackwell,
      RTX PRO 5000 Blackwell Generation, RTX PRO 6000 Blackwell Max-Q Workstation Edition,
      RTX PRO 6000 Blackwell Workstation Edition]
  - capability: 12.1
    kind: workstation
    names: [GB10]
