"""Prints a typed module for a format: ``python -m layoutc tpf > tpf.py``."""

import argparse
import sys

from . import Level, SchemaError, load


def main() -> None:
    """Runs the command."""
    parser = argparse.ArgumentParser(prog="python -m layoutc", description="Print a typed Python module for a format.")
    parser.add_argument("schema", help="a built-in format's name, or a schema's folder")
    parser.add_argument("--min-level", default="unknown", choices=[level.name.lower() for level in Level])
    arguments = parser.parse_args()
    try:
        sys.stdout.buffer.write(load(arguments.schema, min_level=arguments.min_level).stub().encode())
    except SchemaError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
