"""Reads the lock that a project keeps with another tool: uv, Poetry, Pipenv, pixi, or one that writes pylock.toml."""
