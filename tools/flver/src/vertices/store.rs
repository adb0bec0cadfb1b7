//! Encoding arrays into a mesh's buffers.

use flver2::{BufferLayout, LayoutMember, Model, VertexBuffer};
use layoutc_runtime::Context;

use super::{
    MEMBER_LIMIT, Member, Streams, Vertices,
    streams::{Few, encode},
};
use crate::{
    Result,
    error::{does_not_fit, existing, over_limit},
};

/// The new buffers of a mesh.
pub(crate) struct Encoded {
    mesh: usize,
    /// Each buffer, with its members if it needs another layout.
    buffers: Vec<(VertexBuffer, Option<Vec<Member>>)>,
}

impl Encoded {
    pub fn store(self, model: &mut Model) {
        let mut buffers: Vec<VertexBuffer> = Vec::with_capacity(self.buffers.len());
        for (mut buffer, new_members) in self.buffers {
            if let Some(members) = new_members {
                let least = buffers.last().map_or(0, |previous| previous.ordinal.saturating_add(1));
                buffer.ordinal = buffer.ordinal.max(least);
                buffer.layout_index = layout_index(model, layout_of(model, &members, buffer.ordinal));
            }
            buffers.push(buffer);
        }
        model.meshes[self.mesh].vertex_buffers = buffers;
    }
}

impl Vertices {
    /// Encodes the vertices into the buffers of a mesh: the exact inverse of decoding (Proven).
    ///
    /// A buffer whose members are the same keeps its layout. Any other gets a matching one, which is added to
    /// the model if need be. Nothing else follows: [`Editor`](crate::Editor) also keeps faces and bounds right.
    ///
    /// # Errors
    /// Names a number that its encoding cannot hold, such as a NaN or a UV out of range in a 16-bit member.
    /// The model is then unchanged.
    pub fn store(&self, model: &mut Model, mesh: usize) -> Result<()> {
        self.encoded(model, mesh).map(|encoded| encoded.store(model))
    }

    /// The part of [`store`](Self::store) that can fail.
    pub(crate) fn encoded(&self, model: &Model, mesh: usize) -> Result<Encoded> {
        existing(mesh, model.meshes.len(), "meshes")?;
        Ok(Encoded { mesh, buffers: self.encode_buffers(model, mesh).item(mesh).within("meshes")? })
    }

    fn encode_buffers(&self, model: &Model, mesh: usize) -> Result<Vec<(VertexBuffer, Option<Vec<Member>>)>> {
        if self.attributes.len() > MEMBER_LIMIT {
            return Err(over_limit(format_args!("a vertex has more than {MEMBER_LIMIT} attributes")));
        }
        let vertex_count = u32::try_from(self.len()).map_err(|_| does_not_fit("there are too many vertices"))?;
        let mesh = &model.meshes[mesh];
        let streams = Streams::with_coders(model, mesh, &|_| None).unwrap_or_default();
        let memberless = streams.buffers().iter().enumerate().filter(|(_, stream)| stream.members().next().is_none());
        let used = self.attributes.iter().map(|attribute| attribute.buffer);
        let mut positions: Few<usize> = memberless.map(|(buffer, _)| buffer).chain(used).collect();
        positions.sort_unstable();
        positions.dedup();
        let encode_group = |&position: &usize| {
            let attributes: Few<_> = self.attributes.iter().filter(|attribute| attribute.buffer == position).collect();
            let (stride, data) = encode(model, &attributes, self.len())?;
            let mut buffer = VertexBuffer { vertex_stride: stride as u32, vertex_count, data, ..Default::default() };
            let members = attributes.iter().map(|attribute| attribute.member);
            let Some((old, stream)) = mesh.vertex_buffers.get(position).zip(streams.buffers().get(position)) else {
                return Ok((buffer, Some(members.collect())));
            };
            (buffer.ordinal, buffer.layout_index, buffer.kept) = (old.ordinal, old.layout_index, old.kept.clone());
            Ok((buffer, stream.members().ne(members.clone()).then(|| members.collect())))
        };
        positions.iter().map(encode_group).collect()
    }
}

fn layout_of(model: &Model, members: &[Member], stream: u32) -> BufferLayout {
    let mut offset = 0;
    let listed = |&member: &Member| {
        let Member { semantic, member_type, index: semantic_index } = member;
        let mut listed = LayoutMember { offset, member_type, semantic, semantic_index, ..Default::default() };
        if model.is_speedtree() {
            listed.speedtree_stream = stream as u16;
        } else {
            listed.stream = stream;
        }
        offset += member.size().unwrap_or(0) as u32;
        listed
    };
    BufferLayout { members: members.iter().map(listed).collect(), ..Default::default() }
}

/// The index of a layout, which is added unless the model has its like.
pub(crate) fn layout_index(model: &mut Model, layout: BufferLayout) -> u32 {
    let layouts = &mut model.buffer_layouts;
    let index = layouts.iter().position(|other| *other == layout).unwrap_or_else(|| {
        layouts.push(layout);
        layouts.len() - 1
    });
    index as u32
}
