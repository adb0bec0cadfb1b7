//! zlib streams as tools really write them. Readers that ignore the trailer let it be missing or byte-swapped.

use std::io::{self, Read};

/// Inflates `stored` into `out`, stopping one byte after `most`. Gives what is wrong with a trailer that is tolerated.
pub fn decode(stored: &[u8], most: u64, out: &mut Vec<u8>) -> io::Result<Option<&'static str>> {
    let Some((header, deflated)) = stored.split_first_chunk() else { return Err(io::ErrorKind::UnexpectedEof.into()) };
    if !is_header(*header) {
        return Err(io::Error::other("it does not start with a zlib header"));
    }
    let mut decoder = flate2::bufread::DeflateDecoder::new(deflated);
    if (&mut decoder).take(most + 1).read_to_end(out)? as u64 > most {
        return Ok(None);
    }
    let trailer = decoder.into_inner();
    let checksum = zlib_rs::adler32::adler32(1, out);
    if trailer.starts_with(&checksum.to_be_bytes()) {
        Ok(None)
    } else if trailer.starts_with(&checksum.to_le_bytes()) {
        Ok(Some("the Adler-32 of this zlib stream is in little-endian order"))
    } else if checksum.to_be_bytes().starts_with(trailer) {
        Ok(Some("this zlib stream ends before its Adler-32 does"))
    } else {
        Err(io::Error::other("its Adler-32 is not that of its content"))
    }
}

/// Deflates `content`, and gives it zlib's header and trailer if it `is_wrapped`.
pub fn encode(content: &[u8], level: u32, is_wrapped: bool) -> io::Result<Vec<u8>> {
    let compress = flate2::Compress::new(flate2::Compression::new(level), is_wrapped);
    let mut stored = Vec::new();
    flate2::bufread::ZlibEncoder::new_with_compress(content, compress).read_to_end(&mut stored)?;
    Ok(stored)
}

/// Whether two bytes name deflate, with no preset dictionary, and pass the header's own check.
fn is_header([method, flags]: [u8; 2]) -> bool {
    method & 0x8F == 0x08 && flags & 0x20 == 0 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}
