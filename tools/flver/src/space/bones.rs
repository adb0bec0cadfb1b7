//! Which nodes move each vertex.

use flver2::{Mesh, Model, Semantic};
use smallvec::SmallVec;

use crate::vertices::{Values, Vertices};

/// One lane of an attribute.
type Lane<'a> = (&'a Values, usize);

/// The nodes that the vertices of one mesh follow.
#[derive(Clone, Debug)]
pub struct Bones<'a> {
    mesh: &'a Mesh,
    /// The mesh's palette, or none if that is stale.
    palette: &'a [i32],
    /// Where a static vertex has its bone index.
    rigid: Option<Lane<'a>>,
    /// Where a dynamic vertex has each bone index and its weight.
    weighted: SmallVec<[(Lane<'a>, Lane<'a>); 4]>,
}

impl<'a> Bones<'a> {
    /// Finds the bone indices among a mesh's vertices, and decides whether they go through its palette.
    pub fn of(model: &Model, mesh: &'a Mesh, vertices: &'a Vertices) -> Self {
        let mut bones = Self { mesh, palette: &mesh.bone_palette, rigid: None, weighted: SmallVec::new() };
        if mesh.dynamic {
            let lanes = |semantic| {
                vertices.all(semantic).flat_map(|values| (0..values.lanes()).map(move |lane| (values, lane)))
            };
            bones.weighted.extend(lanes(Semantic::BONE_INDICES).zip(lanes(Semantic::BONE_WEIGHTS)));
        } else {
            bones.rigid =
                node_lane(model, vertices).and_then(|(semantic, lane)| Some((vertices.first(semantic)?, lane)));
        }
        if !bones.palette.is_empty() && bones.outgrow_palette(model, vertices.len()) {
            bones.palette = &[];
        }
        bones
    }

    /// Whether the mesh's palette cannot be the one that its vertices mean: they have bone indices past its end, and
    /// every one of those is the index of a node. Tools leave such palettes behind, and the indices are then taken as
    /// node indices (Inferred).
    pub fn has_stale_palette(&self) -> bool {
        self.palette.len() != self.mesh.bone_palette.len()
    }

    /// Each node that moves a vertex, with its weight as stored. A static vertex has one, of weight 1. A node may be
    /// past the model's table, and is `None` where the file names none.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (Option<usize>, f32)> {
        let of_mesh = (!self.mesh.dynamic && self.rigid.is_none()).then(|| (self.rigid_node(vertex), 1.0));
        self.stored(vertex).map(|(bone, weight)| (self.node(bone), weight)).chain(of_mesh)
    }

    /// The node in whose space a vertex is stored. A dynamic vertex has none.
    #[inline]
    pub fn rigid_node(&self, vertex: usize) -> Option<usize> {
        match self.rigid {
            Some(lane) => self.node(read(lane, vertex)),
            None => usize::try_from(self.mesh.node_index).ok().filter(|_| !self.mesh.dynamic),
        }
    }

    #[inline]
    fn node(&self, bone: f32) -> Option<usize> {
        (bone >= 0.0).then(|| through_palette(self.palette, bone as usize)).flatten()
    }

    /// The bone indices of a vertex that have any weight.
    fn stored(&self, vertex: usize) -> impl Iterator<Item = (f32, f32)> {
        let weighted = self.weighted.iter().map(move |&(bones, weights)| (read(bones, vertex), read(weights, vertex)));
        weighted.filter(|&(_, weight)| weight > 0.0).chain(self.rigid.map(|lane| (read(lane, vertex), 1.0)))
    }

    fn outgrow_palette(&self, model: &Model, vertex_count: usize) -> bool {
        let bones = || (0..vertex_count).flat_map(|vertex| self.stored(vertex)).map(|(bone, _)| bone as usize);
        let past_palette = bones().filter(|&bone| bone >= self.palette.len()).count();
        // Where the games do use palettes, a few stray indices are likelier than a stale palette.
        let uses_palettes = i64::from(model.version) <= flver2::LAST_PALETTE_VERSION;
        past_palette > 0
            && (!uses_palettes || past_palette > bones().count() / 2)
            && bones().all(|bone| bone < model.nodes.len())
    }
}

#[inline]
fn read((values, lane): Lane<'_>, vertex: usize) -> f32 {
    values.get::<4>(vertex)[lane]
}

#[inline]
fn through_palette(palette: &[i32], bone: usize) -> Option<usize> {
    if palette.is_empty() { Some(bone) } else { usize::try_from(*palette.get(bone)?).ok() }
}

/// The node that a vertex's bone index names: through the mesh's palette, unless that is empty (Observed).
/// [`Bones`] also tells when a palette is stale.
#[inline]
pub fn bone_node(mesh: &Mesh, bone: usize) -> Option<usize> {
    through_palette(&mesh.bone_palette, bone)
}

pub(crate) fn normals_name_nodes(model: &Model) -> bool {
    i64::from(model.version) >= flver2::NORMAL_NODE_VERSION
}

/// The attribute, and its lane, in which each vertex of a static mesh names its node.
pub(crate) fn node_lane(model: &Model, vertices: &Vertices) -> Option<(Semantic, usize)> {
    let (semantic, lane) = if normals_name_nodes(model) { (Semantic::NORMAL, 3) } else { (Semantic::BONE_INDICES, 0) };
    (vertices.first(semantic)?.lanes() > lane).then_some((semantic, lane))
}
