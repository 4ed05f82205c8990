"""The settings, folders, files and HTTP client of this machine."""
