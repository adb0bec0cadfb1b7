"""Usage: dump.py FOLDER MODULE FILE…

Prints a line of JSON for each file, as a parser that Kaitai Struct compiled into FOLDER reads it.
"""

import enum
import importlib
import json
import math
import sys

from kaitaistruct import KaitaiStruct


def plain(value: object, around: tuple[object, ...] = ()) -> object:
    """A value as JSON holds it. An instance that leads back to a record around it is null."""
    if isinstance(value, KaitaiStruct) and not any(value is outer for outer in around):
        names = [
            *vars(value),
            *(
                name
                for name, it in vars(type(value)).items()
                if isinstance(it, property)
            ),
        ]
        return {
            name: plain(getattr(value, name), (*around, value))
            for name in names
            if not name.startswith("_")
        }
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, bytes):
        return list(value)
    if isinstance(value, list):
        return [plain(item, around) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, (int, str)) else None


def main(folder: str, module: str, *files: str) -> None:
    sys.path.insert(0, folder)
    # The module may have the name of one that Python has loaded, such as `gzip`.
    sys.modules.pop(module, None)
    parser = getattr(importlib.import_module(module), module.title().replace("_", ""))
    for file in files:
        with parser.from_file(file) as parsed:
            print(json.dumps(plain(parsed)))


main(*sys.argv[1:])
