"""Questions about many files."""

import json
import os
import warnings
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from . import _native
from ._format import Format, with_built_in
from ._records import Record


class Row(NamedTuple):
    """The answer to a query for one record."""

    file: str
    members: tuple[str, ...]
    path: str
    offset: int
    value: Any
    """As ``layoutc query --json`` gives it."""


def query(
    record: type[Record],
    expression: str,
    *paths: str | os.PathLike[str],
    where: str | None = None,
    formats: Iterable[Format] = (),
) -> list[Row]:
    """Evaluates an expression for each record of a class, in the files at and below some paths and inside containers.

    ``formats`` adds containers to the built-in ones. A file in which reading or the expression fails gets a warning.
    """
    others = [format._schema for format in with_built_in(formats)]
    rows, failures = _native.query(record._kind, expression, where, others, paths)
    for failure in sorted(failures):
        warnings.warn(failure, stacklevel=2)
    rows.sort(key=lambda row: row[:2])
    return [Row(file, tuple(members), path, offset, value) for file, members, path, offset, value in rows]


def census(
    *paths: str | os.PathLike[str],
    formats: Iterable[Format] = (),
    game: str | None = None,
    origin: Literal["retail", "unverified", "synthetic"] | None = None,
    complete: bool = False,
) -> dict[str, Any]:
    """Counts the files at and below some paths, by the built-in formats and these. Gives the report's JSON.

    ``game``, ``origin`` and ``complete`` override what a ``corpus.yaml`` says. Only retail files are evidence.
    """
    schemas = [format._schema for format in with_built_in(formats)]
    report: dict[str, Any] = json.loads(_native.census(schemas, paths, game, origin, complete))
    return report
