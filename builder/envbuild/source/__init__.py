"""Decides which files of a local folder go into an image."""
