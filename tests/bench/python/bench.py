"""Times the Python package beside Kaitai Struct's Python, `construct` and `soulstruct`, and prints a table."""

import argparse
import gc
import importlib
import logging
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import layoutc
from kaitaistruct import KaitaiStruct
from soulstruct.flver import FLVER

import peers

SMALL = 20_000
COMPILER = Path(__file__).parents[3] / "tools/convert/tests/kaitai/oracle/compile.js"

Work = Callable[[bytes], Any]


def seconds(work: Work, files: Sequence[bytes]) -> float:
    """The processor time that some work takes for one file, with the freeing of its results."""
    gc.collect()
    start, runs = time.process_time(), 0
    while (taken := time.process_time() - start) < 0.1:
        for data in files:
            work(data)
        runs += 1
    return taken / runs / len(files)


def compare(label: str, files: Sequence[bytes], ours: dict[str, Work], theirs: dict[str, Work], rounds: int) -> None:
    """Prints a row for each of our ways and each peer. Contenders take turns."""
    contenders = ours | theirs
    times = [[seconds(work, files) for work in contenders.values()] for _ in range(rounds)]
    median = dict(zip(contenders, map(statistics.median, zip(*times, strict=True)), strict=True))
    for way in ours:
        for peer in theirs:
            cells = [way, label, f"{median[way] * 1e6:,.0f} µs", peer, f"{median[peer] * 1e6:,.0f} µs"]
            print("|", " | ".join(cells), f"| {median[peer] / median[way]:.1f}\N{MULTIPLICATION SIGN} |", flush=True)


def kaitai(name: str, command: str) -> Work:
    """The parser that Kaitai's compiler makes of our export of a format."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([command, "export", name, "--to", "kaitai", "-o", folder], check=True, stdout=sys.stderr)
        subprocess.run(["node", COMPILER, f"{folder}/{name}.ksy", folder, folder, "python"], check=True)
        sys.path.insert(0, folder)
        parse: Work = getattr(importlib.import_module(name), name.capitalize()).from_bytes
        return parse


class Visitor:
    """Reads each field and link of a tree of records, ours or Kaitai's.

    It writes a function for each class when it meets that, so that its own work is what a hand-written loop would do.
    """

    def __init__(self, format: layoutc.Format) -> None:
        fields = [field for cls in format.records.values() for field in layoutc.fields(cls).values()]
        self.lets = {field.name for field in fields if not field._is_stored}
        self.steps: dict[type, Callable[[Any], object]] = {
            list: self.each,
            layoutc.List: self.each,
            layoutc.Case: lambda case: self.steps.get(type(case.value), self.learn)(case.value),
        }

    def __call__(self, value: object) -> None:
        self.steps.get(type(value), self.learn)(value)

    def each(self, items: Iterable[object]) -> None:
        """Visits a list, whose items are of one class."""
        step = None
        for item in items:
            step = step or self.steps.get(type(item))
            if step is id:
                return
            (step or self.learn)(item)

    def learn(self, value: object) -> None:
        """Visits the first value of a class. The step for one that is no record is `id`, which does next to nothing."""
        if isinstance(value, layoutc.Record):
            may_nest = {name: field.offset is None for name, field in layoutc.fields(value).items()}
        elif isinstance(value, KaitaiStruct):
            stored = {name: held for name, held in vars(value).items() if not name.startswith("_")}
            may_nest = {name: isinstance(held, (list, KaitaiStruct)) for name, held in stored.items()}
            for name in may_nest:
                setattr(type(value), name, None)  # Kaitai leaves an absent field unset.
            may_nest |= {name: True for name, held in vars(type(value)).items() if isinstance(held, property)}
        else:
            self.steps[type(value)] = id
            return
        names = [name for name in may_nest if name not in self.lets]
        lines = [f"step_of(type(v := r.{name}), learn)(v)" if may_nest[name] else f"r.{name}" for name in names]
        scope = {"step_of": self.steps.get, "learn": self.learn}
        exec(f"def step(r): {'; '.join(lines) or 'pass'}", scope)  # noqa: S102
        self.steps[type(value)] = scope["step"]
        self(value)


def every_value(name: str) -> dict[str, Work]:
    """Our two ways to parse a file and read all of it."""
    format = layoutc.load(name)
    visit = Visitor(format)
    return {
        "Every value, by `to_dict`": lambda data: layoutc.to_dict(format.parse(data)),
        "Every value, by attributes": lambda data: visit(format.parse(data)),
    }


def visited(name: str, parse: Work) -> Work:
    """Kaitai's way to do the same."""
    visit = Visitor(layoutc.load(name))
    return lambda data: visit(parse(data))


def our_vertices(data: bytes) -> list[Any]:
    """The arrays of every mesh."""
    model = layoutc.flver.Model(data)
    return [model.vertices(mesh) for mesh in range(model.mesh_count)]


def their_vertices(data: bytes) -> list[Any]:
    """The same from `soulstruct`."""
    return [array.array for mesh in FLVER.from_bytes(data).meshes for array in mesh.vertex_arrays]


def is_read_by_all(data: bytes, *readers: Work) -> bool:
    """Whether no reader refuses a file."""
    try:
        for read in readers:
            read(data)
    except Exception:  # noqa: BLE001 (the peers raise errors of many kinds)
        return False
    return True


def main() -> None:
    """Runs the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binder", type=Path, help="a DCX with a BND4 of MATBIN files")
    parser.add_argument("models", type=Path, help="a folder with .flver files")
    parser.add_argument("--layoutc", default="layoutc", help="the command")
    parser.add_argument("--rounds", type=int, default=5, help="each figure is the median of this many")
    arguments = parser.parse_args()
    rounds = arguments.rounds
    logging.disable()  # `soulstruct` logs each file that it refuses.
    bnd4, flver2 = layoutc.load("bnd4"), layoutc.load("flver2")
    kaitai_matbin, kaitai_flver2 = (kaitai(name, arguments.layoutc) for name in ("matbin", "flver2"))

    binder = bytes(layoutc.load("dcx").parse(arguments.binder.read_bytes()).payload)
    members = bnd4.parse(binder).members
    materials = [bytes(member.data) for member in members[:: max(len(members) // 200, 1)]]
    binder_label = f"a BND4 of {len(members):,} members"
    del members
    all_of_kaitai = visited("flver2", kaitai_flver2)
    paths = sorted(arguments.models.rglob("*.flver"))
    models = [
        data
        for data in map(Path.read_bytes, paths)
        if is_read_by_all(data, our_vertices, their_vertices, all_of_kaitai)
    ]
    print(f"Every library reads {len(models)} of {len(paths)} models.", file=sys.stderr)
    models = [data for data in models if our_vertices(data)]
    small, large = ([data for data in models if (len(data) < SMALL) == is_small] for is_small in (True, False))
    groups = {f"{len(files)} {size} models": files for size, files in (("small", small), ("large", large)) if files}
    largest = max(models, key=len)
    # What the peers' imports made would otherwise slow down each collection of garbage.
    gc.freeze()

    print("| Work | Files | Ours | Against | Theirs | Our speed |\n|---|---|---|---|---|---|")
    theirs = {"Kaitai": visited("matbin", kaitai_matbin), "`construct`": peers.MATBIN.parse}
    compare(f"{len(materials)} MATBIN", materials, every_value("matbin"), theirs, rounds)
    compare(binder_label, [binder], every_value("bnd4"), {"`construct`": peers.BND4.parse}, rounds)
    for label, files in groups.items():
        compare(label, files, every_value("flver2"), {"Kaitai": all_of_kaitai}, rounds)

    one = "Open, and read one field"
    ours = {one: lambda data: bnd4.parse(data).members[-1].id}
    compare(binder_label, [binder], ours, {"`construct`": lambda data: peers.BND4.parse(data).members[-1].id}, rounds)
    ours = {one: lambda data: flver2.parse(data).materials[-1].name}
    theirs = {"Kaitai": lambda data: kaitai_flver2(data).materials[-1].name}
    compare(f"a model of {len(largest) / 1e6:.1f} MB", [largest], ours, theirs, rounds)

    for label, files in groups.items():
        compare(label, files, {"Vertices as arrays": our_vertices}, {"`soulstruct`": their_vertices}, rounds)


if __name__ == "__main__":
    main()
