"""The command line, which is the only code that prints. Each module is named after its main command.

A *project* is a loaded profile. A *variant* holds the flags that override it, such as --cpu. A *plan* holds the
framework, Python, CUDA and base image chosen for it; the output calls this the *stack*.
"""
