"""Rewrites old code for newer releases of its libraries, by the rules in `rules/`."""
