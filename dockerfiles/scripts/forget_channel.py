"""Takes a mirror's address out of conda's records: forget_channel.py USUAL_CHANNEL PREFIX..."""

import json
import sys
from pathlib import Path

# The other fields tell where a package came from, or where it was unpacked, in a folder named for its URL.
_KEPT = (
    *("name", "version", "build", "build_number", "subdir", "fn", "noarch", "depends", "constrains"),
    *("license", "md5", "sha256", "size", "timestamp", "files", "paths_data"),
)


def main(channel: str, *prefixes: str) -> None:
    for prefix in prefixes:
        for path in Path(prefix).glob("conda-meta/*.json"):
            record = {key: value for key, value in json.loads(path.read_bytes()).items() if key in _KEPT}
            record.update(channel=channel, url=f"{channel}/{record['subdir']}/{record['fn']}")
            path.write_text(json.dumps(record))
        Path(prefix, "conda-meta/history").write_text("")


if __name__ == "__main__":
    main(*sys.argv[1:])
