//! One skin for the whole model. Its joints are the nodes, then the root above them, which never moves, and then a
//! twin for each mirrored node.

use glam::{Affine3A, Mat4, Vec3};
use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::space::{Bones, Pose, right_handed_transform};

/// Four joints of each vertex, and their weights.
pub(super) type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

/// The scale of a twin, which is a child of a mirrored node and undoes its mirror. The node's vertices are bound to the
/// twin, since Blender turns the normals of a mesh over when it is bound to a mirrored bone.
pub(super) const TWIN_SCALE: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

pub(super) struct Skin {
    /// The joint of each node's vertices. A node has none if its transform has no inverse, as under a scale of zero.
    joints: Vec<Option<u16>>,
    inverse_binds: Vec<Affine3A>,
    /// The nodes that have a twin.
    pub mirrored: Vec<usize>,
}

impl Skin {
    pub fn of(pose: &Pose) -> Self {
        let inverse_binds = vec![Affine3A::IDENTITY; pose.world().len() + 1];
        let mut skin = Self { joints: Vec::new(), inverse_binds, mirrored: Vec::new() };
        for (node, &world) in pose.world().iter().enumerate() {
            let inverse = right_handed_transform(world).inverse();
            let mut joint = node;
            if inverse.is_finite() {
                skin.inverse_binds[node] = inverse;
                if world.matrix3.determinant() < 0.0 {
                    joint = skin.inverse_binds.len();
                    skin.inverse_binds.push(Affine3A::from_scale(TWIN_SCALE) * inverse);
                    skin.mirrored.push(node);
                }
            }
            skin.joints.push(joint.try_into().ok().filter(|_| inverse.is_finite()));
        }
        skin
    }

    /// Whether there are nodes that can move against each other. A prop with a single node needs no armature.
    pub fn is_skeleton(&self) -> bool {
        self.joints.len() > 1
    }

    pub fn write(&self, buffer: &mut Buffer) -> Value {
        let matrices = Vec::from_iter(self.inverse_binds.iter().map(|&it| Mat4::from(it).to_cols_array()));
        let joints = Vec::from_iter(0..matrices.len());
        json!({ "joints": joints, "skeleton": self.joints.len(), "inverseBindMatrices": buffer.add(&matrices, None) })
    }

    /// A mesh's influences as glTF wants them: each joint once, and weights that add up to one. A vertex with no
    /// weight on a node that exists goes to the root, and so stays where it is. A mesh of only such vertices has none.
    pub fn influences(&self, bones: &Bones<'_>, vertex_count: usize) -> Vec<Influences> {
        let Ok(root) = u16::try_from(self.joints.len()) else { return Vec::new() };
        let mut sets: Vec<Influences> = Vec::new();
        let mut of_vertex: Vec<(u16, f32)> = Vec::new();
        let mut follows_a_node = false;
        for vertex in 0..vertex_count {
            of_vertex.clear();
            for (node, weight) in bones.influences(vertex) {
                let joint = node.and_then(|node| *self.joints.get(node)?).unwrap_or(root);
                follows_a_node |= joint != root;
                match of_vertex.iter_mut().find(|(other, _)| *other == joint) {
                    Some((_, sum)) => *sum += weight,
                    None => of_vertex.push((joint, weight)),
                }
            }
            if of_vertex.is_empty() {
                of_vertex.push((root, 1.0));
            }
            let sum: f32 = of_vertex.iter().map(|&(_, weight)| weight).sum();
            for (nth, &(joint, weight)) in of_vertex.iter().enumerate() {
                if sets.len() == nth / 4 {
                    sets.push((vec![[0; 4]; vertex_count], vec![[0.0; 4]; vertex_count]));
                }
                let (joints, weights) = &mut sets[nth / 4];
                joints[vertex][nth % 4] = joint;
                weights[vertex][nth % 4] = weight / sum;
            }
        }
        if follows_a_node { sets } else { Vec::new() }
    }
}
