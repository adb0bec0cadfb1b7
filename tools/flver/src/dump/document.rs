//! The shape of a dump. It is a stored format, so it is spelled out here and does not drift with the schema.

use flver2::{Dummy, GxItem, GxItemPayload, Material, Node, NodeFlags, Text, TextureBinding, Tiling};
use serde::{Deserialize, Serialize};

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

/// Declares the entry of a record: its own keys, and then those that mirror the record's fields.
macro_rules! entry {
    ($entry:ident for $record:ty { $($(#[$own_meta:meta])* $own:ident: $own_ty:ty,)* } { $($(#[$meta:meta])* $field:ident: $ty:ty,)* }) => {
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $entry {
            $($(#[$own_meta])* pub $own: $own_ty,)*
            $($(#[$meta])* pub $field: $ty,)*
        }

        impl Mirror<$record> for $entry {
            fn of(original: &$record) -> Self {
                Self { $($own: Default::default(),)* $($field: Mirror::of(&original.$field),)* }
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
    pub nodes: Vec<NodeEntry>,
    pub dummies: Vec<DummyEntry>,
}

entry!(MaterialEntry for Material {
    index: Option<usize>,
    gx_items: Vec<GxEntry>,
} {
    name: String,
    definition: String,
    textures: Vec<TextureEntry>,
});

entry!(TextureEntry for TextureBinding {} {
    kind: String,
    path: String,
    scale: [f32; 2],
    u_tiling: u8,
    v_tiling: u8,
    unknown_values: [f32; 3],
});

entry!(GxEntry for GxItem {} {
    identifier: Identifier,
    version: u32,
    #[serde(with = "serde_yaml::with::singleton_map_recursive")]
    payload: GxItemPayload,
});

entry!(NodeEntry for Node {
    index: Option<usize>,
} {
    name: String,
    parent: i16,
    translation: [f32; 3],
    rotation: [f32; 3],
    scale: [f32; 3],
    flags: u32,
    minimum_bounds: [f32; 3],
    maximum_bounds: [f32; 3],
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
});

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
