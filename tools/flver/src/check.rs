//! What would stop a model from being drawn, or from looking as it was meant to, beyond the rules of the schema.

use flver2::{Mesh, Model, Semantic};
use layoutc_runtime::Context;

use crate::{
    Error, Result,
    error::invalid,
    faces::{self, Faces},
    space::{Bones, Pose},
    vertices::{Streams, Vertices},
};

/// Every fault of a model's geometry: a cycle of nodes, a buffer that does not match its layout, an index past the
/// vertices, a position or a normal that is not finite. What cannot be decoded has the kind
/// [`Unsupported`](crate::ErrorKind::Unsupported).
pub fn faults(model: &Model) -> Vec<Error> {
    let of_meshes = model.meshes.iter().enumerate().flat_map(|(index, mesh)| {
        mesh_checks(model, mesh).into_iter().filter_map(move |check| check.item(index).within("meshes").err())
    });
    Pose::of(model).err().into_iter().chain(of_meshes).collect()
}

fn mesh_checks(model: &Model, mesh: &Mesh) -> Vec<Result<()>> {
    let streams = Streams::of(model, mesh);
    let count = streams.as_ref().map_or(usize::MAX, Streams::vertex_count);
    let of_sets = mesh.face_sets.iter().enumerate().map(|(index, set)| {
        let check = Faces::of(model, set).and_then(|faces| faces.highest_within(count).map(drop));
        check.item(index).within("face_sets")
    });
    let of_vertices = match streams {
        Ok(streams) => {
            let unlisted = streams.unlisted().map(|member| Err(member.unlisted()));
            unlisted.chain([streams.decode_known().and_then(|it| check_numbers(it.into_surface(model)))]).collect()
        }
        Err(error) => vec![Err(error)],
    };
    of_vertices.into_iter().chain(of_sets).collect()
}

fn check_numbers(vertices: Vertices) -> Result<()> {
    for (semantic, name) in [(Semantic::POSITION, "position"), (Semantic::NORMAL, "normal")] {
        let mut vectors = vertices.first(semantic).into_iter().flat_map(|values| values.iter::<3>());
        if let Some(vertex) = vectors.position(|vector| !vector.iter().all(|lane| lane.is_finite())) {
            return Err(invalid(format_args!("the {name} of vertex {vertex} is not finite")));
        }
    }
    Ok(())
}

/// Something about a mesh that breaks no rule of the format, and that its maker probably did not mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oddity {
    /// The index of the mesh.
    pub mesh: usize,
    /// A few words that all oddities of this kind share.
    pub kind: &'static str,
    /// What was found, and what follows from it.
    pub message: String,
}

pub(crate) const STALE_PALETTE: &str =
    "its bone indices run past its bone palette, so the palette is taken as stale and they are read as node indices";

/// Every mesh that has a stale bone palette, has no triangle to draw, or has only its full detail among meshes
/// that have coarser levels too. The games' own small parts often lack just the coarsest level, so that is no oddity.
pub fn oddities(model: &Model) -> Vec<Oddity> {
    let has_coarser_level = |mesh: &Mesh| mesh.face_sets.iter().any(|set| set.flags.lod() > 0);
    let has_levels = model.meshes.iter().any(|mesh| faces::full_detail(mesh).is_some() && has_coarser_level(mesh));
    let mut oddities = Vec::new();
    for (index, mesh) in model.meshes.iter().enumerate() {
        let mut note = |kind, message: &str| oddities.push(Oddity { mesh: index, kind, message: message.into() });
        if has_stale_palette(model, mesh) {
            note("stale bone palette", STALE_PALETTE);
        }
        if mesh.face_sets.iter().all(|set| Faces::of(model, set).is_ok_and(|faces| faces.total_count() == 0)) {
            note("no triangles", "it has no triangles, so it is not drawn");
            continue;
        }
        let Some(set) = faces::full_detail(mesh) else { continue };
        if Faces::of(model, set).is_ok_and(|faces| faces.total_count() > 0 && faces.solid_count() == 0) {
            note("only degenerate triangles", "all its triangles are degenerate, so it is not drawn");
        }
        if has_levels && !has_coarser_level(mesh) {
            note("missing levels of detail", "it has only level 0, so it vanishes where the others are drawn coarser");
        }
    }
    oddities
}

pub(crate) fn has_stale_palette(model: &Model, mesh: &Mesh) -> bool {
    let vertices = || Streams::of(model, mesh)?.decode_where(|member| member.binds_surface(model));
    !mesh.bone_palette.is_empty() && vertices().is_ok_and(|it| Bones::of(model, mesh, &it).has_stale_palette())
}
