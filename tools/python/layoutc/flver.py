"""The vertices, triangles and pose of a FLVER2 model as NumPy arrays."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._format import as_bytes, load
from ._records import Root

try:
    import numpy as np
except ImportError as error:
    raise ImportError("layoutc.flver needs NumPy: pip install numpy") from error

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Buffer


class Model:
    """A model's geometry. It is made from a file's bytes or from its parsed root, and is a copy of either."""

    def __init__(self, source: Buffer | Root) -> None:
        self._native = _native.Geometry(source.to_bytes() if isinstance(source, Root) else as_bytes(source))

    @property
    def mesh_count(self) -> int:
        """How many meshes it has."""
        return self._native.mesh_count()

    def vertices(self, mesh: int) -> dict[str, NDArray[Any]]:
        """An array for each attribute, with a row for each vertex.

        The keys are semantics, such as ``position`` and ``uv``. One that repeats is numbered: ``uv_1``, ``uv_2``.
        """
        seen: dict[int, int] = {}
        arrays = {}
        for semantic, dtype, lanes, data in self._native.vertices(self._index(mesh)):
            seen[semantic] = seen.get(semantic, -1) + 1
            arrays[_key(semantic, seen[semantic])] = np.frombuffer(data, dtype).reshape(-1, lanes)
        return arrays

    def triangles(self, mesh: int, level: int = 0) -> NDArray[np.uint32]:
        """Three vertex indices for each triangle that a mesh draws at a level of detail. Strips are unrolled."""
        return np.frombuffer(self._native.triangles(self._index(mesh), level), np.uint32).reshape(-1, 3)

    def pose(self) -> NDArray[np.float32]:
        """For each node, the 4 by 4 matrix that takes a column vector from its space to the model's."""
        return np.frombuffer(self._native.pose(), np.float32).reshape(-1, 4, 4)

    def posed_positions(self, mesh: int) -> NDArray[np.float32]:
        """A mesh's positions in the model's space. Those of a static mesh are stored in its nodes' spaces."""
        return np.frombuffer(self._native.posed_positions(self._index(mesh)), np.float32).reshape(-1, 3)

    def replace_vertices(
        self, mesh: int, vertices: Mapping[str, ArrayLike], triangles: ArrayLike | None = None
    ) -> None:
        """Replaces some or all of a mesh's attributes, and updates the bounds and counts that follow from them.

        ``triangles`` replace the faces of every level of detail with one full-detail list.
        """
        arrays = self.vertices(mesh)
        for name, values in vertices.items():
            if name not in arrays:
                raise ValueError(f"the mesh has no attribute {name!r}; it has {', '.join(arrays)}")
            arrays[name] = _rows(name, values, arrays[name].dtype, arrays[name].shape[1])
        if len({len(array) for array in arrays.values()}) > 1:
            counts = ", ".join(f"{name} has {len(array)}" for name, array in arrays.items())
            raise ValueError(f"every attribute needs the same number of rows, but {counts}")
        indices = None if triangles is None else _rows("triangles", triangles, np.dtype(np.uint32), 3).tobytes()
        self._native.replace(self._index(mesh), [array.tobytes() for array in arrays.values()], indices)

    def to_bytes(self) -> bytes:
        """Writes the model."""
        return self._native.to_bytes()

    def _index(self, mesh: int) -> int:
        """A negative index counts from the end, as in a list."""
        return range(self.mesh_count)[mesh] if mesh < 0 else mesh


@functools.cache
def _key(semantic: int, repeat: int) -> str:
    name: str = load("flver2").Semantic(semantic).name.lower()
    return f"{name}_{repeat}" if repeat else name


def _rows(name: str, values: ArrayLike, dtype: np.dtype[Any], lanes: int) -> NDArray[Any]:
    given = np.asarray(values)
    if given.ndim != 2 or given.shape[1] != lanes:
        raise ValueError(f"{name} needs the shape (n, {lanes}), not {given.shape}")
    with np.errstate(all="ignore"):
        rows = given.astype(dtype)
    # A cast wraps an integer round and makes a large float infinite.
    is_kept = np.isfinite(rows) == np.isfinite(given) if dtype.kind == "f" else rows == given
    if not is_kept.all():
        raise ValueError(f"{name} has {given[~is_kept][0]}, which does not fit in {dtype}")
    return rows
