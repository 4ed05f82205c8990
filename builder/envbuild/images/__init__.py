"""Finds, pulls, builds or pushes an environment's image."""
