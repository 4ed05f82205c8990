"""The settings, folders, files and HTTP client of the machine on which envbuild runs.

*Settings*, such as mirrors and proxies, belong to the machine and never to a profile. The *cache folder* holds files
that `prune` may delete. The *data folder* holds files that the user's containers wrote.
"""
