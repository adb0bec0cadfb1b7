"""Lists of records."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native

R = TypeVar("R", bound=_native.Record)


class List(_native.List, MutableSequence[R]):
    """The records of a link. It works like a ``list``, but makes each record when that is first asked for."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[R]: ...
        @overload
        def __getitem__(self, index: int) -> R: ...
        @overload
        def __getitem__(self, index: slice) -> list[R]: ...
        def __getitem__(self, index: int | slice) -> R | list[R]: ...

    def _editable(self) -> list[R]:
        self._check_editable()
        return self._all()

    def _checked(self, record: Any) -> Any:
        if not isinstance(record, self._class):
            raise TypeError(f"expected a {self._class.__name__} of this format, not {type(record)}")
        record._check_editable()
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

    def __add__(self, other: Iterable[R]) -> list[R]:
        return [*self, *other]

    def __radd__(self, other: Iterable[R]) -> list[R]:
        return [*other, *self]

    def __copy__(self) -> list[R]:
        return list(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> List[R]:
        copied: List[R] = List(self._class)
        copied._follow(self)
        if self._is_touched():
            copied._all()[:] = [copy.deepcopy(record, memo) for record in self]
        return copied

    def __eq__(self, other: object) -> bool:
        return self._all() == list(other) if isinstance(other, (List, list)) else NotImplemented

    def __repr__(self) -> str:
        return f"<List of {len(self)} {self._class.__name__}>"
