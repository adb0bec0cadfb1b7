import copy
import zlib

import numpy as np
import pytest

import layoutc


def test_an_edit_changes_only_its_bytes(drawing, data):
    assert drawing.shapes[1].name == "\ufffd"
    drawing.shapes[0].children[0].name = "beam"
    assert drawing.to_bytes() == data.replace(b"\x03ray", b"\x04beam")


def test_an_edit_outlasts_the_reading_of_other_fields(drawing):
    drawing.serial = 5
    assert (drawing.class_, drawing.serial) == (1, 5)


def test_every_kind_of_value(shapes, drawing):
    drawing.origin = np.array([0.1, 2, 3])
    drawing.words = np.arange(3)
    drawing.bytes = bytearray(b"xy")
    drawing.style = shapes.Style.BOLD
    sun, label, _ = drawing.shapes
    sun.body.value.radius = 4
    label.kind, label.body = shapes.Kind.CIRCLE, layoutc.Case("circle", shapes.Circle(radius=2))
    again = shapes.parse(drawing.to_bytes())
    assert again.origin == drawing.origin == (np.float32(0.1), 2, 3)
    assert (list(again.words), again.word_count, again.bytes, again.style) == ([0, 1, 2], 3, b"xy", 1)
    assert [shape.body.value.radius for shape in again.shapes[:2]] == [4, 2]


def test_records_move_between_lists_and_files(shapes, drawing, data):
    other = shapes.parse(data)
    drawing.shapes.reverse()
    del drawing.shapes[:2]
    drawing.shapes[0].children.insert(0, other.shapes[1])
    drawing.shapes.append(shapes.Shape(name="new", kind=2, body=("label", "text")))
    written = drawing.to_bytes()
    assert b"\x01\xffyo" in written
    sun, new = shapes.parse(written).shapes
    assert (len(sun.children), sun.children[1].name, new.body.value) == (2, "ray", "text")


def test_a_deep_copy_is_independent(shapes, drawing):
    drawing.shapes[0].name = "star"
    assert drawing.shapes[0].children[0].name == "ray"
    twin = copy.deepcopy(drawing.shapes[0])
    twin.children[0].name = "beam"
    drawing.shapes = [drawing.shapes[0], twin]
    names = [(shape.name, shape.children[0].name) for shape in shapes.parse(drawing.to_bytes()).shapes]
    assert names == [("star", "ray"), ("star", "beam")]


@pytest.mark.parametrize(
    ("name", "value", "error", "says"),
    [
        ("serail", 1, AttributeError, "did you mean 'serial'"),
        ("word_count", 1, AttributeError, "cannot be assigned"),
        ("class_", 256, layoutc.DataError, "class_: 256 does not fit"),
        ("class_", 2**200, ValueError, "class_"),
        ("class_", 1.5, TypeError, "class_"),
        ("origin", (1e300, 0, 0), layoutc.DataError, "does not fit"),
        ("words", [-1], layoutc.DataError, "does not fit"),
        ("bytes", 2, TypeError, "bytes"),
        ("shapes", [1], TypeError, "expected a Shape"),
        ("shapes", None, TypeError, "shapes"),
    ],
)
def test_a_wrong_value_changes_nothing(drawing, data, name, value, error, says):
    with pytest.raises(error, match=says):
        setattr(drawing, name, value)
    assert drawing.to_bytes() == data


def test_the_writer_names_what_does_not_fit(drawing):
    drawing.shapes[0].name = "x" * 256
    with pytest.raises(layoutc.DataError) as raised:
        drawing.to_bytes()
    assert raised.value.path.startswith("shapes[0].")


def test_a_record_that_contains_itself_is_refused(drawing):
    drawing.shapes[0].children.append(drawing.shapes[0])
    with pytest.raises(layoutc.DataError, match="contains itself"):
        drawing.to_bytes()


def test_optional_links(package):
    tpf = layoutc.load("tpf")
    package.textures[0].has_metadata, package.textures[0].metadata = 1, tpf.Metadata(words=[4])
    first, second = tpf.parse(package.to_bytes()).textures
    assert (list(first.metadata.words), second.metadata, second.width) == ([4], None, None)


def test_a_member_is_compressed_as_its_flags_and_the_header_say():
    bnd4 = layoutc.load("bnd4")
    compressed = 0xC0
    members = [
        bnd4.Member(name="a", data=b"moss" * 50),
        bnd4.Member(name="b", data=b"fern" * 50, stored_flags=compressed),
    ]
    binder = bnd4.parse(bnd4.Header(members=members).to_bytes())
    assert [member.stored_size < 200 for member in binder.members] == [False, True]
    binder.members[0].stored_flags, binder.members[1].stored_flags = compressed, 0x40
    binder = bnd4.parse(binder.to_bytes())
    assert [member.stored_size < 200 for member in binder.members] == [True, False]
    assert [bytes(member.data) for member in binder.members] == [b"moss" * 50, b"fern" * 50]


def test_compressed_links():
    dcx = layoutc.load("dcx")
    envelope = dcx.parse(dcx.Header(payload=b"moss" * 50).to_bytes())
    assert envelope.payload == b"moss" * 50
    envelope.payload = b"fern"
    written = envelope.to_bytes()
    start = layoutc.locate(envelope, "payload").offset
    assert zlib.decompress(written[start:]) == b"fern"
    with pytest.raises(layoutc.DataError) as raised:
        _ = dcx.parse(written[:start] + bytes(len(written) - start)).payload
    assert (raised.value.path, raised.value.offset) == ("payload", start)


def test_owned_records_are_edited_through_their_owner(model):
    flver2 = layoutc.load("flver2")
    root = flver2.parse(model)
    with pytest.raises(layoutc.DataError, match="the record that owns it"):
        root.face_sets[0].indices = [2, 1, 0]
    with pytest.raises(layoutc.DataError, match="read-only"):
        root.face_sets.clear()
    root.meshes[0].face_sets[0].indices = [2, 1, 0]
    assert list(flver2.parse(root.to_bytes()).face_sets[0].indices) == [2, 1, 0]


def test_computed_links_are_read_only():
    bnd4 = layoutc.load("bnd4")
    binder = bnd4.parse(
        bnd4.Header(extended=4, hash_table=bnd4.HashTable(), members=[bnd4.Member(name="a")]).to_bytes()
    )
    with pytest.raises(layoutc.DataError, match="the writer computes it"):
        binder.hash_table.hashes[0].hash = 1
    binder.members.append(bnd4.Member(name="b"))
    assert len(bnd4.parse(binder.to_bytes()).hash_table.hashes) == 2


def test_an_extended_list_stays_the_same_list(package):
    tpf = layoutc.load("tpf")
    root = tpf.parse(package.to_bytes())
    textures = root.textures
    root.textures += [tpf.Texture(name="fern")]
    textures.append(tpf.Texture(name="moss"))
    assert [texture.name for texture in tpf.parse(root.to_bytes()).textures] == ["bark", "leaf", "fern", "moss"]


def test_equal_text_keeps_its_bytes(package):
    tpf = layoutc.load("tpf")
    good = package.to_bytes()
    spelled = next(name for name in ("bark".encode("utf-16-le"), b"bark") if name in good)
    bad = good.replace(spelled, b"\x00\xd8" + spelled[2:] if len(spelled) > 4 else b"\xff" + spelled[1:], 1)
    root = tpf.parse(bad)
    assert "\ufffd" in root.textures[0].name
    root.textures[0].name = root.textures[0].name.replace("leaf", "moss")
    assert root.to_bytes() == bad

    root.textures[1].name = copy.deepcopy(root.textures[0].name)
    written = tpf.parse(root.to_bytes())
    first, second = (layoutc.locate(texture, "name") for texture in written.textures[:2])
    assert root.to_bytes()[second.offset :][: second.size] == bad[first.offset :][: first.size]


def test_a_shallow_copy_shares_its_records_whatever_was_read(package):
    root = layoutc.load("tpf").parse(package.to_bytes())
    assert copy.copy(root).textures is root.textures


def test_bytes_are_no_list_of_wide_numbers(model):
    face_set = layoutc.load("flver2").parse(model).meshes[0].face_sets[0]
    with pytest.raises(TypeError, match="not bytes"):
        face_set.indices = face_set.indices.tobytes()


def test_a_record_that_names_a_pool_stays_in_its_file(tmp_path):
    (tmp_path / "format.yaml").write_text("""
layoutc: 1
name: pooled
root: head
records:
  head:
    fields: [{ offset: 0, size: 1, type: u8, field: count, confidence: proven }]
    links:
      users: { count: count, of: user }
      items: { pool: true, of: item, until: it.value == 0, section: items }
  user:
    fields: [{ offset: 0, size: 1, type: u8, field: start, confidence: proven }]
    links: { own: { at: start, in_pool: items } }
  item:
    fields: [{ offset: 0, size: 1, type: u8, field: value, confidence: proven }]
layout: { sections: { items: {} } }
""")
    pooled = layoutc.load(tmp_path)
    first, second = pooled.parse(b"\x01\x02\x07\x00"), pooled.parse(b"\x01\x02\x09\x00")
    first.users.append(first.users[0])
    assert first.to_bytes() == b"\x02\x03\x03\x07\x00"
    first.users.append(second.users[0])
    with pytest.raises(layoutc.DataError, match="of another file"):
        first.to_bytes()
