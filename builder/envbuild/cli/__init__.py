"""The command line, which is the only code that prints. Each module is named after its main command."""
