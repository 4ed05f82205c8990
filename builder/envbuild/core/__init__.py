"""Values that every other package shares. Nothing here reads a file or the network."""
