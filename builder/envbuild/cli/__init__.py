"""The command line: thin, and the only code that prints. Commands import what they need when they run."""
