"""The smoke test and the audit's survey. This runs inside images, on Python 3.7 or later, without envbuild.

The supervisor uses the standard library alone. Each check imports its framework in a child process.
"""
