"""Profiles: the schema, and reading them with `extends` and requirements files."""
