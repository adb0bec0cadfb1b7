import numpy as np
import pytest

import layoutc

POSITIONS = [[0, 0, 0], [1, 0, 0], [0, 2, 0]]


def test_arrays(model):
    geometry = layoutc.flver.Model(layoutc.load("flver2").parse(model))
    vertices = geometry.vertices(0)
    assert list(vertices) == ["position", "uv", "uv_1"]
    assert vertices["position"].dtype == np.float32
    assert vertices["position"].tolist() == POSITIONS
    assert vertices["uv_1"].tolist() == [[9, 9]] * 3
    assert geometry.triangles(0).tolist() == geometry.triangles(-1).tolist() == [[0, 1, 2]]
    assert geometry.triangles(0, level=2).shape == (0, 3)
    assert (geometry.pose()[0] @ [1, 0, 0, 1]).tolist() == [11, 0, 0, 1]
    assert geometry.posed_positions(0)[:, 0].tolist() == [10, 11, 10]
    with pytest.raises(IndexError, match="the model has 1"):
        geometry.vertices(geometry.mesh_count)


def test_replacing_one_attribute_updates_the_bounds(model):
    geometry = layoutc.flver.Model(model)
    geometry.replace_vertices(0, {"position": np.array(POSITIONS) * 3})
    written = geometry.to_bytes()
    assert layoutc.flver.Model(written).vertices(0)["position"][2].tolist() == [0, 6, 0]
    assert layoutc.load("flver2").parse(written).maximum_bounds[1] == 6


def test_replacing_the_whole_mesh(model):
    geometry = layoutc.flver.Model(model)
    doubled = {name: np.concatenate([rows, rows]) for name, rows in geometry.vertices(0).items()}
    geometry.replace_vertices(0, doubled, triangles=[[0, 1, 2], [5, 4, 3]])
    again = layoutc.flver.Model(geometry.to_bytes())
    assert (len(again.vertices(0)["uv"]), again.triangles(0).tolist()) == (6, [[0, 1, 2], [5, 4, 3]])


@pytest.mark.parametrize(
    ("vertices", "triangles", "says"),
    [
        ({"normal": POSITIONS}, None, "no attribute 'normal'"),
        ({"uv": POSITIONS}, None, "needs the shape"),
        ({"position": POSITIONS[:2]}, None, "same number of rows"),
        ({"position": [[1e300, 0, 0]] * 3}, None, "does not fit"),
        ({}, [[0, 1, -1]], "does not fit"),
        ({}, [[0, 1, 3]], r"meshes\[0\]"),
    ],
)
def test_wrong_arrays_change_nothing(model, vertices, triangles, says):
    geometry = layoutc.flver.Model(model)
    with pytest.raises(ValueError, match=says):
        geometry.replace_vertices(0, vertices, triangles)
    assert geometry.to_bytes() == model
