//! The attributes that make a surface, wherever the kind of model keeps them.

use flver2::{MemberType, Model, Semantic};

use super::{Attribute, Member, Values, Vertices};

impl Vertices {
    /// The vertices with a position, normal, tangent and UV under their own semantics.
    ///
    /// This changes only SpeedTree vertices, which keep everything in UV members: the rest position and the
    /// texture coordinates in two of type Half4 (Proven), the normal and the tangent usually in the two of type
    /// Ubyte4Norm (Observed). Their wind data is left out.
    pub fn into_surface(self, model: &Model) -> Self {
        if !model.is_speedtree() {
            return self;
        }
        let of_type = |member_type| {
            let is_it =
                move |it: &&Attribute| it.member.semantic == Semantic::UV && it.member.member_type == member_type;
            self.attributes.iter().filter(is_it)
        };
        let half =
            |index| of_type(MemberType::HALF4).find(|it| i64::from(it.member.index) == index).map(|it| &it.values);
        let Some(positions) = half(flver2::SPEEDTREE_POSITION_INDEX) else { return self };
        let mut surface = Self::new(positions.iter().collect());
        let unpack = |lane: f32| lane * flver2::SPEEDTREE_DIRECTION_SCALE as f32 - 1.0;
        let mut directions = of_type(MemberType::UBYTE4_NORM).map(|it| &it.values);
        if let Some(normals) = directions.next() {
            let normals = Vec::from_iter(normals.iter::<3>().map(|normal| normal.map(unpack)));
            surface = surface.with(Semantic::NORMAL, MemberType::FLOAT3, normals);
        }
        if let Some(tangents) = directions.next() {
            let tangents = Vec::from_iter(tangents.iter::<4>().map(|tangent| tangent.map(unpack)));
            surface = surface.with(Semantic::TANGENT, MemberType::FLOAT4, tangents);
        }
        match half(flver2::SPEEDTREE_UV_INDEX).map(Values::iter::<2>) {
            Some(uvs) => surface.with(Semantic::UV, MemberType::FLOAT2, Vec::from_iter(uvs)),
            None => surface,
        }
    }
}

impl Member {
    /// Whether it can bear on where a vertex is or on which nodes move it.
    pub(crate) fn binds_surface(self, model: &Model) -> bool {
        self.shapes_surface(model) || [Semantic::BONE_INDICES, Semantic::BONE_WEIGHTS].contains(&self.semantic)
    }

    /// Whether it can bear on where a vertex is or which way it faces.
    pub(crate) fn shapes_surface(self, model: &Model) -> bool {
        match self.semantic {
            Semantic::POSITION | Semantic::NORMAL => true,
            Semantic::BONE_INDICES => !crate::space::normals_name_nodes(model),
            Semantic::UV => model.is_speedtree(),
            _ => false,
        }
    }
}
