import struct
from pathlib import Path

import pytest

import layoutc

SHAPES = Path(__file__).parent / "shapes"


@pytest.fixture(scope="session")
def shapes():
    return layoutc.load(SHAPES)


def drawing_bytes(order="<"):
    """A file of the format `shapes`, packed without the package."""
    head = b"SHP" + (b"B" if order == ">" else b"L")
    head += struct.pack(order + "HHQBB2s3f2e", 3, 2, 2**64 - 1, 1, 3, b"ab", 1, 2, 3, 0.5, 2)
    circle = b"\x01\x04\x01\x03sun" + struct.pack(order + "f", 1.5) + b"\x02\x02\x00\x03rayhi"
    return head + struct.pack(order + "2I", 7, 2**32 - 1) + circle + b"\x02\x02\x00\x01\xffyo" + b"\x09\x01\x00\x00?"


@pytest.fixture
def data():
    return drawing_bytes()


@pytest.fixture
def drawing(shapes, data):
    return shapes.parse(data)


@pytest.fixture
def package():
    tpf = layoutc.load("tpf")
    return tpf.Header(textures=[tpf.Texture(name=name, data=b"DDS " + name.encode()) for name in ("bark", "leaf")])


@pytest.fixture
def model():
    """One triangle with positions and two sets of UVs, on a node that is moved by 10 along X."""
    flver2 = layoutc.load("flver2")
    types, semantics = flver2.MemberType, flver2.Semantic
    members = [
        flver2.LayoutMember(member_type=types.FLOAT3, semantic=semantics.POSITION),
        flver2.LayoutMember(member_type=types.FLOAT2, semantic=semantics.UV, offset=12),
        flver2.LayoutMember(member_type=types.FLOAT2, semantic=semantics.UV, offset=20, semantic_index=1),
    ]
    rows = [(0, 0, 0, 0, 0, 9, 9), (1, 0, 0, 1, 0, 9, 9), (0, 2, 0, 0, 1, 9, 9)]
    vertices = b"".join(struct.pack("<7f", *row) for row in rows)
    mesh = flver2.Mesh(
        node_index=0,
        face_sets=[flver2.FaceSet(indices=[0, 1, 2], index_width=16)],
        vertex_buffers=[flver2.VertexBuffer(vertex_stride=28, vertex_count=3, data=vertices)],
    )
    return flver2.Header(
        meshes=[mesh],
        materials=[flver2.Material(name="moss")],
        nodes=[flver2.Node(name="root", translation=(10, 0, 0), scale=(1, 1, 1), parent=-1)],
        buffer_layouts=[flver2.BufferLayout(members=members)],
    ).to_bytes()


def binder(**files):
    bnd4 = layoutc.load("bnd4")
    return bnd4.Header(
        members=[bnd4.Member(name=f"parts\\{name}", data=data) for name, data in files.items()]
    ).to_bytes()


def envelope(data):
    return layoutc.load("dcx").Header(payload=data).to_bytes()


@pytest.fixture
def archive(package, model):
    return envelope(binder(trees=envelope(package.to_bytes()), post=model, notes=b"A wooden post."))
