"""Reads a package index such as PyPI: its releases, their dates, and the modules in their wheels.

An outline lists the names that a module defines and imports, as found by parsing its source.
Its details are the members of its classes and the keyword arguments of its functions.
"""
