//! Triangles, levels of detail and face counts.

use std::borrow::Cow;

use flver2::{FaceSet, FaceSetView, Mesh, Model};
use layoutc_runtime::{Context, vectorised};

use crate::{
    Result,
    error::{invalid, unsupported},
};

/// The indices of a face set, with what it takes to read them as triangles.
#[derive(Clone, Debug)]
pub struct Faces<'a> {
    indices: Cow<'a, [u32]>,
    /// The index that restarts a strip. A list has none.
    restart: Option<u32>,
}

impl<'a> Faces<'a> {
    /// The faces of a set. A set that states no index width inherits the header's (Proven).
    ///
    /// # Errors
    /// If the indices are Edge-compressed.
    pub fn of(model: &Model, set: &'a FaceSet) -> Result<Self> {
        Self::new(set.indices[..].into(), set.triangle_strip, set.index_bits(model), set.is_edge_compressed(model))
    }

    /// The same, from the bytes of a file.
    pub fn of_view(set: &FaceSetView<'_>) -> Result<Self> {
        let indices = set.indices().map(|indices| indices.to_vec()).unwrap_or_default();
        Self::new(indices.into(), set.triangle_strip().get(), set.index_bits(), set.is_edge_compressed())
    }

    pub(crate) fn new(indices: Cow<'a, [u32]>, is_strip: bool, bits: i64, is_edge_compressed: bool) -> Result<Self> {
        if is_edge_compressed {
            return Err(unsupported("its indices are Edge-compressed, an encoding that is not described"));
        }
        Ok(Self { indices, restart: is_strip.then(|| restart_index(bits)) })
    }

    /// The indices as they are stored.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The triangles. A list keeps its degenerate ones.
    ///
    /// In a strip the restart index resets parity, degenerate triples give no triangle but advance it, and odd
    /// triples are reversed. The wiki calls this Proven, though Sekiro and Elden Ring ship no strip.
    pub fn triangles(&self) -> Cow<'_, [[u32; 3]]> {
        let Some(strips) = self.strips() else { return self.indices.as_chunks().0.into() };
        let triples = strips.flat_map(|strip| strip.array_windows().enumerate());
        let triangles = triples.map(|(nth, &[a, b, c])| if nth % 2 == 0 { [a, b, c] } else { [c, b, a] });
        triangles.filter(|&triangle| !is_degenerate(triangle)).collect()
    }

    /// The number of triangles, degenerate ones included (Proven for lists, Observed for strips).
    pub fn total_count(&self) -> usize {
        self.strips().map_or(self.indices.len() / 3, |strips| strips.map(|strip| strip.len().saturating_sub(2)).sum())
    }

    /// The number of triangles with three different corners.
    pub fn solid_count(&self) -> usize {
        let triangles = self.triangles();
        let degenerate = |block: &[[u32; 3]]| {
            vectorised(
                #[inline(always)]
                || block.iter().map(|&triangle| u32::from(is_degenerate(triangle))).sum::<u32>(),
            )
        };
        triangles.len() - triangles.chunks(u32::MAX as usize).map(|block| degenerate(block) as usize).sum::<usize>()
    }

    /// The highest vertex that an index names.
    ///
    /// # Errors
    /// If that is past a mesh of `vertex_count` vertices.
    pub fn highest_within(&self, vertex_count: usize) -> Result<Option<u32>> {
        match self.indices.iter().copied().filter(|&index| Some(index) != self.restart).max() {
            Some(highest) if highest as usize >= vertex_count => {
                Err(invalid(format_args!("index {highest} is past the {vertex_count} vertices")))
            }
            highest => Ok(highest),
        }
    }

    fn strips(&self) -> Option<impl Iterator<Item = &[u32]>> {
        self.restart.map(|restart| self.indices.split(move |&index| index == restart))
    }
}

/// The index that restarts a strip of this width. In a 32-bit set 0xFFFF is a vertex like any other (Proven).
pub fn restart_index(bits: i64) -> u32 {
    (if bits == i64::from(u32::BITS) { flver2::WIDE_STRIP_RESTART } else { flver2::STRIP_RESTART }) as u32
}

/// Whether two corners are the same vertex.
#[inline]
pub fn is_degenerate([a, b, c]: [u32; 3]) -> bool {
    (a == b) | (b == c) | (a == c)
}

/// A full-detail triangle list that culls back faces. Its index width is chosen when it joins a mesh.
pub fn list(triangles: Vec<[u32; 3]>) -> FaceSet {
    FaceSet { indices: triangles.into_flattened(), cull_backfaces: true, ..FaceSet::default() }
}

/// The face set that is the mesh itself. One that exists only for a far level has none (Proven).
pub fn full_detail(mesh: &Mesh) -> Option<&FaceSet> {
    at_level(mesh, 0)
}

/// The face set that a mesh draws at a level of detail, never a motion-blur one. A mesh with none is not drawn
/// at that level (Observed).
pub fn at_level(mesh: &Mesh, level: u32) -> Option<&FaceSet> {
    mesh.face_sets.iter().find(|set| set.flags.lod() == level && !set.flags.motion_blur())
}

/// Whether a mesh is drawn from both sides (Observed). All its face sets agree on that (Proven).
pub fn is_double_sided(mesh: &Mesh) -> bool {
    mesh.face_sets.first().is_some_and(|set| !set.cull_backfaces)
}

/// The two face counts of the header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FaceCounts {
    /// The triangles that are not degenerate, in the sets that are not for motion blur (Observed).
    pub visible: u64,
    /// All triangles (Proven). A SpeedTree model leaves out its coarser levels (Observed).
    pub total: u64,
}

impl FaceCounts {
    /// Counts a model's triangles.
    ///
    /// # Errors
    /// Names a face set that is Edge-compressed.
    pub fn of(model: &Model) -> Result<Self> {
        let mut counts = Self::default();
        for (mesh_index, mesh) in model.meshes.iter().enumerate() {
            for (set_index, set) in mesh.face_sets.iter().enumerate() {
                let faces =
                    Faces::of(model, set).item(set_index).within("face_sets").item(mesh_index).within("meshes")?;
                if !set.flags.motion_blur() {
                    counts.visible += faces.solid_count() as u64;
                }
                if !model.is_speedtree() || set.flags.lod() == 0 {
                    counts.total += faces.total_count() as u64;
                }
            }
        }
        Ok(counts)
    }
}
