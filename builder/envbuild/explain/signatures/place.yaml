# The system that a program runs on: its display, its memory and its limits. The fields are described in docs/development.md.
- cause: system-library-missing
  decide: display
  match:
    - Cannot connect to "None"
    - NoSuchDisplayException
    - Failed to initialize Pyglet window
    - The DISPLAY environment variable is missing
    - "X11: Failed to open display"
    - "gladLoadGL error"
    - an OpenGL platform library has not been loaded into this process
    - Failed to initialize GLFW
    - Failed to initialize OpenGL
    - "GLEW initalization error"
    - could not connect to display
    - cannot connect to X server
    - Could not load the Qt platform plugin "xcb"
    - no display name and no $DISPLAY
    - couldn't connect to display
    - No available video device
    - Major opcode of failed request
    - extension "GLX" missing on display
    - Failed to find a suitable GLXFBConfig
    - "GLEW initialization error"
    - "XOpenDisplay: cannot open display"
  says: The program needs a display, but there is no X server here.
  fix: Or run it under a virtual display, with `xvfb-run -a` from the apt package xvfb.
  example: 'pyglet.canvas.xlib.NoSuchDisplayException: Cannot connect to "None"'
  source: pyglet, GLFW, MuJoCo, Qt, Tk and SDL, which print it
- cause: system-library-missing
  match: [Unable to load EGL library, "has no attribute 'eglQueryString'", Cannot initialize a headless EGL display, Cannot initialize a EGL device display]
  says: Rendering without a display needs EGL, and its library or the driver's part of it is missing.
  remedies: [add-apt: libegl1 libgl1, env.NVIDIA_DRIVER_CAPABILITIES: all]
  fix: Without a GPU, install libosmesa6, and set MUJOCO_GL or PYOPENGL_PLATFORM to osmesa.
  example: "ImportError: ('Unable to load EGL library', 'EGL: cannot open shared object file')"
  source: PyOpenGL, MuJoCo and dm_control, which raise it
- cause: system-library-missing
  match: [Unable to load OpenGL library, "has no attribute 'glGetError'", Library "GLU" not found, Library "GL" not found]
  says: OpenGL's libraries are missing.
  remedies: [add-apt: libgl1 libglu1-mesa libosmesa6-dev]
  example: "ImportError: ('Unable to load OpenGL library', 'OSMesa: cannot open shared object file')"
  source: PyOpenGL and pyglet, which raise it
- cause: out-of-memory
  match:
    - oom-kill event
    - oom_kill event
    - OOMKilled
    - Exceeded job memory limit
    - Exceeded step memory limit
    - TERM_MEMLIMIT
    - "PBS: job killed: {...}mem"
    - "srun: error: {...}Out Of Memory"
    - "is killed by signal: Killed"
    - "DefaultCPUAllocator: can't allocate memory"
    - "returned a non-zero code: 137"
    - "Out of memory: Killed process"
  says: The machine's or the job's own memory ran out, not the GPU's.
  fix: Ask for more, with Slurm's `--mem` or Docker's `--memory`, or lower num_workers.
  example: "slurmstepd: error: Detected 1 oom-kill event(s) in step 42.batch cgroup."
  source: the wheel of torch 2.10.0; Docker Engine 20.10; Slurm
- cause: out-of-memory
  level: likely
  match: ["exitcode: -9", "exits with return code = -9", "Signal 9 (SIGKILL) received", "Signals.SIGKILL: 9"]
  says: A process was killed from outside, most often because the machine's or the job's own memory ran out.
  fix: Ask for more RAM, with Slurm's `--mem` or Docker's `--memory`. `dmesg` shows whether that was the cause.
  example: "ERROR:torch.distributed.elastic.multiprocessing.api:failed (exitcode: -9) local_rank: 0"
  source: torchrun and DeepSpeed, which print it
- cause: out-of-memory
  match: ["Call to ibv_reg_mr{...}failed", "Call to ibv_create_{name} failed with error Cannot allocate", "RLIMIT_MEMLOCK is"]
  says: InfiniBand could not lock memory, since the limit on locked memory is too low.
  fix: Run `ulimit -l unlimited` first, or `docker run --ulimit memlock=-1`. NCCL_IB_DISABLE=1 turns InfiniBand off.
  example: "NCCL WARN Call to ibv_reg_mr failed with error Cannot allocate memory"
  source: NCCL and libibverbs, which print it
- cause: resource-limit
  match: [Too many open files, received 0 items of ancdata]
  says: The process reached its limit on open files. Data loaders hold one for each tensor that they share.
  fix: >-
    Run `ulimit -n 65536` first, or `docker run --ulimit nofile=65536`; or call
    `torch.multiprocessing.set_sharing_strategy("file_system")`.
  example: "OSError: [Errno 24] Too many open files"
  source: the C library's text for EMFILE; Python's multiprocessing
- cause: resource-limit
  match: ["pthread_create failed for thread", "can't start new thread", "libgomp: Thread creation failed", TERM_THREADLIMIT]
  says: The process may not start more threads.
  remedies: [env.OMP_NUM_THREADS: "1"]
  fix: Or raise `ulimit -u`. Docker before 20.10.10 refuses all threads to a recent glibc, and needs an update.
  example: "OpenBLAS blas_thread_init: pthread_create failed for thread 1 of 64: Resource temporarily unavailable"
  source: OpenBLAS, Python and libgomp, which print it
- cause: shared-memory
  match:
    - out of shared memory
    - insufficient shared memory (shm)
    - "is killed by signal: Bus error"
    - unable to write to file </torch_
    - unable to allocate shared memory
    - Error while creating shared memory segment
    - failed to extend /dev/shm
  says: /dev/shm is full. Docker gives a container 64 MB of it, and data loaders pass their batches through it.
  fix: "`envbuild run` sets it. With `docker run`, pass `--shm-size 8g` or `--ipc=host`."
  example: "RuntimeError: unable to write to file </torch_612_3310>: No space left on device (28)"
  source: the wheel of torch 2.10.0
- cause: driver-mismatch
  match: ["doesn't support faster communication broadband via P2P", "doesn't support faster communication via P2P", peer access is not supported between these two devices]
  says: NCCL tried peer-to-peer access, which these GPUs do not support.
  remedies: [env.NCCL_P2P_DISABLE: "1"]
  fix: Accelerate needs NCCL_IB_DISABLE=1 as well.
  example: "NCCL WARN Cuda failure 'peer access is not supported between these two devices'"
  source: the CUDA runtime's error 217; Accelerate
- cause: wrong-platform
  level: symptom
  match: ["Illegal instruction (core dumped)"]
  says: A compiled package uses instructions that this CPU lacks, most often AVX or AVX2.
  fix: "`python -X faulthandler` shows which import. Use conda-forge's build of it, or build it on this machine."
  example: "Illegal instruction (core dumped)"
  source: bash, which prints it
- cause: wrong-platform
  match: ["Distributed package doesn't have NCCL built in"]
  says: This PyTorch has no NCCL. Its builds for Windows, macOS and the CPU have none.
  fix: Pass backend="gloo" to init_process_group, or use a CUDA build on Linux.
  example: "RuntimeError: Distributed package doesn't have NCCL built in"
  source: torch, which raises it
- cause: system-library-missing
  match: [cannot allocate memory in static TLS block, cannot load any more object with static TLS]
  says: A library was loaded too late to get room for its thread-local data.
  fix: Import its package first, or name the library in LD_PRELOAD.
  example: "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"
  source: glibc's loader, which prints it
- cause: gpu-not-visible
  level: symptom
  match: ["_cpu{...}not implemented for 'Half'", Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False]
  says: Work that was meant for a GPU is running on the CPU.
  fix: If torch.cuda.is_available() is False, `envbuild doctor` shows why. To stay on the CPU, use float32 and map_location="cpu".
  example: "RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'"
  source: torch, which raises it
- cause: system-library-missing
  match: [Rebuild the library with Windows]
  says: This OpenCV is a headless build, and cannot open a window.
  fix: Uninstall opencv-python-headless, and reinstall opencv-python. Without a display, write the image with cv2.imwrite.
  example: "cv2.error: The function is not implemented. Rebuild the library with Windows, GTK+ 2.x or Cocoa support."
  source: OpenCV, which raises it
- cause: system-library-missing
  level: likely
  match: ["MESA-LOADER: failed to open", "libGL error: failed to load driver"]
  says: Mesa cannot load its driver. It is absent, or needs a newer libstdc++ than that of a conda environment.
  remedies: [add-apt: libgl1-mesa-dri, add-conda: libstdcxx-ng]
  fix: Or name the system's libstdc++.so.6 in LD_PRELOAD.
  example: "libGL error: MESA-LOADER: failed to open swrast"
  source: Mesa, which prints it
- cause: resource-limit
  match: ["Error: Address already in use", "server socket has failed to listen on any local network address"]
  says: Another process holds the port, often one left over from an earlier run.
  remedies: [env.MASTER_PORT: "29501"]
  fix: With a launcher, pass the port as --master_port.
  example: "RuntimeError: Address already in use"
  source: torch.distributed, which raises it
- cause: system-library-missing
  level: possible
  match: ["UnicodeDecodeError: 'ascii' codec can't", "UnicodeEncodeError: 'ascii' codec can't", "UnicodeDecodeError: 'gbk' codec can't", "UnicodeDecodeError: 'charmap' codec can't"]
  says: Text is read or written in the locale's encoding, which is not UTF-8 here.
  remedies: [env.PYTHONUTF8: "1", env.LANG: C.UTF-8]
  fix: Or pass encoding="utf-8" to open(); for a pickle of Python 2, pass encoding="latin1".
  example: "UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2 in position 3"
  source: Python, which raises it
