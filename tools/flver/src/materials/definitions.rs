use std::collections::HashMap;

use flver2::Material;

use super::stem;
use crate::{Result, container, error::invalid};

/// Elden Ring's MATBIN material definitions, by name.
#[derive(Clone, Debug, Default)]
pub struct Definitions {
    by_stem: HashMap<String, Result<Vec<u8>>>,
}

impl Definitions {
    /// Adds the definitions in a binder such as `allmaterial.matbinbnd.dcx`, or a single one. They replace earlier
    /// ones of the same name.
    ///
    /// # Errors
    /// If the file cannot be opened, or holds no definition.
    pub fn add(&mut self, file: &[u8]) -> Result<()> {
        let members = container::members(file, matbin::is_match)?;
        if members.is_empty() {
            return Err(invalid("it holds no MATBIN material definition"));
        }
        for member in members {
            let name = match &member.bytes {
                Ok(bytes) if member.name.is_empty() => matbin::View::parse(bytes)?.source_path().to_string(),
                _ => member.name,
            };
            self.by_stem.insert(stem(&name).to_lowercase(), member.bytes.map(Into::into));
        }
        Ok(())
    }

    /// A material's definition. The two pair by file stem, though the material names a `.matxml` (Observed).
    ///
    /// # Errors
    /// If that definition is there but cannot be read.
    pub fn of(&self, material: &Material) -> Result<Option<matbin::Model>> {
        let bytes = self.by_stem.get(&stem(&material.definition).to_lowercase());
        bytes.map(|bytes| matbin::Model::parse(bytes.as_ref().map_err(Clone::clone)?)).transpose()
    }
}
