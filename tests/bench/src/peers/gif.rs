//! GIF images, read and written with `binrw`. Bit fields stay packed in their bytes.

use std::io::Cursor;

use binrw::helpers::until;
use binrw::{BinRead, BinResult, binrw};

#[binrw]
#[brw(little, magic = b"GIF")]
pub struct Stream {
    version: [u8; 3],
    size: [u16; 2],
    flags: u8,
    background: u8,
    aspect_ratio: u8,
    #[br(count = colour_count(flags))]
    colours: Vec<Colour>,
    #[br(parse_with = until(|block| matches!(block, Block::Trailer)))]
    blocks: Vec<Block>,
}

fn colour_count(flags: u8) -> usize {
    if flags & 0x80 == 0 { 0 } else { 2 << (flags & 7) }
}

#[binrw]
struct Colour {
    red: u8,
    green: u8,
    blue: u8,
}

#[binrw]
enum Block {
    #[brw(magic = 0x2Cu8)]
    Image {
        place: [u16; 4],
        flags: u8,
        #[br(count = colour_count(flags))]
        colours: Vec<Colour>,
        code_size: u8,
        pixels: SubBlocks,
    },
    #[brw(magic = 0x21u8)]
    Extension(Extension),
    #[brw(magic = 0x3Bu8)]
    Trailer,
}

#[binrw]
enum Extension {
    #[brw(magic = b"\xF9\x04")]
    Control {
        flags: u8,
        delay: u16,
        transparent_index: u8,
        terminator: u8,
    },
    Other {
        label: u8,
        data: SubBlocks,
    },
}

#[binrw]
struct SubBlocks(#[br(parse_with = until(|block: &SubBlock| block.data.is_empty()))] Vec<SubBlock>);

#[binrw]
struct SubBlock {
    #[bw(calc = data.len() as u8)]
    size: u8,
    #[br(count = size)]
    data: Vec<u8>,
}

pub fn read(bytes: &[u8]) -> BinResult<Stream> {
    Stream::read(&mut Cursor::new(bytes))
}
