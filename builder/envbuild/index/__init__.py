"""Reads a package index: its releases, their dates, and the modules in their wheels."""
