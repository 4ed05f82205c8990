"""Apptainer and SingularityCE, used without root. Images are built as folders, and kept as .sif files.

A *tree* is an image unpacked into a folder, which Apptainer calls a sandbox. To *pack* a tree is to make a .sif from
it. *Scratch* is the user's temporary folder on the node's local disk.
"""
