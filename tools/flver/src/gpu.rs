//! The data block as the GPU gets it.
//!
//! Sekiro and Elden Ring upload the block as stored, as one buffer. They bind it as the index buffer at offset 0
//! and as each vertex buffer at that buffer's offset, and each draw is one whole face set (Observed).

use std::ops::Range;

use flver2::{FaceSetView, VertexBufferView, View};

use crate::{
    Result,
    error::{invalid, unsupported},
};

/// The arguments of the indexed draw of a face set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    /// Its first index, counted from the start of the block.
    pub first_index: u32,
    /// The number of indices.
    pub index_count: u32,
    /// Their width.
    pub index_bits: u32,
}

/// Where the data block is in the file.
pub fn data_block(view: &View<'_>) -> Range<u64> {
    let start = u64::from(view.data_offset().get());
    start..start + u64::from(view.data_length().get())
}

/// The size of the buffer that a game, such as `elden-ring`, makes for the block. `None` where that is not established.
pub fn buffer_size(view: &View<'_>, game: &str) -> Option<u64> {
    let row = flver2::GPU_BUFFERS.iter().find(|row| row.game == game)?;
    Some(u64::from(view.data_length().get()).next_multiple_of(row.multiple as u64))
}

/// The bytes of the block that are bound for a vertex buffer.
pub fn vertex_range(buffer: &VertexBufferView<'_>) -> Range<u64> {
    let start = u64::from(buffer.buffer_offset().get());
    start..start + buffer.data().len() as u64
}

/// The draw of a face set.
///
/// # Errors
/// If its indices are Edge-compressed, or do not start at a whole index of the block.
pub fn draw(set: &FaceSetView<'_>) -> Result<Draw> {
    if set.is_edge_compressed() {
        return Err(unsupported("Edge-compressed indices cannot be drawn as they are stored"));
    }
    let (offset, index_bits) = (set.indices_offset().get(), set.index_bits() as u32);
    match index_bits / u8::BITS {
        size @ 1.. if offset.is_multiple_of(size) => {
            Ok(Draw { first_index: offset / size, index_count: set.index_count().get(), index_bits })
        }
        _ => Err(invalid(format_args!("{index_bits}-bit indices cannot start at byte {offset} of an index buffer"))),
    }
}
