use std::collections::HashMap;

use flver2::{EMPTY_SLOTS, Material, SYSTEM_TEXTURES, SystemTexturesRow};

/// The texture that one slot of a material ends up with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture<'a> {
    /// The slot's name.
    pub kind: &'a str,
    /// The texture's path, which is empty if nothing names one.
    pub path: &'a str,
    /// What named it.
    pub source: Option<TextureSource>,
}

/// What names a slot's texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSource {
    /// The model's binding.
    Model,
    /// The material definition.
    Definition,
}

/// Each slot of a definition, given as its kind and path, and then each that only the material has. A binding's
/// path overrides the definition's unless it is empty (Observed).
pub fn effective_textures<'a>(
    material: &'a Material,
    definition: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Vec<Texture<'a>> {
    let defined = definition.into_iter().map(|slot| (slot, TextureSource::Definition));
    let bound = material.textures.iter().map(|binding| ((&*binding.kind, &*binding.path), TextureSource::Model));
    let (mut textures, mut positions) = (Vec::new(), HashMap::new());
    for ((kind, path), source) in defined.chain(bound) {
        let position = *positions.entry(kind).or_insert_with(|| {
            textures.push(Texture { kind, path: "", source: None });
            textures.len() - 1
        });
        if !path.is_empty() {
            textures[position] = Texture { kind, path, source: Some(source) };
        }
    }
    textures
}

/// The `N` of `Texture2D_N`, which names one texture across a material and its programs. It is not a [`Register`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureNumber(pub u32);

/// The register from which a program reads a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

/// The parts of a definition's `<family>_snp_Texture2D_<N>_<role>`, or of a program's
/// `<family>_snp_<k>_Texture2D_<N>` (Observed).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureName<'a> {
    /// The shader family, as the name spells it.
    pub family: &'a str,
    /// Its `N`.
    pub number: TextureNumber,
    /// What follows, such as `AlbedoMap_0`. A program's name has nothing there.
    pub suffix: &'a str,
}

impl<'a> TextureName<'a> {
    /// Splits a name of either form.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (prefix, rest) = name.split_once("_Texture2D_")?;
        let (number, suffix) = rest.split_once('_').unwrap_or((rest, ""));
        Some(Self { family: prefix.rsplit_once("_snp")?.0, number: TextureNumber(number.parse().ok()?), suffix })
    }

    /// The role as [`empty_slot`] takes it: `albedo` for `AlbedoMap_0`, `mask1` for `GSBlendMap_Mask1Map`.
    pub fn role(&self) -> Option<String> {
        self.suffix.rsplit('_').find_map(|word| word.strip_suffix("Map")).map(str::to_lowercase)
    }

    /// Its register, from the names and registers of a program's reflection or of a metaparam's slots: that of the
    /// one with the same `N` (Observed).
    pub fn register<'s>(&self, slots: impl IntoIterator<Item = (&'s str, Register)>) -> Option<Register> {
        let is_same = |name| TextureName::parse(name).is_some_and(|other| other.number == self.number);
        slots.into_iter().find_map(|(name, register)| is_same(name).then_some(register))
    }
}

/// The system texture that an empty slot gets (Observed), by game (`sekiro`), material family (`Character_AMSN`) and
/// role (`albedo`). `None` means that it is not established.
pub fn empty_slot(game: &str, family: &str, role: &str) -> Option<&'static SystemTexturesRow> {
    let roles = [role, role.trim_end_matches(|last: char| last.is_ascii_digit())];
    let mut rows = EMPTY_SLOTS.iter().filter(|row| row.game == game && roles.contains(&row.role));
    let row = rows.find(|row| row.families.iter().any(|pattern| is_like(pattern, family)))?;
    SYSTEM_TEXTURES.iter().find(|texture| texture.name == row.texture)
}

/// Whether a name fits a pattern whose `*` stands for any characters.
fn is_like(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| {
            (0..=rest.len()).filter_map(|skipped| rest.get(skipped..)).any(|rest| is_like(end, rest))
        }),
        None => pattern == name,
    }
}
