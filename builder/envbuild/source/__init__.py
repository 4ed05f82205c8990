"""Decides which files of a local folder go into an image.

A *source* is an item of the profile's `source` list, which is copied under /src. An *entry* is one file, link or
folder of a source. A *snapshot* is the list of selected entries, with their hashes.
"""
