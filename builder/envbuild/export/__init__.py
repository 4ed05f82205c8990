"""Writes the files that run a profile's image on other platforms, with one module for each."""
