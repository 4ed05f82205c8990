"""From a repository to a profile. None of the repository's code is run."""
