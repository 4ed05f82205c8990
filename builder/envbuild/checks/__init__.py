"""The ladder of checks that an environment climbs, with one module for each check."""
