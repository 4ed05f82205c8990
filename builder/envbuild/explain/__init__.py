"""Finds the causes of a failure in its log."""
