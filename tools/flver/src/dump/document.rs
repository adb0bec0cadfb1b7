//! The shape of a dump. It is a stored format, so it is spelled out here and does not drift with the schema.

use flver2::{Dummy, GxItem, GxItemPayload, Material, Mesh, Model, Node, NodeFlags, Text, TextureBinding, Tiling};
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::{faces::is_double_sided, materials::gx_items};

/// A value as a dump shows it.
pub(super) trait Mirror<T> {
    fn of(original: &T) -> Self;

    /// Puts it back. Whatever shows the same is left alone, so bits that YAML cannot show survive.
    fn restore(&self, original: &mut T);
}

/// A copy of the original, or of a new value, with what a dump shows put back.
pub(super) fn restored<T: Clone + Default>(shown: &impl Mirror<T>, original: Option<&T>) -> T {
    let mut value = original.cloned().unwrap_or_default();
    shown.restore(&mut value);
    value
}

/// Declares the entry of a record: keys of its own, then those that mirror the record's fields, then more of its own.
macro_rules! entry {
    ($entry:ident for $record:ty { $($first:ident: $first_ty:ty,)* } { $($(#[$meta:meta])* $field:ident: $ty:ty,)* } { $($last:ident: $last_ty:ty,)* }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $entry {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $first: $first_ty,)*
            $($(#[$meta])* pub $field: $ty,)*
            $(pub $last: $last_ty,)*
        }

        impl Mirror<$record> for $entry {
            fn of(original: &$record) -> Self {
                Self { $($first: None,)* $($field: Mirror::of(&original.$field),)* $($last: Default::default(),)* }
            }

            fn restore(&self, original: &mut $record) {
                $(self.$field.restore(&mut original.$field);)*
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    pub flver_dump: u32,
    pub materials: Vec<MaterialEntry>,
    pub meshes: Option<Vec<MeshEntry>>,
    pub nodes: Vec<NodeEntry>,
    pub dummies: Vec<DummyEntry>,
    pub model: Option<Identity>,
    pub end_of_dump: Option<bool>,
}

impl Document {
    /// The dump of a model, but for its identity.
    pub fn of(model: &Model) -> Self {
        let material =
            |(index, material)| MaterialEntry { index: Some(index), ..MaterialEntry::in_model(model, material) };
        let mesh = |(index, mesh): (usize, &Mesh)| MeshEntry {
            index,
            material: mesh.material_index as usize,
            cull_backfaces: !is_double_sided(mesh),
        };
        let node = |(index, node)| NodeEntry { index: Some(index), ..Mirror::of(node) };
        Self {
            flver_dump: super::VERSION,
            materials: model.materials.iter().enumerate().map(material).collect(),
            meshes: Some(model.meshes.iter().enumerate().map(mesh).collect()),
            nodes: model.nodes.iter().enumerate().map(node).collect(),
            dummies: Mirror::of(&model.dummies),
            model: None,
            end_of_dump: Some(true),
        }
    }

    /// Adds the model's bounds to the nodes for which an `edited` dump states any.
    pub fn show_bounds(&mut self, model: &Model, edited: &Self) {
        for ((entry, node), stated) in self.nodes.iter_mut().zip(&model.nodes).zip(&edited.nodes) {
            entry.minimum_bounds = stated.minimum_bounds.and(Some(node.minimum_bounds));
            entry.maximum_bounds = stated.maximum_bounds.and(Some(node.maximum_bounds));
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MeshEntry {
    pub index: usize,
    /// The `index` of a material's entry.
    pub material: usize,
    pub cull_backfaces: bool,
}

entry!(MaterialEntry for Material {
    index: Option<usize>,
} {
    name: String,
    definition: String,
    textures: Vec<TextureEntry>,
} {
    gx_items: Vec<GxEntry>,
});

impl MaterialEntry {
    /// A material with its GX items, which the model holds.
    pub fn in_model(model: &Model, material: &Material) -> Self {
        Self { gx_items: gx_items(model, material).iter().map(GxEntry::of).collect(), ..Mirror::of(material) }
    }
}

entry!(TextureEntry for TextureBinding {} {
    kind: String,
    path: String,
    scale: [f32; 2],
    u_tiling: u8,
    v_tiling: u8,
    unknown_values: [f32; 3],
} {});

entry!(GxEntry for GxItem {} {
    identifier: Identifier,
    version: u32,
    #[serde(with = "serde_yaml::with::singleton_map_recursive")]
    payload: GxItemPayload,
} {});

entry!(NodeEntry for Node {
    index: Option<usize>,
} {
    name: String,
    parent: i16,
    translation: [f32; 3],
    rotation: [f32; 3],
    scale: [f32; 3],
    flags: u32,
} {
    minimum_bounds: Option<[f32; 3]>,
    maximum_bounds: Option<[f32; 3]>,
});

entry!(DummyEntry for Dummy {} {
    reference_id: i16,
    parent_node_index: i16,
    attach_node_index: i16,
    position: [f32; 3],
    forward: [f32; 3],
    upward: [f32; 3],
    use_upward: bool,
    colour: [u8; 4],
    unknown_2e: bool,
    unknown_30: i32,
    unknown_34: i32,
} {});

macro_rules! plain {
    ($($shown:ty: $original:ty => |$value:ident| $of:expr, $back:expr;)*) => {$(
        impl Mirror<$original> for $shown {
            fn of($value: &$original) -> Self {
                $of
            }

            fn restore(&self, original: &mut $original) {
                // Unlike `==`, this finds a NaN equal to a NaN, and -0 unequal to 0.
                if format!("{self:?}") != format!("{:?}", Self::of(original)) {
                    let $value = self;
                    *original = $back;
                }
            }
        }
    )*};
    ($($same:ty),*) => {
        plain!($($same: $same => |value| Clone::clone(value), Clone::clone(value);)*);
    };
}

plain!(bool, u8, i16, i32, u32, f32, GxItemPayload);
plain! {
    String: Text => |text| text.to_string(), text.as_str().into();
    u8: Tiling => |code| code.0, Tiling(*code);
    u32: NodeFlags => |flags| flags.0, NodeFlags(*flags);
    Identifier: [u8; 4] => |bytes| Identifier(*bytes), bytes.0;
}

impl<T, M: Mirror<T>, const N: usize> Mirror<[T; N]> for [M; N] {
    fn of(original: &[T; N]) -> Self {
        original.each_ref().map(M::of)
    }

    fn restore(&self, original: &mut [T; N]) {
        self.iter().zip(original).for_each(|(shown, original)| shown.restore(original));
    }
}

impl<T: Default, M: Mirror<T>> Mirror<Vec<T>> for Vec<M> {
    fn of(original: &Vec<T>) -> Self {
        original.iter().map(M::of).collect()
    }

    fn restore(&self, original: &mut Vec<T>) {
        original.resize_with(self.len(), T::default);
        self.iter().zip(original).for_each(|(shown, original)| shown.restore(original));
    }
}

/// Four bytes as four characters up to U+00FF, since most spell a name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Identifier([u8; 4]);

impl From<Identifier> for String {
    fn from(identifier: Identifier) -> Self {
        identifier.0.into_iter().map(char::from).collect()
    }
}

impl TryFrom<String> for Identifier {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bytes: Option<Vec<u8>> = text.chars().map(|character| character.try_into().ok()).collect();
        bytes
            .and_then(|bytes| bytes.try_into().ok())
            .map(Self)
            .ok_or(format!("{text:?} is not an identifier of four bytes"))
    }
}
