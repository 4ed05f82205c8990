"""Holds the compatibility rules and chooses a stack. It uses no engine, no network and none of the user's files."""
