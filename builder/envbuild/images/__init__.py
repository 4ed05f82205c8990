"""Finds, pulls, builds or pushes the image of an *environment*, which is a profile with its lock.

In a registry an image has two tags. The *exact* tag includes a hash of the build's inputs, and is never overwritten.
The *moving* tag has no hash, and points to the latest push.
"""
