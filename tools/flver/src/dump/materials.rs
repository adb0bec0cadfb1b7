//! Applying the materials of a dump, and the meshes' choice among them.

use std::collections::{HashMap, HashSet};

use flver2::{GxItem, Material, Model, Tiling};
use layoutc_files::yaml;
use layoutc_runtime::Context;

use super::{
    document::{Document, MaterialEntry, MeshEntry, Mirror, restored},
    limits, to_value,
};
use crate::{
    Editor, Error, Result,
    error::{existing, invalid},
    materials::{gx_items, gx_range},
};

pub(super) fn apply(model: &mut Model, document: &Document) -> Result<()> {
    let entries = &document.materials;
    let mut origins = Vec::from_iter(entries.iter().map(|entry| entry.index));
    let new = Material::default();
    limits::check_materials(
        model,
        origins.iter().map(|origin| origin.and_then(|it| model.materials.get(it)).unwrap_or(&new)),
    )?;
    check_tiling(model, entries).within("materials")?;
    check_paths(model, entries).within("materials")?;
    if is_arranged(model, entries) {
        origins = (0..entries.len()).map(Some).collect();
    }
    let Some(meshes) = &document.meshes else { return arrange(model, entries, &origins) };

    // The meshes name their materials themselves, so an index is only a label, and a new material may have one too.
    origins.iter_mut().for_each(|origin| *origin = origin.filter(|&index| index < model.materials.len()));
    let choices = choices(model, entries, meshes)?;
    model.meshes.iter_mut().for_each(|mesh| mesh.material_index = u32::MAX);
    arrange(model, entries, &origins)?;
    model.meshes.iter_mut().zip(choices).for_each(|(mesh, material)| mesh.material_index = material);
    Ok(())
}

/// Whether the model's materials are already in the order of the entries, as they are once the dump has been applied.
/// The entries are then closer to the materials at their positions than to those at their indices.
fn is_arranged(model: &Model, entries: &[MaterialEntry]) -> bool {
    let distance = |entry: &MaterialEntry, index: Option<usize>| {
        let Some(material) = index.and_then(|index| model.materials.get(index)) else { return 0 };
        let shown = MaterialEntry { index: entry.index, ..MaterialEntry::in_model(model, material) };
        yaml::changes(&to_value(&shown), &to_value(entry)).len()
    };
    let moved = || entries.iter().enumerate().filter(|&(position, entry)| entry.index != Some(position));
    entries.len() == model.materials.len()
        && moved().map(|(position, entry)| distance(entry, Some(position))).sum::<usize>()
            <= moved().map(|(_, entry)| distance(entry, entry.index)).sum()
}

/// The position of each mesh's material among the entries.
fn choices(model: &Model, entries: &[MaterialEntry], meshes: &[MeshEntry]) -> Result<Vec<u32>> {
    let mut positions = HashMap::new();
    for (position, entry) in entries.iter().enumerate() {
        if let Some(index) = entry.index.filter(|&index| positions.insert(index, position as u32).is_some()) {
            let error = invalid(format_args!("two materials have index {index}; give the new one an unused index"));
            return Err(error).within("index").item(position).within("materials");
        }
    }
    let choice = |(position, (entry, mesh)): (usize, (&MeshEntry, &flver2::Mesh))| match positions.get(&entry.material)
    {
        Some(&material) => Ok(material),
        // A mesh that named no material may go on naming none.
        None if mesh.material_index as usize >= model.materials.len().max(entry.material) => {
            Ok(mesh.material_index.max(entries.len() as u32))
        }
        None => {
            let error = invalid(format_args!("no material has index {}", entry.material));
            Err(error).within("material").item(position).within("meshes")
        }
    };
    meshes.iter().zip(&model.meshes).enumerate().map(choice).collect()
}

/// Makes the materials those of the entries, each from the old material at its origin or else from a new one.
fn arrange(model: &mut Model, entries: &[MaterialEntry], origins: &[Option<usize>]) -> Result<()> {
    let old_count = model.materials.len();
    let mut editor = Editor::unposed(model);
    let place = |(position, origin): (usize, &Option<usize>)| match *origin {
        Some(index) => existing(index, old_count, "materials").within("index").item(position),
        None => editor.add_material(Material::default(), Vec::new()),
    };
    let order = origins.iter().enumerate().map(place).collect::<Result<Vec<_>>>().within("materials")?;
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

/// Other readers refuse a tiling code that has no name. One that the model already has may stay.
fn check_tiling(model: &Model, entries: &[MaterialEntry]) -> Result<()> {
    let bindings = model.materials.iter().flat_map(|material| &material.textures);
    let tolerated: HashSet<u8> = bindings.flat_map(|binding| [binding.u_tiling.0, binding.v_tiling.0]).collect();
    for (material, entry) in entries.iter().enumerate() {
        for (position, texture) in entry.textures.iter().enumerate() {
            for (key, code) in [("u_tiling", texture.u_tiling), ("v_tiling", texture.v_tiling)] {
                if Tiling(code).name().is_none() && !tolerated.contains(&code) {
                    let known = (0..=u8::MAX).filter_map(|code| Some(format!("{code} ({})", Tiling(code).name()?)));
                    let error =
                        invalid(format_args!("{code} is no tiling code; use {}", Vec::from_iter(known).join(", ")));
                    return Err(error).within(key).item(position).within("textures").item(material);
                }
            }
        }
    }
    Ok(())
}

/// A path that is pasted into a dump may bring quotes or a space along, and then names no file. One that the model
/// already has may stay.
fn check_paths(model: &Model, entries: &[MaterialEntry]) -> Result<()> {
    let mut tolerated: HashSet<&str> = HashSet::new();
    for material in &model.materials {
        tolerated.insert(&material.definition);
        tolerated.extend(material.textures.iter().map(|binding| &*binding.path));
    }
    let is_stray = |character: char| character.is_whitespace() || "'\"‘’“”".contains(character);
    let check = |path: &str| {
        if path.trim_matches(is_stray) == path || tolerated.contains(path) {
            return Ok(());
        }
        Err(invalid("a quote or a space at its start or end would become part of this path"))
    };
    for (material, entry) in entries.iter().enumerate() {
        check(&entry.definition).within("definition").item(material)?;
        for (position, texture) in entry.textures.iter().enumerate() {
            check(&texture.path).within("path").item(position).within("textures").item(material)?;
        }
    }
    Ok(())
}

/// The writer knows a GX item by its place among all of them, and a dump by its material.
pub(super) fn under_material(model: &Model, error: &Error) -> Option<Error> {
    let (item, rest) = error.path().strip_prefix("gx_items[")?.split_once("].")?;
    let item: usize = item.parse().ok()?;
    let ranges = model.materials.iter().map(|material| gx_range(model, material));
    let (material, range) = ranges.enumerate().find(|(_, range)| range.contains(&item))?;
    let error = Err::<(), _>(Error::new(error.kind(), error.message())).within(rest);
    error.item(item - range.start).within("gx_items").item(material).within("materials").err()
}
