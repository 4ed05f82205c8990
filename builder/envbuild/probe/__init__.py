"""The smoke test and the audit's survey. It runs inside images: Python 3.7 on, and nothing outside this folder.

The supervisor uses the standard library alone. Each check imports its framework in a child process.
"""
