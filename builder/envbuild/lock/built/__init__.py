"""Reads the sources of packages that have no wheel, and locks what it takes to compile them."""
