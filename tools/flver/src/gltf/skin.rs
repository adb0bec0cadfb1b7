//! One skin for the whole model. Its joints are the nodes, and then the root above them, which never moves.

use flver2::{Mesh, Semantic};
use glam::{Affine3A, Mat4};
use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::{
    space::{Pose, bone_node, right_handed_transform},
    vertices::{Values, Vertices},
};

/// Four joints of each vertex, and their weights.
pub(super) type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// Each node's inverse bind matrix, unless it has none, as under a scale of zero.
pub(super) struct Skin(Vec<Option<Affine3A>>);

impl Skin {
    pub fn of(pose: &Pose) -> Self {
        Self(
            pose.world()
                .iter()
                .map(|&world| Some(right_handed_transform(world).inverse()).filter(Affine3A::is_finite))
                .collect(),
        )
    }

    pub fn write(&self, buffer: &mut Buffer) -> Value {
        let inverses = self.0.iter().chain([&None]).map(|inverse| inverse.unwrap_or(Affine3A::IDENTITY));
        let (matrices, root) = (Vec::from_iter(inverses.map(|it| Mat4::from(it).to_cols_array())), self.0.len());
        json!({ "joints": Vec::from_iter(0..=root), "skeleton": root, "inverseBindMatrices": buffer.add(&matrices, None) })
    }

    /// A dynamic mesh's influences as glTF wants them: each joint once, and weights that add up to one. A vertex with
    /// no weight on a node that exists goes to the root, and so stays where it is stored.
    pub fn influences(&self, mesh: &Mesh, vertices: &Vertices) -> Vec<Influences> {
        let lanes =
            |semantic| vertices.all(semantic).flat_map(|values| (0..values.lanes()).map(move |lane| (values, lane)));
        let pairs: Vec<_> = lanes(Semantic::BONE_INDICES).zip(lanes(Semantic::BONE_WEIGHTS)).collect();
        let Some(root) = u16::try_from(self.0.len()).ok().filter(|_| mesh.dynamic) else { return Vec::new() };
        let mut sets = vec![(vec![[0; 4]; vertices.len()], vec![[0.0; 4]; vertices.len()]); pairs.len().div_ceil(4)];
        let mut of_vertex: Vec<(u16, f32)> = Vec::new();
        for vertex in 0..vertices.len() {
            let read = |(values, lane): (&Values, usize)| values.get::<4>(vertex)[lane];
            of_vertex.clear();
            for (bone, weight) in
                pairs.iter().map(|&(bones, weights)| (read(bones), read(weights))).filter(|&(_, weight)| weight > 0.0)
            {
                let node = bone_node(mesh, bone as usize).filter(|&node| matches!(self.0.get(node), Some(Some(_))));
                let joint = node.map_or(root, |node| node as u16);
                match of_vertex.iter_mut().find(|(other, _)| *other == joint) {
                    Some((_, sum)) => *sum += weight,
                    None => of_vertex.push((joint, weight)),
                }
            }
            if of_vertex.is_empty() && !sets.is_empty() {
                of_vertex.push((root, 1.0));
            }
            let sum: f32 = of_vertex.iter().map(|&(_, weight)| weight).sum();
            for (nth, &(joint, weight)) in of_vertex.iter().enumerate() {
                let (joints, weights) = &mut sets[nth / 4];
                (joints[vertex][nth % 4], weights[vertex][nth % 4]) = (joint, weight / sum);
            }
        }
        sets
    }
}
