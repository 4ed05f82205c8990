"""This machine's settings, folders, files and HTTP client."""
