//! Building and changing a model, so that whatever depends on a change follows it.

mod materials;
mod merge;
mod meshes;
mod nodes;

use flver2::Model;

pub use meshes::NewMesh;

use crate::{
    Result,
    faces::FaceCounts,
    space::{Bounds, Pose},
};

/// Changes a model. A change that fails leaves the model as it was.
///
/// If geometry changed, the header's bounds and face counts are refreshed when the editor is dropped, once for any
/// number of changes. The bounds of nodes are kept, since nothing is known about how they are derived.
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
}

impl<'m> Editor<'m> {
    /// Starts editing.
    ///
    /// # Errors
    /// If the model's nodes have a cycle.
    pub fn new(model: &'m mut Model) -> Result<Self> {
        Ok(Self { pose: Pose::of(model)?, model, header_is_stale: false })
    }

    /// An editor for changes that move no vertex, or that set the nodes anew. It also takes a model with a cycle.
    #[cfg(feature = "dump")]
    pub(crate) fn unposed(model: &'m mut Model) -> Self {
        Self { pose: Pose::default(), model, header_is_stale: false }
    }

    /// The model as it is now.
    pub fn model(&self) -> &Model {
        self.model
    }

    /// Refreshes every mesh's bounds and the header's summaries, after changes made to the model's fields directly.
    /// A mesh that cannot be decoded keeps its bounds.
    pub fn refresh(&mut self) {
        (0..self.model.meshes.len()).for_each(|mesh| self.refresh_mesh_bounds(mesh));
        self.header_is_stale = true;
    }

    /// What cannot be decoded keeps its share of the stored values.
    fn refresh_header(&mut self) {
        let model = &mut *self.model;
        let stored = Bounds::new(model.minimum_bounds, model.maximum_bounds);
        let of_meshes =
            model.meshes.iter().map(|mesh| self.pose.mesh_positions(model, mesh).map_or(stored, Bounds::around));
        let bounds = of_meshes.fold(Bounds::EMPTY, Bounds::union);
        (model.minimum_bounds, model.maximum_bounds) = (bounds.minimum.into(), bounds.maximum.into());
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
    }
}
