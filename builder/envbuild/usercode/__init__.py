"""Reads a repository's Python code without running it: its imports, the names that it uses, and its arguments."""
