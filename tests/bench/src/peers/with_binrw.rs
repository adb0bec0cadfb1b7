//! The tables, and the lists and strings that they point to, read with `binrw`. Like `parse`, it checks the ranges of
//! index and vertex data but does not read them, and does not decode text.

#![allow(dead_code, reason = "reading the fields is the work that is timed")]

use std::io::{Cursor, SeekFrom};

use binrw::{BinRead, BinResult, Endian, NullString, NullWideString, helpers::until};

pub fn parse(bytes: &[u8]) -> BinResult<File> {
    let endian = if bytes.get(6) == Some(&b'B') { Endian::Big } else { Endian::Little };
    File::read_options(&mut Cursor::new(bytes), endian, (bytes.len() as u64,))
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    version: u32,
    wide: bool,
    index_width: u8,
    bare_terminators: bool,
    data_room: u64,
}

#[derive(BinRead)]
#[br(magic = b"FLVER\0", import(len: u64))]
pub struct File {
    order: [u8; 2],
    #[br(assert((0x20005..=0x20021).contains(&version)))]
    version: u32,
    data_offset: u32,
    data_length: u32,
    counts: [u32; 5],
    bounds: [f32; 6],
    face_counts: [u32; 2],
    index_width: u8,
    wide: u8,
    #[br(pad_before = 6)]
    more_counts: [u32; 3],
    #[br(pad_before = 12, pad_after = 22)]
    unknown_68: u16,
    #[br(calc = Context { version, wide: wide != 0, index_width, bare_terminators: unknown_68 == 5, data_room: len.saturating_sub(data_offset.into()) })]
    context: Context,
    #[br(count = counts[0])]
    dummies: Vec<Dummy>,
    #[br(args { count: counts[1] as usize, inner: (context,) })]
    materials: Vec<Material>,
    #[br(args { count: counts[2] as usize, inner: (context,) })]
    nodes: Vec<Node>,
    #[br(args { count: counts[3] as usize, inner: (context,) })]
    meshes: Vec<Mesh>,
    #[br(args { count: more_counts[0] as usize, inner: (context,) })]
    face_sets: Vec<FaceSet>,
    #[br(args { count: counts[4] as usize, inner: (context,) })]
    vertex_buffers: Vec<VertexBuffer>,
    #[br(count = more_counts[1])]
    layouts: Vec<Layout>,
    #[br(args { count: more_counts[2] as usize, inner: (context,) })]
    textures: Vec<Texture>,
    #[br(if(version >= 0x2001A))]
    skeleton: Option<Skeleton>,
}

fn at(offset: u32) -> SeekFrom {
    SeekFrom::Start(offset.into())
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct Text {
    offset: u32,
    #[br(if(context.wide), seek_before = at(offset), restore_position)]
    wide: Option<NullWideString>,
    #[br(if(!context.wide), seek_before = at(offset), restore_position)]
    narrow: Option<NullString>,
}

#[derive(BinRead)]
struct Dummy {
    position: [f32; 3],
    colour: [u8; 4],
    forward: [f32; 3],
    ids: [i16; 2],
    upward: [f32; 3],
    attach: i16,
    flags: [u8; 2],
    #[br(pad_after = 8)]
    unknown: [i32; 2],
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct Material {
    #[br(args(context))]
    name: Text,
    #[br(args(context))]
    definition: Text,
    textures: [u32; 3],
    gx_offset: u32,
    #[br(pad_after = 4)]
    index: u32,
    #[br(if(gx_offset != 0), seek_before = at(gx_offset), restore_position, args(context))]
    #[br(parse_with = until(|item: &GxItem| is_terminator(item.id) || context.version < 0x20010))]
    gx: Vec<GxItem>,
}

fn is_terminator(id: i32) -> bool {
    id == i32::MAX || id == -1
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct GxItem {
    id: i32,
    version: u32,
    length: u32,
    #[br(pad_after = i64::from(length) - if context.bare_terminators && is_terminator(id) { 0 } else { 12 })]
    payload: (),
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct Node {
    translation: [f32; 3],
    #[br(args(context))]
    name: Text,
    rotation: [f32; 3],
    family: [i16; 2],
    scale: [f32; 3],
    siblings: [i16; 2],
    minimum: [f32; 3],
    flags: u32,
    #[br(pad_after = 52)]
    maximum: [f32; 3],
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct Mesh {
    #[br(pad_after = 3)]
    dynamic: u8,
    #[br(pad_after = 8)]
    material: u32,
    node: i32,
    words: [u32; 7],
    #[br(if(words[1] != 0), seek_before = at(words[1]), restore_position, count = if context.version < 0x2001A { 6 } else { 9 })]
    bounds: Vec<f32>,
    #[br(seek_before = at(words[2]), restore_position, count = words[0])]
    palette: Vec<i32>,
    #[br(seek_before = at(words[4]), restore_position, count = words[3])]
    face_sets: Vec<u32>,
    #[br(seek_before = at(words[6]), restore_position, count = words[5])]
    buffers: Vec<u32>,
}

#[derive(BinRead)]
#[br(import(context: Context))]
#[br(assert(u64::from(offset) + u64::from(count) * u64::from(if more[2] == 0 { context.index_width.into() } else { more[2] }) / 8 <= context.data_room))]
struct FaceSet {
    flags: u32,
    strip_and_cull: [u8; 2],
    unknown: i16,
    count: u32,
    offset: u32,
    #[br(if(context.version > 0x20007))]
    more: [u32; 4],
}

#[derive(BinRead)]
#[br(import(context: Context), assert(u64::from(offset) + u64::from(stride) * u64::from(count) <= context.data_room))]
struct VertexBuffer {
    ordinal: u32,
    layout: u32,
    stride: u32,
    count: u32,
    #[br(pad_before = 8)]
    length: u32,
    offset: u32,
}

#[derive(BinRead)]
struct Layout {
    count: u32,
    #[br(pad_before = 8)]
    offset: u32,
    #[br(seek_before = at(offset), restore_position, count = count)]
    members: Vec<[u32; 5]>,
}

#[derive(BinRead)]
#[br(import(context: Context))]
struct Texture {
    #[br(args(context))]
    path: Text,
    #[br(args(context))]
    kind: Text,
    scale: [f32; 2],
    #[br(pad_after = 2)]
    tiling: [u8; 2],
    unknown: [f32; 3],
}

#[derive(BinRead)]
struct Skeleton {
    counts: [u16; 2],
    offsets: [u32; 2],
    #[br(seek_before = at(offsets[0]), count = counts[0])]
    base: Vec<Entry>,
    #[br(seek_before = at(offsets[1]), count = counts[1])]
    all: Vec<Entry>,
}

#[derive(BinRead)]
struct Entry {
    links: [i16; 4],
    #[br(pad_after = 4)]
    node: i32,
}
