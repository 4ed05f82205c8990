"""The checks that an environment must pass, with one module for each check.

The *ladder* is the ordered list of checks, a *rung* is one check, and a *climb* is one run through the list.
The *probe* is the script that envbuild runs inside an image. A *stack* is a combination of framework, Python, CUDA
and cuDNN versions, and a *plan* is the stack chosen for a profile, with its base image.
"""
