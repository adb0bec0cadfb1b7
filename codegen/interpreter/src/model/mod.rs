//! Values that own their data, and can be edited and written.

mod computed;
mod defaults;
mod eval;
mod fields;
mod links;
mod load;
mod numbers;
mod packing;
mod write;

use layoutc_runtime::{Departures, F16, Kept, Packed, Text};
use layoutc_spec::{Format, RecordId};

pub(crate) use computed::ComputedCode;
pub use numbers::Numbers;

/// A whole file. It holds no offset and no count, since the writer works those out.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Its first record.
    pub root: Record,
    /// How the file's placement differed from the schema's.
    pub departures: Departures,
}

/// One record.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Which record of the format it is.
    pub kind: RecordId,
    /// One value for each field. That of a field which is not stored in a model is [`Value::None`].
    pub fields: Vec<Value>,
    /// One value for each link. That of padding, and of a computed link, is [`Value::None`].
    pub links: Vec<Value>,
    /// Stored values that differ from what the writer would compute.
    pub kept: Kept,
}

/// What a field or a link holds. The writer refuses a value of another kind than the schema has there.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Nothing: a link that is absent, or something that the writer works out.
    #[default]
    None,
    /// A boolean.
    Bool(bool),
    /// An integer. For a list of the pool, it is the index of its first record there.
    Int(i128),
    /// A float of 16 bits.
    F16(F16),
    /// A float of 32 bits.
    F32(f32),
    /// A float of 64 bits.
    F64(f64),
    /// Raw bytes. In a union, they are those that no case fits.
    Bytes(Vec<u8>),
    /// Bytes that may be compressed.
    Packed(Box<Packed>),
    /// Text.
    Text(Text),
    /// A vector, an array or a list of numbers.
    Numbers(Numbers),
    /// A list of records or of arrays.
    List(Vec<Value>),
    /// A record.
    Record(Box<Record>),
    /// A case of a union, by its position, with what it holds.
    Case(usize, Box<Value>),
}

impl Model {
    /// Has the writer place everything as the schema says, and drops bytes that nothing points to. It touches no value.
    pub fn normalize(&mut self) {
        self.departures.clear();
    }
}

impl Record {
    /// The value of the field or the link of this name.
    pub fn get(&self, format: &Format, name: &str) -> Option<&Value> {
        let declared = &format[self.kind];
        let link = declared.links.iter().position(|link| link.name == name).and_then(|index| self.links.get(index));
        link.or_else(|| self.fields.get(declared.fields.iter().position(|field| field.name == name)?))
    }

    /// The same, to edit.
    pub fn get_mut(&mut self, format: &Format, name: &str) -> Option<&mut Value> {
        let declared = &format[self.kind];
        match declared.links.iter().position(|link| link.name == name) {
            Some(index) => self.links.get_mut(index),
            None => self.fields.get_mut(declared.fields.iter().position(|field| field.name == name)?),
        }
    }
}
