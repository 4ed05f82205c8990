"""Runs the probe in an image, and turns its report into findings."""
