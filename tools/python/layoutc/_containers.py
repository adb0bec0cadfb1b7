"""Files inside other files."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import DataError
from ._format import Format, as_bytes, with_built_in
from ._records import Root

if TYPE_CHECKING:
    from typing_extensions import Buffer

# The positions of the members that lead to a file, and its new bytes.
_Edit = tuple[tuple[int, ...], bytes]


def open(path: str | os.PathLike[str], *, formats: Iterable[Format] = ()) -> File:
    """Reads a file and every file inside it, by the built-in formats and these.

    An index, such as the header of a split binder, finds its companion file in the same binder or beside ``path``.
    It raises ``DataError`` if the file itself cannot be read. A member that cannot gets a warning and an ``error``.
    """
    known = {format.name: format for format in with_built_in(formats)}
    walker = _walker(*known.values())
    files: dict[tuple[int, ...], File] = {}
    walked, companions = walker.walk(path, Path(path).read_bytes())
    for found in walked:
        route = tuple(found["route"])
        if found["error"] and not route:
            raise found["error"]
        if route not in files:
            files[route] = File(walker, found, known.get(found["format"] or ""))
            if route:
                files[route[:-1]]._members[route[-1]] = files[route]
        if found["error"]:
            files[route].error = found["error"]
            warnings.warn(f"{files[route]!r} cannot be read: {found['error']}", stacklevel=2)
    for name, data in companions.items():
        if data is None:
            warnings.warn(f"{name} is not beside {files[()]!r}, so the files in it are left out", stacklevel=2)
    files[()]._companions = {name: data for name, data in companions.items() if data is not None}
    return files[()]


@functools.lru_cache(maxsize=4)
def _walker(*formats: Format) -> _native.Walker:
    return _native.Walker([format._schema for format in formats])


class File:
    """A file from ``open``, or a member of a container."""

    __slots__ = ("_companions", "_data", "_found", "_members", "_root", "_walker", "error", "format")

    format: Format | None
    """Its format, if that is known."""
    error: DataError | None
    """Why it cannot be read, or why its members cannot."""

    def __init__(self, walker: _native.Walker, found: _native.Found, format: Format | None) -> None:
        self.format, self.error = format, None
        self._walker, self._found = walker, found
        self._companions: dict[str, bytes] = {}
        self._data = found["data"]
        self._root: Root | None = None
        self._members: dict[int, File] = {}

    @property
    def name(self) -> str:
        """Its own name, with no folders. To rename a member, edit its record in the container's root."""
        return self._found["name"]

    @property
    def names(self) -> tuple[str, ...]:
        """The stored name of each member on the way to it. They come from the file, so they are not safe as paths."""
        return tuple(self._found["names"])

    def files(self, format: Format | str | None = None) -> list[File]:
        """This file and all that are inside it, containers before their members, or only those of one format.

        Given a ``Format``, such as one with a minimum level, ``parse`` then reads the files by that.
        """
        name = format.name if isinstance(format, Format) else format
        if name is not None and name not in self._walker.formats():
            raise ValueError(f"there is no format {name!r}; the formats are {', '.join(self._walker.formats())}")
        files = [file for file in self._all() if name is None or (file.format and file.format.name == name)]
        if isinstance(format, Format):
            for file in files:
                if file._root is not None and file.format is not format:
                    raise ValueError(f"{file!r} was parsed by another Format; pass this one to `open` in `formats`")
                file.format = format
        return files

    def parse(self) -> Any:
        """Its root record, which is the same at each call. ``to_bytes`` takes in the edits that are made to it."""
        if self._root is None:
            if self.format is None or self._data is None:
                raise self.error or DataError(f"{self!r} is of no known format", "OtherFormat", "", None)
            root = self.format.parse(self._data)
            # Parsing releases the GIL, so another thread may have been first.
            self._root = root if self._root is None else self._root
        return self._root

    @property
    def data(self) -> bytes:
        """The same as ``to_bytes``. Assigning it replaces the file, and drops the edits of its root record."""
        return self.to_bytes()

    @data.setter
    def data(self, data: Buffer) -> None:
        self._data, self._root = as_bytes(data), None

    def to_bytes(self) -> bytes:
        """The file, with the edits that were made to it and to the files inside it."""
        data, *companions = (files := self.to_files()).values()
        if companions:
            raise ValueError(f"the edits change {' and '.join(files)}; `to_files` gives them all")
        return data

    def to_files(self) -> dict[str, bytes]:
        """The same by its name, followed by each companion file on disk that the edits change."""
        edits = self._edits()
        if self._found["route"] and any(route for route, _ in edits):
            raise ValueError(f"an edit inside {self!r} is in a companion file, so write the outermost file")
        files = self._with(edits)
        # Only the outermost file has every companion at hand.
        if not self._found["route"]:
            self._check_indexes(files)
        return files

    def _check_indexes(self, written: dict[str, bytes]) -> None:
        """Refuses an edited index that no longer reads its old members from its companion file."""
        members = {
            tuple(file._found["route"]): {member._found["data"] for member in file._members.values()}
            for file in self._all()
            if file._found["is_index"] and file._root is not None and file._root.to_bytes() != file._found["data"]
        }
        if not any(members.values()):
            return
        for found in self._walker.walk_in_memory(self._companions | written, self.name):
            old = members.get(tuple(found["route"][:-1]))
            if found["route"] and old and found["data"] not in old:
                raise ValueError(
                    f"the edited index no longer says how {found['name']!r} is stored in its companion file; "
                    "to change that, use `layoutc unpack` and `pack`"
                )

    def _with(self, edits: list[_Edit]) -> dict[str, bytes]:
        data = dict(edits).get((), self._found["data"])
        if data is None:
            raise self.error or AssertionError("a file with no bytes has an error")
        files = {self.name: data}
        # A companion file that is replaced as a whole comes before the edits inside it.
        for depth in sorted({len(route) for route, _ in edits if route}):
            equally_deep = [edit for edit in edits if len(edit[0]) == depth]
            files.update(self._walker.replace(self._companions | files, self.name, equally_deep))
        return files

    def _edits(self) -> list[_Edit]:
        """Its new bytes, if it has any. Edits inside an index stay apart, since its companion is further out."""
        data = self._data if self._root is None else self._root.to_bytes()
        inner = [((at, *route), new) for at, member in self._members.items() for route, new in member._edits()]
        if data is not None and data != self._found["data"]:
            if inner:
                raise ValueError(f"both {self!r} and a file inside it were changed; write one change, and open that")
            return [((), data)]
        if not inner or self._found["is_index"] or any(len(route) > 1 for route, _ in inner):
            return inner
        return [((), self._with(inner)[self.name])]

    def _all(self) -> Iterator[File]:
        yield self
        for member in self._members.values():
            yield from member._all()

    def __repr__(self) -> str:
        return f"<File {self.name!r}: {self.format.name if self.format else 'unknown'}>"
