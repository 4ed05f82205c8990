"""Gathers the files that a recipe needs, and has the container engine build the image.

A recipe is the list of steps that build an image; see `envbuild.render`.
The sandbox is a container in which a package's setup script runs during locking, to report its requirements.
"""
