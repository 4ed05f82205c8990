"""Short hashes of JSON data, for cache keys and file names."""

import hashlib
import json


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]
