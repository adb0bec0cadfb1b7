//! One mesh's triangles and attributes.

use flver2::{Mesh, Semantic};
use glam::Vec3A;
use serde_json::{Map, Value, json};

use super::{
    Scene,
    buffer::{Component, Target},
};
use crate::{
    Result,
    error::{invalid, unsupported},
    faces::{self, Faces},
    space::{Bounds, right_handed},
    vertices::{Streams, Vertices},
};

impl Scene<'_> {
    /// A mesh at a level, unless it has nothing to draw there.
    pub(super) fn primitive(&mut self, index: usize, mesh: &Mesh, level: u32) -> Option<Value> {
        let mut primitive = Primitive { scene: self, mesh, attributes: Map::new(), warnings: Vec::new() };
        let outcome = primitive.build(level);
        let mut warnings = primitive.warnings;
        warnings.extend(outcome.as_ref().err().map(|error| format!("left out: {error}")));
        self.warnings.extend(warnings.iter().map(|warning| format!("meshes[{index}]: {warning}")));
        outcome.ok().flatten()
    }
}

struct Primitive<'s, 'm> {
    scene: &'s mut Scene<'m>,
    mesh: &'s Mesh,
    attributes: Map<String, Value>,
    warnings: Vec<String>,
}

impl Primitive<'_, '_> {
    fn build(&mut self, level: u32) -> Result<Option<Value>> {
        let (model, mesh) = (self.scene.model, self.mesh);
        let Some(set) = faces::at_level(mesh, level) else { return Ok(None) };
        let faces = Faces::of(model, set)?;
        if faces.total_count() == 0 {
            return Ok(None);
        }
        if model.is_speedtree() && i64::from(level) == flver2::SPEEDTREE_BILLBOARD_LEVEL {
            return Err(unsupported("a SpeedTree billboard has no fixed surface"));
        }
        let streams = Streams::of(model, mesh)?;
        let unlisted = Vec::from_iter(streams.unlisted());
        self.warnings.extend(unlisted.iter().map(|member| format!("{member} has no known encoding, and is left out")));
        let vertices = streams.decode_where(|member| !unlisted.contains(&member))?.into_surface(model);
        let positions = self.scene.pose.positions(model, mesh, &vertices);
        if positions.is_empty() {
            return Err(invalid("it has faces but no positions"));
        }

        let is_placed = |&corner: &u32| positions.get(corner as usize).is_some_and(|&it| Vec3A::from(it).is_finite());
        let mut triangles = faces.triangles().into_owned();
        triangles.retain(|&triangle| !faces::is_degenerate(triangle));
        let solid = triangles.len();
        triangles.retain(|triangle| triangle.iter().all(is_placed));
        self.warn(solid - triangles.len(), "triangles with a missing or non-finite corner are left out");
        if triangles.is_empty() {
            return Ok(None);
        }

        self.positions(&positions);
        self.directions(&vertices);
        self.uvs_and_colours(&vertices);
        self.influences(&vertices);
        let corners = triangles.as_flattened();
        let indices = match positions.len() <= u16::MAX.into() {
            true => {
                self.scene.buffer.add(&Vec::from_iter(corners.iter().map(|&it| [it as u16])), Some(Target::Indices))
            }
            false => self.scene.buffer.add(corners.as_chunks::<1>().0, Some(Target::Indices)),
        };
        let material = self.scene.materials.index(mesh.material_index, !set.cull_backfaces);
        Ok(Some(json!({ "attributes": self.attributes, "indices": indices, "material": material })))
    }

    fn positions(&mut self, posed: &[[f32; 3]]) {
        let positions = self.mended("positions", posed.iter().copied().map(right_handed), finite);
        let Bounds { minimum, maximum } = Bounds::around(positions.iter().copied());
        let accessor = self.add("POSITION", &positions);
        let accessor = &mut self.scene.buffer.accessors[accessor];
        (accessor["min"], accessor["max"]) = (json!(minimum.to_array()), json!(maximum.to_array()));
    }

    /// glTF has one normal and one tangent. The stored tangents are also given as attributes of the application's own.
    fn directions(&mut self, vertices: &Vertices) {
        let (model, mesh) = (self.scene.model, self.mesh);
        let Some(normals) = vertices.first(Semantic::NORMAL) else { return };
        let posed = self.scene.pose.normals(model, mesh, vertices, normals);
        let normals = self.mended("normals", posed.iter().copied().map(right_handed), finite);
        let normals =
            Vec::from_iter(normals.into_iter().map(|normal| unit(normal.into()).unwrap_or(Vec3A::Y).to_array()));
        self.add("NORMAL", &normals);
        for (nth, stored) in vertices.all(Semantic::TANGENT).enumerate() {
            let posed = self.scene.pose.tangents(model, mesh, vertices, stored);
            let reflected = posed
                .iter()
                .zip(stored.iter())
                .map(|(&xyz, [_, _, _, w])| Vec3A::from(right_handed(xyz)).extend(w).into());
            let tangents = self.mended("tangents", reflected, finite);
            self.add(&format!("_TANGENT_{nth}"), &tangents);
            // Which way SpeedTree's tangents run has not been measured.
            if nth == 0 && !model.is_speedtree() {
                self.add(
                    "TANGENT",
                    &Vec::from_iter(normals.iter().zip(tangents).map(|(&normal, tangent)| along_u(normal, tangent))),
                );
            }
        }
    }

    fn uvs_and_colours(&mut self, vertices: &Vertices) {
        let pairs = vertices.all(Semantic::UV).flat_map(|uvs| (0..uvs.lanes()).step_by(2).map(move |lane| (uvs, lane)));
        for (nth, (uvs, lane)) in pairs.enumerate() {
            let pairs = self.mended("texture coordinates", uvs.iter::<4>().map(|uv| [uv[lane], uv[lane + 1]]), finite);
            self.add(&format!("TEXCOORD_{nth}"), &pairs);
        }
        for (nth, colours) in vertices.all(Semantic::COLOUR).enumerate() {
            let colours = self.mended("colours", colours.iter::<4>(), |lane| finite(lane).clamp(0.0, 1.0));
            self.add(&format!("COLOR_{nth}"), &colours);
        }
    }

    fn influences(&mut self, vertices: &Vertices) {
        for (nth, (joints, weights)) in self.scene.skin.influences(self.mesh, vertices).iter().enumerate() {
            self.add(&format!("JOINTS_{nth}"), joints);
            self.add(&format!("WEIGHTS_{nth}"), weights);
        }
    }

    /// The vectors with `mend` applied to each lane, and a warning if that changed any.
    fn mended<const N: usize>(
        &mut self,
        what: &str,
        vectors: impl Iterator<Item = [f32; N]>,
        mend: impl Fn(f32) -> f32,
    ) -> Vec<[f32; N]> {
        let mut changed = 0;
        let mend_vector = |vector: [f32; N]| {
            let mended = vector.map(&mend);
            changed += usize::from(mended != vector);
            mended
        };
        let mended = vectors.map(mend_vector).collect();
        self.warn(changed, &format!("{what} that glTF cannot hold are replaced"));
        mended
    }

    fn warn(&mut self, count: usize, what: &str) {
        self.warnings.extend((count > 0).then(|| format!("{count} {what}")));
    }

    fn add<T: Component, const N: usize>(&mut self, name: &str, elements: &[[T; N]]) -> usize {
        let accessor = self.scene.buffer.add(elements, Some(Target::Vertices));
        self.attributes.insert(name.to_owned(), accessor.into());
        accessor
    }
}

fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

fn unit(direction: Vec3A) -> Option<Vec3A> {
    // Squaring a very small or very large direction would lose its length.
    (direction / direction.abs().max_element()).try_normalize()
}

/// glTF's tangent runs along U, and its bitangent against V. A stored tangent runs along V, and the normal's cross
/// product with it, times its W, along U (Observed). Both arguments are reflected, which turns that product over.
fn along_u(normal: [f32; 3], [x, y, z, w]: [f32; 4]) -> [f32; 4] {
    let (normal, sign) = (Vec3A::from(normal), if w < 0.0 { 1.0 } else { -1.0 });
    let tangent = unit(normal.cross(Vec3A::new(x, y, z)) * sign).unwrap_or_else(|| normal.any_orthonormal_vector());
    tangent.extend(sign).into()
}
