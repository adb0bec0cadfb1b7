//! What keeps a small model or a small YAML file from standing for a huge one.

use flver2::{GxItem, GxItemPayload, Material, Model, Text};
use layoutc_runtime::{Context, Grouped};

use crate::{Result, error::over_limit, materials::gx_items};

/// The most entries that the materials of a dump may come to, with what they share counted for each. A texture, a GX
/// item, a GXMD entry, 16 raw bytes and 64 bytes of text are one each, and a material is eight.
pub const SIZE_LIMIT: usize = 1 << 18;

pub(super) fn check_materials<'m>(model: &Model, mut materials: impl Iterator<Item = &'m Material>) -> Result<()> {
    let of_texts = |a: &Text, b: &Text| (a.len() + b.len()) / 64;
    let of_item = |item: &GxItem| match &item.payload {
        GxItemPayload::Other(bytes) => 1 + bytes.len() / 16,
        GxItemPayload::Gxmd(gxmd) => 1 + gxmd.entries.len(),
        GxItemPayload::AlbedoColour(colour) => 1 + colour.unknown_words.len() / 4,
        _ => 1,
    };
    let size = |material: &Material| {
        let textures = material.textures.iter().map(|texture| 1 + of_texts(&texture.kind, &texture.path));
        let parts: usize = textures.chain(gx_items(model, material).iter().map(of_item)).sum();
        8 + of_texts(&material.name, &material.definition) + parts
    };
    let room = materials.try_fold(SIZE_LIMIT, |room, material| room.checked_sub(size(material)));
    let limit = Grouped(SIZE_LIMIT as u64);
    let too_many = || over_limit(format_args!("with their textures and GX items they come to over {limit} entries"));
    room.map(drop).ok_or_else(too_many).within("materials")
}
