//! What a material gives its shader: GX items and textures.

mod definitions;
mod surface;
mod textures;

use std::ops::Range;

use flver2::{GxItem, GxItemPayload, GxmdEntry, GxmdEntryValue, Material, Model};

pub use definitions::{Definition, Definitions};
pub use surface::{Alpha, Role, Surface};
pub use textures::{Register, Texture, TextureName, TextureNumber, TextureSource, effective_textures, empty_slot};

/// A material's GX items, without the terminator. Each has a typed [`payload`](GxItem::payload) where the schema
/// knows its identifier and version; the names of its words are Sourced.
pub fn gx_items<'m>(model: &'m Model, material: &Material) -> &'m [GxItem] {
    &model.gx_items[gx_range(model, material)]
}

pub(crate) fn gx_range(model: &Model, material: &Material) -> Range<usize> {
    let Some(start) = material.gx_list.filter(|&start| start < model.gx_items.len()) else { return 0..0 };
    let items = &model.gx_items[start..];
    // In the versions without terminators, the item that ends a list is its content.
    let content = usize::from(GxItem::default().ends_list(model));
    start..start + items.iter().position(|item| item.ends_list(model)).map_or(items.len(), |last| last + content)
}

/// The entries of the GXMD items among these.
pub fn gxmd_entries(items: &[GxItem]) -> impl Iterator<Item = &GxmdEntry> {
    items.iter().flat_map(|item| match &item.payload {
        GxItemPayload::Gxmd(gxmd) => &gxmd.entries[..],
        _ => &[],
    })
}

/// The floats of the GXMD parameter with this id. Ids come in any order (Sourced).
pub fn gxmd_value(items: &[GxItem], id: i32) -> Option<&[f32]> {
    gxmd_entries(items).filter(|entry| entry.item_id == id).find_map(|entry| match &entry.value {
        GxmdEntryValue::Float(value) => Some(std::slice::from_ref(value)),
        GxmdEntryValue::Float2(values) => Some(values),
        GxmdEntryValue::Float3(values) => Some(values),
        GxmdEntryValue::Float5(values) => Some(values),
        GxmdEntryValue::Flag(_) => None,
    })
}

/// The flag that may go with that parameter (Sourced). What it means is not known.
pub fn gxmd_flag(items: &[GxItem], id: i32) -> Option<bool> {
    gxmd_entries(items).find_map(|entry| match entry.value {
        GxmdEntryValue::Flag(flag) if entry.item_id == id => Some(flag != 0),
        _ => None,
    })
}

/// A file's name without its folders and extensions, from a path as the games write them.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['\\', '/']).next().unwrap_or(path);
    let name =
        name.rsplit_once('.').filter(|(_, last)| last.eq_ignore_ascii_case("dcx")).map_or(name, |(rest, _)| rest);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
