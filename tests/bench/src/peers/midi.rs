//! Standard MIDI files, read and written with `binrw`.

use std::cell::Cell;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use binrw::helpers::until_eof;
use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};

#[binrw]
#[brw(big, magic = b"MThd")]
pub struct Song {
    #[bw(calc = extension.len() as u32 + 6)]
    length: u32,
    format: u16,
    track_count: u16,
    division: u16,
    #[br(count = length - 6)]
    extension: Vec<u8>,
    #[br(parse_with = until_eof)]
    tracks: Vec<Track>,
}

struct Track(Vec<Event>);

impl BinRead for Track {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, order: Endian, (): ()) -> BinResult<Self> {
        let (_tag, length) = <([u8; 4], u32)>::read_options(reader, order, ())?;
        let end = reader.stream_position()? + u64::from(length);
        let (mut events, running) = (Vec::new(), Cell::new(0));
        while reader.stream_position()? < end {
            events.push(Event::read_options(reader, order, (&running,))?);
        }
        Ok(Self(events))
    }
}

impl BinWrite for Track {
    type Args<'a> = ();

    fn write_options<W: Write + Seek>(&self, writer: &mut W, order: Endian, (): ()) -> BinResult<()> {
        (*b"MTrk", 0u32).write_options(writer, order, ())?;
        let start = writer.stream_position()?;
        self.0.write_options(writer, order, ())?;
        let end = writer.stream_position()?;
        writer.seek(SeekFrom::Start(start - 4))?;
        ((end - start) as u32).write_options(writer, order, ())?;
        Ok(_ = writer.seek(SeekFrom::Start(end))?)
    }
}

#[binrw]
#[br(import(running: &Cell<u8>))]
struct Event {
    #[br(parse_with = read_vlq)]
    #[bw(write_with = write_vlq)]
    delta: u32,
    lead: u8,
    #[br(if(lead == 0xFF))]
    meta_type: Option<u8>,
    #[br(if(lead >= 0xF0), parse_with = read_vlq)]
    #[bw(if(*lead >= 0xF0), write_with = write_vlq)]
    length: u32,
    #[br(count = if lead >= 0xF0 { length } else { data_size(lead, running) })]
    data: Vec<u8>,
}

fn data_size(lead: u8, running: &Cell<u8>) -> u32 {
    if lead >= 0x80 {
        running.set(lead);
    }
    2 - u32::from((0xC0..0xE0).contains(&running.get())) - u32::from(lead < 0x80)
}

#[binrw::parser(reader)]
fn read_vlq() -> BinResult<u32> {
    let mut value = 0;
    loop {
        let byte = u8::read(reader)?;
        value = value << 7 | u32::from(byte & 0x7F);
        if byte < 0x80 {
            return Ok(value);
        }
    }
}

#[binrw::writer(writer)]
fn write_vlq(value: &u32) -> BinResult<()> {
    for group in (1..=(value | 1).ilog2() / 7).rev() {
        ((value >> (7 * group)) as u8 | 0x80).write(writer)?;
    }
    (*value as u8 & 0x7F).write(writer)
}

pub fn read(bytes: &[u8]) -> BinResult<Song> {
    Song::read(&mut Cursor::new(bytes))
}
