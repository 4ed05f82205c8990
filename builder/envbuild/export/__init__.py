"""A profile's image for other platforms: one module for each."""
