use flver2::{FaceSet, Mesh, MeshBounds, Model};
use layoutc_runtime::Context;

use super::Editor;
use crate::{
    Result,
    error::{existing, invalid},
    faces::{Faces, restart_index},
    space::{bone_node, mesh_bounds, node_lane},
    vertices::{Attribute, Values, Vertices, stored_members},
};

const NARROW: u32 = u16::BITS;
const WIDE: u32 = u32::BITS;

/// What a mesh is made from.
#[derive(Clone, Debug, Default)]
pub struct NewMesh {
    /// The index of its material.
    pub material: usize,
    /// The index of its node.
    pub node: Option<usize>,
    /// It is skinned, and its vertices are in the model's space.
    pub dynamic: bool,
    /// The nodes that its vertices' bone indices name. If empty, they are node indices.
    pub bone_palette: Vec<i32>,
    /// Its vertices.
    pub vertices: Vertices,
    /// Its triangles at each level, full detail first. See [`faces::list`](crate::faces::list).
    pub face_sets: Vec<FaceSet>,
}

impl Editor<'_> {
    /// Adds a mesh, and gives its index.
    ///
    /// # Errors
    /// As [`replace_geometry`](Self::replace_geometry), and if its material or its node does not exist.
    pub fn add_mesh(&mut self, mesh: NewMesh) -> Result<usize> {
        let NewMesh { material, node, dynamic, bone_palette, vertices, face_sets } = mesh;
        let material_index = existing(material, self.model.materials.len(), "materials")? as u32;
        let mut mesh = Mesh { dynamic, material_index, bone_palette, ..Mesh::default() };
        if let Some(node) = node {
            mesh.node_index = existing(node, self.model.nodes.len(), "nodes")? as i32;
        }
        self.remember_node_bounds();
        let index = self.model.meshes.len();
        self.model.meshes.push(mesh);
        self.replace_geometry(index, &vertices, face_sets).inspect_err(|_| self.model.meshes.truncate(index))?;
        self.fit_mesh_bounds(index);
        Ok(index)
    }

    /// Removes a mesh, and gives it back. Its material and its layouts stay.
    pub fn remove_mesh(&mut self, mesh: usize) -> Result<Mesh> {
        existing(mesh, self.model.meshes.len(), "meshes")?;
        self.before_geometry_changes();
        Ok(self.model.meshes.remove(mesh))
    }

    /// Gives a mesh another of the model's materials.
    pub fn set_material(&mut self, mesh: usize, material: usize) -> Result<()> {
        existing(mesh, self.model.meshes.len(), "meshes")?;
        self.model.meshes[mesh].material_index = existing(material, self.model.materials.len(), "materials")? as u32;
        Ok(())
    }

    /// Has a mesh drawn from both sides, or from the front alone, at every level of detail.
    pub fn set_double_sided(&mut self, mesh: usize, is_double_sided: bool) -> Result<()> {
        existing(mesh, self.model.meshes.len(), "meshes")?;
        self.model.meshes[mesh].face_sets.iter_mut().for_each(|set| set.cull_backfaces = !is_double_sided);
        Ok(())
    }

    /// Replaces a mesh's vertices and faces. A mesh that shared them keeps the old ones.
    ///
    /// Indices widen to 32 bits when they must. In a strip `u32::MAX` restarts, and so does 0xFFFF while the set is
    /// 16 bits wide.
    ///
    /// # Errors
    /// Names an index that is past the vertices, or a number that its encoding cannot hold.
    pub fn replace_geometry(&mut self, mesh: usize, vertices: &Vertices, mut face_sets: Vec<FaceSet>) -> Result<()> {
        existing(mesh, self.model.meshes.len(), "meshes")?;
        let mut widths = Vec::new();
        for (position, set) in face_sets.iter_mut().enumerate() {
            let width = needed_width(self.model, set, vertices.len());
            widths.push(width.item(position).within("face_sets").item(mesh).within("meshes")?);
        }
        let encoded = vertices.encoded(self.model, mesh)?;
        self.before_geometry_changes();
        encoded.store(self.model);
        let inherits = i64::from(self.model.version) < flver2::OWN_INDEX_WIDTH_VERSION;
        if inherits {
            widen_default(self.model, widths.iter().copied().max().unwrap_or(NARROW));
        }
        for (set, width) in face_sets.iter_mut().zip(widths) {
            set.index_width = if inherits { 0 } else { width };
            change_restart(set, WIDE.into(), set.index_bits(self.model));
        }
        self.model.meshes[mesh].face_sets = face_sets;
        self.refresh_mesh_bounds(mesh);
        Ok(())
    }

    /// Replaces a mesh's vertices, and keeps its faces.
    pub fn replace_vertices(&mut self, mesh: usize, vertices: &Vertices) -> Result<()> {
        let face_sets = self.model.meshes[existing(mesh, self.model.meshes.len(), "meshes")?].face_sets.clone();
        self.replace_geometry(mesh, vertices, face_sets)
    }

    /// Converts one buffer of a mesh to another of the model's layouts, of any size.
    ///
    /// Each member takes the values of the buffer's member that has the same place among those of its semantic.
    /// What the old layout lacks is zero, and what the new one lacks is dropped. Static vertices that gain a lane
    /// for their node name the mesh's there, and so stay where they were.
    pub fn set_layout(&mut self, mesh: usize, buffer: usize, layout: usize) -> Result<()> {
        let model = &*self.model;
        let of_mesh = &model.meshes[existing(mesh, model.meshes.len(), "meshes")?];
        existing(buffer, of_mesh.vertex_buffers.len(), "vertex_buffers").item(mesh).within("meshes")?;
        existing(layout, model.buffer_layouts.len(), "buffer_layouts")?;
        let members = stored_members(model, &model.buffer_layouts[layout]);
        if members.is_empty() {
            return Err(invalid("it stores nothing")).item(layout).within("buffer_layouts");
        }
        let vertices = Vertices::of(model, of_mesh).item(mesh).within("meshes")?;
        let (count, named_nodes) = (vertices.len(), node_lane(model, &vertices).is_some());
        let (mut old, mut attributes): (Vec<_>, Vec<_>) =
            vertices.attributes.into_iter().partition(|it| it.buffer == buffer);
        for member in members {
            let coder = model.vertex_encoding(member.semantic, member.member_type).ok_or_else(|| member.unlisted())?;
            let source =
                old.iter().position(|it| it.member.semantic == member.semantic).map(|at| old.remove(at).values);
            let values = source.unwrap_or_else(|| Values::from(vec![[0f32]; count]));
            attributes.push(Attribute { buffer, member, values: coder.reshape(&values) });
        }
        // The first attribute of a semantic is the one that counts, so the buffers stay in order.
        attributes.sort_by_key(|attribute| attribute.buffer);
        let mut vertices = Vertices { attributes };
        if !of_mesh.dynamic && !named_nodes {
            name_mesh_node(model, of_mesh, &mut vertices).item(mesh).within("meshes")?;
        }
        let layouts = self.model.buffer_layouts.len();
        self.replace_vertices(mesh, &vertices)?;
        self.model.buffer_layouts.truncate(layouts);
        if let Some(buffer) = self.model.meshes[mesh].vertex_buffers.get_mut(buffer) {
            buffer.layout_index = layout as u32;
        }
        Ok(())
    }

    /// A mesh that stores no bounds gets none.
    pub(super) fn refresh_mesh_bounds(&mut self, index: usize) {
        if self.model.meshes[index].bounds.is_some() {
            self.fit_mesh_bounds(index);
        }
    }

    fn fit_mesh_bounds(&mut self, index: usize) {
        let mesh = &self.model.meshes[index];
        let rotation = match &mesh.bounds {
            Some(MeshBounds::Oriented(old)) if old.rotation.iter().all(|angle| angle.is_finite()) => old.rotation,
            _ => [0.0; 3],
        };
        let positions = self.pose.mesh_positions(self.model, mesh).unwrap_or_default();
        if let Some(bounds) = mesh_bounds(self.model, &positions, rotation) {
            self.model.meshes[index].bounds = Some(bounds);
        }
    }
}

/// Has each vertex name the mesh's node, if it has a lane for that.
fn name_mesh_node(model: &Model, mesh: &Mesh, vertices: &mut Vertices) -> Result<()> {
    let Some((semantic, lane)) = node_lane(model, vertices) else { return Ok(()) };
    let node = usize::try_from(mesh.node_index).unwrap_or(model.nodes.len());
    let bone = (0..=u16::MAX).find(|&bone| bone_node(mesh, bone.into()).unwrap_or(model.nodes.len()) == node);
    let bone = bone.ok_or_else(|| invalid(format_args!("its vertices would have no way to name node {node}")))?;
    let Some(values) = vertices.first_mut(semantic) else { return Ok(()) };
    let lanes = values.lanes();
    values.integers_mut().into_iter().flatten().skip(lane).step_by(lanes).for_each(|it| *it = bone);
    values.floats_mut::<4>().into_iter().flatten().for_each(|vector| vector[lane] = bone.into());
    Ok(())
}

/// Checks a set's indices and gives the width that they need. Its restarts become those of a wide set.
fn needed_width(model: &Model, set: &mut FaceSet, vertex_count: usize) -> Result<u32> {
    Faces::of(model, set)?;
    let bits = set.index_bits(model);
    // In a set that has no width yet, 0xFFFF is a vertex if the mesh has so many.
    if bits != 0 || vertex_count <= restart_index(NARROW.into()) as usize {
        change_restart(set, bits, WIDE.into());
    }
    if !set.triangle_strip && !set.indices.len().is_multiple_of(3) {
        return Err(invalid(format_args!("{} indices are not a whole number of triangles", set.indices.len())));
    }
    let highest =
        Faces::new(set.indices[..].into(), set.triangle_strip, WIDE.into(), false)?.highest_within(vertex_count)?;
    Ok(if bits == i64::from(WIDE) || highest >= Some(restart_index(NARROW.into())) { WIDE } else { NARROW })
}

fn change_restart(set: &mut FaceSet, from_bits: i64, to_bits: i64) {
    let (from, to) = (restart_index(from_bits), restart_index(to_bits));
    if set.triangle_strip && from != to {
        set.indices.iter_mut().filter(|index| **index == from).for_each(|index| *index = to);
    }
}

/// Raises the header's index width, for the versions in which every face set inherits it.
pub(super) fn widen_default(model: &mut Model, width: u32) {
    let old = model.default_index_width;
    model.default_index_width = old.max(width as u8);
    let sets = model.meshes.iter_mut().flat_map(|mesh| &mut mesh.face_sets).chain(&mut model.unowned_face_sets);
    for set in sets.filter(|set| set.index_width == 0) {
        change_restart(set, old.into(), model.default_index_width.into());
    }
}
