"""The loop that applies envbuild's remedies to a profile, and the workbench on which it tries them."""
