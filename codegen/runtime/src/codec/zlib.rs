//! zlib streams as tools really write them. Readers that ignore the trailer let it be missing or byte-swapped.

use std::io::{self, Read};

use flate2::{Compress, Compression, FlushCompress};
#[cfg(feature = "threads")]
use rayon::prelude::*;

/// Content is deflated in parts of this size, which make one stream and can each have a thread.
const PART: usize = 1 << 20;
/// How far back deflate looks for a match.
const WINDOW: usize = 32 << 10;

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
    let parts = 0..content.len().div_ceil(PART).max(1);
    #[cfg(feature = "threads")]
    let parts = parts.into_par_iter();
    let parts = parts.map(|part| deflate_part(content, part * PART, level, is_wrapped && part == 0));
    let parts: Vec<Vec<u8>> = parts.collect::<io::Result<_>>()?;
    let mut stored = parts.concat();
    // A first part that is also the last has its trailer already.
    if is_wrapped && parts.len() > 1 {
        stored.extend(zlib_rs::adler32::adler32(1, content).to_be_bytes());
    }
    Ok(stored)
}

/// Deflates the part of `content` at `start`. It ends on a whole byte, so that the next part can follow it.
fn deflate_part(content: &[u8], start: usize, level: u32, has_header: bool) -> io::Result<Vec<u8>> {
    let end = content.len().min(start + PART);
    let mut compress = Compress::new(Compression::new(level), has_header);
    if start > 0 {
        compress.set_dictionary(&content[start - WINDOW..start])?;
    }
    let flush = if end == content.len() { FlushCompress::Finish } else { FlushCompress::Sync };
    // With this much room, one call does all the work.
    let mut stored = Vec::with_capacity(zlib_rs::compress_bound(end - start) + 64);
    compress.compress_vec(&content[start..end], &mut stored, flush)?;
    assert!(stored.len() < stored.capacity(), "a deflated part is within zlib's bound");
    stored.shrink_to_fit();
    Ok(stored)
}

/// Whether two bytes name deflate, with no preset dictionary, and pass the header's own check.
fn is_header([method, flags]: [u8; 2]) -> bool {
    method & 0x8F == 0x08 && flags & 0x20 == 0 && u16::from_be_bytes([method, flags]).is_multiple_of(31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_make_one_stream() {
        let noise = |len: usize| {
            (0..len as u64).map(|it| (it.wrapping_mul(it).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8)
        };
        let repeats = Vec::from_iter(noise(1000).cycle().take(2 * PART + 1));
        for content in [Vec::new(), noise(PART).collect(), noise(2 * PART).collect(), repeats.clone()] {
            let mut decoded = Vec::new();
            flate2::read::ZlibDecoder::new(&encode(&content, 1, true).unwrap()[..]).read_to_end(&mut decoded).unwrap();
            flate2::read::DeflateDecoder::new(&encode(&content, 6, false).unwrap()[..])
                .read_to_end(&mut decoded)
                .unwrap();
            assert!(decoded == content.repeat(2));
        }
        assert!(encode(&repeats, 9, true).unwrap().len() < repeats.len() / 100);
    }
}
