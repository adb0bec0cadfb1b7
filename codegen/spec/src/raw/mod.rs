//! A schema's files as they are written. The doc comments here are the hover help in editors.
//!
//! Every type can be read from null, which is what stands in for a value that has been reported as wrong.

/// Declares a mapping of the language that has a note and a confidence besides its own keys.
macro_rules! rated {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Deserialize)]
        #[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// A note, in Markdown.
            pub doc: Option<Text>,
            /// How well this is known: a level, or a level for each game.
            #[cfg_attr(feature = "json-schema", schemars(with = "Option<Either<Map<hints::Level>, hints::Level>>"))]
            pub confidence: Option<Either<Map<Text>>>,
            /// The games that the level is about, where they are not the format's subject.
            pub games: Option<Either<Vec<Text>>>,
            /// Whose word this is: one or more keys of `sources`.
            pub source: Option<Either<Vec<Text>>>,
        }

        impl $name {
            pub fn rated(&self) -> Rated<'_> {
                Rated { confidence: self.confidence.as_ref(), games: self.games.as_ref(), source: self.source.as_ref() }
            }
        }
    };
}

mod encodings;
#[cfg(feature = "json-schema")]
mod hints;
mod link;
mod record;
mod values;
mod vocabulary;

use indexmap::IndexMap;
use serde::Deserialize;

pub use encodings::*;
pub use link::*;
pub use record::*;
pub use values::*;
pub use vocabulary::*;

pub type Map<T> = IndexMap<String, T>;

/// The keys that make a rating.
#[derive(Clone, Copy)]
pub struct Rated<'a> {
    pub confidence: Option<&'a Either<Map<Text>>>,
    pub games: Option<&'a Either<Vec<Text>>>,
    pub source: Option<&'a Either<Vec<Text>>>,
}

/// One YAML file of a layoutc schema.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
#[cfg_attr(feature = "json-schema", schemars(title = "layoutc schema file"))]
pub struct Document {
    /// The version of the schema language: 1. Only in format.yaml, as are the keys up to `pages`.
    pub layoutc: Option<Text>,
    /// The format's name on the command line and in URLs.
    pub name: Option<Text>,
    /// The format's name for readers.
    pub title: Option<Text>,
    /// What the format is for, in Markdown.
    pub doc: Option<Text>,
    /// The record at the start of a file.
    pub root: Option<Text>,
    /// The names that its files have, such as `*.fmg`. The commands recognise a format that has no magic by them.
    pub file_names: Option<Either<Vec<Text>>>,
    /// The file beside this one that links `in: companion` point into.
    pub companion: Option<Companion>,
    /// Other formats, by the names of their folders. Their records, enums and constants can be used here.
    pub imports: Vec<Text>,
    /// The byte order, or a choice of it. The default is `little`.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Choice<hints::ByteOrder>>"))]
    pub byte_order: Option<Choice>,
    /// Which bit of a byte the bit fields start at. By default that is the highest in big-endian data.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::BitOrder>"))]
    pub bit_order: Option<Text>,
    /// How text is stored, or a choice of that. The default is `utf8`.
    #[cfg_attr(feature = "json-schema", schemars(with = "Option<hints::Choice<hints::Encoding>>"))]
    pub text: Option<Choice>,
    /// The root's version field. The census groups values by it.
    pub version: Option<Text>,
    /// Each game's id and title.
    pub games: Map<Text>,
    /// The games that a level is about when it names none. The default is all of them.
    pub subject: Option<Either<Vec<Text>>>,
    /// Whom the schema credits, by id.
    pub sources: Map<Source>,
    /// The source of the published figures.
    pub published_by: Option<Text>,
    /// What somebody who contributes a census must know, such as where to send it, in Markdown.
    pub contribute: Option<Text>,
    /// The other YAML files.
    pub files: Vec<Text>,
    /// The Markdown pages, in reading order.
    pub pages: Vec<Text>,
    /// Tables of fields, by name.
    pub records: Map<Record>,
    /// Names for the values of integers.
    pub enums: Map<Enum<EnumValue>>,
    /// Names for the bits of integers.
    pub bits: Map<Enum<Mask>>,
    /// Named numbers and strings.
    pub constants: Map<Constant>,
    /// Reference data that is not stored in the files.
    pub tables: Map<Table>,
    /// The ways in which short vectors are stored.
    pub encodings: Map<EncodingSet>,
    /// Statements about files, which the census tests.
    pub claims: Map<Claim>,
    /// What is not known yet, and what would settle it.
    pub questions: Map<Question>,
    /// The order and alignment of a file. One file of a schema has it.
    pub layout: Option<Layout>,
}

/// A value, or a list of `{ when, use }` in which the first true `when` gives the value.
pub type Choice = Either<Vec<Alternative<Text>>>;

/// One entry of a choice.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "json-schema", schemars(inline))]
pub struct Alternative<T> {
    /// The condition. The last entry has none.
    pub when: Option<Text>,
    /// The value.
    pub r#use: T,
}

/// How the name of a companion file follows from that of its index.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Companion {
    /// What the name of the index ends in.
    pub replace: Text,
    /// What the name of the companion file ends in.
    pub with: Text,
}

/// Somebody whose work the schema credits.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The name shown to readers.
    pub name: Text,
    /// Where to find it.
    pub url: Option<Text>,
    /// What was taken from it, in Markdown.
    pub doc: Option<Text>,
}

rated! {
    /// The order and alignment of a file.
    #[derive(Default)]
    pub struct Layout {
        /// The sections that follow the root's fields and inline links, in order.
        #[serde(default)]
        pub sections: Map<Section>,
        /// What the size of the file is a multiple of.
        pub pad_to: Option<Text>,
        /// A multiple up to which a file may, but need not, be padded with zeros.
        pub optional_tail: Option<Text>,
        /// `movable`: nothing points to the bytes that the schema does not describe, so an edit may move them.
        pub undescribed: Option<Text>,
        /// Data that is not where the layout puts it is a finding, but only if this condition is true.
        pub checked_when: Option<Text>,
    }
}

/// A stretch of the file, which holds the targets of the links that name it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// What it holds, in Markdown.
    pub doc: Option<Text>,
    /// What its start is a multiple of.
    pub align: Option<Text>,
    /// What its end is a multiple of.
    pub pad_to: Option<Text>,
    /// The root's field that holds its start.
    pub start: Option<Text>,
    /// The root's field that holds its size, or that field times a number. It needs `start`.
    pub size: Option<Text>,
    /// The root's field that holds its end.
    pub end: Option<Text>,
}

rated! {
    /// A statement about files.
    pub struct Claim {
        /// The statement, in Markdown.
        pub says: Text,
        /// The record that it is about. The default is the root.
        pub each: Option<Text>,
        /// A list whose elements, `it`, are the cases.
        pub over: Option<Text>,
        /// Which cases it is about.
        pub when: Option<Text>,
        /// The expression that tests a case.
        pub holds: Option<Text>,
        /// The name of the Rust function that tests it.
        pub probe: Option<Text>,
        /// What it rests on, when no file can test it.
        pub uncheckable: Option<Text>,
        /// It says how often the test holds, not that it always does.
        pub rate: Option<bool>,
        /// Each game's published figure, as `holds/of`.
        #[serde(default)]
        pub published: Map<Text>,
        /// A label for claims that divide the same cases among them. Their published counts must add up to the total.
        pub part_of: Option<Text>,
    }
}

/// Something that is not known yet.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "json-schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// The question, in Markdown.
    pub asks: Text,
    /// The evidence or the experiment that would answer it, in Markdown.
    pub settled_by: Text,
    /// One or more of `RECORD.FIELD`, `RECORD.LINK`, or `RECORD` for all of its Unknown fields and links.
    pub about: Option<Either<Vec<Text>>>,
}
