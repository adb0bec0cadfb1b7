//! A model's materials, meshes, nodes and dummies as YAML that a person can edit and apply.

mod changes;
mod document;
mod identity;
mod limits;
mod materials;
mod nodes;
mod version_1;

use flver2::Model;
use layoutc_files::yaml::{self, Edited, Value};
pub use layoutc_files::yaml::{ALIAS_LIMIT, DEPTH_LIMIT, Mistake};
use layoutc_runtime::Context;
use serde::Deserialize;

use crate::{Editor, Error, Result, faces};
use document::{Document, MeshEntry};
use identity::Identity;
pub use limits::SIZE_LIMIT;

/// The version of the YAML, under its `flver_dump` key. Version 1 has no `model`, `meshes` or `end_of_dump`.
pub const VERSION: u32 = 2;

/// A model with the edits of a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    /// The model's file.
    pub file: Vec<u8>,
    /// What changed, a line each.
    pub changes: Vec<String>,
}

/// The YAML of a model, in ASCII.
pub fn dump(model: &Model) -> Result<String> {
    dump_named(model, "")
}

/// The same, with the model's name. Such a dump still applies to a model of that name after other edits.
pub fn dump_named(model: &Model, name: &str) -> Result<String> {
    limits::check_materials(model, model.materials.iter())?;
    let identity = Identity::of(model, name, &model.to_bytes()?);
    Ok(yaml::print(&to_value(&Document { model: Some(identity), ..Document::of(model) })))
}

/// The file of a model with the edits in `yaml`. What was not edited keeps its bytes, and applying the same dump to
/// the result changes nothing more.
///
/// Materials can be added, reordered and, if no mesh uses them, removed. Meshes can be removed. Nodes can be added at
/// the end.
///
/// # Errors
/// The line of a mistake: in the YAML itself, a value that the model cannot hold, or a dump of another model.
pub fn apply(model: Model, yaml: &str) -> Result<Vec<u8>, Mistake> {
    apply_named(model, "", yaml).map(|applied| applied.file)
}

/// The same, for a model whose name is known, and with what changed.
pub fn apply_named(mut model: Model, name: &str, yaml: &str) -> Result<Applied, Mistake> {
    let unlocated = |error: Error| Mistake { line: 1, message: error.to_string() };
    limits::check_materials(&model, model.materials.iter()).map_err(unlocated)?;
    let old_file = model.to_bytes().map_err(unlocated)?;
    let current = Identity::of(&model, name, &old_file);
    let mut before = Document::of(&model);
    let mut original = to_value(&before);
    original["model"] = to_value(&current);
    let edited = Edited::check(yaml, &original)?;
    let document = read(&edited)?;
    let located = |error: Error| Mistake { line: edited.line(error.path()), message: error.to_string() };

    let (kept_meshes, identity_check) = match document.model.as_ref().zip(document.meshes.as_ref()) {
        Some((identity, entries)) => (
            identity.find_meshes(entries, &current).map_err(located)?,
            identity.check_same_model(&document, &model, &current),
        ),
        None => {
            version_1::check_model(&document, &model).map_err(located)?;
            version_1::check_end(&document, &model).map_err(located)?;
            ((0..model.meshes.len()).collect(), Ok(()))
        }
    };
    before.show_bounds(&model, &document);
    let file = edit(&mut model, &document, &kept_meshes);
    // A model that already has every edit is an earlier output, whatever its name.
    if file.as_ref() != Ok(&old_file) {
        identity_check.map_err(located)?;
    }
    let file = file.map_err(located)?;
    let mut after = Document::of(&model);
    after.show_bounds(&model, &document);
    Ok(Applied { file, changes: changes::between(before, after, &kept_meshes) })
}

/// Reads a dump of any version, which must have the keys of that version.
fn read(edited: &Edited<'_>) -> Result<Document, Mistake> {
    #[derive(Deserialize)]
    #[serde(expecting = "the YAML that `flver dump` prints")]
    struct Versioned {
        flver_dump: u32,
    }
    let at_version = |message| Mistake { line: edited.line("flver_dump"), message };
    let Versioned { flver_dump: version } = edited.deserialize()?;
    match version {
        1 => {}
        VERSION => edited.require_end()?,
        _ => return Err(at_version(format!("this program reads versions 1 to {VERSION}, not {version}"))),
    }
    edited.require_f32()?;
    let document: Document = edited.deserialize()?;
    match (version, &document.model, &document.meshes) {
        (1, None, None) | (VERSION, Some(_), Some(_)) => Ok(document),
        _ => Err(at_version(format!("a dump has `model` and `meshes` if, and only if, its version is {VERSION}"))),
    }
}

fn edit(model: &mut Model, document: &Document, kept_meshes: &[usize]) -> Result<Vec<u8>> {
    nodes::apply(model, document)?;
    if let Some(entries) = &document.meshes {
        meshes(model, entries, kept_meshes).within("meshes")?;
    }
    nodes::apply_bounds(model, &document.nodes);
    materials::apply(model, document)?;
    model.to_bytes().map_err(|error| materials::under_material(model, &error).unwrap_or(error))
}

/// Keeps the meshes at these ascending positions, each with the culling of its entry.
fn meshes(model: &mut Model, entries: &[MeshEntry], kept: &[usize]) -> Result<()> {
    if kept.len() < model.meshes.len() {
        let removed = (0..model.meshes.len()).rev().filter(|mesh| kept.binary_search(mesh).is_err());
        let mut editor = Editor::new(model)?;
        removed.into_iter().try_for_each(|mesh| editor.remove_mesh(mesh).map(drop))?;
    }
    let mut editor = Editor::unposed(model);
    for (mesh, entry) in entries.iter().enumerate() {
        if entry.cull_backfaces == faces::is_double_sided(&editor.model().meshes[mesh]) {
            editor.set_double_sided(mesh, !entry.cull_backfaces)?;
        }
    }
    Ok(())
}

/// Part of a dump as YAML. Every float of a dump has 32 bits, and gets no more digits than those need.
fn to_value(part: &impl serde::Serialize) -> Value {
    fn shorten(value: &mut Value) {
        match value {
            Value::Sequence(items) => items.iter_mut().for_each(shorten),
            Value::Mapping(entries) => entries.values_mut().for_each(shorten),
            Value::Number(number) if number.is_f64() => {
                *number = number.as_f64().map_or(f64::NAN, |float| yaml::widen(float as f32)).into();
            }
            _ => {}
        }
    }
    let mut value = serde_yaml::to_value(part).expect("a dump has only maps, lists and scalars");
    shorten(&mut value);
    value
}
