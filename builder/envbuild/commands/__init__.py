"""The work of each command, apart from parsing its flags and printing its result."""
