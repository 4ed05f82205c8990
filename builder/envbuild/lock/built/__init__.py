"""Packages that have no wheel: reading their source, and locking what it takes to compile them."""
