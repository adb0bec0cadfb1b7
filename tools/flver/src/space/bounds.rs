use flver2::{AlignedBox, MeshBounds, Model, OrientedBox, Semantic};
use glam::{Affine3A, EulerRot, Mat3A, Vec3A};
use layoutc_runtime::{Context, vectorised};

use super::{Bones, Pose};
use crate::{Result, vertices::Streams};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub minimum: Vec3A,
    /// The highest corner.
    pub maximum: Vec3A,
}

impl Bounds {
    /// The inverted box that models with no vertex store (Observed).
    pub const EMPTY: Self = Self { minimum: Vec3A::MAX, maximum: Vec3A::MIN };

    /// The box with these corners.
    pub fn new(minimum: [f32; 3], maximum: [f32; 3]) -> Self {
        Self { minimum: minimum.into(), maximum: maximum.into() }
    }

    /// The box around the points that are finite.
    pub fn around<P: Into<Vec3A>>(points: impl IntoIterator<Item = P>) -> Self {
        let finite = points.into_iter().map(Into::into).filter(|point: &Vec3A| point.is_finite());
        finite.fold(Self::EMPTY, |bounds, point| bounds.union(Self { minimum: point, maximum: point }))
    }

    /// The same for points in a row, eight at a time.
    pub(crate) fn around_all(points: &[[f32; 3]]) -> Self {
        const LANES: usize = 8 * 3;
        let (blocks, rest) = points.as_flattened().as_chunks::<LANES>();
        let (low, high, widest) = vectorised(
            #[inline(always)]
            || {
                let (mut low, mut high, mut widest) = ([f32::MAX; LANES], [f32::MIN; LANES], [0; LANES]);
                for block in blocks {
                    for (lane, &number) in block.iter().enumerate() {
                        low[lane] = if number < low[lane] { number } else { low[lane] };
                        high[lane] = if number > high[lane] { number } else { high[lane] };
                        widest[lane] = number.abs().to_bits().max(widest[lane]);
                    }
                }
                (low, high, widest)
            },
        );
        if widest.iter().any(|&bits| !f32::from_bits(bits).is_finite()) {
            return Self::around(points.iter().copied());
        }
        let boxes = low.as_chunks().0.iter().zip(high.as_chunks().0).map(|(low, high)| Self::new(*low, *high));
        boxes.fold(Self::around(rest.as_chunks::<3>().0.iter().copied()), Self::union)
    }

    /// The box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { minimum: self.minimum.min(other.minimum), maximum: self.maximum.max(other.maximum) }
    }

    /// Whether it holds no point.
    pub fn is_empty(self) -> bool {
        !self.minimum.cmple(self.maximum).all()
    }

    /// The distance from a point to the box, which is zero inside it.
    pub fn distance(self, point: [f32; 3]) -> f32 {
        let point = Vec3A::from(point);
        (self.minimum - point).max(point - self.maximum).max(Vec3A::ZERO).length()
    }
}

/// The header's bounds: the box of every posed vertex of every mesh, used by a face or not (Observed).
///
/// # Errors
/// Names a mesh whose positions cannot be decoded.
pub fn header_bounds(model: &Model, pose: &Pose) -> Result<Bounds> {
    model.meshes.iter().enumerate().try_fold(Bounds::EMPTY, |bounds, (index, mesh)| {
        Ok(bounds.union(Bounds::around(pose.mesh_positions(model, mesh).item(index).within("meshes")?)))
    })
}

/// For each node, the box in its own space around the vertices that it moves. It is what the games store for the nodes
/// of static meshes (Observed). For the bones of dynamic meshes they often store another box, by a rule that is not known.
///
/// # Errors
/// Names a mesh whose positions or bones cannot be decoded.
pub fn node_bounds(model: &Model, pose: &Pose) -> Result<Vec<Bounds>> {
    let into_nodes = Vec::from_iter(pose.world().iter().map(Affine3A::inverse));
    let mut boxes = vec![Bounds::EMPTY; into_nodes.len()];
    for (index, mesh) in model.meshes.iter().enumerate() {
        let vertices = Streams::of(model, mesh).and_then(|it| it.decode_where(|member| member.binds_surface(model)));
        let vertices = vertices.item(index).within("meshes")?.into_surface(model);
        let bones = Bones::of(model, mesh, &vertices);
        let positions = vertices.first(Semantic::POSITION).into_iter().flat_map(|positions| positions.iter::<3>());
        for (vertex, stored) in positions.map(Vec3A::from).enumerate() {
            for node in bones.influences(vertex).filter_map(|(node, _)| node).filter(|&node| node < into_nodes.len()) {
                let local = if mesh.dynamic { into_nodes[node].transform_point3a(stored) } else { stored };
                boxes[node] = boxes[node].union(Bounds::around([local]));
            }
        }
    }
    Ok(boxes)
}

/// The axes of an oriented box, as columns: its angles turn about Z, then X, then Y (Observed).
pub fn oriented_axes([x, y, z]: [f32; 3]) -> Mat3A {
    Mat3A::from_euler(EulerRot::YXZ, y, x, z)
}

/// A mesh's bounds around its posed positions, in the form that the model's version stores (Observed). An oriented
/// box is the tightest with this `rotation`; how the games choose theirs is not known. `None` if no position is finite.
pub fn mesh_bounds(model: &Model, positions: &[[f32; 3]], rotation: [f32; 3]) -> Option<MeshBounds> {
    let is_oriented = i64::from(model.version) >= flver2::ORIENTED_BOUNDS_VERSION;
    let axes = if is_oriented { oriented_axes(rotation) } else { Mat3A::IDENTITY };
    let into_box = axes.transpose();
    let bounds = Bounds::around(positions.iter().map(|&position| into_box * Vec3A::from(position)));
    let Bounds { minimum, maximum } = Some(bounds).filter(|bounds| !bounds.is_empty())?;
    Some(if is_oriented {
        let (half_extents, centre) =
            ((maximum * 0.5 - minimum * 0.5).into(), (axes * minimum.midpoint(maximum)).into());
        MeshBounds::Oriented(OrientedBox { half_extents, rotation, centre, ..OrientedBox::default() })
    } else {
        MeshBounds::Aligned(AlignedBox { minimum: minimum.into(), maximum: maximum.into(), ..AlignedBox::default() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_in_a_row_have_the_same_box() {
        let points = Vec::from_iter((0..21).map(|n| [(n * 7 % 11) as f32, -n as f32, (n * 5 % 13) as f32 - 6.0]));
        for (len, odd) in
            (0..=points.len()).flat_map(|len| [90.0, -90.0, f32::NAN, f32::INFINITY].map(|odd| (len, odd)))
        {
            for at in 0..3 * len {
                let mut points = points[..len].to_vec();
                points.as_flattened_mut()[at] = odd;
                assert_eq!(Bounds::around_all(&points), Bounds::around(points.iter().copied()));
            }
        }
    }
}
