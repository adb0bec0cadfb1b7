//! glTF's one tangent, which runs along U and whose bitangent runs against V. Everything here is already reflected.

use glam::{Vec2, Vec3A};

/// What the tangents of a mesh must fit.
pub(super) struct Frames<'a> {
    pub positions: &'a [[f32; 3]],
    /// Of unit length.
    pub normals: &'a [[f32; 3]],
    /// The first set, which is empty if the mesh has none.
    pub uvs: &'a [[f32; 2]],
    pub triangles: &'a [[u32; 3]],
}

impl Frames<'_> {
    /// The first of the `stored` tangents that fits the texture coordinates, or else tangents made from those. A cloth
    /// mesh's first tangent is often something else, and some tools write theirs along the wrong axis.
    pub fn tangents(&self, stored: &[Vec<[f32; 4]>], is_speedtree: bool) -> Option<Vec<[f32; 4]>> {
        let convert = |stored: &Vec<[f32; 4]>| {
            Vec::from_iter(
                self.normals.iter().zip(stored).map(|(&normal, &it)| along_u(normal.into(), it, is_speedtree)),
            )
        };
        stored.iter().map(convert).find(|it| self.fit(it)).or_else(|| (!self.uvs.is_empty()).then(|| self.generate()))
    }

    /// Whether tangents are within 45 degrees of U at the first corner of at least half the triangles.
    fn fit(&self, tangents: &[[f32; 4]]) -> bool {
        let vote = |([corner, ..], u, _): ([usize; 3], Vec3A, Vec3A)| {
            let u = unit(u.reject_from_normalized(self.normals[corner].into()))?;
            Some(if u.dot(Vec3A::from_slice(&tangents[corner])) > std::f32::consts::FRAC_1_SQRT_2 { 1 } else { -1 })
        };
        self.directions().filter_map(vote).sum::<i64>() >= 0
    }

    fn generate(&self) -> Vec<[f32; 4]> {
        let mut sums = vec![(Vec3A::ZERO, Vec3A::ZERO); self.normals.len()];
        for (corners, u, v) in self.directions() {
            for corner in corners {
                sums[corner].0 += u;
                sums[corner].1 += v;
            }
        }
        let tangent = |(&normal, (u, v)): (&[f32; 3], (Vec3A, Vec3A))| {
            let normal = Vec3A::from(normal);
            let sign = if normal.cross(u).dot(v) > 0.0 { -1.0 } else { 1.0 };
            finish(normal, u.reject_from_normalized(normal), sign)
        };
        self.normals.iter().zip(sums).map(tangent).collect()
    }

    /// Each triangle's corners, and the directions in which U and V grow, unless its texture coordinates span no area.
    fn directions(&self) -> impl Iterator<Item = ([usize; 3], Vec3A, Vec3A)> {
        self.triangles.iter().filter(|_| !self.uvs.is_empty()).filter_map(|triangle| {
            let corners = triangle.map(|corner| corner as usize);
            let [a, b, c] = corners.map(|corner| Vec3A::from(self.positions[corner]));
            let [origin, at_b, at_c] = corners.map(|corner| Vec2::from(self.uvs[corner]));
            let [to_b, to_c] = [at_b - origin, at_c - origin];
            let area = to_b.perp_dot(to_c);
            let u = unit(((b - a) * to_c.y - (c - a) * to_b.y) / area)?;
            let v = unit(((c - a) * to_b.x - (b - a) * to_c.x) / area)?;
            Some((corners, u, v))
        })
    }
}

/// A stored tangent runs along V, and the normal's cross product with it, times its W, along U (Observed). In a
/// SpeedTree model it runs along U, and that product against V (Observed). Reflection turns the product over.
fn along_u(normal: Vec3A, [x, y, z, w]: [f32; 4], is_speedtree: bool) -> [f32; 4] {
    let stored = Vec3A::new(x, y, z);
    let sign = if w < 0.0 { 1.0 } else { -1.0 };
    finish(normal, if is_speedtree { stored } else { normal.cross(stored) * sign }, sign)
}

fn finish(normal: Vec3A, direction: Vec3A, sign: f32) -> [f32; 4] {
    unit(direction).unwrap_or_else(|| normal.any_orthonormal_vector()).extend(sign).into()
}

pub(super) fn unit(direction: Vec3A) -> Option<Vec3A> {
    // Squaring a very small or very large direction would lose its length.
    (direction / direction.abs().max_element()).try_normalize()
}
