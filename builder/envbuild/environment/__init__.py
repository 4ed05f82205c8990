"""Turns a profile and a target into an `Environment`, by planning and locking it."""
