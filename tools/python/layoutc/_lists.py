"""Lists of records."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from typing import Any, Final, TypeVar, overload

from . import _native

R = TypeVar("R", bound=_native.Record)

# The key of the whole list in `List._made`.
_ALL: Final = None


class List(MutableSequence[R]):
    """The records of a link. It works like a ``list``, but makes each record when that is first asked for."""

    __slots__ = ("_class", "_made", "_stored")

    def __init__(self, record_class: type[R], stored: _native.StoredList | None) -> None:
        self._class = record_class
        self._stored = stored
        # Single records by their index, and at last the whole list. `setdefault` gives every thread the same object.
        self._made: dict[int | None, Any] = {}

    def _all(self) -> list[R]:
        records: list[R] | None = self._made.get(_ALL)
        if records is None:
            records = self._stored.all() if self._stored else []
            for index, record in self._made.copy().items():
                if index is not _ALL:
                    records[index] = record
            records = self._made.setdefault(_ALL, records)
        return records

    def _editable(self) -> list[R]:
        if self._stored is not None:
            self._stored.check_editable()
        return self._all()

    def _checked(self, record: object) -> R:
        if not isinstance(record, self._class):
            raise TypeError(f"expected a {self._class.__name__} of this format, not {type(record)}")
        record._check_editable()
        return record

    def _copy(self, copy_record: Callable[[R], R]) -> List[R]:
        copied = List(self._class, self._stored)
        if self._made:
            copied._made[_ALL] = [copy_record(record) for record in self]
        return copied

    def __len__(self) -> int:
        return len(self._made.get(_ALL, self._stored or ()))

    def __iter__(self) -> Iterator[R]:
        return iter(self._all())

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> list[R]: ...
    def __getitem__(self, index: int | slice) -> R | list[R]:
        if self._stored is None or _ALL in self._made or isinstance(index, slice):
            return self._all()[index]
        index = operator.index(index)
        if not -len(self._stored) <= index < len(self._stored):
            raise IndexError("list index out of range")
        index %= len(self._stored)
        record: R = self._made.get(index) or self._made.setdefault(index, self._stored.one(index))
        return record

    @overload
    def __setitem__(self, index: int, value: R) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[R]) -> None: ...
    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            self._editable()[index] = [self._checked(record) for record in value]
        else:
            self._editable()[index] = self._checked(value)

    def __delitem__(self, index: int | slice) -> None:
        del self._editable()[index]

    def insert(self, index: int, value: R) -> None:
        """Inserts a record before an index."""
        self._editable().insert(index, self._checked(value))

    def sort(self, *, key: Callable[[R], Any], reverse: bool = False) -> None:
        """Sorts the records in place."""
        self._editable().sort(key=key, reverse=reverse)

    def __eq__(self, other: object) -> bool:
        return self._all() == list(other) if isinstance(other, (List, list)) else NotImplemented

    def __repr__(self) -> str:
        return f"<List of {len(self)} {self._class.__name__}>"
