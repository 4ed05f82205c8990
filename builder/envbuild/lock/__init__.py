"""Locks: resolving a plan to exact files, and keeping the result."""
