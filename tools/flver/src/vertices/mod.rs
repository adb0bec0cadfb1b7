//! Vertex attributes, as one array each.
//!
//! The encodings are the rows of `schema/flver2/encodings.yaml`; [`Coder::level`](layoutc_runtime::lanes::Coder::level)
//! gives each one's confidence.

mod store;
mod streams;
mod surface;

use flver2::{MemberType, Mesh, MeshView, Model, Semantic, View};
pub use layoutc_runtime::lanes::Values;

pub(crate) use store::{Encoded, layout_index};
pub(crate) use streams::stored_members;
pub use streams::{MEMBER_LIMIT, Member, Stream, Streams};

use crate::Result;

/// The vertices of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    /// The attributes, in the order stored. A semantic may repeat. All have the same length.
    pub attributes: Vec<Attribute>,
}

/// One attribute of every vertex.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Which of the mesh's buffers holds it.
    pub buffer: usize,
    /// What it is, and how it is stored.
    pub member: Member,
    /// Its value for each vertex. Bone indices are integers and the rest floats; the encoding sets the lanes.
    pub values: Values,
}

impl Vertices {
    /// Decodes every attribute of a mesh.
    ///
    /// # Errors
    /// Names a buffer that does not match its layout, or a member with no known encoding.
    /// [`Streams::decode_where`] still decodes the other members.
    pub fn of(model: &Model, mesh: &Mesh) -> Result<Self> {
        Streams::of(model, mesh)?.decode()
    }

    /// The same, straight from the bytes of a file.
    pub fn of_view<'a>(view: &View<'a>, mesh: &MeshView<'a>) -> Result<Self> {
        Streams::of_view(view, mesh)?.decode()
    }

    /// Vertices that have only positions so far.
    pub fn new(positions: Vec<[f32; 3]>) -> Self {
        Self::default().with(Semantic::POSITION, MemberType::FLOAT3, positions)
    }

    /// Adds an attribute to the last buffer, with the next free index of its semantic.
    pub fn with(mut self, semantic: Semantic, member_type: MemberType, values: impl Into<Values>) -> Self {
        let same = self.attributes.iter().filter(|attribute| attribute.member.semantic == semantic);
        let index = same.map(|attribute| attribute.member.index.saturating_add(1)).max().unwrap_or(0);
        let buffer = self.attributes.last().map_or(0, |attribute| attribute.buffer);
        self.attributes.push(Attribute {
            buffer,
            member: Member { semantic, member_type, index },
            values: values.into(),
        });
        self
    }

    /// Adds normals, stored as bytes. In a static mesh their W is `node`, whose space the vertices are in.
    pub fn with_normals(self, normals: &[[f32; 3]], node: u8) -> Self {
        let normals: Vec<_> = normals.iter().map(|&[x, y, z]| [x, y, z, node.into()]).collect();
        self.with(Semantic::NORMAL, MemberType::UBYTE4, normals)
    }

    /// Adds tangents, stored as bytes.
    pub fn with_tangents(self, tangents: Vec<[f32; 4]>) -> Self {
        self.with(Semantic::TANGENT, MemberType::UBYTE4, tangents)
    }

    /// Adds a set of texture coordinates, stored in 16 bits.
    pub fn with_uvs(self, uvs: Vec<[f32; 2]>) -> Self {
        self.with(Semantic::UV, MemberType::SHORT2, uvs)
    }

    /// Adds RGBA colours, stored as bytes.
    pub fn with_colours(self, colours: Vec<[f32; 4]>) -> Self {
        self.with(Semantic::COLOUR, MemberType::UBYTE4_NORM, colours)
    }

    /// Adds bone indices and weights, stored as bytes. Indices that need 16 bits get them.
    pub fn with_skin(self, bones: Vec<[u16; 4]>, weights: Vec<[f32; 4]>) -> Self {
        let bone_type = if needs_wide_bones(bones.as_flattened()) { MemberType::USHORT4 } else { MemberType::UBYTE4 };
        self.with(Semantic::BONE_INDICES, bone_type, bones).with(
            Semantic::BONE_WEIGHTS,
            MemberType::UBYTE4_NORM,
            weights,
        )
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.attributes.first().map_or(0, |attribute| attribute.values.len())
    }

    /// Whether there is no vertex.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every attribute of a semantic, in the order stored.
    pub fn all(&self, semantic: Semantic) -> impl Iterator<Item = &Values> {
        let same = self.attributes.iter().filter(move |attribute| attribute.member.semantic == semantic);
        same.map(|attribute| &attribute.values)
    }

    /// The first attribute of a semantic.
    pub fn first(&self, semantic: Semantic) -> Option<&Values> {
        self.all(semantic).next()
    }

    /// The first attribute of a semantic, to change.
    pub fn first_mut(&mut self, semantic: Semantic) -> Option<&mut Values> {
        let first = self.attributes.iter_mut().find(|attribute| attribute.member.semantic == semantic);
        first.map(|attribute| &mut attribute.values)
    }
}

pub(crate) fn needs_wide_bones(bones: &[u16]) -> bool {
    bones.iter().any(|&bone| u8::try_from(bone).is_err())
}
