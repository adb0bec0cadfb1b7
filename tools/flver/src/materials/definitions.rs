//! The files outside a model that define its materials: MATBIN from Elden Ring on, and MTD before it.

use std::collections::HashMap;

use flver2::Material;
use mtd::BlendMode;

use super::{Alpha, stem};
use crate::{Result, container, error::invalid};

/// The parameters that say what a surface's alpha means, in both formats.
const BLEND_MODE: &str = "g_BlendMode";
const ALPHA_REFERENCE: &str = "g_AlphaRef";

/// What a MATBIN and an MTD definition have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// The path of the shader.
    pub shader: String,
    /// The kind and the path of each texture slot. A path may be empty.
    pub slots: Vec<(String, String)>,
    /// What the albedo's alpha means (Inferred).
    pub alpha: Alpha,
}

/// Material definitions, by name.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    by_stem: HashMap<String, Result<Vec<u8>>>,
}

impl Definitions {
    /// Adds the definitions in a binder such as `allmaterial.matbinbnd.dcx`, or a single MATBIN file. They replace
    /// earlier ones of the same name.
    ///
    /// # Errors
    /// If the file cannot be opened, or holds no definition.
    pub fn add(&mut self, file: &[u8]) -> Result<()> {
        match self.add_named("", file)? {
            0 => Err(invalid("it holds no MATBIN or MTD material definition")),
            _ => Ok(()),
        }
    }

    /// Adds the definitions that a file is or holds, and gives their number. A single MTD file does not store its name,
    /// so it is known by `file_name`.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn add_named(&mut self, file_name: &str, file: &[u8]) -> Result<usize> {
        let members = container::members(file, Self::is_match)?;
        let count = members.len();
        for member in members {
            let name = match &member.bytes {
                _ if !member.name.is_empty() => member.name,
                Ok(bytes) if file_name.is_empty() && matbin::is_match(bytes) => {
                    matbin::View::parse(bytes)?.source_path().to_string()
                }
                _ => file_name.to_owned(),
            };
            self.by_stem.insert(stem(&name).to_lowercase(), member.bytes.map(Into::into));
        }
        Ok(count)
    }

    /// Whether a file that starts with these bytes is a definition.
    pub fn is_match(start: &[u8]) -> bool {
        matbin::is_match(start) || mtd::is_match(start)
    }

    /// A material's definition, in either format. The two pair by file stem, though a material names a MATBIN file as
    /// a `.matxml` (Observed).
    ///
    /// # Errors
    /// If that definition is there but cannot be read.
    pub fn find(&self, material: &Material) -> Result<Option<Definition>> {
        let read = |bytes| match mtd::is_match(bytes) {
            true => mtd::Model::parse(bytes).map(Definition::from),
            false => matbin::Model::parse(bytes).map(Definition::from),
        };
        self.bytes(material)?.map(read).transpose()
    }

    /// A material's MATBIN definition, with all its parameters.
    ///
    /// # Errors
    /// If that definition is there but cannot be read as MATBIN.
    pub fn of(&self, material: &Material) -> Result<Option<matbin::Model>> {
        self.bytes(material)?.map(matbin::Model::parse).transpose()
    }

    fn bytes(&self, material: &Material) -> Result<Option<&[u8]>> {
        let bytes = self.by_stem.get(&stem(&material.definition).to_lowercase());
        bytes.map(|bytes| bytes.as_deref().map_err(Clone::clone)).transpose()
    }
}

impl Definition {
    /// The slots, as [`effective_textures`](super::effective_textures) takes them.
    pub fn slots(&self) -> impl Iterator<Item = (&str, &str)> {
        self.slots.iter().map(|(kind, path)| (kind.as_str(), path.as_str()))
    }
}

impl From<matbin::Model> for Definition {
    fn from(file: matbin::Model) -> Self {
        let integer = |name: &str| match file.parameters.iter().find(|parameter| parameter.name == name)?.value {
            matbin::ParameterValue::Int(value) => Some(value),
            _ => None,
        };
        Self {
            shader: file.shader_path.to_string(),
            slots: file.samplers.iter().map(|slot| (slot.kind.to_string(), slot.path.to_string())).collect(),
            alpha: alpha(integer(BLEND_MODE), integer(ALPHA_REFERENCE)),
        }
    }
}

impl From<mtd::Model> for Definition {
    fn from(file: mtd::Model) -> Self {
        let integer = |name: &str| {
            file.parameters.iter().find(|parameter| parameter.name == name)?.value.integers.first().copied()
        };
        Self {
            shader: file.shader_path.to_string(),
            slots: file.textures.iter().map(|slot| (slot.kind.to_string(), slot.fixed.path.to_string())).collect(),
            alpha: alpha(integer(BLEND_MODE), integer(ALPHA_REFERENCE)),
        }
    }
}

fn alpha(blend_mode: Option<i32>, reference: Option<i32>) -> Alpha {
    let cutoff = reference.filter(|&reference| reference > 0).map(|it| it as f32 / mtd::FULL_ALPHA_REFERENCE as f32);
    match blend_mode.map_or(BlendMode::OPAQUE, BlendMode) {
        BlendMode::OPAQUE | BlendMode::OPAQUE_SKY => cutoff.map_or(Alpha::Opaque, Alpha::Mask),
        BlendMode::CUT_OUT => cutoff.map_or(Alpha::HALF_MASK, Alpha::Mask),
        _ => Alpha::Blend,
    }
}
