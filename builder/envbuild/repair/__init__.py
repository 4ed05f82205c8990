"""The loop that applies envbuild's own advice to a profile. It is told how to try one, and touches no engine."""
