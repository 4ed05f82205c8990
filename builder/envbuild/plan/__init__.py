"""Holds the compatibility rules and chooses versions. It uses no container engine, network or user files.

A stack is one combination of framework, CUDA, cuDNN, Python and base image.
A plan is the chosen stack, with the reason for each choice and the settings that the image needs for it.
A host is the GPUs and driver on which a stack must run.
"""
