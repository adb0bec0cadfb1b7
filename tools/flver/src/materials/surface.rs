//! The few textures that stand for a material in a viewer. A game's shader may blend many more.

use flver2::Material;

use super::{Definition, Texture, TextureName, TextureSource, effective_textures, stem};

/// What the alpha of a surface's albedo means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// A pixel whose alpha is under this cutoff is not drawn.
    Mask(f32),
    /// The surface is mixed with what is behind it.
    Blend,
}

impl Alpha {
    /// The mask of a definition that states no cutoff.
    pub(super) const HALF_MASK: Self = Self::Mask(0.5);

    /// What the name of a definition suggests, as `M[D]_Edge.mtd` and `S[A]_al.mtd` do (Inferred).
    fn from_name(definition: &str) -> Self {
        let name = stem(definition).to_lowercase();
        let has_any = |words: &[&str]| name.split(['_', ' ']).skip(1).any(|word| words.contains(&word));
        if has_any(&["edge", "e", "1bit"]) {
            Self::HALF_MASK
        } else if has_any(&["alp", "al", "add", "sub"]) {
            Self::Blend
        } else {
            Self::Opaque
        }
    }
}

impl Definition {
    /// A stand-in for the missing definition of a material that names no texture itself. The textures of equipment and
    /// effects are usually named after their model, as `WP_A_0100_a` is (Inferred). Only those that `exist` are used.
    pub fn guess(material: &Material, model_name: &str, exists: impl Fn(&str) -> bool) -> Option<Self> {
        let textures = effective_textures(material, []);
        let slot = |(role, suffix): (Role, &str)| {
            let kind = textures.iter().find(|texture| Role::of(texture) == Some(role))?.kind;
            Some((kind.to_owned(), format!("{model_name}_{suffix}.tif"))).filter(|(_, path)| exists(path))
        };
        let slots = Vec::from_iter(
            [(Role::Albedo, "a"), (Role::Normal, "n"), (Role::Metallic, "m")].into_iter().filter_map(slot),
        );
        let is_useful = !model_name.is_empty() && !slots.is_empty() && Surface::of(material, None).maps.is_empty();
        is_useful.then(|| Self { shader: String::new(), slots, alpha: Alpha::from_name(&material.definition) })
    }
}

/// What a texture gives a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Its colour, and its alpha.
    Albedo,
    /// The X and Y of its normal. From Sekiro on, blue is its gloss.
    Normal,
    /// How metallic it is, in red.
    Metallic,
    /// Its gloss, in red.
    Shininess,
    /// The colour that it reflects when it is seen head on.
    Reflectance,
    /// The light that it gives off.
    Emissive,
}

impl Role {
    /// The role of a slot, by its name (Inferred). The second layers and detail maps of the older games have none.
    pub fn of(texture: &Texture<'_>) -> Option<Self> {
        let word = match TextureName::parse(texture.kind) {
            Some(name) => name.role()?,
            None => texture.kind.strip_prefix("g_")?.trim_end_matches("Texture").to_lowercase(),
        };
        Some(match word.as_str() {
            "albedo" | "diffuse" => Self::Albedo,
            "normal" | "bumpmap" => Self::Normal,
            "metallic" => Self::Metallic,
            "shininess" => Self::Shininess,
            "reflectance" => Self::Reflectance,
            // Before Bloodborne this slot holds other things, and its textures are not named so.
            "specular" if stem(texture.path).to_lowercase().ends_with("_r") => Self::Reflectance,
            "emissive" => Self::Emissive,
            _ => return None,
        })
    }
}

/// A material as one layer: at most one texture for each role.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface<'a> {
    /// The texture of each role that has one.
    pub maps: Vec<(Role, Texture<'a>)>,
    /// What the albedo's alpha means.
    pub alpha: Alpha,
}

impl<'a> Surface<'a> {
    /// Picks the base layer (Inferred). Its albedo is the first that the model binds, or else the first that the
    /// definition names, but an overlay comes last. For each other role, a texture of the albedo's set comes first, as
    /// `rock_n` does for `rock_a`.
    pub fn of(material: &'a Material, definition: Option<&'a Definition>) -> Self {
        let textures = effective_textures(material, definition.into_iter().flat_map(Definition::slots));
        let named = textures.into_iter().filter(|texture| !texture.path.is_empty() && !is_placeholder(texture.path));
        let mut maps = Vec::from_iter(named.filter_map(|texture| Some((Role::of(&texture)?, texture))));
        maps.sort_by_key(|(_, texture)| (is_overlay(texture.path), texture.source != Some(TextureSource::Model)));
        let base_set = maps.iter().find(|(role, _)| *role == Role::Albedo).map(|(_, texture)| set_name(texture.path));
        maps.sort_by_cached_key(|(role, texture)| (*role as u8, Some(set_name(texture.path)) != base_set));
        maps.dedup_by_key(|(role, _)| *role);
        let alpha = definition.map_or_else(|| Alpha::from_name(&material.definition), |definition| definition.alpha);
        Self { maps, alpha }
    }

    /// The texture of a role.
    pub fn map(&self, role: Role) -> Option<Texture<'a>> {
        self.maps.iter().find(|(other, _)| *other == role).map(|&(_, texture)| texture)
    }
}

/// The system's dummy textures stand for an empty slot.
fn is_placeholder(path: &str) -> bool {
    stem(path).to_lowercase().starts_with("systex_dummy")
}

/// Whether a texture's name says that it only tints or marks another. Fur has its strands, and so its alpha, in the other.
fn is_overlay(path: &str) -> bool {
    let name = stem(path).to_lowercase();
    ["color", "stencil"].iter().any(|word| name.contains(word))
}

/// What the textures of one layer share: `rock` for `rock_a.tif`.
fn set_name(path: &str) -> String {
    let name = stem(path);
    name.rsplit_once('_').map_or(name, |(set, _)| set).to_lowercase()
}
