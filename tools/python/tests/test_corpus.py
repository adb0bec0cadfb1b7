import pytest

import layoutc


def test_query(tmp_path, shapes, data):
    (tmp_path / "good").write_bytes(data)
    (tmp_path / "cut").write_bytes(data[:40])
    with pytest.warns(UserWarning, match="cut: word_count at 0x6"):
        (row,) = layoutc.query(shapes.Drawing, "serial", tmp_path)
    assert (row.file.endswith("good"), row.offset, row.value) == (True, 8, 2**64 - 1)
    assert layoutc.query(shapes.Drawing, "origin", tmp_path / "good")[0].value == [1, 2, 3]
    rows = layoutc.query(shapes.Shape, "name", tmp_path / "good", where="len(name) == 3")
    assert [(row.path, row.value) for row in rows] == [("shapes[0]", "sun"), ("shapes[0].children[0]", "ray")]
    with pytest.raises(layoutc.SchemaError, match="serail"):
        layoutc.query(shapes.Drawing, "serail", tmp_path)


def test_census(tmp_path, shapes, data, archive):
    (tmp_path / "drawing").write_bytes(data)
    (tmp_path / "parts.dcx").write_bytes(archive)
    assert set(layoutc.census(tmp_path, formats=[shapes])["formats"]) == {"shapes", "dcx", "bnd4", "tpf", "flver2"}
    with pytest.raises(ValueError, match="missing"):
        layoutc.census(tmp_path / "missing")


def test_a_census_of_retail_files(tmp_path, model):
    (tmp_path / "post.flver").write_bytes(model)
    (counted,) = layoutc.census(tmp_path, game="sekiro", origin="retail")["formats"]["flver2"]
    assert (counted["game"], counted["origin"], counted["checks"]["header_bounds"]["of"]) == ("sekiro", "retail", 1)
    with pytest.raises(ValueError, match="did you mean `sekiro`"):
        layoutc.census(tmp_path, game="sekro")
    with pytest.raises(ValueError, match="retail"):
        layoutc.census(tmp_path, origin="shop")
