"""Times the Python package beside Kaitai Struct's Python, `construct` and `soulstruct`, and prints a table."""

import argparse
import gc
import importlib
import operator
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import kaitaistruct
import layoutc
from soulstruct.flver import FLVER

import peers

ROUNDS = 5
SMALL = 20_000

Work = Callable[[bytes], object]


def seconds(work: Work, files: Sequence[bytes]) -> float:
    """The processor time that some work takes on all files, with the freeing of its results."""
    gc.collect()
    start = time.process_time()
    for data in files:
        work(data)
    return time.process_time() - start


def compare(title: str, label: str, files: Sequence[bytes], ours: Work, theirs: dict[str, Work]) -> None:
    """Prints a row for each peer. Contenders take turns, and the first round is not counted."""
    rounds = [[seconds(work, files) for work in (ours, *theirs.values())] for _ in range(ROUNDS + 1)]
    our_time, *their_times = (statistics.median(times) / len(files) for times in zip(*rounds[1:], strict=True))
    for peer, their_time in zip(theirs, their_times, strict=True):
        cells = [title, label, f"{our_time * 1e6:,.0f} µs", peer, f"{their_time * 1e6:,.0f} µs"]
        print("|", " | ".join(cells), f"| {their_time / our_time:.1f}\N{MULTIPLICATION SIGN} |", flush=True)


def kaitai(name: str, command: str, compiler: str) -> Callable[[bytes], Any]:
    """The parser that Kaitai's compiler makes of our export of a format."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([command, "export", name, "--to", "kaitai", "-o", folder], check=True, stdout=sys.stderr)
        subprocess.run([compiler, "--target", "python", "--outdir", folder, f"{folder}/{name}.ksy"], check=True)
        sys.path.insert(0, folder)
        parse: Callable[[bytes], Any] = getattr(importlib.import_module(name), name.capitalize()).from_bytes
        return parse


class Visitor:
    """Asks a tree of records for every value that is not read yet, with as little work of its own as it can."""

    def __init__(self, record_class: type, names: Callable[[Any], list[str]]) -> None:
        self.record_class, self.names = record_class, names
        self.getters: dict[type, Callable[[object], Any]] = {}

    def __call__(self, record: object) -> None:
        cls = type(record)
        if cls not in self.getters:
            # Two more names make the getter give a tuple, however few the record has.
            self.getters[cls] = operator.attrgetter("__doc__", "__doc__", *self.names(record))
        for value in self.getters[cls](record):
            if type(value) in (list, layoutc.List):
                for item in value:
                    if isinstance(item, self.record_class):
                        self(item)
            elif isinstance(value, self.record_class):
                self(value)


def kaitai_names(record: object) -> list[str]:
    """Its instances, which are lazy, and what may lead to more of them. Its other fields are read already."""
    lazy = [name for name, value in vars(type(record)).items() if isinstance(value, property)]
    nested = [name for name, value in vars(record).items() if isinstance(value, (list, kaitaistruct.KaitaiStruct))]
    return [name for name in lazy + nested if not name.startswith("_")]


def our_names(record: layoutc.Record) -> list[str]:
    """Its first field, which reads all the others, and its links and `let`s."""
    fields = layoutc.fields(record)
    return [name for position, (name, field) in enumerate(fields.items()) if position == 0 or field.offset is None]


def read_everything(name: str, label: str, files: Sequence[bytes], theirs: Work | None) -> None:
    """Times parsing and reading every value."""
    format = layoutc.load(name)
    visit_ours, visit_theirs = Visitor(layoutc.Record, our_names), Visitor(kaitaistruct.KaitaiStruct, kaitai_names)
    others = {"`construct`": getattr(peers, name.upper()).parse}
    if theirs:
        others["Kaitai"] = lambda data: visit_theirs(theirs(data))
    compare("Every value, by `to_dict`", label, files, lambda data: layoutc.to_dict(format.parse(data)), others)
    compare("Every value, by attributes", label, files, lambda data: visit_ours(format.parse(data)), others)


def our_vertices(data: bytes) -> list[Any]:
    """The arrays of every mesh."""
    model = layoutc.flver.Model(data)
    return [model.vertices(mesh) for mesh in range(model.mesh_count)]


def their_vertices(data: bytes) -> list[Any]:
    """The same from `soulstruct`."""
    return [array.array for mesh in FLVER.from_bytes(data).meshes for array in mesh.vertex_arrays]


def has_vertices(data: bytes) -> bool:
    """Whether both libraries read a model, and it has a mesh."""
    try:
        return bool(our_vertices(data)) and bool(their_vertices(data))
    except Exception:  # noqa: BLE001 (the peer raises errors of many kinds)
        return False


def main() -> None:
    """Runs the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binder", type=Path, help="a DCX with a BND4 of MATBIN files")
    parser.add_argument("models", type=Path, help="a folder with .flver files")
    parser.add_argument("--layoutc", default="layoutc", help="the command")
    parser.add_argument("--compiler", help="Kaitai's command; without it, Kaitai is left out")
    arguments = parser.parse_args()
    parsers = {
        name: kaitai(name, arguments.layoutc, arguments.compiler) for name in ("matbin", "bnd4") if arguments.compiler
    }

    bnd4 = layoutc.load("bnd4")
    binder = bytes(layoutc.load("dcx").parse(arguments.binder.read_bytes()).payload)
    members = bnd4.parse(binder).members
    materials = [bytes(member.data) for member in members[:: max(len(members) // 200, 1)]]
    large = f"a BND4 of {len(members):,} members"
    print("| Work | Files | Ours | Against | Theirs | Our speed |\n|---|---|---|---|---|---|")
    read_everything("matbin", f"{len(materials)} MATBIN", materials, parsers.get("matbin"))
    read_everything("bnd4", large, [binder], parsers.get("bnd4"))
    del members
    others = {"`construct`": lambda data: peers.BND4.parse(data).members[-1].id}
    if parsers:
        others["Kaitai"] = lambda data: parsers["bnd4"](data).members[-1].id
    compare("Open, and read one member's ID", large, [binder], lambda data: bnd4.parse(data).members[-1].id, others)

    models = [data for path in sorted(arguments.models.rglob("*.flver")) if has_vertices(data := path.read_bytes())]
    for size in ("small", "large"):
        if files := [data for data in models if (len(data) < SMALL) == (size == "small")]:
            label = f"{len(files)} {size} models"
            compare("Vertices as arrays", label, files, our_vertices, {"`soulstruct`": their_vertices})


if __name__ == "__main__":
    main()
