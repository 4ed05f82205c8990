"""Starts Apptainer with variables that may be secrets, and so must stay off the command line."""

import argparse
import os
import re
from pathlib import Path

from envbuild.engine.env_file import read_env_file


def for_apptainer(variables: dict[str, str]) -> dict[str, str]:
    """Add the APPTAINERENV_ and SINGULARITYENV_ prefixes. Escape the values, which a shell reads in double quotes."""
    return {
        f"{prefix}ENV_{name}": re.sub(r"([\\$`])", r"\\\1", value)
        for name, value in variables.items()
        for prefix in ("APPTAINER", "SINGULARITY")
        if name.isidentifier()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--env-file", action="append", default=[], type=Path)
    parser.add_argument("--env", action="append", default=[], help="the name of a variable to pass on")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    variables = {name: value for path in arguments.env_file for name, value in read_env_file(path).items()}
    variables |= {name: os.environ[name] for name in arguments.env if name in os.environ}
    os.execve(arguments.command[0], arguments.command, os.environ | for_apptainer(variables))


if __name__ == "__main__":
    main()
