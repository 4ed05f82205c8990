# Libraries of the operating system. The fields are described in docs/catalog.md.
sources:
  libraries: the file lists of Debian 12 and Ubuntu 22.04
libraries:
  {libGL: libgl1, libEGL: libegl1, libGLU: libglu1-mesa, libOSMesa: libosmesa6, libglib-2.0: libglib2.0-0, libgthread-2.0: libglib2.0-0,
   libSM: libsm6, libICE: libice6, libX11: libx11-6, libXext: libxext6, libXrender: libxrender1, libxcb: libxcb1, libgomp: libgomp1,
   libsndfile: libsndfile1, libz: zlib1g, libnuma: libnuma1, libibverbs: libibverbs1, libusb-1.0: libusb-1.0-0}
