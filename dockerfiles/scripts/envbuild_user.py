"""Names a user whom the image does not know, since `getpass.getuser()` would otherwise raise.

Python imports this at its start. A fixed USER in the image would make all users of a node share their caches.
"""

import os
import pwd

try:
    pwd.getpwuid(os.getuid())
except KeyError:
    os.environ.setdefault("USER", f"user{os.getuid()}")
