//! New records, and new content for compressed links.

use layoutc_runtime::{Departures, Kept};
use layoutc_spec::plan::{Content, Item, Source, Storage};
use layoutc_spec::{FieldId, FieldType, LinkId, Literal, RecordId};

use super::{Model, Numbers, Record, Value};
use crate::Interpreter;

impl Interpreter {
    /// A file in which everything has its default value.
    pub fn default_model(&self) -> Model {
        Model { root: self.default_record(self.format().root).clone(), departures: Departures::default() }
    }

    /// A record in which everything has its default value.
    pub fn default_record(&self, id: RecordId) -> &Record {
        self[id].default.get_or_init(|| {
            let format = self.format();
            let fields = id.fields(format).map(|(field, _)| self.default_field(field)).collect();
            let links = id.links(format).map(|(link, _)| self.default_link(link)).collect();
            let mut record = Record { kind: id, fields, links, kept: Kept::default() };
            for (link, _) in id.links(format).filter(|(link, _)| !self.plan[*link].is_optional()) {
                // Empty content still has to be compressed as the defaults say. Without the codec, writing tells why not.
                if matches!(&self.plan[link].content, Content::Packed(_, packing) if packing.is_self_contained) {
                    _ = self.set_content(&mut record, link, Vec::new());
                }
            }
            record
        })
    }

    /// The value of a field in a new record.
    pub fn default_field(&self, id: FieldId) -> Value {
        if let Source::Stored(default) = &self.plan[id].source { self.field_literal(id, default) } else { Value::None }
    }

    pub(super) fn field_literal(&self, id: FieldId, literal: &Literal) -> Value {
        match (&self.plan[id].storage, literal) {
            _ if self.format()[id].ty == FieldType::Bool => Value::Bool(literal.as_int() != 0),
            (Storage::Bytes(_), Literal::Bytes(bytes)) => Value::Bytes(bytes.clone()),
            (Storage::Bytes(len), _) => Value::Bytes(vec![0; *len]),
            (Storage::Array(ty, _), _) => Value::Numbers(Numbers::of_literal(*ty, literal)),
            (
                Storage::Number(ty) | Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. },
                _,
            ) => Value::of_literal(*ty, literal),
        }
    }

    /// The value of a link in a new record.
    pub fn default_link(&self, id: LinkId) -> Value {
        if self.plan[id].is_option || !self.plan[id].is_in_model() {
            Value::None
        } else {
            self.default_content(id, &self.plan[id].content)
        }
    }

    /// The value of what a link, or one of its cases, holds when it is new.
    pub fn default_content(&self, id: LinkId, content: &Content) -> Value {
        match content {
            Content::Padding(_) => Value::None,
            Content::Bytes(_) => Value::Bytes(Vec::new()),
            Content::Packed(..) => Value::Packed(Box::default()),
            Content::Text(..) => Value::Text(Default::default()),
            Content::One(item) => self.default_item(item),
            Content::Within(_, held) => Value::Record(self.default_record(held.record).clone().into()),
            Content::List(Item::Number(ty) | Item::Narrow(ty, _), _) => Value::Numbers(Numbers::new(*ty)),
            Content::List(..)
            | Content::Owned { .. }
            | Content::Range { .. }
            | Content::Table(..)
            | Content::Pool(_) => Value::List(Vec::new()),
            Content::Pooled(_) => Value::Int(0),
            Content::Union(_, cases) => match self.plan[id].default_case {
                Some(case) => Value::Case(case, self.default_content(id, &cases[case].content).into()),
                None => Value::Bytes(Vec::new()),
            },
        }
    }

    /// The value of a new element of a list.
    pub fn default_item(&self, item: &Item) -> Value {
        match item {
            Item::Number(ty) | Item::Narrow(ty, _) => Value::of_literal(*ty, &Literal::Int(0)),
            Item::Array(ty, lanes) => {
                Value::Numbers(Numbers::of_literal(*ty, &Literal::List(vec![Literal::Int(0); *lanes])))
            }
            Item::Record(held) => Value::Record(self.default_record(held.record).clone().into()),
        }
    }
}
