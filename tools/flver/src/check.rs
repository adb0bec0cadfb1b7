//! What would stop a model from being drawn, beyond the rules that the schema checks.

use flver2::{Mesh, Model, Semantic};
use layoutc_runtime::Context;

use crate::{Error, Result, error::invalid, faces::Faces, space::Pose, vertices::Streams};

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
    [streams.and_then(|streams| check_numbers(model, &streams))].into_iter().chain(of_sets).collect()
}

fn check_numbers(model: &Model, streams: &Streams<'_>) -> Result<()> {
    let vertices = streams.decode()?.into_surface(model);
    for (semantic, name) in [(Semantic::POSITION, "position"), (Semantic::NORMAL, "normal")] {
        let mut vectors = vertices.first(semantic).into_iter().flat_map(|values| values.iter::<3>());
        if let Some(vertex) = vectors.position(|vector| !vector.iter().all(|lane| lane.is_finite())) {
            return Err(invalid(format_args!("the {name} of vertex {vertex} is not finite")));
        }
    }
    Ok(())
}
