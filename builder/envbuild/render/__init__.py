"""Turns a lock into a build context. It reads the profile's own files, and nothing else on the machine.

A recipe is the list of steps that build an image. It is written as a Dockerfile or as scripts for Apptainer.
A layer is a group of packages that one step installs, so that the container engine caches them together.
The probe is envbuild's code that runs inside the image, for the smoke test.
"""
