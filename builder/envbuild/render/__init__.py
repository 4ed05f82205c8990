"""Turns a lock into a build context. It reads the profile's own files, and nothing else on the machine."""
