"""From a lock to a build context. Reads the profile's own files, and nothing else of the machine."""
