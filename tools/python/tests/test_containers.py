import pytest
from conftest import binder, envelope

import layoutc


@pytest.fixture
def opened(tmp_path):
    def opened(data, **options):
        (tmp_path / "parts.bnd.dcx").write_bytes(data)
        return layoutc.open(tmp_path / "parts.bnd.dcx", **options)

    return opened


def test_listing(opened, archive, model):
    top = opened(archive)
    names = [file.format.name for file in top.files() if file.format]
    assert names == ["dcx", "bnd4", "dcx", "tpf", "flver2"]
    assert (top.files()[-1].name, top.files()[-1].format) == ("notes", None)
    (post,) = top.files("flver2")
    assert (post.name, post.names, post.data) == ("post", ("parts\\post",), model)
    assert post.parse().materials[0].name == "moss"
    assert top.to_bytes() == archive
    with pytest.raises(ValueError, match="no format 'flver'"):
        top.files("flver")
    with pytest.raises(layoutc.DataError, match="no known format"):
        top.files()[-1].parse()


def test_edits_go_back_through_the_containers(opened, archive, model):
    top = opened(archive)
    top.files("tpf")[0].parse().textures[1].name = "needle"
    top.files()[-1].data = b""
    again = opened(top.to_bytes())
    assert again.files("tpf")[0].parse().textures[1].name == "needle"
    assert [file.data for file in again.files()[-2:]] == [model, b""]


def test_no_edit_is_lost_to_another(opened, archive):
    top = opened(archive)
    top.files("bnd4")[0].parse().members.reverse()
    top.files("flver2")[0].data = b"gone"
    with pytest.raises(ValueError, match="and a file inside it"):
        top.to_bytes()


def test_your_own_formats(opened, shapes, data):
    (drawing,) = opened(binder(a=data), formats=[shapes]).files(shapes)
    assert isinstance(drawing.parse(), shapes.Drawing)


def test_a_broken_member_spares_the_others(opened, model):
    with pytest.warns(UserWarning, match="cannot be read") as caught:
        top = opened(binder(cut=model[:200], corrupt=envelope(model)[:80].ljust(len(envelope(model))), whole=model))
    assert len(caught) == 2
    cut, whole = top.files("flver2")
    assert (cut.error.kind, whole.error) == ("OutOfRange", None)
    whole.parse().materials[0].name = "bark"
    assert "bark".encode("utf-16-le") in top.to_bytes()
    with pytest.raises(layoutc.DataError):
        opened(model[:200])


INDEX = """{ layoutc: 1, name: index, root: top, companion: { replace: .idx, with: .dat }, records: {
  top: { links: { entries: { count: count, of: entry } }, fields: [
    { offset: 0, size: 4, type: char, field: magic, confidence: proven, value: INDX, required: true },
    { offset: 4, size: 1, type: u8, field: count, confidence: proven } ] },
  entry: { links: { data: { in: companion, at: offset, size: size, holds: file } }, fields: [
    { offset: 0, size: 1, type: u8, field: offset, confidence: proven },
    { offset: 1, size: 1, type: u8, field: size, confidence: proven } ] } } }"""
SPLIT = {"a.idx": b"INDX\x02\x00\x03\x03\x03", "a.dat": b"onetwo"}
EDITED = {"a.idx": b"INDX\x02\x00\x05\x05\x03", "a.dat": b"threeTWO"}


@pytest.fixture
def index(tmp_path):
    (tmp_path / "index").mkdir()
    (tmp_path / "index/format.yaml").write_text(INDEX)
    return layoutc.load(tmp_path / "index")


def test_a_companion_on_disk(tmp_path, index):
    (tmp_path / "a.idx").write_bytes(SPLIT["a.idx"])
    with pytest.warns(UserWarning, match="a.dat is not beside"):
        assert len(layoutc.open(tmp_path / "a.idx", formats=[index]).files()) == 1
    (tmp_path / "a.dat").write_bytes(SPLIT["a.dat"])
    top, one, two = layoutc.open(tmp_path / "a.idx", formats=[index]).files()
    assert (one.data, two.data, top.to_files()) == (b"one", b"two", {"a.idx": SPLIT["a.idx"]})
    one.data, two.data = b"three", b"TWO"
    assert top.to_files() == EDITED
    with pytest.raises(ValueError, match="to_files"):
        top.to_bytes()


def test_an_edited_index_still_reads_its_members(tmp_path, opened, index):
    for name, data in SPLIT.items():
        (tmp_path / name).write_bytes(data)
    for top in layoutc.open(tmp_path / "a.idx", formats=[index]), opened(binder(**SPLIT), formats=[index]):
        entries = top.files(index)[0].parse().entries
        entries.reverse()
        assert b"INDX\x02\x03\x03\x00\x03" in top.to_bytes()
        entries[0].offset = 2
        with pytest.raises(ValueError, match="no longer says how"):
            top.to_bytes()


def test_a_companion_in_the_same_binder(opened, index):
    top = opened(envelope(binder(**SPLIT)), formats=[index])
    (inner,) = top.files(index)
    _, one, two = inner.files()
    one.data, two.data = b"three", b"TWO"
    assert top.to_bytes() == envelope(binder(**EDITED))
    with pytest.raises(ValueError, match="outermost"):
        inner.to_bytes()


def test_reading_a_container_is_no_edit_of_it(opened, archive):
    top = opened(archive)
    top.files()[-1].data = b"new"
    assert len(top.files("bnd4")[0].parse().members) == 3
    assert opened(top.to_bytes()).files()[-1].data == b"new"


def test_many_members_are_edited_at_once(opened):
    top = opened(binder(**{f"m{number}": b"old" for number in range(50)}))
    members = top.files()[-50:]
    for number, member in enumerate(members):
        member.data = b"new" * number
    assert [file.data for file in opened(top.to_bytes()).files()[-50:]] == [b"new" * number for number in range(50)]


def test_files_are_parsed_by_the_format_that_is_given(archive, tmp_path):
    (tmp_path / "a.dcx").write_bytes(archive)
    opened = layoutc.open(tmp_path / "a.dcx")
    [file] = opened.files(layoutc.load("tpf", min_level="observed"))
    with pytest.raises(layoutc.LevelError):
        _ = file.parse().flags
    with pytest.raises(ValueError, match="another Format"):
        opened.files(layoutc.load("tpf"))
    for attribute in ("name", "dat"):
        with pytest.raises(AttributeError):
            setattr(file, attribute, "x")
