//! Where a mesh's attributes are in its buffers. A view and a model both come down to this.

use std::{borrow::Cow, fmt};

use flver2::{BufferLayout, LayoutMember, MemberType, Mesh, MeshView, Model, Semantic, View};
use layoutc_runtime::{
    Context,
    lanes::{self, Coder, Slot, Values},
};
use smallvec::SmallVec;

use super::{Attribute, Vertices};
use crate::{
    Result,
    error::{does_not_fit, invalid, named, over_limit, unsupported},
};

/// The most attributes that a vertex may have, over all its buffers.
pub const MEMBER_LIMIT: usize = 64;

/// Something for each member of a buffer. Few have more, so small meshes take few allocations.
pub(super) type Few<T> = SmallVec<[T; 12]>;

/// What an attribute is, and how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// What it is for.
    pub semantic: Semantic,
    /// How it is stored.
    pub member_type: MemberType,
    /// Tells it from others of its semantic. Indices can be sparse.
    pub index: u32,
}

/// One buffer of a mesh, matched with its layout.
#[derive(Clone, Debug)]
pub struct Stream<'a> {
    bytes: &'a [u8],
    stride: usize,
    /// Each stored member, and whether its encoding is known.
    members: Few<(Member, bool)>,
    /// The slots of those whose encoding is.
    slots: Vec<Slot>,
}

/// The buffers of a mesh, not yet decoded.
#[derive(Clone, Debug, Default)]
pub struct Streams<'a> {
    buffers: SmallVec<[Stream<'a>; 1]>,
    vertex_count: usize,
}

/// What a buffer's record says.
struct Buffer<'a> {
    bytes: &'a [u8],
    ordinal: u32,
    stride: u32,
    count: u32,
    is_edge_compressed: bool,
    layout_index: u32,
    layout: Option<Few<Listed>>,
}

/// A member as a layout lists it.
#[derive(Clone, Copy)]
struct Listed {
    member: Member,
    stream: u32,
    offset: u32,
    is_per_instance: bool,
}

impl Listed {
    fn of(model: &Model, member: &LayoutMember) -> Self {
        Self {
            member: member.into(),
            stream: if model.is_speedtree() { member.speedtree_stream.into() } else { member.stream },
            offset: member.offset,
            is_per_instance: member.is_per_instance(model),
        }
    }
}

impl<'a> Streams<'a> {
    /// Matches a mesh's buffers with their layouts.
    ///
    /// Members are at their offsets (Proven), and where those do not fill the stride, one after another.
    /// SpeedTree's per-instance members are not stored (Proven). A Dark Souls buffer may hold a tangent that its
    /// layout omits (Observed), or omit one that it lists (Sourced).
    ///
    /// # Errors
    /// Names a buffer that is Edge-compressed, lacks a layout, or disagrees with it or with the other buffers.
    pub fn of(model: &Model, mesh: &'a Mesh) -> Result<Self> {
        Self::with_coders(model, mesh, &|member| model.vertex_encoding(member.semantic, member.member_type))
    }

    /// The same, with the encoding that `coder` gives each member.
    pub(super) fn with_coders(model: &Model, mesh: &'a Mesh, coder: &dyn Fn(Member) -> Option<Coder>) -> Result<Self> {
        let listed = |member| Listed::of(model, member);
        let buffers = mesh.vertex_buffers.iter().map(|buffer| Buffer {
            bytes: &buffer.data,
            ordinal: buffer.ordinal,
            stride: buffer.vertex_stride,
            count: buffer.vertex_count,
            is_edge_compressed: buffer.is_edge_compressed(),
            layout_index: buffer.layout_index,
            layout: named(&model.buffer_layouts, buffer.layout_index)
                .map(|layout| layout.members.iter().map(listed).take(MEMBER_LIMIT + 1).collect()),
        });
        Self::new(buffers, model.version, coder)
    }

    /// The same, borrowing the bytes of a file.
    pub fn of_view(view: &View<'a>, mesh: &MeshView<'a>) -> Result<Self> {
        let listed = |member: flver2::LayoutMemberView| {
            let stream = member.speedtree_stream().map(|stream| stream.get().into());
            let stream = stream.or(member.stream().map(|stream| stream.get())).unwrap_or(0);
            let (semantic, member_type) = (member.semantic().get(), member.member_type().get());
            let index = member.semantic_index().get();
            let (offset, is_per_instance) = (member.offset().get(), member.is_per_instance());
            Listed { member: Member { semantic, member_type, index }, stream, offset, is_per_instance }
        };
        let buffers = mesh.vertex_buffers().iter().map(|buffer| Buffer {
            bytes: buffer.data(),
            ordinal: buffer.ordinal().get(),
            stride: buffer.vertex_stride().get(),
            count: buffer.vertex_count().get(),
            is_edge_compressed: buffer.is_edge_compressed(),
            layout_index: buffer.layout_index().get(),
            layout: buffer.layout().map(|layout| layout.members().iter().map(listed).take(MEMBER_LIMIT + 1).collect()),
        });
        Self::new(buffers, view.version().get(), &|member| view.vertex_encoding(member.semantic, member.member_type))
    }

    fn new(
        buffers: impl Iterator<Item = Buffer<'a>>,
        version: u32,
        coder: &dyn Fn(Member) -> Option<Coder>,
    ) -> Result<Self> {
        let (mut streams, mut members) = (Self::default(), 0);
        for (position, buffer) in buffers.enumerate() {
            let count = buffer.count as usize;
            members += buffer.layout.as_ref().map_or(0, Few::len);
            let stream = if members > MEMBER_LIMIT {
                Err(over_limit(format_args!("a vertex has more than {MEMBER_LIMIT} attributes")))
            } else if position > 0 && count != streams.vertex_count {
                Err(invalid(format_args!("it has {count} vertices, and the first buffer {}", streams.vertex_count)))
            } else {
                buffer.into_stream(version, coder)
            };
            streams.buffers.push(stream.item(position).within("vertex_buffers")?);
            streams.vertex_count = count;
        }
        Ok(streams)
    }

    /// The mesh's buffers.
    pub fn buffers(&self) -> &[Stream<'a>] {
        &self.buffers
    }

    /// The number of vertices that the buffers state.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// The stored members whose encoding is not known.
    pub fn unlisted(&self) -> impl Iterator<Item = Member> {
        let members = self.buffers.iter().flat_map(|stream| &stream.members);
        members.filter(|(_, is_known)| !is_known).map(|&(member, _)| member)
    }

    /// Decodes every attribute.
    ///
    /// # Errors
    /// Names a member whose encoding is not known.
    pub fn decode(&self) -> Result<Vertices> {
        self.decode_where(|_| true)
    }

    /// Decodes every attribute but the [`unlisted`](Self::unlisted) ones.
    pub fn decode_known(&self) -> Result<Vertices> {
        let unlisted: Few<Member> = self.unlisted().collect();
        self.decode_where(|member| !unlisted.contains(&member))
    }

    /// Decodes only the attributes that are `wanted`. The others need no known encoding.
    pub fn decode_where(&self, mut wanted: impl FnMut(Member) -> bool) -> Result<Vertices> {
        let mut attributes = Vec::with_capacity(self.buffers.iter().map(|stream| stream.members.len()).sum());
        for (buffer, stream) in self.buffers.iter().enumerate() {
            let (members, slots) = stream.slots(&mut wanted).item(buffer).within("vertex_buffers")?;
            let arrays = members.into_iter().zip(lanes::decode(stream.bytes, stream.stride, &slots));
            attributes.extend(arrays.map(|(member, values)| Attribute { buffer, member, values }));
        }
        Ok(Vertices { attributes })
    }

    /// [`decode_where`](Self::decode_where), and [`Stream::survives_reencoding`] of each buffer, in one pass.
    pub(crate) fn decode_and_check(&self, wanted: impl Fn(Member) -> bool) -> (Result<Vertices>, Vec<Result<bool>>) {
        if self.unlisted().next().is_some() {
            return (self.decode_where(wanted), self.buffers.iter().map(Stream::survives_reencoding).collect());
        }
        let (mut attributes, mut checks) = (Vec::new(), Vec::new());
        for (buffer, stream) in self.buffers.iter().enumerate() {
            let kept: Few<bool> = stream.members().map(&wanted).collect();
            let (arrays, survives) =
                lanes::decode_and_check(stream.bytes, stream.stride, &stream.slots, |slot| kept[slot]);
            let arrays = stream.members().filter(|&member| wanted(member)).zip(arrays);
            attributes.extend(arrays.map(|(member, values)| Attribute { buffer, member, values }));
            checks.push(Ok(survives));
        }
        (Ok(Vertices { attributes }), checks)
    }
}

impl<'a> Buffer<'a> {
    fn into_stream(self, version: u32, coder: &dyn Fn(Member) -> Option<Coder>) -> Result<Stream<'a>> {
        let Self { bytes, layout_index, stride, count, .. } = self;
        if self.is_edge_compressed {
            return Err(unsupported("its vertices are Edge-compressed, an encoding that is not described"));
        }
        let listed = self.layout.ok_or_else(|| invalid(format_args!("layout {layout_index} does not exist")))?;
        if bytes.len() as u64 != u64::from(stride) * u64::from(count) {
            return Err(invalid(format_args!("{} bytes are not {count} vertices of {stride}", bytes.len())));
        }
        let listed = as_stored(listed);
        let all: Few<Member> = listed.iter().map(|listed| listed.member).collect();
        let stride = stride as usize;
        if all.iter().any(|member| member.member_type.bytes().is_none())
            && let Some(stream) = Stream::at_offsets(bytes, stride, listed.clone(), self.ordinal, coder)
        {
            return Ok(stream);
        }
        let listed_size = size_of_all(&all)?;
        if listed_size == stride {
            return Ok(Stream::new(bytes, &all, coder));
        }
        let own_stream = listed.iter().filter(|listed| listed.stream == self.ordinal).map(|listed| listed.member);
        let mut readings = vec![Vec::from_iter(own_stream)];
        if i64::from(version) <= flver2::LAST_MISSTATED_TANGENT_VERSION {
            readings.extend(with_tangent_misstated(&all));
        }
        match readings.into_iter().find(|members| !members.is_empty() && size_of_all(members) == Ok(stride)) {
            Some(members) => Ok(Stream::new(bytes, &members, coder)),
            None => Err(invalid(format_args!(
                "its stride is {stride} bytes, but layout {layout_index} describes {listed_size}"
            ))),
        }
    }
}

/// The members that a buffer of this layout stores, in their order there.
pub(crate) fn stored_members(model: &Model, layout: &BufferLayout) -> Vec<Member> {
    let listed = layout.members.iter().map(|member| Listed::of(model, member)).collect();
    as_stored(listed).into_iter().map(|listed| listed.member).collect()
}

/// The members that take bytes, in the order of their offsets if those leave no gap and no overlap.
fn as_stored(mut listed: Few<Listed>) -> Few<Listed> {
    listed.retain(|listed| !listed.is_per_instance);
    if listed.is_sorted_by_key(|listed| listed.offset) {
        return listed;
    }
    let mut sorted = listed.clone();
    sorted.sort_by_key(|listed| listed.offset);
    let end =
        sorted.iter().try_fold(0, |end, it| Some(end + it.member.size().ok()?).filter(|_| it.offset as usize == end));
    if end.is_some() { sorted } else { listed }
}

/// The members with one more tangent after the normal, and with one fewer.
fn with_tangent_misstated(members: &[Member]) -> impl Iterator<Item = Vec<Member>> {
    let find = |semantic| members.iter().position(|member| member.semantic == semantic);
    let tangent = Member { semantic: Semantic::TANGENT, member_type: MemberType::UBYTE4_NORM, index: 0 };
    let more = find(Semantic::NORMAL).map(|at| [&members[..=at], &[tangent], &members[at + 1..]].concat());
    let fewer = find(Semantic::TANGENT).map(|at| [&members[..at], &members[at + 1..]].concat());
    more.into_iter().chain(fewer)
}

fn size_of_all(members: &[Member]) -> Result<usize> {
    members.iter().map(|member| member.size()).sum()
}

impl<'a> Stream<'a> {
    /// Lays members of known sizes end to end.
    fn new(bytes: &'a [u8], members: &[Member], coder: &dyn Fn(Member) -> Option<Coder>) -> Self {
        let mut stream = Self { bytes, stride: 0, members: Few::new(), slots: Vec::with_capacity(members.len()) };
        for &member in members {
            stream.push(member, stream.stride, coder(member));
            stream.stride += member.size().unwrap_or(0);
        }
        stream
    }

    /// Takes the members at their offsets, for a layout with a type whose size is not known. `None` if the others
    /// overlap or do not fit.
    fn at_offsets(
        bytes: &'a [u8],
        stride: usize,
        mut listed: Few<Listed>,
        ordinal: u32,
        coder: &dyn Fn(Member) -> Option<Coder>,
    ) -> Option<Self> {
        if listed.iter().any(|listed| listed.stream == ordinal) {
            listed.retain(|listed| listed.stream == ordinal);
        }
        listed.sort_by_key(|listed| listed.offset);
        let mut stream = Self { bytes, stride, members: Few::new(), slots: Vec::new() };
        let mut end = 0;
        for Listed { member, offset, .. } in listed {
            let offset = Some(offset as usize).filter(|&offset| offset >= end)?;
            end = offset.checked_add(member.size().unwrap_or(1)).filter(|&end| end <= stride)?;
            stream.push(member, offset, coder(member));
        }
        Some(stream)
    }

    fn push(&mut self, member: Member, offset: usize, coder: Option<Coder>) {
        self.members.push((member, coder.is_some()));
        self.slots.extend(coder.map(|coder| Slot { offset, coder }));
    }

    /// The members that are really stored, in order.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.members.iter().map(|&(member, _)| member)
    }

    /// Whether decoding the buffer and encoding it again gives the same bytes.
    ///
    /// # Errors
    /// Names a member whose encoding is not known.
    pub fn survives_reencoding(&self) -> Result<bool> {
        Ok(lanes::decode_and_check(self.bytes, self.stride, &self.slots(|_| true)?.1, |_| false).1)
    }

    fn slots(&self, mut wanted: impl FnMut(Member) -> bool) -> Result<(Few<Member>, Cow<'_, [Slot]>)> {
        let (mut members, mut chosen, mut slots) = (Few::new(), Few::new(), self.slots.iter());
        for &(member, is_known) in &self.members {
            let slot = if is_known { slots.next() } else { None };
            if wanted(member) {
                chosen.push(slot.ok_or_else(|| member.unlisted())?);
                members.push(member);
            }
        }
        let are_all = chosen.len() == self.slots.len();
        Ok((members, if are_all { self.slots[..].into() } else { chosen.into_iter().copied().collect() }))
    }
}

/// Interleaves attributes of `count` vertices, and gives the stride with the bytes.
pub(super) fn encode(model: &Model, attributes: &[&Attribute], count: usize) -> Result<(usize, Vec<u8>)> {
    let members: Few<_> = attributes.iter().map(|attribute| attribute.member).collect();
    let stream = Stream::new(&[], &members, &|member| model.vertex_encoding(member.semantic, member.member_type));
    let (_, slots) = stream.slots(|_| true)?;
    let arrays: Few<&Values> = attributes.iter().map(|attribute| &attribute.values).collect();
    for ((member, Slot { coder, .. }), array) in members.iter().zip(&*slots).zip(&arrays) {
        if !coder.accepts(array) {
            let numbers = if coder.is_integer() { "integers" } else { "floats" };
            return Err(does_not_fit(format_args!("{member} takes {} {numbers} for each vertex", coder.lanes())));
        }
        if array.len() != count {
            return Err(does_not_fit(format_args!("{member} has {} values for {count} vertices", array.len())));
        }
    }
    let mut bytes = vec![0; count * stream.stride];
    lanes::encode(&mut bytes, stream.stride, &slots, &arrays).map_err(|unfit| {
        let (member, lane) = (members[unfit.slot], ["X", "Y", "Z", "W"][unfit.lane]);
        does_not_fit(format_args!("vertex {}: {lane} is {}, which {member} cannot hold", unfit.element, unfit.value))
    })?;
    Ok((stream.stride, bytes))
}

impl Member {
    /// The bytes that it takes in a vertex.
    pub(crate) fn size(self) -> Result<usize> {
        match self.member_type.bytes() {
            _ if self.member_type == MemberType::EDGE_COMPRESSED => {
                Err(unsupported(format_args!("{self} is Edge-compressed, an encoding that is not described")))
            }
            Some(bytes) => Ok(bytes as usize),
            None => Err(self.unlisted()),
        }
    }

    pub(crate) fn unlisted(self) -> crate::Error {
        unsupported(format_args!("{self} has no known encoding"))
    }
}

impl From<&LayoutMember> for Member {
    fn from(member: &LayoutMember) -> Self {
        Self { semantic: member.semantic, member_type: member.member_type, index: member.semantic_index }
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.semantic.name() {
            Some(name) => write!(f, "{name} {}", self.index)?,
            None => write!(f, "semantic {}", self.semantic.0)?,
        }
        write!(f, " as {} ({:#04X})", self.member_type.name().unwrap_or("an unknown type"), self.member_type.0)
    }
}
