//! Records and their fields in the JSON export.

use super::*;

exported! {
    /// A table of fields, and the links that lead on from it.
    pub struct Record {
        /// Its name.
        pub name: String,
        /// What it is.
        pub doc: String,
        /// The size of its fields, as an expression, if the schema states one.
        pub size: Option<String>,
        /// Its byte order. With none it has that of the record that leads to it.
        pub byte_order: Option<Vec<Alternative>>,
        /// The values that each link to it passes.
        pub parameters: Vec<Parameter>,
        /// The schema leaves holes between its rows. Unknown fields stand for them here.
        pub partial: bool,
        /// Its fields, in order.
        pub fields: Vec<Field>,
        /// The data that it leads to.
        pub links: Vec<Link>,
        /// The data that it leads to in the companion file.
        pub companion_links: Vec<CompanionLink>,
        /// Another order in which its links are written.
        pub order: Option<Order>,
        /// Its named expressions. Each value is the text of one.
        pub lets: Vec<NamedValue>,
        /// The conditions under which a file is refused.
        pub refusals: Vec<Refusal>,
        /// How many of it each game has, as published.
        pub population: IndexMap<String, u64>,
    }

    /// A value that a record is given by the link that leads to it.
    pub struct Parameter {
        /// Its name.
        pub name: String,
        /// `int` or `bool`.
        pub r#type: String,
        /// Its value for the next record of a list, as an expression.
        pub next: Option<String>,
    }

    /// Another order for the links of a record.
    pub struct Order {
        /// When it applies.
        pub when: String,
        /// The name of each link.
        pub links: Vec<String>,
    }

    /// A condition under which a file is refused.
    pub struct Refusal {
        /// The condition.
        pub when: String,
        /// The text of the error.
        pub says: String,
        /// Such a file is of another format.
        pub other_format: bool,
    }

    /// One row of a record's table.
    pub struct Field {
        /// Its name in expressions.
        pub name: String,
        /// Its name as written.
        pub label: String,
        /// Its note.
        pub doc: String,
        /// Its offset in the record. With none, it starts where the field before it ends, or else at the end of `after`.
        pub offset: Option<u64>,
        /// The inline link that it is stored behind.
        pub after: Option<String>,
        /// Its size in bytes. For a varint, or with a `width`, the largest. For a bit field, the bytes that it completes.
        pub size: u64,
        /// Its type.
        pub r#type: String,
        /// Its bits, if it is a bit field.
        pub bits: Option<Bits>,
        /// Its stored bits, as an expression.
        pub width: Option<String>,
        /// When it is present.
        pub when: Option<String>,
        /// Its byte order, where that is not its record's.
        pub byte_order: Option<String>,
        /// Where its value comes from when a file is written.
        pub role: Role,
        /// Its value in a new file.
        pub default: Option<Value>,
        /// It is an offset from this base that no link follows: `file` or `record`.
        pub pins: Option<String>,
        /// How many bytes that offset points to, as an expression.
        pub pinned_size: Option<String>,
        /// The enum that names its values.
        pub r#enum: Option<String>,
        /// The values that it may have.
        pub allowed: Option<Vec<Value>>,
        /// The list that it is an index into.
        pub index: Option<Index>,
        /// A condition that a good value meets.
        pub holds: Option<String>,
        /// Another value than its constant, or than those allowed, is an error.
        pub required: bool,
        /// When its constraints apply.
        pub checked_when: Option<String>,
        /// How well its meaning is known.
        pub confidence: Confidence,
    }

    /// The place of a bit field.
    pub struct Bits {
        /// How many bits of its first byte come before it.
        pub skip: u8,
        /// How many it has.
        pub len: u8,
        /// Whether bits are counted from the highest. With null they are so in big-endian data.
        pub high_first: Option<bool>,
    }

    /// Where a field's value comes from when a file is written.
    #[serde(tag = "kind", content = "value")]
    pub enum Role {
        /// From the file's content.
        Stored,
        /// It is always this. Bytes are a list of numbers.
        Constant(Value),
        /// From this expression.
        Computed(String),
        /// It is the offset, count or size of a link.
        Derived,
        /// The field is the room of the link of this name.
        Link(String),
        /// From the field before it, whose bytes have this meaning in other games.
        Overlay,
    }

    /// What an index refers to.
    pub struct Index {
        /// The list, as `record.link`.
        pub list: String,
        /// The index that names nothing.
        pub none: Option<i64>,
    }
}
