"""Read, edit and write binary files by their layoutc schemas.

``load`` gives a format, ``Format.parse`` a file's root record, and that record's ``to_bytes`` the file again.
"""

import importlib
from typing import TYPE_CHECKING

from ._containers import File, open
from ._corpus import Row, census, query
from ._errors import DataError, Error, LevelError, SchemaError
from ._format import Format, built_in_formats, load
from ._lists import List
from ._records import Case, Field, Finding, Level, Location, Record, Root, fields, findings, locate, to_dict

if TYPE_CHECKING:
    from . import flver as flver

__all__ = [
    "Case",
    "DataError",
    "Error",
    "Field",
    "File",
    "Finding",
    "Format",
    "Level",
    "LevelError",
    "List",
    "Location",
    "Record",
    "Root",
    "Row",
    "SchemaError",
    "built_in_formats",
    "census",
    "fields",
    "findings",
    "load",
    "locate",
    "open",
    "query",
    "to_dict",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Only this module needs NumPy, so it is imported when it is first used.
        if name == "flver":
            return importlib.import_module(".flver", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
