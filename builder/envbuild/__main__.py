"""The entry point. A repeated `build` is answered before click is imported, which would take a fifth of its time."""

import re
import sys


def main() -> None:
    if sys.argv[1:2] == ["build"]:
        from envbuild.workflow import receipt

        try:
            answer = receipt.answer()
        except KeyboardInterrupt:
            sys.exit(130)
        if answer:
            print(answer if sys.stdout.isatty() else re.sub(r"\x1b\[[0-9;]*m", "", answer))
            return
    from envbuild.cli import main as full

    full.main()


if __name__ == "__main__":
    main()
