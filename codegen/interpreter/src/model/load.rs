//! From a file to a model, keeping whatever the writer would not arrive at.

use layoutc_runtime::{Ints, Kept, Load, Result, Window};
use layoutc_spec::plan::{Content, Held, Item, Source, Storage};
use layoutc_spec::{FieldId, FieldType, LinkId, RecordId, Scalar};

use super::{Model, Numbers, Record, Value};
use crate::{Code, Reader, RecordView, View, names_record};

impl<'a> Reader<'a> {
    /// An owned copy of everything in a valid file, which writes back as the same bytes.
    ///
    /// # Errors
    /// If the file is not valid.
    pub fn to_model(&self) -> Result<Model> {
        let mut load = Load::new(self.placement(None)?, self.plan.layout.undescribed_is_movable);
        let root = self.load(self.format.root, &self.root, &mut load);
        Ok(Model { root, departures: load.departures() })
    }

    /// A model without the bytes of the files that it holds, and the view of each of its records, depth first.
    #[cfg(feature = "dump")]
    pub(crate) fn to_outline(&self) -> Result<(Model, Vec<RecordView<'a>>)> {
        self.outlined.replace(Some(Vec::new()));
        let model = self.to_model();
        let views = self.outlined.take().unwrap_or_default();
        Ok((model?, views))
    }

    fn load(&self, id: RecordId, record: &RecordView<'a>, load: &mut Load<'a>) -> Record {
        self.outlined.borrow_mut().iter_mut().for_each(|views| views.push(record.clone()));
        let mut kept = if id == self.format.root { Kept::default() } else { load.kept(record.window) };
        let field = |(field, _)| match self.slot(field, record).present {
            true => self.load_field(field, record, &mut kept),
            false => self.interpreter.default_field(field),
        };
        let fields = id.fields(self.format).map(field).collect();
        let link = |(link, _)| match self.has(link, record) {
            true => self.load_link(link, record, &mut kept, load),
            false => self.interpreter.default_link(link),
        };
        let links = id.links(self.format).map(link).collect();
        Record { kind: id, fields, links, kept }
    }

    fn load_link(&self, id: LinkId, owner: &RecordView<'a>, kept: &mut Kept, load: &mut Load<'a>) -> Value {
        let code = &self.interpreter[id];
        let window = self.window(id, owner);
        if let Some(plan) = &code.trim {
            kept.keep_tail(&self.format[id].name, &plan.trim, window);
        }
        if code.computed.is_some() {
            self.keep_computed(id, owner, window, kept);
            load.note(kept);
            return Value::None;
        }
        self.keep_link(id, owner, window, kept);
        self.load_content(id, &code.content, owner, self.trimmed(id, window), load)
    }

    fn load_field(&self, id: FieldId, record: &RecordView<'a>, kept: &mut Kept) -> Value {
        let (plan, name) = (&self.plan[id], &self.format[id].name);
        let stored = || self.stored_int(id, record);
        let code = &self.interpreter[id];
        let mut value = Value::None;
        match (&plan.source, &plan.storage) {
            (Source::Stored(_), _) if self.format[id].ty == FieldType::Bool => {
                kept.keep_number(name, Ok((stored() != 0).into()), stored());
                value = Value::Bool(stored() != 0);
            }
            (Source::Stored(_), storage) => value = self.stored_value(id, storage, record),
            (Source::Link(_) | Source::Overlay, _) => {}
            (Source::Computed(_), _) => kept.keep_number(name, self.eval(&code.computed, record), stored()),
            (Source::Checksum(_), _) => kept.keep_checksum(name, self.eval(&code.computed, record), stored()),
            (Source::Constant(_), Storage::Number(_) | Storage::Array(..) | Storage::Bytes(_)) => {
                // The first rule of a constant is that it has its value.
                if self.obeys(id, 0, record) != Ok(true) {
                    let lane =
                        if let Storage::Number(ty) | Storage::Array(ty, _) = plan.storage { ty } else { Scalar::U8 };
                    kept.keep_bytes(name, false, Numbers::read(lane, self.field_window(id, record)).as_bytes());
                }
            }
            (Source::Constant(constant), _) => kept.keep_number(name, Ok(constant.as_int()), stored()),
            (Source::Derived(_), _) if code.uses.iter().any(|when| self.applies(when, record)) => {}
            (Source::Derived(_), _) => kept.keep_number(name, Ok(0), stored()),
        }
        if let Storage::Varint { kind, .. } = plan.storage {
            kept.keep_varint(name, kind.shortest(stored()), self.field_size(id, record), plan.source.is_worked_out());
        }
        value
    }

    fn stored_value(&self, id: FieldId, storage: &Storage, record: &RecordView<'a>) -> Value {
        let window = self.field_window(id, record);
        match *storage {
            Storage::Number(ty) => Value::number(ty, window.bytes(), window.is_big_endian()),
            Storage::Array(ty, _) => Value::Numbers(Numbers::read(ty, window)),
            Storage::Bytes(_) => Value::Bytes(window.bytes().into()),
            Storage::Narrow(ty, _) | Storage::Bits { ty, .. } | Storage::Varint { ty, .. } => {
                Value::integer(ty, self.stored_int(id, record))
            }
        }
    }

    fn keep_link(&self, id: LinkId, owner: &RecordView<'a>, window: Window<'a>, kept: &mut Kept) {
        let name = &self.format[id].name;
        match &self.interpreter[id].content {
            Content::Range { count, .. } => {
                kept.keep_number(name, Ok(self.link(id, owner).len() as i64), self.value(count, owner))
            }
            Content::Owned { .. } => {
                let len = self.indexed_len(id, owner);
                let indices = self
                    .indices(id, owner)
                    .into_iter()
                    .flat_map(|all| (0..all.len()).map(move |at| (at, all.at(at).as_int())));
                kept.keep_dangling(name, indices.filter(|(_, index)| !names_record(*index, None, len)).collect());
            }
            Content::Padding(len) => kept.keep_padding(name, window, self.eval(len, owner)),
            _ => {}
        }
    }

    fn load_content(
        &self,
        id: LinkId,
        content: &Content<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
        load: &mut Load<'a>,
    ) -> Value {
        let record = |held: &Held<Code>, view: &RecordView<'a>, load: &mut Load<'a>| {
            Value::Record(self.load(held.record, view, load).into())
        };
        let loose = |held: &Held<Code>, section: layoutc_spec::SectionId, load: &mut Load<'a>| {
            Value::List(load.loose(section.0, |window, load| record(held, &self.single(held, owner, window), load)))
        };
        match content {
            Content::Padding(_) => Value::None,
            _ if self.format[id].holds_file && self.outlined.borrow().is_some() => Value::None,
            Content::Packed(..) => Value::Packed(self.packed(id, owner).into_owned().into()),
            Content::Bytes(_) | Content::Text(..) => match self.content(content, owner, window) {
                View::Text(text) => Value::Text(load.text(text)),
                View::Bytes(bytes) => Value::Bytes(bytes.into()),
                _ => unreachable!("bytes and text are viewed as such"),
            },
            Content::One(Item::Record(held)) | Content::Within(_, held) => {
                record(held, &self.single(held, owner, window), load)
            }
            Content::One(Item::Number(ty)) => Value::number(*ty, window.bytes(), window.is_big_endian()),
            Content::One(Item::Narrow(ty, _)) => Value::integer(*ty, self.content(content, owner, window).as_int()),
            Content::One(Item::Array(ty, _)) | Content::List(Item::Number(ty), _) => {
                Value::Numbers(Numbers::read(*ty, window))
            }
            Content::List(Item::Narrow(ty, bits), _) => {
                let bits = self.value(bits, owner);
                Value::Numbers(crate::scalar::with_int!(*ty, |T| Numbers::of_slice(
                    *ty,
                    &Ints::<T>::new(window, bits).to_vec()
                )))
            }
            Content::List(Item::Array(ty, lanes), _) => {
                let arrays = layoutc_runtime::List::<Window>::new(window, ty.size() as usize * lanes, ());
                Value::List(arrays.iter().map(|array| Value::Numbers(Numbers::read(*ty, array))).collect())
            }
            Content::List(Item::Record(held), _) => {
                Value::List(self.row(held, owner, window).map(|view| record(held, &view, load)).collect())
            }
            Content::Owned { table, .. } | Content::Range { table, .. } => {
                let records = self.content(content, owner, window).into_list();
                Value::List(records.iter().map(|view| record(&table.held, view.as_record(), load)).collect())
            }
            Content::Table(table, _) => loose(&table.held, table.section, load),
            Content::Pool(pool) => loose(&pool.held, pool.section, load),
            Content::Pooled(pool) => Value::Int(load.pooled(pool.section.0, window) as i128),
            Content::Union(_, cases) => match self.case(id, owner) {
                Some(case) => {
                    Value::Case(case, self.load_content(id, &cases[case].content, owner, window, load).into())
                }
                None => Value::Bytes(window.bytes().into()),
            },
        }
    }
}
