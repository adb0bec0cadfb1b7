//! A model's materials, nodes and dummies as YAML that a person can edit and apply.

mod document;
mod limits;
mod line;
mod print;

use std::{collections::HashSet, fmt};

use flver2::{Dummy, GxItem, Material, Model, Node};
use layoutc_runtime::Context;
use serde::Deserialize;

use crate::{
    Editor, Error, Result,
    error::{existing, invalid},
    materials::{gx_items, gx_range},
};
use document::{Document, GxEntry, MaterialEntry, Mirror, NodeEntry, restored};
pub use limits::{ALIAS_LIMIT, DEPTH_LIMIT, SIZE_LIMIT};

/// The version of the YAML, under its `flver_dump` key.
pub const VERSION: u32 = 1;

/// A mistake in edited YAML.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// Its line, from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Mistake {}

impl From<serde_yaml::Error> for Mistake {
    fn from(error: serde_yaml::Error) -> Self {
        Self { line: error.location().map_or(1, |location| location.line()), message: error.to_string() }
    }
}

/// The YAML of a model.
pub fn dump(model: &Model) -> Result<String> {
    limits::check_materials(model, model.materials.iter())?;
    let material = |(index, material): (usize, &Material)| MaterialEntry {
        index: Some(index),
        gx_items: gx_items(model, material).iter().map(GxEntry::of).collect(),
        ..Mirror::of(material)
    };
    let node = |(index, node)| NodeEntry { index: Some(index), ..Mirror::of(node) };
    let document = Document {
        flver_dump: VERSION,
        materials: model.materials.iter().enumerate().map(material).collect(),
        nodes: model.nodes.iter().enumerate().map(node).collect(),
        dummies: Mirror::of(&model.dummies),
    };
    Ok(print::yaml(&serde_yaml::to_value(document).map_err(invalid)?))
}

/// The file of a model with the edits in `yaml`. What was not edited keeps its bytes.
///
/// Materials can be added, reordered and, if no mesh uses them, removed. Nodes can be added at the end.
///
/// # Errors
/// The line of a mistake, be it in the YAML itself or a value that the model cannot hold.
pub fn apply(mut model: Model, yaml: &str) -> Result<Vec<u8>, Mistake> {
    #[derive(Deserialize)]
    #[serde(expecting = "the YAML that `flver dump` prints")]
    struct Versioned {
        flver_dump: u32,
    }
    let yaml = yaml.trim_start_matches('\u{FEFF}');
    let located = |error: Error| Mistake { line: line::of(yaml, error.path()), message: error.to_string() };
    limits::check_yaml(yaml)?;
    let Versioned { flver_dump: version } = serde_yaml::from_str(yaml)?;
    if version != VERSION {
        let error = invalid(format_args!("this program reads version {VERSION}, not {version}"));
        return Err(error).within("flver_dump").map_err(located);
    }
    let document: Document = serde_yaml::from_str(yaml)?;
    edit(&mut model, &document).map_err(located)?;
    model.to_bytes().map_err(|error| located(under_material(&model, &error).unwrap_or(error)))
}

/// The writer knows a GX item by its place among all of them, and a dump by its material.
fn under_material(model: &Model, error: &Error) -> Option<Error> {
    let (item, rest) = error.path().strip_prefix("gx_items[")?.split_once("].")?;
    let item: usize = item.parse().ok()?;
    let ranges = model.materials.iter().map(|material| gx_range(model, material));
    let (material, range) = ranges.enumerate().find(|(_, range)| range.contains(&item))?;
    let error = Err::<(), _>(Error::new(error.kind(), error.message())).within(rest);
    error.item(item - range.start).within("gx_items").item(material).within("materials").err()
}

fn edit(model: &mut Model, document: &Document) -> Result<()> {
    let nodes = nodes(model, &document.nodes).within("nodes")?;
    let dummies: Vec<Dummy> = restored(&document.dummies, Some(&model.dummies));
    let old = model.dummies.iter().flat_map(|dummy| [dummy.parent_node_index, dummy.attach_node_index]).collect();
    for (index, dummy) in dummies.iter().enumerate() {
        check_dummy(dummy, &old, nodes.len()).item(index).within("dummies")?;
    }
    if format!("{nodes:?}") != format!("{:?}", model.nodes) {
        Editor::unposed(model).set_nodes(nodes)?;
    }
    model.dummies = dummies;
    materials(model, &document.materials)
}

fn nodes(model: &Model, entries: &[NodeEntry]) -> Result<Vec<Node>> {
    let node = |(position, entry): (usize, &NodeEntry)| match entry.index {
        Some(index) if index != position => {
            let error =
                invalid(format_args!("node {index} is in place {position}, but nodes can only be added at the end"));
            Err(error).within("index").item(position)
        }
        None if position < model.nodes.len() => Err(invalid("a new node goes after all the others")).item(position),
        _ => Ok(restored(entry, model.nodes.get(position))),
    };
    entries.iter().enumerate().map(node).collect()
}

/// A dummy names nodes that exist, unless the model already had that index.
fn check_dummy(dummy: &Dummy, old: &HashSet<i16>, node_count: usize) -> Result<()> {
    for (name, node) in [("parent_node_index", dummy.parent_node_index), ("attach_node_index", dummy.attach_node_index)]
    {
        let is_fine = node == -1 || usize::try_from(node).is_ok_and(|node| node < node_count);
        if !is_fine && !old.contains(&node) {
            return Err(invalid(format_args!("node {node} does not exist"))).within(name);
        }
    }
    Ok(())
}

fn materials(model: &mut Model, entries: &[MaterialEntry]) -> Result<()> {
    let (old_count, new) = (model.materials.len(), Material::default());
    let original = |entry: &MaterialEntry| entry.index.and_then(|index| model.materials.get(index)).unwrap_or(&new);
    limits::check_materials(model, entries.iter().map(original))?;
    let mut editor = Editor::unposed(model);
    let place = |(position, entry): (usize, &MaterialEntry)| match entry.index {
        Some(index) => existing(index, old_count, "materials").within("index").item(position),
        None => editor.add_material(Material::default(), Vec::new()),
    };
    let order = entries.iter().enumerate().map(place).collect::<Result<Vec<_>>>().within("materials")?;
    editor.arrange_materials(&order).map_err(invalid).within("materials")?;
    drop(editor);
    for (position, entry) in entries.iter().enumerate() {
        entry.restore(&mut model.materials[position]);
        let old = gx_items(model, &model.materials[position]);
        let items: Vec<GxItem> = restored(&entry.gx_items, Some(&old.to_vec()));
        if format!("{items:?}") != format!("{old:?}") {
            Editor::unposed(model).set_gx_items(position, items)?;
        }
    }
    Ok(())
}
