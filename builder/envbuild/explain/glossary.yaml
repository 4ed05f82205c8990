# What each cause means, by group. `envbuild explain CAUSE` prints an entry.
The GPU, the driver and CUDA:
  driver-too-old:
    meaning: The NVIDIA driver is older than the CUDA version that the program was built with.
    advice: Choose versions that fit with `envbuild suggest --gpu NAME --driver VERSION`, or upgrade the driver.
  driver-mismatch:
    meaning: The parts of the driver do not match each other, or a `libcuda` of another driver version was loaded.
    advice: Reboot if the driver was just updated. Otherwise remove folders such as /usr/local/cuda/compat from LD_LIBRARY_PATH.
  driver-not-loaded:
    meaning: The driver is installed, but its kernel module is not loaded.
    advice: Reboot. If that fails, reinstall the driver for the running kernel, and check that Secure Boot does not block it.
  gpu-too-old:
    meaning: The framework, or a library such as cuDNN, no longer has code for this GPU.
    advice: Use an older release or another build. `envbuild suggest --gpu NAME` lists those that fit.
  gpu-too-new:
    meaning: The framework or its CUDA predates this GPU. If it has PTX that the driver can compile, this is only a warning.
    advice: Use a newer release or a build for a newer CUDA. `envbuild suggest --gpu NAME` lists those that fit.
  gpu-lost:
    meaning: The GPU has failed, or the driver has lost contact with it.
    advice: Power-cycle the machine, and look for Xid errors in `dmesg`.
  gpu-busy:
    meaning: Another process has exclusive use of the GPU, or the GPU is in MIG mode with no instance.
    advice: See who uses it with `nvidia-smi`, and choose a free one with `envbuild run --gpus N`.
  gpu-not-visible:
    meaning: The framework has CUDA support, but sees no GPU.
    advice: Check CUDA_VISIBLE_DEVICES, the container's `--gpus` option and the scheduler's allocation.
  no-gpu:
    meaning: This machine has no usable NVIDIA GPU.
    advice: On a cluster, ask the scheduler for a GPU. To plan for another machine, pass its `nvidia-smi` output with `--smi`.
  no-kernel-image:
    meaning: Some code cannot run on the GPU, and the log does not show whether the GPU is too old or too new.
    advice: Run `envbuild explain` again with `--gpu`, `--driver` and `--framework NAME==VERSION`.
  cuda-mismatch:
    meaning: The framework was built for another CUDA version than a library, a compiler or an extension that it uses.
    advice: Run `unset LD_LIBRARY_PATH`, and look for other copies with `envbuild audit --path ENVIRONMENT`.
  cudnn-mismatch:
    meaning: The cuDNN that was loaded is not a version that the framework accepts.
    advice: Keep only one cuDNN. `envbuild audit --path ENVIRONMENT` lists the copies.
  compiler-missing:
    meaning: A compiler or one of its parts is missing, such as nvcc, ptxas, libdevice or gcc.
    advice: "Set `compilers: true` in the profile for CUDA's tools, or add `build-essential` to `apt` for gcc."
  compiler-too-new:
    meaning: The CUDA compiler is newer than the driver, which therefore cannot load the PTX that it writes.
    advice: Use a CUDA version that is no newer than the one that `nvidia-smi` shows, or upgrade the driver.
  cpu-only-build:
    meaning: The framework or an extension was built without CUDA support.
    advice: Install the CUDA build. `envbuild init --framework NAME --gpu NAME` writes a profile that has it.
  wrong-device:
    meaning: Work that was meant for the GPU runs on the CPU, or would do so beside another framework.
    advice: Look for code or a library release that moves arrays to the CPU. The finding names the release if it is known.
  wrong-platform:
    meaning: The program or image was built for another processor or operating system.
    advice: Choose the right one with `--platform`, or run it on a machine that has the instructions it needs.
Packages and libraries:
  abi-mismatch:
    meaning: Compiled code was built for another release of the framework, NumPy or Python.
    advice: Install the release that matches, or list the package under `extensions` to compile it again.
  api-removed:
    meaning: The code uses a name or a behaviour that the installed release has removed.
    advice: Add the finding's bound to `constraints`, or change the code. `envbuild fix --log FILE` tries the remedies.
  dependency-drift:
    meaning: Two packages, or a package and Python, are from different times and do not work together.
    advice: Add the finding's bound to `constraints`, or set `as_of` to the date on which the code was written.
  library-damaged:
    meaning: A shared library is corrupt, or cannot be loaded.
    advice: Reinstall the package that it belongs to.
  library-duplicated:
    meaning: A library is installed twice, so the wrong copy may be loaded.
    advice: Remove one copy. `envbuild audit --path ENVIRONMENT` lists them.
  library-missing:
    meaning: A CUDA library is not installed, or is not on the loader's path.
    advice: Install the package that the finding names, and check LD_LIBRARY_PATH.
  package-missing:
    meaning: A Python module or another package is not installed.
    advice: Run `envbuild add PACKAGE`. If the module is the repository's own, put its folder on PYTHONPATH.
  system-library-missing:
    meaning: A system library, a header, a program or a display is missing.
    advice: Add the package that the finding names with `envbuild add --apt PACKAGE`.
  wheel-unavailable:
    meaning: No build of this release is published for this Python and platform.
    advice: Set `python` to a version that the release supports, choose another release, or list its index under `indexes`.
Building:
  apt-key:
    meaning: apt cannot verify a repository, usually because its signing key has changed.
    advice: Use a newer base image, or remove that repository from /etc/apt/sources.list.d.
  base-image-gone:
    meaning: The base image's tag was deleted, or its distribution's package archive has moved.
    advice: Name another with `--base-image`, or build without an NVIDIA image by passing `--cuda-from conda`.
  build-failed:
    meaning: A package, an extension or a build step did not build.
    advice: Read the first error in the log. List a package that compiles against the framework under `extensions`.
  compiled-from-source:
    meaning: An extension has no usable prebuilt wheel, so it is compiled, which is slow.
    advice: Wait for the build, or choose versions for which the project publishes a wheel.
  disk-full:
    meaning: A disk ran out of space.
    advice: Free some space, for example with `envbuild prune`. For Apptainer, name a larger disk with `--scratch-dir`.
  hash-mismatch:
    meaning: A downloaded file differs from the one that the lock records.
    advice: Check the mirror. If the file was really replaced, run `envbuild lock --upgrade`.
  large-source:
    meaning: A large amount of data would be copied into the image.
    advice: Add the folder to the source's `exclude`, and mount it instead.
  lock-stale:
    meaning: The lock is missing, or the profile has changed since it was written.
    advice: Run `envbuild lock`, and commit the lock.
  login-needed:
    meaning: A server refused a request because it needs a login.
    advice: Put the login for a package index in ~/.netrc. For a registry, run `docker login`.
  network:
    meaning: A server could not be reached, failed, or has a certificate that is not trusted.
    advice: Try again. Behind a firewall, set `--proxy`, `--ca-bundle` or a mirror such as `--index-url`.
  no-engine:
    meaning: No container engine is installed and running, or you may not use it.
    advice: Run `envbuild doctor` to see what is missing. On a cluster, load the Apptainer module.
  patch-failed:
    meaning: A patch in the profile does not match the code.
    advice: Correct the entry under `patches`, or pin the revision that it was written for.
  secret-left-out:
    meaning: A file that looks like a secret was not copied into the image.
    advice: Mount it when you run the image. To copy it anyway, name it in the source's `include`.
The place where it runs:
  low-disk:
    meaning: Little disk space is left for images.
    advice: Free some space before you build, for example with `envbuild prune`.
  no-container-runtime:
    meaning: The container has no GPUs, because it was started without them or the engine cannot pass them in.
    advice: Start it with `envbuild run`. For Docker, install and configure the NVIDIA Container Toolkit.
  out-of-memory:
    meaning: The memory of the GPU, the machine or the job ran out.
    advice: Lower the batch size or the number of workers, or ask the scheduler for more memory.
  remote-engine:
    meaning: The container engine runs on another machine, whose GPUs are not the ones shown.
    advice: Pass that machine's `nvidia-smi` output with `--smi`.
  resource-limit:
    meaning: The process reached a limit, such as on open files or threads, or its port is in use.
    advice: Raise the limit with `ulimit` or `docker run --ulimit`, or choose another port.
  shared-memory:
    meaning: /dev/shm is too small for the data loaders or for NCCL.
    advice: Pass a larger `--shm-size` to `envbuild run` or `docker run`.
How a smoke check failed:
  check-failed:
    meaning: A check failed, and its log shows no known cause.
    advice: Read the check's log. `envbuild smoke --only NAME` runs that check again.
  compile-failed:
    meaning: "`torch.compile` or TorchScript fails. Training without them is not affected."
    advice: Train without compiling the model, or use a later release of PyTorch.
  crash:
    meaning: A check's process crashed or was killed by a signal.
    advice: Read the check's log, and look for mismatched libraries with `envbuild audit`.
  timeout:
    meaning: A check did not finish in time.
    advice: See in the log where it stopped. On a slow machine, raise `--time-limit`.
  wrong-result:
    meaning: A computation gave wrong numbers, or is known to do so on this GPU.
    advice: Do not train with these versions. `envbuild suggest --gpu NAME` lists others that fit.
How a rehearsal ended:
  arguments-missing:
    meaning: The training command needs arguments, or an answer on standard input, that it was not given.
    advice: Pass the whole command after `--`, or put it in the profile's `command`.
  data-missing:
    meaning: The code looked for a file or folder that the container does not have.
    advice: Pass it with `--mount HOST_PATH:CONTAINER_PATH`. The finding names the path.
  default-changed:
    meaning: A default that alters results differs between two environments that were compared.
    advice: Set that option in your code if the results must match.
  download-needed:
    meaning: The code tried to download something, and a rehearsal has no network.
    advice: Pass `--network host`, or download the files first and mount them.
  gpu-needed:
    meaning: The code reached a CUDA kernel, or a half-precision operation, that the CPU cannot run.
    advice: Run `envbuild rehearse` on the GPU machine, or pass arguments that avoid that operation.
  loss-not-finite:
    meaning: The loss or the weights became NaN or infinite.
    advice: Check the data and the learning rate.
  no-training-seen:
    meaning: The command ended normally, and no optimizer step was seen.
    advice: Check that it trains with these arguments, and that it does not resume a run that has finished.
What `init` changed, or could not settle:
  file-unreadable:
    meaning: A file in the repository could not be read or parsed, and was skipped.
    advice: Correct the file, or add the packages that it needs to the profile.
  framework-moved:
    meaning: The profile has another release of the framework than the repository asks for, so that it can run on the target.
    advice: Compare the code's results with the published ones.
  line-changed:
    meaning: A requirement or a command from the repository was changed.
    advice: Read the reason in the finding, and edit the profile if you disagree.
  line-dropped:
    meaning: A requirement or an index from the repository was left out.
    advice: If the code needs it, add it to the profile.
  no-dependency-file:
    meaning: The repository has no dependency file, so the packages were taken from its imports and README.
    advice: Review `packages` in the profile. If there is such a file, name it with `--file`.
  not-as-asked:
    meaning: The profile differs from what you asked for, such as in its Python or CUDA version.
    advice: Read the reason in the finding. Choose another framework release, or edit the profile.
  other-files:
    meaning: The repository has other dependency files or training scripts than the one that was used.
    advice: Choose another with `--file` or `--entry`.
  undeclared-import:
    meaning: The code imports a module that no dependency file lists and that envbuild does not know.
    advice: Find the package that provides it, and run `envbuild add PACKAGE`.
What was left undone, or not seen:
  emulation:
    meaning: The image is for another processor, so it runs under emulation, which is slow and can crash.
    advice: Run `envbuild smoke` on a machine of the image's platform, or build for this one with `--platform`.
  gpu-not-exercised:
    meaning: The checks ran on the CPU, so nothing was tested on a GPU.
    advice: Run `envbuild smoke` on the GPU machine.
  no-hash:
    meaning: A wheel is locked without a hash, because its index was unreachable.
    advice: Run `envbuild lock --upgrade` on a machine that can reach the index.
  not-built:
    meaning: No image was built, because an earlier check failed.
    advice: Fix the errors that are reported with it, or pass `--force` to build anyway.
  not-fixed:
    meaning: "`fix` or `revive` stopped before every failure was fixed."
    advice: Read the remaining errors, and edit the profile or the code. `--rounds` allows more attempts.
  not-pushed:
    meaning: The image was not pushed, because it failed its checks. As a warning, only its SBOM was not pushed.
    advice: Fix the problems that are reported with it, and push again.
  not-run-again:
    meaning: The smoke test was skipped, because this image has already passed it on this machine.
    advice: Run `envbuild smoke` to repeat it.
  not-verified:
    meaning: Something was not tested, such as the image, the entry script or a fix.
    advice: Run `envbuild smoke`, or run the code itself with `envbuild run`.
What is not known:
  ambiguous-gpu:
    meaning: The GPU's name matches several models.
    advice: Pass the full name or the compute capability with `--gpu`, or the output of `nvidia-smi` with `--smi`.
  no-cuda-code:
    meaning: The audit found no CUDA code to examine.
    advice: Check that `--path` or `--image` names the right environment.
  no-python:
    meaning: The image's Python could not be run, so its files were not examined.
    advice: Check that the image has a working Python on its PATH.
  unknown-gpu:
    meaning: The catalog does not know this GPU, or it is not an NVIDIA GPU.
    advice: Pass its compute capability, as in `--gpu 8.6`. For the CPU alone, pass `--cpu`.
  unknown-host:
    meaning: The GPU or the driver is not known, so it was not checked.
    advice: Pass `--gpu` and `--driver`, or the output of `nvidia-smi` with `--smi`.
  unknown-release:
    meaning: The catalog does not know this release or build of the framework.
    advice: Pin the release and set `cuda` in the profile, then test the image with `envbuild smoke`.
  unrecognised:
    meaning: The log holds no failure that envbuild knows.
    advice: Pass the complete log, with stderr, and try `envbuild explain --online`.
No fault of the environment:
  harmless:
    meaning: The message looks like an error, but working runs print it too.
    advice: Ignore it. If the run failed, look for a later error in the log.
  not-environment:
    meaning: The fault is in the code or its data, so another environment would not fix it.
    advice: Start from the last line of your own code in the traceback.
