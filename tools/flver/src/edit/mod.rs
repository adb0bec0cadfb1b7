//! Building and changing a model, so that whatever depends on a change follows it.

mod links;
mod materials;
mod merge;
mod meshes;
mod nodes;

use flver2::Model;

use links::Links;
pub use meshes::NewMesh;

use crate::{
    Result,
    faces::FaceCounts,
    space::{Bounds, Pose, node_bounds},
};

/// Changes a model. A change that fails leaves the model as it was.
///
/// If geometry changed, the face counts and the bounds of the header and of the nodes are refreshed when the editor is
/// dropped, once for any number of changes. A node whose vertices span the same box as before keeps its stored bounds.
/// A SpeedTree model keeps all of those bounds, since they do not follow from its vertices.
///
/// ```
/// use flver::{Editor, NewMesh, faces, flver2::{Material, Model}, vertices::Vertices};
///
/// let mut model = Model::default();
/// let mut editor = Editor::new(&mut model)?;
/// let material = editor.add_material(Material { name: "moss".into(), ..Default::default() }, Vec::new())?;
/// editor.add_mesh(NewMesh {
///     material,
///     vertices: Vertices::new(vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]]),
///     face_sets: vec![faces::list(vec![[0, 1, 2]])],
///     ..Default::default()
/// })?;
/// drop(editor);
/// assert_eq!((model.total_face_count, model.maximum_bounds), (1, [2.0, 1.0, 0.0]));
/// # Ok::<(), flver::Error>(())
/// ```
#[derive(Debug)]
pub struct Editor<'m> {
    model: &'m mut Model,
    pose: Pose,
    header_is_stale: bool,
    /// The box of each node's vertices before the first change that could move them.
    old_node_bounds: Option<Vec<Bounds>>,
    /// Kept from one added node to the next.
    links: Option<Links>,
    /// The model can grow to this many nodes before an index that names nothing would name one. Zero if not known.
    room_for_nodes: usize,
}

impl<'m> Editor<'m> {
    /// Starts editing.
    ///
    /// # Errors
    /// If the model's nodes have a cycle.
    pub fn new(model: &'m mut Model) -> Result<Self> {
        Ok(Self::posed(Pose::of(model)?, model))
    }

    fn posed(pose: Pose, model: &'m mut Model) -> Self {
        Self { model, pose, header_is_stale: false, old_node_bounds: None, links: None, room_for_nodes: 0 }
    }

    /// An editor for changes that move no vertex, or that set the nodes anew. It also takes a model with a cycle.
    #[cfg(feature = "dump")]
    pub(crate) fn unposed(model: &'m mut Model) -> Self {
        Self::posed(Pose::default(), model)
    }

    /// The model as it is now.
    pub fn model(&self) -> &Model {
        self.model
    }

    /// Refreshes the bounds of meshes and nodes and the header's summaries, after changes made to the model's fields
    /// directly.
    /// A mesh that cannot be decoded keeps its bounds.
    pub fn refresh(&mut self) {
        (0..self.model.meshes.len()).for_each(|mesh| self.refresh_mesh_bounds(mesh));
        self.header_is_stale = true;
        self.old_node_bounds = Some(Vec::new());
    }

    fn before_geometry_changes(&mut self) {
        self.remember_node_bounds();
        self.header_is_stale = true;
        self.room_for_nodes = 0;
    }

    fn remember_node_bounds(&mut self) {
        self.old_node_bounds.get_or_insert_with(|| node_bounds(self.model, &self.pose).unwrap_or_default());
    }

    /// If a mesh cannot be decoded, any node might move it, so they all keep their bounds.
    fn refresh_node_bounds(&mut self, old: &[Bounds]) {
        let boxes = node_bounds(self.model, &self.pose).unwrap_or_default();
        for (index, (node, new)) in self.model.nodes.iter_mut().zip(boxes).enumerate() {
            if new != old.get(index).copied().unwrap_or(Bounds::EMPTY) {
                node.minimum_bounds = new.minimum.into();
                node.maximum_bounds = new.maximum.into();
            }
        }
    }

    /// What cannot be decoded keeps its share of the stored values.
    fn refresh_header(&mut self) {
        let model = &mut *self.model;
        if !model.is_speedtree() {
            let stored = Bounds::new(model.minimum_bounds, model.maximum_bounds);
            let of_meshes =
                model.meshes.iter().map(|mesh| self.pose.mesh_positions(model, mesh).map_or(stored, Bounds::around));
            let bounds = of_meshes.fold(Bounds::EMPTY, Bounds::union);
            (model.minimum_bounds, model.maximum_bounds) = (bounds.minimum.into(), bounds.maximum.into());
        }
        // A model with more faces than a count can hold is also too large to write.
        let fit = |count| u32::try_from(count).unwrap_or(u32::MAX);
        if let Ok(FaceCounts { visible, total }) = FaceCounts::of(model) {
            (model.visible_face_count, model.total_face_count) = (fit(visible), fit(total));
        }
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        if self.header_is_stale {
            self.refresh_header();
        }
        if let Some(old) = self.old_node_bounds.take().filter(|_| !self.model.is_speedtree()) {
            self.refresh_node_bounds(&old);
        }
    }
}
