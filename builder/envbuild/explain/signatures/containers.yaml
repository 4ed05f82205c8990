# Docker, the NVIDIA Container Toolkit, apt and the network. The fields are described in docs/development.md.
- cause: no-container-runtime
  match:
    - could not select device driver
    - Unknown runtime specified nvidia
    - "unknown or invalid runtime name: nvidia"
    - unresolvable CDI devices
    - no known GPU vendor found
    - "nvidia-container-runtime{...}executable file not found"
    - "nvidia-container-runtime: no such file"
  says: The engine cannot pass GPUs to a container, since the NVIDIA Container Toolkit is not installed or not set up.
  fix: Install it, run `sudo nvidia-ctk runtime configure` (for CDI, `sudo nvidia-ctk cdi generate`), and restart the engine.
  example: 'Error response from daemon: could not select device driver "nvidia" with capabilities: [[gpu]]'
  source: Docker Engine 20.10
- cause: no-container-runtime
  match: ["initialization error: load library failed: libnvidia-ml", "WSL environment detected but no adapters were found"]
  says: The engine cannot see the driver. It runs in a snap or in Docker Desktop's virtual machine, or there is no driver.
  fix: Check `nvidia-smi` on the machine, and use the distribution's own Docker Engine.
  example: "nvidia-container-cli: initialization error: load library failed: libnvidia-ml.so.1"
  source: NVIDIA/libnvidia-container, which prints it
- cause: no-container-runtime
  match: ["Failed to initialize NVML: Unknown Error"]
  level: likely
  says: The container lost its GPUs, as happens when systemd reloads.
  fix: Restart the container. Requesting GPUs through CDI prevents it.
  example: "Failed to initialize NVML: Unknown Error"
  source: nvidia-smi, which prints it
- cause: base-image-gone
  match:
    - "manifest for {...}not found"
    - manifest unknown
    - "failed to resolve source metadata for{...}: not found"
    - "nvidia/cuda{...}: not found"
    - "failed to resolve reference{...}: not found"
  says: The registry has no such tag. NVIDIA deletes old nvidia/cuda tags.
  fix: "`envbuild build PROFILE --cuda-from conda` needs no NVIDIA image, and `--base-image` names another."
  example: "manifest for nvidia/cuda:11.0-base not found: manifest unknown"
  source: Docker Engine 20.10; DecaYale/RNNPose issue 30
- cause: apt-key
  match: [NO_PUBKEY, is no longer signed, "InRelease' is not signed", EXPKEYSIG, Conflicting values set for option Signed-By]
  says: apt cannot verify a repository. NVIDIA changed its key in April 2022, and older images still have the old one.
  fix: "envbuild's images turn that source off. In a Dockerfile: `RUN rm -f /etc/apt/sources.list.d/{cuda,nvidia-ml}.list`, in bash."
  example: "the public key is not available: NO_PUBKEY A4B469963BF863CC"
  source: apt 2.6; pytorch/builder issue 1025
- cause: package-missing
  match: ["Unable to locate package {name}", "Package '{name}' has no installation candidate"]
  says: The base image's Linux distribution has no apt package named {name}.
  fix: Check the names under `apt` against that distribution.
  example: "E: Package 'libgl1-mesa-glx' has no installation candidate"
  source: apt 2.6
- cause: no-engine
  match: [Cannot connect to the Docker daemon, permission denied while trying to connect to the docker]
  says: The Docker engine is not running, or you may not use its socket.
  fix: "Run `envbuild doctor` to find out which."
  example: "Cannot connect to the Docker daemon at unix:///var/run/docker.sock."
  source: Docker Engine 20.10
- cause: wrong-platform
  match: [exec format error, no matching manifest for, "compiled to use AVX instructions, but these aren't available", "was built using AVX instructions, which your CPU"]
  says: The program is for another processor than this one.
  fix: Run it on an x86-64 machine with AVX; build with `--platform linux/amd64`.
  example: "exec /bin/sh: exec format error"
  source: Docker Engine 20.10
- cause: disk-full
  match: ["/build-temp-{...}no space left on device", "/rootfs-{...}no space left on device"]
  says: The folder in which Apptainer or Singularity unpacks an image is full.
  fix: Name a folder with more space in APPTAINER_TMPDIR or SINGULARITY_TMPDIR, or with envbuild's --scratch-dir.
  example: "FATAL: while unpacking: write /tmp/build-temp-1/rootfs/lib/libm.so: no space left on device"
  source: Apptainer and SingularityCE, which print it
- cause: disk-full
  level: likely
  match: [No space left on device]
  says: A disk is full.
  fix: "`docker system df` shows what Docker uses, and `df -h` shows which disk is full."
  example: "OSError: [Errno 28] No space left on device"
  source: the C library's text for ENOSPC
- cause: network
  match: [CERTIFICATE_VERIFY_FAILED, "invalid peer certificate", certificate signed by unknown authority, SSL certificate problem, SSL peer certificate, Certificate verification failed]
  says: A server's certificate is not trusted, as happens behind a proxy that inspects traffic.
  fix: Pass that proxy's certificates with `--ca-bundle`.
  example: "invalid peer certificate: UnknownIssuer"
  source: pypa/pip, uv and Docker Engine 20.10
- cause: network
  match: [Could not resolve host, Couldn't resolve host, Temporary failure resolving, Temporary failure in name resolution, dns error, Network is unreachable, network bridge not found]
  says: The network cannot be reached.
  fix: For a build, try `--build-network host`, or set `--proxy` or a mirror.
  example: "Temporary failure in name resolution"
  source: curl, apt and uv
- cause: network
  match: ["HTTP status server error ({number}", "cause: operation timed out", Failed to download distribution due to network timeout]
  says: A package index failed, or stopped answering.
  fix: Run the command again; finished layers are kept. If it goes on failing, name a mirror with `--index-url`.
  example: "cause: HTTP status server error (503 Service Unavailable) for url (https://wheels.example.org/)"
  source: uv
- cause: network
  match: [is missing an upload date]
  says: The package index gives no upload times, so uv ignores its files when it resolves as of a date.
  fix: Name a mirror that serves `upload-time` in the JSON API (PEP 700) with `--index-url`.
  example: "warning: `wheel-0.42.0-py3-none-any.whl` is missing an upload date, but user provided: 2024-01-31T23:59:59Z"
  source: uv
- cause: network
  match: [toomanyrequests, reached your pull rate limit]
  says: Docker Hub limits pulls from this address.
  fix: Run `docker login`, or name a mirror with `--base-mirror`.
  example: "toomanyrequests: You have reached your pull rate limit."
  source: Docker Engine 20.10
- cause: patch-failed
  match: ["Patch {number} failed: envbuild.patch does not apply"]
  says: Lines that envbuild.patch ports have changed since it was written.
  fix: Delete envbuild.patch and its entry under `patches`. Then run `envbuild fix`, which ports what still fails.
  example: "Patch 1 failed: envbuild.patch does not apply in /src:"
  source: envbuild dockerfiles/scripts/apply_patches.py
- cause: patch-failed
  match: ["Patch {number} failed"]
  unless: [envbuild.patch does not apply]
  says: A patch in the profile does not match the code.
  fix: Correct the patch in the profile, or pin the revision that it was made for.
  example: Patch 2 failed
  source: envbuild dockerfiles/scripts/apply_patches.py
- cause: login-needed
  match: [lack of valid authentication credentials, "401 Unauthorized", "HTTP error 401 while getting"]
  says: A server refused the request because it needs a login.
  fix: Put it in ~/.netrc, and build with `--builder buildx`, which passes it on as a secret.
  example: "An index URL could not be queried due to a lack of valid authentication credentials (401 Unauthorized)."
  source: uv
- cause: base-image-gone
  match: [does not have a Release file, no longer has a Release file]
  says: The base image's distribution has reached its end of life, and its package archive has moved.
  fix: "Use a current base image: `{init}` chooses one."
  example: "E: The repository 'http://archive.example.org buster Release' does not have a Release file."
  source: apt, which prints it
- cause: gpu-not-visible
  level: likely
  match: ["nvidia-container-cli: initialization error: cuda error", "cuInit(0) failed"]
  says: The driver does not let CUDA start, in or for this container.
  fix: Try CUDA on the host. If it fails there too, reboot or reinstall the driver; otherwise change the container toolkit's version.
  example: "nvidia-container-cli: initialization error: cuda error: unknown error"
  source: nvidia-container-cli, which prints it
- cause: shared-memory
  level: symptom
  match: ["NCCL error{...}unhandled system error", "ncclSystemError: System call", "NCCL error{...}internal error", "ncclInternalError: Internal check failed"]
  says: NCCL failed with a system or internal error.
  detail: In a container, the usual reasons are too little shared memory, or nodes that cannot reach each other.
  fix: Set NCCL_DEBUG=INFO to see which. Try `--ipc=host`, and between nodes `--network=host` and NCCL_SOCKET_IFNAME.
  example: "RuntimeError: NCCL Error 2: unhandled system error"
  source: torch, which raises it
