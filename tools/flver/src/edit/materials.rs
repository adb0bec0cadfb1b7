use flver2::{GxItem, GxItemPayload, Material, Model};
use layoutc_runtime::Context;

use super::Editor;
use crate::{
    Result,
    error::{existing, invalid},
    materials::gx_range,
};

impl Editor<'_> {
    /// Adds a material with its GX items, and gives its index.
    pub fn add_material(&mut self, material: Material, gx_items: Vec<GxItem>) -> Result<usize> {
        let index = self.model.materials.len();
        let gx_list = append_gx_list(self.model, gx_items)?;
        self.model.materials.push(Material { gx_list, material_index: index as u32, ..material });
        Ok(index)
    }

    /// Removes a material, and gives it back. Meshes keep naming the materials that they named.
    ///
    /// # Errors
    /// Names a mesh that uses it.
    pub fn remove_material(&mut self, material: usize) -> Result<Material> {
        let removed = self.model.materials[existing(material, self.model.materials.len(), "materials")?].clone();
        self.arrange_materials(&Vec::from_iter((0..self.model.materials.len()).filter(|&index| index != material)))?;
        Ok(removed)
    }

    /// Keeps the materials with these indices, in this order. Meshes keep naming the materials that they named.
    ///
    /// # Errors
    /// Names a mesh whose material is left out.
    pub fn arrange_materials(&mut self, order: &[usize]) -> Result<()> {
        let model = &mut *self.model;
        let mut new_index = vec![None; model.materials.len()];
        for (new, &old) in order.iter().enumerate() {
            new_index[existing(old, model.materials.len(), "materials")?].get_or_insert(new as u32);
        }
        let of_mesh = |(position, mesh): (usize, &flver2::Mesh)| match new_index.get(mesh.material_index as usize) {
            Some(&Some(new)) => Ok(new),
            Some(None) => {
                let name = &model.materials[mesh.material_index as usize].name;
                let error = invalid(format_args!(
                    "it uses material {} ({name:?}), which cannot be removed",
                    mesh.material_index
                ));
                Err(error).item(position).within("meshes")
            }
            None => Ok(mesh.material_index.max(order.len() as u32)),
        };
        let indices: Vec<u32> = model.meshes.iter().enumerate().map(of_mesh).collect::<Result<_>>()?;
        model.meshes.iter_mut().zip(indices).for_each(|(mesh, index)| mesh.material_index = index);
        let moved = |(new, &old): (usize, &usize)| match model.materials[old].clone() {
            material if new == old => material,
            material if material.material_index as usize == old => Material { material_index: new as u32, ..material },
            // The stored index is never more than the position (Proven).
            material => Material { material_index: material.material_index.min(new as u32), ..material },
        };
        model.materials = order.iter().enumerate().map(moved).collect();
        Ok(())
    }

    /// Gives a material other GX items, without a terminator. Materials that shared its list keep the old items.
    pub fn set_gx_items(&mut self, material: usize, items: Vec<GxItem>) -> Result<()> {
        let model = &mut *self.model;
        let old = gx_range(model, &model.materials[existing(material, model.materials.len(), "materials")?]);
        check_gx_list(model, &items).item(material).within("materials")?;
        // Lists that overlap end at the same terminator.
        let first = model.gx_items[..old.start].iter().rposition(|item| item.ends_list(model)).map_or(0, |end| end + 1);
        let users =
            model.materials.iter().filter(|other| other.gx_list.is_some_and(|start| (first..old.end).contains(&start)));
        if old.len() == items.len() && users.count() == 1 {
            model.gx_items.splice(old, items);
        } else {
            model.materials[material].gx_list = append_gx_list(model, items)?;
        }
        Ok(())
    }
}

fn check_gx_list(model: &Model, items: &[GxItem]) -> Result<()> {
    match items.iter().position(|item| item.ends_list(model)) {
        Some(_) if items.len() == 1 && !has_gx_terminators(model) => Ok(()),
        Some(_) if !has_gx_terminators(model) => Err(invalid("in this version a material has at most one GX item")),
        Some(at) => Err(invalid("its identifier is that of a terminator")).item(at).within("gx_items"),
        None => Ok(()),
    }
}

fn has_gx_terminators(model: &Model) -> bool {
    !GxItem::default().ends_list(model)
}

fn append_gx_list(model: &mut Model, mut items: Vec<GxItem>) -> Result<Option<usize>> {
    check_gx_list(model, &items)?;
    if items.is_empty() {
        return Ok(None);
    }
    if has_gx_terminators(model) {
        let id = flver2::GX_TERMINATOR_ID as u32;
        let is_padded = i64::from(model.version) == flver2::PADDED_TERMINATOR_VERSION;
        items.push(GxItem {
            identifier: if model.is_big_endian() { id.to_be_bytes() } else { id.to_le_bytes() },
            payload: GxItemPayload::Other(vec![
                0;
                if is_padded { flver2::PADDED_TERMINATOR_PAYLOAD as usize } else { 0 }
            ]),
            ..GxItem::default()
        });
    }
    let start = model.gx_items.len();
    model.gx_items.append(&mut items);
    Ok(Some(start))
}
