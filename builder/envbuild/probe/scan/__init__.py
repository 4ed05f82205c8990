"""The scan: finds names, keywords and imports in the user's code that the installed packages lack.

It reads all the code that the entry script can reach, inside functions too, and asks this interpreter about each use
of a library. It runs none of the user's functions, and so needs no data.
"""
