"""The smoke test. It runs inside images: Python 3.7 on, and nothing of envbuild outside this folder.

The supervisor uses the standard library alone. Each check imports its framework in a child process.
"""
