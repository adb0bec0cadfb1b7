//! The schema's claims that need geometry or the writer, as plain results for a census.

use std::{borrow::Cow, mem::replace};

use flver2::{Mesh, MeshBounds, MeshView, Model, Semantic, View};
use glam::{Vec3A, Vec4};
pub use layoutc_runtime::Probed;
use layoutc_runtime::{Record, vectorised};

use crate::{
    Result,
    faces::{FaceCounts, Faces},
    space::{Bounds, Pose, front, oriented_axes, xyz},
    vertices::{Streams, Vertices},
};

/// The name of each probe, as claims give it.
pub const NAMES: [&str; 6] = ["header_bounds", "rebuild", "visible_face_count", "mesh_bounds", "winding", "reencode"];

/// The outcomes of each of [`NAMES`] in a file, which is parsed and decoded once.
///
/// A record to which a claim cannot apply, such as the bounds of a mesh with no vertex, has no outcome.
///
/// # Errors
/// If the file cannot be parsed.
pub fn run(file: &[u8]) -> Result<[(&'static str, Vec<Probed>); 6]> {
    let view = View::parse(file)?;
    let mut model = view.to_model();
    let mut found = Found {
        pose: Pose::of(&model).ok(),
        bounds: Some(Bounds::EMPTY),
        face_sets_seen: vec![false; view.face_sets().len()],
        buffers_seen: vec![false; view.vertex_buffers().len()],
        ..Found::default()
    };
    for (position, (mesh, mesh_view)) in model.meshes.iter().zip(view.meshes()).enumerate() {
        found.mesh(&model, mesh, &mesh_view, position);
    }
    let of_header = |fault: Option<Option<String>>| Vec::from_iter(fault.map(|fault| Probed { position: 0, fault }));
    // A SpeedTree model has the bounds of its instance, which its vertices do not give.
    let bounds = found.bounds.filter(|bounds| !bounds.is_empty() && !model.is_speedtree());
    let bounds = bounds.map(|bounds| header_bounds(&model, bounds));
    let stored = model.visible_face_count;
    let visible = FaceCounts::of(&model).ok().map(|FaceCounts { visible, .. }| {
        (visible != u64::from(stored)).then(|| format!("{stored} stored, {visible} counted"))
    });
    let rebuild = Some(rebuild(&mut model, file));
    let mut names = NAMES.into_iter();
    let outcomes =
        [of_header(bounds), of_header(rebuild), of_header(visible), found.mesh_bounds, found.winding, found.reencode];
    Ok(outcomes.map(|outcomes| (names.next().unwrap_or_default(), outcomes)))
}

#[derive(Default)]
struct Found {
    pose: Option<Pose>,
    /// The box of the vertices so far, unless some could not be placed.
    bounds: Option<Bounds>,
    mesh_bounds: Vec<Probed>,
    winding: Vec<Probed>,
    reencode: Vec<Probed>,
    /// Records that meshes share count once.
    face_sets_seen: Vec<bool>,
    buffers_seen: Vec<bool>,
}

impl Found {
    fn mesh(&mut self, model: &Model, mesh: &Mesh, view: &MeshView<'_>, position: usize) {
        let (vertices, checks) = match Streams::of(model, mesh) {
            Ok(streams) => streams.decode_and_check(|member| member.shapes_surface(model)),
            Err(error) => (Err(error.clone()), vec![Err(error); mesh.vertex_buffers.len()]),
        };
        for (buffer, survives) in view.vertex_buffers().iter().zip(checks) {
            let fault = match survives {
                Ok(survives) => (!survives).then(|| "encoding its attributes gives other bytes".to_owned()),
                Err(error) => Some(error.to_string()),
            };
            if !replace(&mut self.buffers_seen[buffer.window().index()], true) {
                self.reencode.push(Probed { position: buffer.window().index(), fault });
            }
        }
        let Ok(vertices) = vertices.map(|vertices| vertices.into_surface(model)) else { return self.bounds = None };
        self.face_sets(model, mesh, view, &vertices);
        let Some(pose) = &self.pose else { return self.bounds = None };
        let positions = pose.positions(model, mesh, &vertices);
        let bounds = Bounds::around_all(&positions);
        self.bounds = self.bounds.map(|others| others.union(bounds));
        if let Some(stored) = mesh.bounds.as_ref().filter(|_| !bounds.is_empty()) {
            self.mesh_bounds.push(Probed { position, fault: mesh_bounds(stored, &positions, bounds) });
        }
    }

    fn face_sets(&mut self, model: &Model, mesh: &Mesh, view: &MeshView<'_>, vertices: &Vertices) {
        let Some((positions, normals)) = vertices.first(Semantic::POSITION).zip(vertices.first(Semantic::NORMAL))
        else {
            return;
        };
        let positions = xyz(positions);
        let normals = normals.floats().map_or_else(|| normals.iter().collect(), Cow::Borrowed);
        for (set, set_view) in mesh.face_sets.iter().zip(view.face_sets()) {
            let position = set_view.window().index();
            if set.is_full_detail()
                && !replace(&mut self.face_sets_seen[position], true)
                && let Some(fault) = Faces::of(model, set).ok().and_then(|faces| winding(&faces, &positions, &normals))
            {
                self.winding.push(Probed { position, fault });
            }
        }
    }
}

fn header_bounds(model: &Model, found: Bounds) -> Option<String> {
    let largest = found.minimum.abs().max(found.maximum.abs()).max_element();
    let tolerance = flver2::HEADER_BOUNDS_TOLERANCE as f32 * (largest + flver2::HEADER_BOUNDS_MARGIN as f32);
    boxes_differ(Bounds::new(model.minimum_bounds, model.maximum_bounds), found, tolerance)
}

fn boxes_differ(stored: Bounds, found: Bounds, tolerance: f32) -> Option<String> {
    let agree =
        stored.minimum.abs_diff_eq(found.minimum, tolerance) && stored.maximum.abs_diff_eq(found.maximum, tolerance);
    (!agree).then(|| {
        format!(
            "{} to {} stored, but the vertices span {} to {}",
            stored.minimum, stored.maximum, found.minimum, found.maximum
        )
    })
}

fn mesh_bounds(stored: &MeshBounds, positions: &[[f32; 3]], aligned: Bounds) -> Option<String> {
    let tolerance = flver2::MESH_BOUNDS_TOLERANCE as f32 * (aligned.maximum - aligned.minimum).max_element();
    match stored {
        MeshBounds::Aligned(stored) => boxes_differ(Bounds::new(stored.minimum, stored.maximum), aligned, tolerance),
        MeshBounds::Oriented(stored) => {
            let (into_box, centre) = (oriented_axes(stored.rotation).transpose(), Vec3A::from(stored.centre));
            let reach =
                Bounds::around(positions.iter().map(|&position| (into_box * (Vec3A::from(position) - centre)).abs()))
                    .maximum;
            let stored = Vec3A::from(stored.half_extents);
            (!stored.abs_diff_eq(reach, tolerance))
                .then(|| format!("half extents {stored} stored, but the vertices reach {reach}"))
        }
    }
}

/// Whether most triangles face the way of their corners' normals, if any has a way to face.
fn winding(faces: &Faces<'_>, positions: &[[f32; 3]], normals: &[[f32; 4]]) -> Option<Option<String>> {
    let (triangles, mut with, mut against) = (faces.triangles(), 0, 0);
    for block in triangles.chunks(64) {
        let (more_with, more_against) = vectorised(
            #[inline(always)]
            || votes(block, positions, normals),
        );
        (with, against) = (with + more_with, against + more_against);
        // The rest cannot outvote these.
        if with > triangles.len() / 2 {
            break;
        }
    }
    let all = with + against;
    (all > 0).then(|| (with <= against).then(|| format!("{against} of {all} triangles face against their normals")))
}

/// How many triangles face with their corners' normals, and how many against them.
#[inline(always)]
fn votes(triangles: &[[u32; 3]], positions: &[[f32; 3]], normals: &[[f32; 4]]) -> (usize, usize) {
    let count = positions.len().min(normals.len());
    let (positions, normals, mut with, mut against) = (&positions[..count], &normals[..count], 0, 0);
    for [a, b, c] in triangles.iter().map(|corners| corners.map(|index| index as usize)) {
        if a < count && b < count && c < count {
            let normal = Vec4::from(normals[a]) + Vec4::from(normals[b]) + Vec4::from(normals[c]);
            let corners = [positions[a].into(), positions[b].into(), positions[c].into()];
            let agreement = front(corners).dot(Vec3A::from_vec4(normal));
            with += usize::from(agreement > 0.0);
            against += usize::from(agreement < 0.0);
        }
    }
    (with, against)
}

/// Writes the model in the schema's order, whatever the file's was.
fn rebuild(model: &mut Model, file: &[u8]) -> Option<String> {
    model.normalize();
    match model.to_bytes() {
        Ok(rebuilt) if are_equal(&rebuilt, file) => None,
        Ok(rebuilt) => {
            let same = rebuilt.iter().zip(file).take_while(|(a, b)| a == b).count();
            Some(format!("the rebuilt file has {} bytes for {}, and differs from {same:#X}", rebuilt.len(), file.len()))
        }
        Err(error) => Some(error.to_string()),
    }
}

/// Compares long slices 16 bytes at a time. In WebAssembly, `==` compares them byte by byte.
fn are_equal(left: &[u8], right: &[u8]) -> bool {
    let ((left_words, left_rest), (right_words, right_rest)) = (left.as_chunks(), right.as_chunks());
    let differences =
        left_words.iter().zip(right_words).map(|(a, b)| u128::from_ne_bytes(*a) ^ u128::from_ne_bytes(*b));
    left.len() == right.len() && left_rest == right_rest && differences.fold(0, |all, bits| all | bits) == 0
}
