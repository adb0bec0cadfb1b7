import gc
import pickle
import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from conftest import SHAPES, drawing_bytes

import layoutc
from layoutc import Level


@pytest.mark.parametrize("order", "<>")
def test_values(shapes, order):
    drawing = shapes.parse(drawing_bytes(order))
    assert (drawing.magic, drawing.serial, drawing.class_, drawing.bytes) == (b"SHP", 2**64 - 1, 1, b"ab")
    assert (drawing.origin, drawing.scale, drawing.total) == ((1, 2, 3), (0.5, 2), 5)
    assert list(drawing.words) == [7, 2**32 - 1]
    sun, label, other = drawing.shapes
    assert (sun.body.name, sun.body.value.radius, sun.children[0].name) == ("circle", 1.5, "ray")
    assert label.body == ("label", "yo")
    assert other.body == (None, b"?")


def test_enums(shapes, drawing):
    assert drawing.shapes[0].kind is shapes.Kind.CIRCLE
    assert type(drawing.shapes[2].kind) is int
    assert drawing.style is shapes.Style.BOLD | shapes.Style.FILLED


def test_buffers_share_the_file(drawing, data):
    words = np.asarray(drawing.words)
    assert words.dtype == np.uint32
    assert np.shares_memory(words, np.frombuffer(data, np.uint8))
    assert drawing.words.readonly


def test_a_mutable_buffer_is_copied(shapes, data):
    buffer = bytearray(data)
    drawing = shapes.parse(buffer)
    buffer.clear()
    assert drawing.shapes[0].name == "sun"


def test_lists(drawing):
    last = drawing.shapes[-1]
    assert len(drawing.shapes) == 3
    assert drawing.shapes[2] is last
    assert drawing.shapes[1:][1] is last
    assert drawing.shapes.index(last) == 2
    assert [last] + drawing.shapes + [last] == [last, *drawing.shapes, last]  # noqa: RUF005
    for index in (1, -2, 2**70):
        with pytest.raises(IndexError):
            drawing.shapes[0].children[index]


def test_links_are_read_when_asked_for(drawing):
    assert vars(drawing) == {}
    assert drawing.serial
    assert "shapes" not in vars(drawing)


def test_to_dict_is_the_same_whatever_was_read(shapes, data, drawing):
    fresh = layoutc.to_dict(shapes.parse(data))
    assert fresh["shapes"][0]["body"] == ("circle", {"radius": 1.5})
    assert drawing.shapes[0].body.value.radius
    assert layoutc.to_dict(drawing) == fresh


def test_repr_and_dir(drawing):
    assert "words=<2 numbers>, shapes=<List of 3 Shape>" in repr(drawing)
    assert {"serial", "shapes", "total", "to_bytes"} <= set(dir(drawing))


def test_fields_and_locations(shapes, drawing):
    serial = shapes.Drawing.serial
    assert (serial.offset, serial.level, serial.doc) == (8, Level.OBSERVED, 'It has "quotes" and a \\.')
    assert layoutc.fields(drawing)["serial"] is serial
    assert layoutc.locate(drawing.shapes[0].body.value, "radius") == ("shapes[0].body.circle.radius", 51, 4)
    assert layoutc.locate(drawing, "words") == ("words", 36, 8)
    assert layoutc.locate(shapes.Shape(), "name") is None


def test_minimum_level(data):
    drawing = layoutc.load(SHAPES, min_level="observed").parse(data)
    assert drawing.serial
    with pytest.raises(layoutc.LevelError, match="class_ is rated inferred"):
        _ = drawing.class_
    with pytest.raises(layoutc.LevelError):
        drawing.class_ = 0
    assert "class_" not in layoutc.to_dict(drawing)
    assert "class_" not in repr(drawing)
    assert drawing.to_bytes() == data


def test_findings(shapes, data):
    (finding,) = layoutc.findings(shapes.parse(data[:16] + b"\x05" + data[17:]))
    assert (finding.path, finding.offset, finding.level) == ("class", 16, Level.INFERRED)


def test_errors_have_a_place(shapes, data):
    with pytest.raises(layoutc.DataError) as raised:
        shapes.parse(data[:40])
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.kind, error.path, error.offset) == ("OutOfRange", "word_count", 6)
        assert str(error).startswith("word_count at 0x6: ")


def test_schema_errors_show_their_lines(tmp_path):
    (tmp_path / "format.yaml").write_text((SHAPES / "format.yaml").read_text().replace("type: u64", "type: u65"))
    with pytest.raises(layoutc.SchemaError, match=r"\| .*type: u65"):
        layoutc.load(tmp_path)
    with pytest.raises(layoutc.SchemaError, match="neither a folder nor a built-in format"):
        layoutc.load("tfp")


def test_damaged_files_are_refused_or_written_back(shapes, data, model):
    generator = random.Random(1)
    for format, good in ((shapes, data), (layoutc.load("flver2"), model)):
        accepted = 0
        for _ in range(300):
            damaged = bytearray(good)
            damaged[generator.randrange(len(good))] = generator.choice([0, 1, 2, 0x7F, 0xFF])
            try:
                root = format.parse(damaged)
            except layoutc.DataError:
                continue
            accepted += 1
            visit(root)
            assert root.to_bytes() == damaged
        assert 0 < accepted < 300


def visit(value):
    if isinstance(value, layoutc.Record):
        value = [getattr(value, name) for name in layoutc.fields(value)]
    if isinstance(value, (list, layoutc.List, layoutc.Case)):
        for item in value:
            visit(item)


def test_records_cross_threads(shapes, data):
    with ThreadPoolExecutor(2) as pool:
        for drawing in pool.map(shapes.parse, [data] * 20):
            sun = drawing.shapes[0]
            assert pool.submit(lambda sun: sun.children[0].name, sun).result() == "ray"


def test_files_and_formats_are_freed(data):
    format = layoutc.load(SHAPES)
    references = sys.getrefcount(data)
    drawing = format.parse(data)
    visit(drawing)
    del drawing
    assert sys.getrefcount(data) == references
    root = weakref.ref(format.root)
    del format
    gc.collect()
    assert root() is None


def test_a_schema_imports_a_built_in_one(tmp_path, package):
    schema = """{ layoutc: 1, name: mine, root: top, imports: [tpf], text: utf16,
        records: { top: { extends: tpf.header } }, layout: { sections: { names: {}, data: {} } } }"""
    (tmp_path / "format.yaml").write_text(schema)
    assert layoutc.load(tmp_path).parse(package.to_bytes()).texture_count == 2


def test_lets_of_every_type(tmp_path, data):
    lets = "label: shapes[0].name\n      tag: magic\n      corner: origin\n      first: shapes[0]\n      total:"
    (tmp_path / "format.yaml").write_text((SHAPES / "format.yaml").read_text().replace("total:", lets))
    drawing = layoutc.load(tmp_path).parse(data)
    assert (drawing.label, drawing.tag, drawing.corner) == ("sun", b"SHP", (1, 2, 3))
    assert [layoutc.fields(drawing)[name].annotation for name in ("label", "corner")] == ["str", "tuple[float, ...]"]
    assert not hasattr(drawing, "first")


def test_to_dict_names_the_place_of_an_error(tmp_path):
    (tmp_path / "format.yaml").write_text("""{ layoutc: 1, name: box, root: top, records: {
      top: { links: { parts: { count: 1, of: part } }, fields: [
        { offset: 0, size: 1, type: u8, field: kind, confidence: proven } ] },
      part: { links: { data: { size: size, of: bytes, codec: zlib } }, fields: [
        { offset: 0, size: 1, type: u8, field: size, confidence: proven } ] } } }""")
    with pytest.raises(layoutc.DataError) as raised:
        layoutc.to_dict(layoutc.load(tmp_path).parse(b"\x00\x04moss"))
    assert raised.value.path == "parts[0].data"
