"""Records and their fields. What is not an attribute of the format is a function here, so that no names collide."""

from __future__ import annotations

import contextlib
import copy
import difflib
import enum
import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from . import _native
from ._errors import DataError, LevelError
from ._lists import List

if TYPE_CHECKING:
    from typing_extensions import Self


class Level(enum.IntEnum):
    """How well something is known. A stronger level is greater."""

    UNKNOWN = enum.auto()
    INFERRED = enum.auto()
    SOURCED = enum.auto()
    OBSERVED = enum.auto()
    PROVEN = enum.auto()


class Case(NamedTuple):
    """What a union holds. Bytes that no case fits have no name."""

    name: str | None
    value: Any


class StoredText(str):
    """Text that is invalid in its file, or has two spellings there. Assigning it to another record copies its bytes."""

    _stored: tuple[int, bytes]


class Finding(NamedTuple):
    """A rule that a file breaks and can still be read."""

    path: str
    offset: int
    level: Level
    message: str


class Location(NamedTuple):
    """The bytes of a field or a link in the parsed file."""

    path: str
    offset: int
    size: int


class Field(_native.Attribute):
    """A field, a link or a ``let`` of a record class, such as ``tpf.Texture.name``."""

    name: str
    """The attribute's name. An underscore follows a Python keyword, and comes before a leading digit."""
    doc: str
    """The schema's note, in Markdown."""
    level: Level | None
    """How well its meaning is known. A ``let`` need not be rated."""
    offset: int | None
    """Its offset in the record, if that is the same in every file."""
    annotation: str
    """The type of its values, as a stub spells it."""
    is_editable: bool
    """Whether it can be assigned. The writer works out offsets, counts, constants and checksums."""
    _is_stored: bool
    _members: Mapping[int, int] | None
    _refusal: str | None

    def __repr__(self) -> str:
        level = f", {self.level.name.lower()}" if self.level else ""
        return f"<Field {self.name}: {self.annotation}{level}>"


class Record(_native.Record):
    """The base of every record class. Calling such a class makes a new record, with defaults for what is not given."""

    _kind: ClassVar[tuple[_native.Schema, int]]
    _fields: ClassVar[dict[str, Field]]

    def __init__(self, /, **values: Any) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def _set(self, name: str, value: Any) -> None:
        field = _field(self, name)
        place = f"{self._path() or type(self).__name__}.{name}"
        if field._refusal:
            raise LevelError(field._refusal)
        if not field.is_editable:
            raise AttributeError(f"{place} cannot be assigned: it follows from the schema and from other values")
        try:
            self._check_editable()
            # After `+=` a list stays the same object, and equal text keeps bytes that a `str` cannot hold.
            is_same_list = isinstance(value, List) and value is vars(self).get(name)
            held = value.value if isinstance(value, Case) else value
            is_text = isinstance(held, str) and not isinstance(held, StoredText)
            if not (is_same_list or (is_text and value == getattr(self, name))):
                self._assign(field._index, value)
        except DataError as error:
            raise DataError(f"{place}: {error}", error.kind, place, None) from None
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{place}: {error}") from None

    if not TYPE_CHECKING:
        # With this in sight, a type checker would accept an assignment to any name.
        __setattr__ = _set

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{name} cannot be deleted; assign None to what is optional")

    def __copy__(self) -> Self:
        # A shallow copy shares the records below, so they have to exist by now.
        for name in readable(self):
            with contextlib.suppress(DataError):
                getattr(self, name)
        return self._clone()

    def _clone(self) -> Self:
        copied = type(self)()
        copied._follow(self)
        vars(copied).update(vars(self))
        return copied

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        copied = memo[id(self)] = self._clone()
        vars(copied).update({name: _deep_copy(value, memo) for name, value in vars(self).items()})
        return copied

    def __reduce__(self) -> Any:
        raise TypeError("a record cannot be pickled; pass the file's bytes")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={_summary(self, name)}' for name in readable(self))})"


class Root(Record):
    """The base of the record that stands for a whole file."""

    def to_bytes(self) -> bytes:
        """Writes the file, with every offset, count and checksum. With no edit it gives the bytes that were parsed."""
        return self._write()


def fields(record: Record | type[Record]) -> Mapping[str, Field]:
    """The attributes of a record or of its class, by name."""
    return dict(record._fields)


def locate(record: Record, name: str) -> Location | None:
    """Where an attribute is in the parsed file, if it is stored there."""
    found = record._locate(_field(record, name)._index)
    return Location(*found) if found else None


def findings(root: Root) -> list[Finding]:
    """The rules that the parsed file breaks."""
    return [Finding(path, offset, Level[level.upper()], text) for path, offset, level, text in root._findings()]


def to_dict(record: Record) -> dict[str, Any]:
    """Every field and link in and below a record, as dictionaries and lists. This is the fast way to read them all."""
    # An error from the fast way has no whole path. It comes up again below, with one.
    with contextlib.suppress(DataError):
        if not vars(record) and (stored := record._stored_dict()) is not None:
            return stored
    return {name: _plain(getattr(record, name)) for name in readable(record)}


def _field(record: Record, name: str) -> Field:
    if name in record._fields:
        return record._fields[name]
    hint = "".join(f"; did you mean {close!r}?" for close in difflib.get_close_matches(name, record._fields, 1))
    raise AttributeError(f"{type(record).__name__} has no field {name!r}{hint}")


def readable(record: Record | type[Record]) -> list[str]:
    """The names of the fields and links that may be read."""
    return [name for name, field in record._fields.items() if field._is_stored and not field._refusal]


def _plain(value: object) -> object:
    if isinstance(value, Record):
        return to_dict(value)
    if isinstance(value, List):
        return [to_dict(record) for record in value]
    return Case(value.name, _plain(value.value)) if isinstance(value, Case) else value


def _deep_copy(value: object, memo: dict[int, Any]) -> object:
    if isinstance(value, (Record, List)):
        return copy.deepcopy(value, memo)
    return Case(value.name, _deep_copy(value.value, memo)) if isinstance(value, Case) else value


def _summary(record: Record, name: str) -> str:
    try:
        return _brief(getattr(record, name))
    except DataError as error:
        return f"<{error}>"


def _brief(value: object) -> str:
    if isinstance(value, Record):
        return f"<{type(value).__name__}>"
    if isinstance(value, memoryview):
        return f"<{len(value)} {'bytes' if value.format == 'B' else 'numbers'}>"
    if isinstance(value, Case):
        return f"Case({value.name!r}, {_brief(value.value)})"
    return reprlib.repr(value) if isinstance(value, (bytes, tuple)) else repr(value)
