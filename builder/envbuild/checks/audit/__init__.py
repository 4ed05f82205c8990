"""The audit, which reads an environment's binaries to find why they would fail on a GPU. It needs no GPU.

The *survey* lists the installed packages and shared libraries. The *trials* are the results of loading those
libraries and running ptxas, NVIDIA's PTX assembler. A *card* is a GPU model in envbuild's catalog.
"""
