"""Turns a profile and a target GPU into an `Environment`, by choosing versions and locking them.

A project is a profile with its lock files. An environment is a locked project: all that determines one image.
A variant is a profile as changed by flags such as --cpu. Its lock is derived from the profile's main lock.
A trial is an edit of a profile and its lock that stays in memory until it has been tested.
"""
