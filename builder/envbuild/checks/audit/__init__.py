"""The audit: finds in an environment's binaries what would keep it off a GPU, without needing a GPU."""
