//! Decoding a texture's pixels.

use dds::{
    ColorFormat, Format, ImageViewMut, PixelInfo, Size,
    header::{DxgiFormat, Header, ParseOptions},
};
use layoutc_runtime::Grouped;

use crate::{
    Result,
    error::{invalid, over_limit, unsupported},
};

/// The most pixels that a texture may have on a side, as in Direct3D.
pub const SIDE_LIMIT: u32 = 16_384;

/// A picture of at least one pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The pixels in a row.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Red, green, blue and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub(super) fn of_dds(mut file: &[u8]) -> Result<Self> {
        let options = ParseOptions::new_permissive(Some(file.len() as u64));
        let header = Header::read(&mut file, &options).map_err(invalid)?;
        Self::decode(file, header.size(), Format::from_header(&header).map_err(unsupported)?)
    }

    /// A PlayStation 4 texture: rows of square tiles, each with its blocks in Morton order (Observed).
    pub(super) fn of_tiles(texture: &tpf::Texture) -> Result<Self> {
        const TILE: usize = tpf::PS4_TILE_BLOCKS as usize;
        let unknown = || unsupported(format_args!("DXGI format {} cannot be decoded", texture.dxgi_format));
        let format = DxgiFormat::try_from(texture.dxgi_format).ok().and_then(Format::from_dxgi).ok_or_else(unknown)?;
        let (block_bytes, (block_width, block_height)) = match PixelInfo::from(format) {
            PixelInfo::Fixed { bytes_per_pixel } => (usize::from(bytes_per_pixel), (1, 1)),
            PixelInfo::Block(block) => (usize::from(block.bytes_per_block()), block.size()),
            PixelInfo::BiPlanar(_) => return Err(unknown()),
        };
        let columns = usize::from(texture.width).div_ceil(block_width.into());
        let rows = usize::from(texture.height).div_ceil(block_height.into());
        let mut blocks = Vec::new();
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let tile = y / TILE * columns.div_ceil(TILE) + x / TILE;
            let morton: usize = (0..TILE.ilog2()).map(|bit| ((x >> bit & 1) | (y >> bit & 1) << 1) << (2 * bit)).sum();
            let start = (tile * TILE * TILE + morton) * block_bytes;
            blocks.extend(texture.data.get(start..start + block_bytes).ok_or_else(cut_short)?);
        }
        Self::decode(&blocks, Size::new(texture.width.into(), texture.height.into()), format)
    }

    fn decode(mut data: &[u8], size: Size, format: Format) -> Result<Self> {
        let Size { width, height } = size;
        if width.max(height) > SIDE_LIMIT {
            return Err(over_limit(format_args!("it has more than {} pixels on a side", Grouped(SIDE_LIMIT.into()))));
        }
        // This comes before the pixels are allocated, so that a small file cannot ask for a large picture.
        if size.is_empty() || PixelInfo::from(format).surface_bytes(size).is_none_or(|bytes| bytes > data.len() as u64)
        {
            return Err(cut_short());
        }
        let mut pixels = vec![[0; 4]; width as usize * height as usize];
        let view = ImageViewMut::new(pixels.as_flattened_mut(), size, ColorFormat::RGBA_U8);
        dds::decode(&mut data, view.expect("there are as many pixels"), format, &Default::default())
            .map_err(invalid)?;
        Ok(Self { width, height, pixels })
    }
}

fn cut_short() -> crate::Error {
    invalid("its pixels are missing or cut short")
}
