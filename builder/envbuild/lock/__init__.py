"""Resolves a plan to exact files, and stores the result as a lock."""
