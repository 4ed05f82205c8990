"""Drafts a profile from a repository, without running any of its code."""
