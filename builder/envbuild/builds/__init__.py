"""Gathers a recipe's files, and has the engine build it."""
