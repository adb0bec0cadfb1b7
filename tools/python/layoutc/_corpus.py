"""Questions about many files."""

import json
import os
from collections.abc import Iterable
from typing import Any

from . import _native
from ._format import Format, with_built_in


def census(*paths: str | os.PathLike[str], formats: Iterable[Format] = ()) -> dict[str, Any]:
    """Counts the files at and below some paths, by the built-in formats and these. Gives the report's JSON."""
    report: dict[str, Any] = json.loads(_native.census([format._schema for format in with_built_in(formats)], paths))
    return report
