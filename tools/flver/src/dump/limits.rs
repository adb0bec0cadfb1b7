//! What keeps a small model or a small YAML file from standing for a huge one, or a number for infinity.

use std::collections::HashMap;

use flver2::{GxItem, GxItemPayload, Material, Model, Text};
use layoutc_runtime::{Context, Grouped};
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::Mistake;
use crate::{Result, error::over_limit, materials::gx_items};

/// The most entries that the materials of a dump may come to, with what they share counted for each. A texture, a GX
/// item, a GXMD entry, 16 raw bytes and 64 bytes of text are one each, and a material is eight.
pub const SIZE_LIMIT: usize = 1 << 18;

/// How deep the lists and maps of edited YAML may nest.
pub const DEPTH_LIMIT: usize = 32;

/// How many bytes the aliases of edited YAML may stand for. A value counts as its text and 16 more.
pub const ALIAS_LIMIT: usize = 16 << 20;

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

/// serde_yaml takes quadratic time over deep brackets, copies what an alias stands for each time, and makes a number
/// that is too large for an `f32` infinite.
pub(super) fn check_yaml(yaml: &str) -> Result<(), Mistake> {
    // Each open list or map has its anchor, and the size of all that came before it.
    let (mut open, mut anchors, mut size, mut aliased) = (Vec::new(), HashMap::new(), 0, 0);
    for event in Parser::new_from_str(yaml) {
        let (event, span) =
            event.map_err(|error| Mistake { line: error.marker().line(), message: error.info().into() })?;
        let refuse = |message| Err(Mistake { line: span.start.line(), message });
        let ended = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, size));
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop(),
            Event::Scalar(text, style, _, tag)
                if (style == ScalarStyle::Plain || tag.is_some()) && overflows(&text) =>
            {
                return refuse(format!("{text} is too large for a 32-bit float; if it is text, put it in quotes"));
            }
            Event::Scalar(text, _, anchor, _) => {
                size += text.len();
                Some((anchor, size - text.len()))
            }
            Event::Alias(anchor) => {
                // An alias inside its own anchor stands for no end of bytes.
                let copied = anchors.get(&anchor).copied().unwrap_or(ALIAS_LIMIT + 1);
                (size, aliased) = (size + copied, aliased + copied);
                None
            }
            _ => None,
        };
        if let Some((anchor, before)) = ended {
            size += 16;
            anchors.insert(anchor, size - before);
        }
        if open.len() > DEPTH_LIMIT {
            return refuse(format!("this is nested more than {DEPTH_LIMIT} deep"));
        }
        if aliased > ALIAS_LIMIT {
            return refuse(format!("the aliases stand for more than {} MiB", ALIAS_LIMIT >> 20));
        }
    }
    Ok(())
}

/// Every float of a dump has 32 bits.
fn overflows(scalar: &str) -> bool {
    scalar.parse::<f64>().is_ok_and(|number| number.is_finite() && (number as f32).is_infinite())
}
