# The operating system's packages for libraries, headers and programs. docs/development.md describes the fields.
sources:
  libraries: the file lists of Debian 12, but for metapackages such as ffmpeg; that Ubuntu has the same names is unverified
  dated: the sonames of each project's releases; which distributions have the apt package is unverified
  cuda_wheels: the names of NVIDIA's wheels
  headers: the same
  programs: the package names of Debian 12
libraries:
  {libGL: libgl1, libEGL: libegl1, libGLU: libglu1-mesa, libOSMesa: libosmesa6, libglib-2.0: libglib2.0-0, libgthread-2.0: libglib2.0-0,
   libgobject-2.0: libglib2.0-0, libSM: libsm6, libICE: libice6, libX11: libx11-6, libXext: libxext6, libXrender: libxrender1,
   libxcb: libxcb1, libgomp: libgomp1, libsndfile: libsndfile1, libz: zlib1g, libnuma: libnuma1, libibverbs: libibverbs1,
   libusb-1.0: libusb-1.0-0, libOpenGL: libopengl0, libGLX: libglx0, libGLESv2: libgles2, libglfw: libglfw3, libvulkan: libvulkan1,
   libXi: libxi6, libXt: libxt6, libXrandr: libxrandr2, libXcursor: libxcursor1, libXinerama: libxinerama1, libXfixes: libxfixes3,
   libXxf86vm: libxxf86vm1, libX11-xcb: libx11-xcb1, libxkbcommon: libxkbcommon0, libxkbcommon-x11: libxkbcommon-x11-0,
   libxcb-xinerama: libxcb-xinerama0, libxcb-cursor: libxcb-cursor0, libfontconfig: libfontconfig1, libfreetype: libfreetype6,
   libdbus-1: libdbus-1-3, libcairo: libcairo2, libgtk-3: libgtk-3-0, libexpat: libexpat1, libpng16: libpng16-16,
   libportaudio: libportaudio2, libsox: libsox-dev, libespeak-ng: libespeak-ng1, libSDL2-2.0: libsdl2-2.0-0,
   libopenblas: libopenblas-dev, libblas: libblas3, liblapack: liblapack3, libomp: libomp-dev, libatomic: libatomic1,
   libmpi: libopenmpi-dev, librdmacm: librdmacm1, libaio: libaio-dev, libOpenCL: ocl-icd-libopencl1, libturbojpeg: libturbojpeg0-dev,
   libbz2: libbz2-1.0, liblzma: liblzma5, libsqlite3: libsqlite3-0, libxml2: libxml2, libcurl: libcurl4, libmagic: libmagic1,
   libopenslide: libopenslide0, libzbar: libzbar0, libspatialindex_c: libspatialindex-dev, libgeos_c: libgeos-dev,
   libavutil: ffmpeg, libavcodec: ffmpeg, libavformat: ffmpeg, libavdevice: ffmpeg, libavfilter: ffmpeg, libswscale: ffmpeg,
   libswresample: ffmpeg}
# A Linux distribution has only one version of each of these libraries.
dated:
  libssl.so.1.1: {apt: libssl1.1, glibc: [2.27, 2.31], conda: openssl=1.1}
  libcrypto.so.1.1: {apt: libssl1.1, glibc: [2.27, 2.31], conda: openssl=1.1}
  libssl.so.3: {apt: libssl3, glibc: [2.35, 99], conda: openssl=3}
  libffi.so.6: {apt: libffi6, glibc: [2.27, 2.28], conda: libffi=3.2}
  libffi.so.7: {apt: libffi7, glibc: [2.31, 2.35], conda: libffi=3.3}
  libffi.so.8: {apt: libffi8, glibc: [2.35, 99], conda: libffi=3.4}
  libtiff.so.5: {apt: libtiff5, glibc: [2.27, 2.35], conda: libtiff=4.4}
  libtiff.so.6: {apt: libtiff6, glibc: [2.36, 99], conda: libtiff}
  libtinfo.so.5: {apt: libtinfo5, glibc: [2.27, 2.36]}
  libgfortran.so.3: {apt: libgfortran3, glibc: [2.27, 2.27], conda: libgfortran=3}
  libgfortran.so.4: {apt: libgfortran4, glibc: [2.27, 2.27], conda: libgfortran4}
  libgfortran.so.5: {apt: libgfortran5, conda: libgfortran5}
  libjpeg.so.8: {conda: libjpeg-turbo}
  libjpeg.so.9: {conda: jpeg=9}
  libopenh264.so.5: {conda: openh264=2.1.0}
  libpython3.7m.so.1.0: {conda: python=3.7}
  libpython3.8.so.1.0: {conda: python=3.8}
  libmkl_intel_lp64.so.1: {conda: mkl=2021}
  libmkl_intel_lp64.so.2: {conda: mkl=2024.0}
# CUDA's libraries whose version does not follow the toolkit's.
cuda_wheels: {nccl: "nvidia-nccl-cu{cuda}", cusparseLt: "nvidia-cusparselt-cu{cuda}", nvshmem_host: "nvidia-nvshmem-cu{cuda}"}
# A name that ends in / stands for every header in that folder.
headers:
  {Python.h: python3-dev, GL/osmesa.h: libosmesa6-dev, GL/glew.h: libglew-dev, GL/gl.h: libgl-dev, GL/glu.h: libglu1-mesa-dev,
   EGL/: libegl-dev, GLFW/: libglfw3-dev, glm/: libglm-dev, X11/Xlib.h: libx11-dev, mpi.h: libopenmpi-dev, omp.h: libomp-dev,
   zlib.h: zlib1g-dev, bzlib.h: libbz2-dev, ffi.h: libffi-dev, openssl/: libssl-dev, jpeglib.h: libjpeg-dev, png.h: libpng-dev,
   hdf5.h: libhdf5-dev, portaudio.h: portaudio19-dev, sndfile.h: libsndfile1-dev, libaio.h: libaio-dev, numa.h: libnuma-dev,
   cblas.h: libopenblas-dev, Eigen/: libeigen3-dev, eigen3/: libeigen3-dev, boost/: libboost-dev, opencv2/: libopencv-dev,
   google/dense_hash_map: libsparsehash-dev, sparsehash/: libsparsehash-dev, gmp.h: libgmp-dev, CGAL/: libcgal-dev,
   libavformat/: libavformat-dev, libavcodec/: libavcodec-dev, graphviz/: libgraphviz-dev, SDL2/: libsdl2-dev,
   infiniband/: libibverbs-dev, cairo.h: libcairo2-dev, ft2build.h: libfreetype-dev, yaml.h: libyaml-dev, crypt.h: libcrypt-dev,
   pybind11/: pybind11-dev, linux/input.h: linux-libc-dev, stdio.h: libc6-dev, stdlib.h: libc6-dev}
programs:
  {gcc: build-essential, g++: build-essential, cc: build-essential, c++: build-essential, make: build-essential,
   x86_64-linux-gnu-gcc: build-essential, cmake: cmake, ninja: ninja-build, swig: swig, patchelf: patchelf, pkg-config: pkg-config,
   gfortran: gfortran, git: git, git-lfs: git-lfs, ffmpeg: ffmpeg, ffprobe: ffmpeg, sox: sox, espeak: espeak, espeak-ng: espeak-ng,
   Xvfb: xvfb, xvfb-run: xvfb, dot: graphviz, java: default-jre-headless, wget: wget, curl: curl, unzip: unzip, colmap: colmap,
   mpirun: openmpi-bin, mpicc: libopenmpi-dev, protoc: protobuf-compiler, tesseract: tesseract-ocr, pdsh: pdsh}
