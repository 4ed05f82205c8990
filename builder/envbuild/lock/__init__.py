"""Resolves a plan (the chosen framework, CUDA and Python) to exact files, and stores the result as a lock.

The lock is envbuild's file NAME.lock.yaml, which pins every package by version and hash.
The project's lock is another tool's lock file in the user's repository, such as uv.lock or poetry.lock.
A stand-in is an empty wheel that gives uv a package's requirements, so that uv need not fetch or build it.
"""
