//! One mesh's triangles and attributes.

use flver2::{Mesh, Semantic};
use glam::Vec3A;
use serde_json::{Map, Value, json};

use super::{
    Scene,
    buffer::{Component, Target},
    materials::Usage,
    tangents::{Frames, unit},
};
use crate::{
    Result, check,
    error::{invalid, unsupported},
    faces::{self, Faces},
    space::{Bones, Bounds, right_handed},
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
        if mesh.face_sets.is_empty() {
            return Err(invalid("it has no triangles"));
        }
        let Some(set) = faces::at_level(mesh, level) else {
            // A stand-in for a far level, and each mesh of a SpeedTree model, is meant for its own level alone.
            return match faces::full_detail(mesh).is_some() && !model.is_speedtree() {
                true => Err(invalid(format_args!("it has no level {level}, so the game does not draw it there"))),
                false => Ok(None),
            };
        };
        let faces = Faces::of(model, set)?;
        if faces.solid_count() == 0 {
            let what = if faces.total_count() == 0 { "no" } else { "only degenerate" };
            return Err(invalid(format_args!("it has {what} triangles at level {level}")));
        }
        if model.is_speedtree() && i64::from(level) == flver2::SPEEDTREE_BILLBOARD_LEVEL {
            return Err(unsupported("a SpeedTree billboard has no fixed surface"));
        }
        let streams = Streams::of(model, mesh)?;
        self.warnings
            .extend(streams.unlisted().map(|member| format!("{member} has no known encoding, and is left out")));
        let vertices = streams.decode_known()?.into_surface(model);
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

        let bones = Bones::of(model, mesh, &vertices);
        self.warnings.extend(bones.has_stale_palette().then(|| check::STALE_PALETTE.to_owned()));
        let mirrored = Vec::from_iter((0..positions.len()).map(|vertex| self.scene.pose.mirrors(&bones, vertex)));
        triangles.iter_mut().filter(|triangle| mirrored[triangle[0] as usize]).for_each(|triangle| triangle.swap(1, 2));

        let positions = self.positions(&positions);
        let uvs = self.uvs(&vertices);
        if let Some(normals) = self.normals(&vertices) {
            self.tangents(
                &vertices,
                &mirrored,
                &Frames { positions: &positions, normals: &normals, uvs: &uvs, triangles: &triangles },
            );
        }
        self.colours(&vertices);
        if mesh.dynamic || self.scene.skin.is_skeleton() {
            self.influences(&bones, positions.len());
        }
        let corners = triangles.as_flattened();
        let indices = match positions.len() <= u16::MAX.into() {
            true => {
                self.scene.buffer.add(&Vec::from_iter(corners.iter().map(|&it| [it as u16])), Some(Target::Indices))
            }
            false => self.scene.buffer.add(corners.as_chunks::<1>().0, Some(Target::Indices)),
        };
        let material = self.scene.materials.index(Usage {
            material: mesh.material_index,
            is_double_sided: !set.cull_backfaces,
            has_uvs: self.attributes.contains_key("TEXCOORD_0"),
            has_normals: self.attributes.contains_key("NORMAL"),
        });
        Ok(Some(json!({ "attributes": self.attributes, "indices": indices, "material": material })))
    }

    fn positions(&mut self, posed: &[[f32; 3]]) -> Vec<[f32; 3]> {
        let positions = self.mended("positions", posed.iter().copied().map(right_handed), finite);
        let Bounds { minimum, maximum } = Bounds::around(positions.iter().copied());
        let accessor = self.add("POSITION", &positions);
        let accessor = &mut self.scene.buffer.accessors[accessor];
        (accessor["min"], accessor["max"]) = (json!(minimum.to_array()), json!(maximum.to_array()));
        positions
    }

    fn normals(&mut self, vertices: &Vertices) -> Option<Vec<[f32; 3]>> {
        let posed = self.scene.pose.normals(self.scene.model, self.mesh, vertices, vertices.first(Semantic::NORMAL)?);
        let normals = self.mended("normals", posed.iter().copied().map(right_handed), finite);
        let normals =
            Vec::from_iter(normals.into_iter().map(|normal| unit(normal.into()).unwrap_or(Vec3A::Y).to_array()));
        self.add("NORMAL", &normals);
        Some(normals)
    }

    /// glTF has one tangent. The stored ones are also given as attributes of the application's own.
    fn tangents(&mut self, vertices: &Vertices, mirrored: &[bool], frames: &Frames<'_>) {
        let mut stored = Vec::new();
        for (nth, values) in vertices.all(Semantic::TANGENT).enumerate() {
            let posed = self.scene.pose.tangents(self.scene.model, self.mesh, vertices, values);
            let signs =
                values.iter().zip(mirrored).map(|([_, _, _, w], &is_mirrored)| if is_mirrored { -w } else { w });
            let reflected = posed.iter().zip(signs).map(|(&xyz, w)| Vec3A::from(right_handed(xyz)).extend(w).into());
            stored.push(self.mended("tangents", reflected, finite));
            self.add(&format!("_TANGENT_{nth}"), &stored[nth]);
        }
        if let Some(tangents) = frames.tangents(&stored, self.scene.model.is_speedtree()) {
            self.add("TANGENT", &tangents);
        }
    }

    /// Adds every set of texture coordinates, and gives the first.
    fn uvs(&mut self, vertices: &Vertices) -> Vec<[f32; 2]> {
        let mut first = None;
        let pairs = vertices.all(Semantic::UV).flat_map(|uvs| (0..uvs.lanes()).step_by(2).map(move |lane| (uvs, lane)));
        for (nth, (uvs, lane)) in pairs.enumerate() {
            let pairs = self.mended("texture coordinates", uvs.iter::<4>().map(|uv| [uv[lane], uv[lane + 1]]), finite);
            self.add(&format!("TEXCOORD_{nth}"), &pairs);
            first.get_or_insert(pairs);
        }
        first.unwrap_or_default()
    }

    fn colours(&mut self, vertices: &Vertices) {
        // The games' colours are masks that blend layers. Under the name `COLOR_n`, a viewer would tint with them.
        for (nth, colours) in vertices.all(Semantic::COLOUR).enumerate() {
            let colours = self.mended("colours", colours.iter::<4>(), |lane| finite(lane).clamp(0.0, 1.0));
            self.add(&format!("_COLOR_{nth}"), &colours);
        }
    }

    fn influences(&mut self, bones: &Bones<'_>, vertex_count: usize) {
        for (nth, (joints, weights)) in self.scene.skin.influences(bones, vertex_count).iter().enumerate() {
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
