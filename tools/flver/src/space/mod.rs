//! Where things are: the nodes' transforms, posed vertices, bounds, and the right-handed frame.

mod bones;
mod bounds;

use std::borrow::Cow;

use flver2::{Dummy, Mesh, Model, Node, Semantic};
use glam::{Affine3A, EulerRot, Mat3A, Quat, Vec3, Vec3A};
use layoutc_runtime::Context;

pub use bones::{Bones, bone_node};
pub(crate) use bones::{node_lane, normals_name_nodes};
pub use bounds::{Bounds, header_bounds, mesh_bounds, node_bounds, oriented_axes};

use crate::{
    Result,
    error::{invalid, named},
    vertices::{Streams, Values, Vertices},
};

/// A node's rotation: about X, then Z, then Y (Sourced).
pub fn rotation(node: &Node) -> Quat {
    let [x, y, z] = node.rotation;
    Quat::from_euler(EulerRot::YZX, y, z, x)
}

/// From a node's space to its parent's: scale, then rotation, then translation (Sourced).
pub fn local_transform(node: &Node) -> Affine3A {
    Affine3A::from_scale_rotation_translation(node.scale.into(), rotation(node), node.translation.into())
}

/// A point or a direction in the right-handed frame, which reflects Z. The front of a triangle is then its
/// counter-clockwise side, with the indices as stored (Inferred).
pub fn right_handed([x, y, z]: [f32; 3]) -> [f32; 3] {
    [x, y, -z]
}

/// A rotation in the right-handed frame.
pub fn right_handed_rotation(rotation: Quat) -> Quat {
    Quat::from_xyzw(-rotation.x, -rotation.y, rotation.z, rotation.w)
}

/// A transform in the right-handed frame.
pub fn right_handed_transform(transform: Affine3A) -> Affine3A {
    let mirror = Affine3A::from_scale(right_handed([1.0; 3]).into());
    mirror * transform * mirror
}

/// A vector out of the front of a triangle, in the model's left-handed frame (Observed).
#[inline]
pub fn front(corners: [Vec3A; 3]) -> Vec3A {
    let [a, b, c] = corners;
    (c - a).cross(b - a)
}

/// The indices of the nodes, each after its parent.
pub(crate) fn parents_first(nodes: &[Node]) -> Result<Vec<usize>> {
    let (mut order, mut met_from) = (Vec::with_capacity(nodes.len()), vec![None; nodes.len()]);
    for start in 0..nodes.len() {
        let (ordered, mut next) = (order.len(), Some(start));
        while let Some(index) = next.filter(|&index| index < nodes.len()) {
            match met_from[index] {
                Some(earlier) if earlier < start => break,
                Some(_) => {
                    let error = invalid(format_args!("{:?} is its own ancestor", nodes[index].name));
                    return Err(error).within("parent").item(index).within("nodes");
                }
                None => met_from[index] = Some(start),
            }
            order.push(index);
            next = usize::try_from(nodes[index].parent).ok();
        }
        order[ordered..].reverse();
    }
    Ok(order)
}

/// The transform from each node's space to the model's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    world: Vec<Affine3A>,
}

impl Pose {
    /// The pose as stored: each local transform, then the parent's, scale included (Observed). A node whose
    /// parent does not exist is a root.
    ///
    /// # Errors
    /// Names a node that is its own ancestor.
    pub fn of(model: &Model) -> Result<Self> {
        let mut pose = Self { world: vec![Affine3A::IDENTITY; model.nodes.len()] };
        for index in parents_first(&model.nodes)? {
            pose.world[index] = pose.world_of(&model.nodes[index]);
        }
        Ok(pose)
    }

    /// Adds a node whose parent is already posed.
    pub(crate) fn push(&mut self, node: &Node) {
        self.world.push(self.world_of(node));
    }

    fn world_of(&self, node: &Node) -> Affine3A {
        *named(&self.world, node.parent).unwrap_or(&Affine3A::IDENTITY) * local_transform(node)
    }

    /// Whether posing a vertex mirrors it, which turns its triangles inside out.
    pub fn mirrors(&self, bones: &Bones<'_>, vertex: usize) -> bool {
        let world = bones.rigid_node(vertex).and_then(|node| self.world.get(node));
        world.is_some_and(|world| world.matrix3.determinant() < 0.0)
    }

    /// Each node's transform.
    pub fn world(&self) -> &[Affine3A] {
        &self.world
    }

    /// A dummy's position in the model's space. It is stored in its parent node's (Inferred).
    pub fn dummy_position(&self, dummy: &Dummy) -> Vec3 {
        named(&self.world, dummy.parent_node_index)
            .unwrap_or(&Affine3A::IDENTITY)
            .transform_point3(dummy.position.into())
    }

    /// The first position of each vertex, in the model's space.
    ///
    /// A dynamic mesh is stored there. A static vertex is in the space of the node that its normal's W names, or
    /// before version 0x20010 its first bone index, or else of the mesh's node (Observed). One whose node does not
    /// exist stays where it is stored.
    pub fn positions<'v>(&self, model: &Model, mesh: &Mesh, vertices: &'v Vertices) -> Cow<'v, [[f32; 3]]> {
        let mut positions = vertices.first(Semantic::POSITION).map(xyz).unwrap_or_default();
        self.apply(model, mesh, vertices, &mut positions, |world| world);
        positions
    }

    /// Normals of those vertices in the model's space, not normalised.
    pub fn normals<'v>(
        &self,
        model: &Model,
        mesh: &Mesh,
        vertices: &Vertices,
        normals: &'v Values,
    ) -> Cow<'v, [[f32; 3]]> {
        let mut normals = xyz(normals);
        self.apply(model, mesh, vertices, &mut normals, |Affine3A { matrix3: m, .. }| {
            // The cofactors are the inverse transpose but for its size, and exist under a scale of zero too.
            let cofactors =
                Mat3A::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis));
            Affine3A { matrix3: cofactors * m.determinant().signum(), translation: Vec3A::ZERO }
        });
        normals
    }

    /// Tangents of those vertices in the model's space, not normalised.
    pub fn tangents<'v>(
        &self,
        model: &Model,
        mesh: &Mesh,
        vertices: &Vertices,
        tangents: &'v Values,
    ) -> Cow<'v, [[f32; 3]]> {
        let mut tangents = xyz(tangents);
        self.apply(model, mesh, vertices, &mut tangents, |world| Affine3A { translation: Vec3A::ZERO, ..world });
        tangents
    }

    /// Decodes no more than it needs to, and gives [`positions`](Self::positions).
    pub fn mesh_positions(&self, model: &Model, mesh: &Mesh) -> Result<Vec<[f32; 3]>> {
        let vertices = Streams::of(model, mesh)?.decode_where(|member| member.shapes_surface(model))?;
        Ok(self.positions(model, mesh, &vertices.into_surface(model)).into_owned())
    }

    fn apply(
        &self,
        model: &Model,
        mesh: &Mesh,
        vertices: &Vertices,
        vectors: &mut Cow<[[f32; 3]]>,
        adapt: impl Fn(Affine3A) -> Affine3A,
    ) {
        if mesh.dynamic {
            return;
        }
        let bones = Bones::of(model, mesh, vertices);
        let mut start = 0;
        // Neighbours nearly always share their node, so its transform is looked up once for each run of them.
        while start < vectors.len() {
            let node = bones.rigid_node(start);
            let end =
                (start + 1..vectors.len()).find(|&index| bones.rigid_node(index) != node).unwrap_or(vectors.len());
            if let Some(&world) =
                node.and_then(|node| self.world.get(node)).filter(|&&world| world != Affine3A::IDENTITY)
            {
                let transform = adapt(world);
                for vector in &mut vectors.to_mut()[start..end] {
                    *vector = transform.transform_point3a((*vector).into()).into();
                }
            }
            start = end;
        }
    }
}

/// The first three lanes of each vector.
pub(crate) fn xyz(values: &Values) -> Cow<'_, [[f32; 3]]> {
    match (values.floats(), values.floats()) {
        (Some(vectors), _) => vectors.into(),
        (_, Some(vectors)) => vectors.iter().map(|&[x, y, z, _]| [x, y, z]).collect(),
        _ => values.iter().collect(),
    }
}
