//! Content that is split into chunks, each of which is compressed on its own and has a record that describes it.

use super::{Codec, Packed};
use crate::{BitRange, Context, Error, ErrorKind, Grouped, Result, Window};

/// How content is split, and where the record of a chunk has each number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Chunks {
    /// How many bytes each chunk but the last decodes to.
    pub size: u32,
    /// What the room of each chunk is a multiple of.
    pub align: u32,
    /// The size of a record.
    pub stride: u8,
    /// The byte order of a record.
    pub big_endian: bool,
    /// The chunk's offset from the end of the records, which then all come first. Without it, each record comes right
    /// before its chunk.
    pub offset: Option<ChunkField>,
    /// The bytes that the chunk takes.
    pub stored_size: ChunkField,
    /// The bytes that it decodes to.
    pub decoded_size: Option<ChunkField>,
    /// Zero if it is stored as it is.
    pub is_compressed: Option<ChunkField>,
}

/// An unsigned integer in the record of a chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkField {
    /// Where it starts.
    pub offset: u8,
    /// How many bytes it has.
    pub size: u8,
}

impl Chunks {
    /// Decodes each chunk onto `out`, until that has more than `limit` bytes.
    pub(super) fn decode(
        self,
        codec: Codec,
        stored: &[u8],
        total: Option<u64>,
        limit: u64,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let mut records = Window::file(stored)?.with_big_endian(self.big_endian);
        let mut data = records;
        if self.offset.is_some() {
            let count = total.unwrap_or(0).div_ceil(self.size.max(1).into());
            records = records.array(count as i64, self.stride.into())?;
            data = data.skip(records.len());
        }
        for index in 0.. {
            if records.is_empty() || out.len() as u64 > total.unwrap_or(limit) {
                break;
            }
            let left = total.map(|total| total - out.len() as u64);
            let chunk = self.next(codec, &mut records, data, left).and_then(|chunk| chunk.into_content(limit));
            out.extend_from_slice(&chunk.item(index).within("chunks")?);
        }
        Ok(())
    }

    /// Takes the next chunk off `records`. `left` is how much of the content is still to come.
    fn next<'a>(
        self,
        codec: Codec,
        records: &mut Window<'a>,
        data: Window<'a>,
        left: Option<u64>,
    ) -> Result<Packed<&'a [u8]>> {
        let record = records.take(self.stride.into())?;
        let read = |field: ChunkField| record.narrow::<u64>(field.offset.into(), 8 * i64::from(field.size));
        *records = records.skip(record.len());
        let start = self.offset.map_or(*records, |field| data.skip(usize::try_from(read(field)).unwrap_or(usize::MAX)));
        let chunk = start.take(read(self.stored_size) as i64)?;
        if self.offset.is_none() {
            *records = records.skip(chunk.len().next_multiple_of(self.align.max(1) as usize));
        }
        let decoded_len = self.decoded_size.map(read).or(left.map(|left| left.min(self.size.into())));
        let is_compressed = self.is_compressed.is_none_or(|field| read(field) != 0);
        Ok(Packed::from_stored(if is_compressed { codec } else { Codec::Stored }, chunk.bytes(), decoded_len))
    }

    /// Splits content, and has `compress` encode each chunk.
    pub(super) fn encode(self, content: &[u8], compress: impl Fn(Vec<u8>) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let mut table = Vec::new();
        let mut data = Vec::new();
        for part in content.chunks(self.size.max(1) as usize) {
            let compressed = compress(part.to_vec())?;
            let is_compressed = self.is_compressed.is_none() || compressed.len() < part.len();
            let chunk = if is_compressed { &compressed } else { part };
            let record = self.record([
                (self.offset, data.len()),
                (Some(self.stored_size), chunk.len()),
                (self.decoded_size, part.len()),
                (self.is_compressed, is_compressed.into()),
            ])?;
            if self.offset.is_some() { &mut table } else { &mut data }.extend(record);
            let end = data.len() + chunk.len().next_multiple_of(self.align.max(1) as usize);
            data.extend_from_slice(chunk);
            data.resize(end, 0);
        }
        table.append(&mut data);
        Ok(table)
    }

    /// A record that has these values, and zeros elsewhere.
    fn record(self, values: [(Option<ChunkField>, usize); 4]) -> Result<Vec<u8>> {
        let mut record = vec![0; self.stride.into()];
        for (field, value) in values.into_iter().filter_map(|(field, value)| Some((field?, value as i64))) {
            let range = BitRange::of_bytes(field.size.clamp(1, 8).into(), self.big_endian);
            let bytes = record.get_mut(field.offset.into()..usize::from(field.offset) + range.size());
            let Some(bytes) = bytes.filter(|_| range.extend(value, false) == value) else {
                let message = format_args!("{} does not fit in the record of a chunk", Grouped(value as u64));
                return Err(Error::new(ErrorKind::DoesNotFit, message));
            };
            range.write(bytes, value);
        }
        Ok(record)
    }
}
