//! A schema after its names are resolved and its expressions typed.

mod claim;
mod computed;
mod encodings;
mod field;
mod layout;
mod link;
mod names;
mod packing;

mod question;
mod rating;
mod record;
mod vocabulary;

use std::ops::Index;

use indexmap::IndexMap;

pub use claim::*;
pub use computed::*;
pub use encodings::*;
pub use field::*;
pub use layout::*;
pub use link::*;
pub use packing::*;
pub use question::*;
pub use rating::*;
pub use record::*;
pub use vocabulary::*;

use crate::{Encoding, Formula};

/// One binary format: everything in one schema folder.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Format {
    /// The name used on the command line and in URLs.
    pub name: String,
    /// The name shown to readers.
    pub title: String,
    /// What the format is for, in Markdown.
    pub doc: String,
    /// The record at the start of a file.
    pub root: RecordId,
    /// The names that its files have, in lower case, with `*` for any characters.
    pub file_names: Vec<String>,
    /// What the name of an index ends in, and what that of its companion file has there. Both are in lower case.
    pub companion: Option<(String, String)>,
    /// Whether a file is big-endian, decided from the root.
    pub big_endian: Choice<bool>,
    /// How text is stored, decided from the root.
    pub encoding: Choice<Encoding>,
    /// The root's field that holds the file's version.
    pub version: Option<FieldId>,
    /// The title of each game that ratings may name.
    pub games: IndexMap<String, String>,
    /// The games that a rating is about when it names none.
    pub subject: Vec<String>,
    /// Whom the schema credits.
    pub sources: IndexMap<String, Source>,
    /// The source of the published figures.
    pub published_by: Option<String>,
    /// Every record.
    pub records: Vec<Record>,
    /// Every enum and bit field.
    pub enums: Vec<Enum>,
    /// Named numbers and strings.
    pub constants: Vec<Constant>,
    /// Facts in rows.
    pub tables: Vec<Table>,
    /// The ways in which vectors are stored.
    pub encodings: Vec<EncodingSet>,
    /// The order and alignment of a file.
    pub layout: Layout,
    /// The statements under `claims`. A field's own constraints are its [`Rule`]s.
    pub claims: Vec<Claim>,
    /// What is not known yet.
    pub questions: Vec<Question>,
    /// What somebody who contributes a census must know, in Markdown.
    pub contribute: String,
    /// The Markdown files, in reading order.
    pub pages: Vec<SchemaFile>,
    /// The YAML files, `format.yaml` first.
    pub files: Vec<SchemaFile>,
}

impl Format {
    /// Every record's id, in the order of the schema.
    pub fn record_ids(&self) -> impl Iterator<Item = RecordId> + use<> {
        (0..self.records.len()).map(RecordId)
    }

    /// The field that holds the [`magic`](Self::magic). It is checked before anything else.
    pub fn magic_field(&self) -> Option<FieldId> {
        let is_magic = |field: &Field| {
            field.required && field.offset.is_some() && matches!(field.role, Role::Constant(Literal::Bytes(_)))
        };
        self.root.fields(self).find(|(_, field)| is_magic(field)).map(|(id, _)| id)
    }

    /// Every link of every record.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.record_ids().flat_map(|record| record.links(self))
    }

    /// The bytes that tell a file of this format, and their offset.
    pub fn magic(&self) -> Option<(u64, &[u8])> {
        let field = &self[self.magic_field()?];
        match &field.role {
            Role::Constant(Literal::Bytes(bytes)) => Some((field.offset?, bytes)),
            _ => None,
        }
    }
}

/// A file of the schema folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SchemaFile {
    /// Its path within the folder, with forward slashes.
    pub name: String,
    /// Its content.
    pub text: String,
}

/// Where an item is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Origin {
    /// The [`SchemaFile::name`].
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The keys and list positions that lead to the item in that file.
    pub path: Vec<String>,
}

/// One of several values, picked by the first condition that holds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Choice<T, E = crate::Expr> {
    /// The conditional values, in the order tried.
    pub cases: Vec<(Formula<E>, T)>,
    /// The value when no condition holds.
    pub otherwise: T,
}

/// A value written out in a schema.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Literal {
    /// A whole number.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// `true` or `false`.
    Bool(bool),
    /// Bytes; for a field, exactly as many as it has.
    Bytes(Vec<u8>),
    /// A string.
    Text(String),
    /// The lanes of a vector or array.
    List(Vec<Literal>),
}

impl Literal {
    /// Its value if it is an integer, a boolean as 0 or 1, and else zero.
    pub fn as_int(&self) -> i64 {
        match *self {
            Self::Int(value) => value,
            Self::Bool(value) => value.into(),
            _ => 0,
        }
    }
}

/// Declares an index into a list of a [`Format`].
macro_rules! id {
    ($name:ident, $item:ty, $($list:ident).+) => {
        #[doc = concat!("Names a [`", stringify!($item), "`] of a [`Format`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub usize);

        impl Index<$name> for Format {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$($list).+[id.0]
            }
        }
    };
    ($name:ident, $item:ty, in record $list:ident) => {
        #[doc = concat!("Names a [`", stringify!($item), "`] of a [`Format`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            /// The record that has it.
            pub record: RecordId,
            /// Its position there.
            pub index: usize,
        }

        impl Index<$name> for Format {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self[id.record].$list[id.index]
            }
        }

        impl RecordId {
            #[doc = concat!("The record's ", stringify!($list), ", with their ids.")]
            pub fn $list(self, format: &Format) -> impl DoubleEndedIterator<Item = ($name, &$item)> {
                let items = format[self].$list.iter().enumerate();
                items.map(move |(index, item)| ($name { record: self, index }, item))
            }
        }
    };
}

id!(RecordId, Record, records);
id!(EnumId, Enum, enums);
id!(SectionId, Section, layout.sections);
id!(FieldId, Field, in record fields);
id!(LinkId, Link, in record links);
id!(CompanionLinkId, CompanionLink, in record companion_links);
id!(LetId, Let, in record lets);
id!(ParameterId, Parameter, in record parameters);
