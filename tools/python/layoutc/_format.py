"""Loading a schema, and making Python classes of its records and enums."""

from __future__ import annotations

import enum
import functools
import keyword
import os
from collections.abc import Container, Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from . import _native, _stub
from ._errors import SchemaError
from ._lists import List
from ._records import Case, Field, Level, Record, Root, readable

if TYPE_CHECKING:
    from typing_extensions import Buffer

# How many of the values that files have for one enum are remembered.
_MOST_MEMBERS = 4096


def load(schema: str | os.PathLike[str], *, min_level: Level | str = Level.UNKNOWN) -> Format:
    """Loads a built-in format by its name, or else the schema in a folder.

    Reading or assigning an attribute that is rated below ``min_level`` raises ``LevelError``.
    """
    if isinstance(min_level, str) and min_level.upper() not in Level.__members__:
        raise ValueError(f"there is no level {min_level!r}; the levels are {', '.join(Level.__members__).lower()}")
    level = Level[min_level.upper()] if isinstance(min_level, str) else Level(min_level)
    if schema in built_in_formats():
        return _built_in(schema, level)
    if not os.path.isdir(schema):
        names = ", ".join(built_in_formats())
        raise SchemaError(f"{os.fspath(schema)!r} is neither a folder nor a built-in format ({names})")
    return Format(_native.Schema.in_folder(schema), level, os.path.abspath(schema))


def built_in_formats() -> list[str]:
    """The names of the formats that come with the package."""
    return sorted(_native.built_in_names())


def with_built_in(formats: Iterable[Format]) -> list[Format]:
    """Some formats, and the built-in ones that they do not replace."""
    given = {format.name: format for format in formats}
    return [*given.values(), *(load(name) for name in built_in_formats() if name not in given)]


@functools.cache
def _built_in(name: str, level: Level) -> Format:
    return Format(_native.Schema.built_in(name), level, name)


def as_bytes(data: Buffer) -> bytes:
    """The bytes themselves, or a copy of any other buffer, which might change while it is read."""
    return data if type(data) is bytes else bytes(memoryview(data))


class Format:
    """A loaded schema, from ``load``. Its records and enums are attributes, such as ``tpf.Texture``."""

    name: str
    title: str
    doc: str
    min_level: Level
    root: type[Any]
    """The class of a whole file. Call it to start a new one."""
    records: dict[str, type[Any]]
    """Each record's class, by its name in the schema."""
    enums: dict[str, type[enum.Enum]]
    """Each enum's class, by its name in the schema."""

    def __init__(self, schema: _native.Schema, min_level: Level, source: str) -> None:
        info = schema.describe()
        self._schema, self._source = schema, source
        self.name, self.title, self.doc, self.min_level = info["name"], info["title"], info["doc"], min_level
        names: dict[str, None] = {}
        for item in (*info["records"], *info["enums"]):
            names[_identifier("".join(word.capitalize() for word in item["name"].split("_")), names)] = None
        self._record_names = list(names)[: len(info["records"])]
        enum_names = list(names)[len(info["records"]) :]
        self._enums = [_Members(name, item) for name, item in zip(enum_names, info["enums"], strict=True)]
        self.enums = {item["name"]: members.enum for item, members in zip(info["enums"], self._enums, strict=True)}
        classes = [
            self._record_class(index, item, Root if index == info["root"] else Record)
            for index, item in enumerate(info["records"])
        ]
        self.records = {item["name"]: cls for item, cls in zip(info["records"], classes, strict=True)}
        self.root = classes[info["root"]]
        vars(self).update({cls.__name__: cls for cls in (*classes, *self.enums.values())})
        records = [(cls, list(cls._fields.values()), dict.fromkeys(readable(cls))) for cls in classes]
        case = functools.partial(tuple.__new__, Case)  # `Case` itself would run Python code for each one.
        schema.bind(SimpleNamespace(records=records, allocate=_native.Record.__new__, list=List, case=case))

    def parse(self, data: Buffer) -> Any:
        """Validates a file and gives its root record. Values are read when they are asked for."""
        return self._schema.parse(as_bytes(data))

    def stub(self) -> str:
        """The source of a Python module that loads this format, and declares its classes to type checkers."""
        return _stub.module(self)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __repr__(self) -> str:
        return f"<Format {self.name}: {self.title}>"

    def _record_class(self, index: int, info: _native.RecordInfo, base: type[Record]) -> Any:
        name = self._record_names[index]
        taken = set(dir(base))
        fields = {}
        for position, member in enumerate(info["members"]):
            field = self._field(position, _identifier(member["name"], taken), member, name)
            fields[field.name] = field
            taken.add(field.name)
        own = {"__doc__": info["doc"], "__module__": self.name, "_kind": (self._schema, index), "_fields": fields}
        return type(name, (base,), own | fields)

    def _field(self, position: int, name: str, info: _native.MemberInfo, record: str) -> Field:
        field = Field(position)
        field.name, field.offset, field.is_editable = name, info["offset"], info["is_editable"]
        field.__doc__ = field.doc = info["doc"]
        field.level = Level[info["level"].upper()] if info["level"] else None
        field.annotation = info["annotation"].format(*self._record_names)
        field._is_stored, field._members, field._refusal = info["is_stored"], None, None
        if info["names"] is not None:
            field._members = self._enums[info["names"]]
            field.annotation = f"{field._members.enum.__name__} | int"
        if info["is_optional"]:
            field.annotation += " | None"
        if field.level and field.level < self.min_level:
            rated, needed = field.level.name.lower(), self.min_level.name.lower()
            field._refusal = f"{record}.{name} is rated {rated}, but the format was loaded with min_level={needed!r}"
        return field


class _Members(dict[int, int]):
    """Maps an integer to the member of an enum. One that has no name stays an integer."""

    def __init__(self, name: str, info: _native.EnumInfo) -> None:
        base: Any = enum.IntFlag if info["is_flags"] else enum.IntEnum
        self.enum = base(name, [(_identifier(member.upper(), ()), value) for member, value in info["values"]])
        self.enum.__doc__ = info["doc"]
        super().__init__((member.value, member) for member in self.enum.__members__.values())

    def __missing__(self, value: int) -> int:
        # `IntFlag` would turn a negative number into another one.
        is_flags = issubclass(self.enum, enum.IntFlag) and self.enum.__members__ and value >= 0
        member: int = self.enum(value) if is_flags else value
        if len(self) < _MOST_MEMBERS:
            self[value] = member
        return member


def _identifier(name: str, taken: Container[str]) -> str:
    if name[0].isdigit():
        name = f"_{name}"
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    return name
