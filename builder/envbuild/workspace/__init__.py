"""Works out the mounts that give a container the user's code, data and caches."""
