"""The compatibility rules and the choice of a stack. Pure: no engine, no network, no files."""
