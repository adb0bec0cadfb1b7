//! The checks of `parse`, written by hand with `zerocopy` to be fast: every range, terminator and required value,
//! and the limit on shared targets. It says only yes or no, where `parse` also says what is wrong and where.

use zerocopy::{BigEndian, ByteOrder, FromBytes, Immutable, KnownLayout, LittleEndian, U16, U32};

pub fn parse(bytes: &[u8]) -> Option<()> {
    match bytes.get(..8)? {
        b"FLVER\0L\0" => validate::<LittleEndian>(bytes),
        b"FLVER\0B\0" => validate::<BigEndian>(bytes),
        _ => None,
    }
}

macro_rules! records {
    ($($name:ident { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(FromBytes, Immutable, KnownLayout)]
        #[repr(C)]
        struct $name<O: ByteOrder> { $($field: $ty),* }
    )*};
}

records! {
    Header {
        magic: [u8; 8], version: U32<O>, data: U32<O>, data_length: U32<O>, counts: [U32<O>; 5], summary: [u8; 32],
        index_width: u8, wide: u8, unknown: [u8; 6], more_counts: [U32<O>; 3], gap: [u8; 12], unknown_68: U16<O>, rest: [u8; 22]
    }
    Material { name: U32<O>, definition: U32<O>, textures: [U32<O>; 3], gx: U32<O>, rest: [u8; 8] }
    Node { translation: [u8; 12], name: U32<O>, rest: [u8; 112] }
    Mesh { head: [u8; 20], bones: U32<O>, bounds: U32<O>, palette: U32<O>, lists: [[U32<O>; 2]; 2] }
    VertexBuffer { head: [u8; 8], stride: U32<O>, count: U32<O>, gap: [u8; 12], offset: U32<O> }
    Layout { count: U32<O>, gap: [u8; 8], offset: U32<O> }
    Texture { path: U32<O>, kind: U32<O>, rest: [u8; 24] }
    Skeleton { counts: [U16<O>; 2], offsets: [U32<O>; 2], rest: [u8; 20] }
    GxItem { id: U32<O>, version: U32<O>, length: U32<O> }
}

const VERSIONS: [u32; 16] = [
    0x20005, 0x20007, 0x20009, 0x2000B, 0x2000C, 0x2000D, 0x2000E, 0x2000F, 0x20010, 0x20013, 0x20014, 0x20016,
    0x20017, 0x2001A, 0x2001B, 0x20021,
];

struct Checker<'a> {
    bytes: &'a [u8],
    wide: bool,
    budget: u64,
}

impl Checker<'_> {
    fn range(&mut self, offset: u64, len: u64) -> Option<()> {
        self.budget = self.budget.checked_sub(len)?;
        (len == 0 || offset + len <= self.bytes.len() as u64).then_some(())
    }

    fn text(&mut self, offset: u32) -> Option<()> {
        let rest = self.bytes.get(offset as usize..)?;
        let len = if self.wide { 2 * wide_len(rest)? + 2 } else { rest.iter().position(|&byte| byte == 0)? + 1 };
        self.range(offset.into(), len as u64)
    }
}

fn wide_len(bytes: &[u8]) -> Option<usize> {
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let zeros = word.wrapping_sub(0x0001_0001_0001_0001) & !word & 0x8000_8000_8000_8000;
        if zeros != 0 {
            return Some(index * 4 + zeros.trailing_zeros() as usize / 16);
        }
    }
    Some(words.len() * 4 + rest.chunks_exact(2).position(|unit| unit == [0, 0])?)
}

fn table<'a, T: FromBytes + Immutable>(rest: &mut &'a [u8], count: u32) -> Option<&'a [T]> {
    let (table, after) = <[T]>::ref_from_prefix_with_elems(rest, count as usize).ok()?;
    *rest = after;
    Some(table)
}

fn wide<O: ByteOrder>(value: U32<O>) -> u64 {
    value.get().into()
}

fn validate<O: ByteOrder + 'static>(bytes: &[u8]) -> Option<()> {
    let (header, mut rest) = Header::<O>::ref_from_prefix(bytes).ok()?;
    let (version, data) = (header.version.get(), wide(header.data));
    VERSIONS.contains(&version).then_some(())?;
    let [dummies, materials, nodes, meshes, buffers] = header.counts.map(U32::get);
    let [face_sets, layouts, textures] = header.more_counts.map(U32::get);
    let mut check = Checker { bytes, wide: header.wide != 0, budget: 16 * bytes.len() as u64 + (16 << 20) };

    table::<[u8; 64]>(&mut rest, dummies)?;
    for material in table::<Material<O>>(&mut rest, materials)? {
        check.text(material.name.get())?;
        check.text(material.definition.get())?;
        let mut at = wide(material.gx);
        while at != 0 {
            let (item, _) = GxItem::<O>::ref_from_prefix(bytes.get(at as usize..)?).ok()?;
            let is_terminator = item.id.get() | 1 << 31 == u32::MAX;
            let len = wide(item.length) + if is_terminator && header.unknown_68.get() == 5 { 12 } else { 0 };
            check.range(at, Some(len).filter(|&len| len >= 12)?)?;
            at = if is_terminator || version < 0x20010 { 0 } else { at + len };
        }
    }
    for node in table::<Node<O>>(&mut rest, nodes)? {
        check.text(node.name.get())?;
    }
    for mesh in table::<Mesh<O>>(&mut rest, meshes)? {
        if mesh.bounds.get() != 0 {
            check.range(wide(mesh.bounds), if version < 0x2001A { 24 } else { 36 })?;
        }
        for [count, offset] in [[mesh.bones, mesh.palette], mesh.lists[0], mesh.lists[1]] {
            check.range(wide(offset), 4 * wide(count))?;
        }
    }
    let words = if version > 0x20007 { 8 } else { 4 };
    for set in table::<U32<O>>(&mut rest, face_sets.checked_mul(words)?)?.chunks_exact(words as usize) {
        let bits = set.get(6).map(|&bits| wide(bits)).filter(|&bits| bits != 0).unwrap_or(header.index_width.into());
        let len = match bits {
            _ if bits == 8 || set[0].get() & 0x4000_0000 != 0 => set.get(4).map_or(0, |&len| wide(len)),
            _ if matches!(bits, 16 | 32) || set[2].get() == 0 => wide(set[2]) * bits / 8,
            _ => return None,
        };
        check.range(data + wide(set[3]), len)?;
    }
    for buffer in table::<VertexBuffer<O>>(&mut rest, buffers)? {
        check.range(data + wide(buffer.offset), wide(buffer.stride) * wide(buffer.count))?;
    }
    for layout in table::<Layout<O>>(&mut rest, layouts)? {
        check.range(wide(layout.offset), 20 * wide(layout.count))?;
    }
    for texture in table::<Texture<O>>(&mut rest, textures)? {
        check.text(texture.path.get())?;
        check.text(texture.kind.get())?;
    }
    for skeleton in table::<Skeleton<O>>(&mut rest, (version >= 0x2001A).into())? {
        for (count, offset) in skeleton.counts.into_iter().zip(skeleton.offsets) {
            check.range(wide(offset), 16 * u64::try_from(count.get() as i16).ok()?)?;
        }
    }
    Some(())
}
