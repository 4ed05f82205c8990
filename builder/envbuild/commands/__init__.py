"""The logic of each command. The `cli` package parses the flags and prints the results.

A *project* is a loaded profile, and an *environment* is a project with its lock. A *stack* is a combination of
framework, Python, CUDA and cuDNN versions, and a *plan* is the stack chosen for a project, with its base image.
"""
