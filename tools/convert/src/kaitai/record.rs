//! The YAML of one record.

use layoutc_spec::snake_case;

use super::Carried;
use super::emit::{Emitter, Part};
use super::names::Names;
use super::rewrite::Running;
use super::shape::{Layer, Member, ROOT, Record, RecordId, Stream, runs_to_end};
use super::spec::*;
use super::storage::{Extent, Storage, byte_order, widths};
use super::translate::{Scope, Translator};
use super::value::{Ty, Value};
use crate::yaml::{Map, Yaml};

/// The section of everything that has an offset.
pub(super) const SECTION: &str = "data";
/// Bytes and arrays that are larger than this are lists, and not fields.
const LARGEST_FIELD: u64 = 4096;

/// The name of the bits that no attribute takes of a byte.
const UNUSED_BITS: &str = "unused_bits";

/// An entry of a record, and the part of the spec that it stands for.
struct Entry {
    part: Part,
    name: String,
    value: Yaml,
}

pub(super) struct Writer<'e, 's> {
    emitter: &'e Emitter<'s>,
    translator: &'e Translator<'s>,
    id: RecordId,
    record: &'s Record,
    ty: &'s Type,
    names: Names,
    /// The offset of the next row, while that is the same in every file.
    offset: Option<u64>,
    /// The bits that are taken of the current byte, and the keys that the field for the others needs.
    open_byte: Option<(u64, Map)>,
    fields: Vec<Entry>,
    links: Vec<Entry>,
    lets: Vec<Entry>,
    refusals: Vec<Entry>,
    parameters: Map,
    next: Map,
    pub failures: Vec<(Part, String)>,
}

impl<'e, 's> Writer<'e, 's> {
    pub fn new(emitter: &'e Emitter<'s>, id: RecordId) -> Self {
        let translator = &emitter.translator;
        let record = &translator.records[id];
        let extra = [&record.extra.slack, &record.extra.stream_start, &record.extra.stream_size];
        let taken = record.members.iter().map(|member| &member.name).chain(extra);
        Self {
            emitter,
            translator,
            id,
            record,
            ty: &translator.spec.types[record.variant.ty],
            names: Names::reserving(taken.map(String::as_str)),
            offset: Some(0),
            open_byte: None,
            fields: Vec::new(),
            links: Vec::new(),
            lets: Vec::new(),
            refusals: Vec::new(),
            parameters: Map::new(),
            next: Map::new(),
            failures: Vec::new(),
        }
    }

    /// The record, and for each of its keys the parts that the entries under it stand for.
    pub fn write(&mut self) -> (Map, Vec<(&'static str, Vec<Part>)>) {
        for (index, member) in self.record.members.iter().enumerate() {
            if let Err(reason) = self.member(index) {
                self.failures.push((Part::Attribute(member.attribute), reason));
            }
        }
        self.close_byte(if self.cut().is_some() { "unparsed_bits" } else { UNUSED_BITS });
        self.slack();
        let extra = &self.record.extra;
        let told =
            [&extra.stream_start, &extra.stream_size].into_iter().zip(self.translator.stream_parameters(self.record));
        told.filter(|(_, is_told)| *is_told).for_each(|(name, _)| self.parameters.push(name, "int"));
        let byte_order = self.byte_order().unwrap_or_else(|reason| {
            self.failures.push((Part::Type(self.record.variant.ty), reason));
            None
        });

        let list = |entries: &[Entry]| Vec::from_iter(entries.iter().map(|entry| entry.value.clone()));
        let map =
            |entries: &[Entry]| Map(entries.iter().map(|entry| (entry.name.clone(), entry.value.clone())).collect());
        let yaml = Map::new()
            .with_filled("doc", self.doc())
            .with_filled("parameters", self.parameters.clone().row())
            .with_filled("next", self.next.clone().row())
            .with_some("byte_order", byte_order)
            .with_filled("fields", list(&self.fields))
            .with_filled("links", map(&self.links))
            .with_filled("let", map(&self.lets))
            .with_filled("refuse", list(&self.refusals));
        let sections =
            [("fields", &self.fields), ("links", &self.links), ("let", &self.lets), ("refuse", &self.refusals)];
        (yaml, sections.map(|(key, entries)| (key, entries.iter().map(|entry| entry.part).collect())).into())
    }

    fn doc(&self) -> String {
        let attributes = &self.translator.spec.attributes;
        if let Some((attribute, _)) = self.record.wraps {
            return format!("Holds one `{}` of `{}`.", attributes[attribute].id, self.ty.name);
        }
        let params = self.ty.params.iter().map(|id| &attributes[*id]).filter(|param| !param.doc.is_empty());
        let own = Some(self.ty.doc.clone()).filter(|doc| self.id != ROOT && !doc.is_empty());
        let parts = own.into_iter().chain(params.map(|param| format!("`{}`: {}", param.id, param.doc)));
        self.emitter.prose(&Vec::from_iter(parts).join("\n\n"))
    }

    fn scope(&self) -> Scope {
        Scope::of(Value::this(self.id))
    }

    fn byte_order(&mut self) -> Carried<Option<Yaml>> {
        let Endian::Chosen(on, cases) = &self.ty.endian else {
            let own = self.emitter.is_big(self.id);
            let differs = self.record.sites.iter().any(|site| self.emitter.is_big(site.record) != own);
            return Ok(own.filter(|_| differs).map(|is_big| byte_order(is_big).into()));
        };
        if self.record.wraps.is_some() {
            return Ok(None);
        }
        let on = self.translator.value(on, &self.scope())?;
        let labels =
            self.translator.values(&Vec::from_iter(cases.iter().flat_map(|(label, _)| label)), &self.scope())?;
        if labels.len() == cases.len() {
            let refusal = Map::new().with("when", on.among(&labels).prefixed("!", Ty::Bool));
            let value = refusal.with("says", "the byte order is not known").row();
            self.refusals.push(Entry { part: Part::Type(self.record.variant.ty), name: String::new(), value });
        }
        let entry = |(index, (_, is_big)): (usize, &(_, bool))| {
            let when = labels.get(index..=index).filter(|_| index + 1 < cases.len()).map(|label| on.among(label));
            Map::new().with_some("when", when).with("use", byte_order(*is_big)).row()
        };
        Ok(Some(Yaml::List(cases.iter().enumerate().map(entry).collect())))
    }

    fn member(&mut self, index: usize) -> Carried<()> {
        let member = &self.record.members[index];
        let attribute = &self.translator.spec.attributes[member.attribute];
        match (&attribute.kind, Ty::of_param(attribute)) {
            (Kind::Param(_), _) if self.record.variant.positions.contains(&member.attribute) => {
                self.add_let(member, member.name.clone(), "position()".into());
            }
            (Kind::Param(_), Some(ty)) => {
                self.parameters.push(&member.name, if ty == Ty::Bool { "bool" } else { "int" });
                self.running(member)?;
            }
            (Kind::Param(_), None) => {
                // To name it in a record that has several uses would take a record for each.
                let has_one_use = self.record.sites.len() == 1;
                let value = has_one_use.then(|| self.translator.read(&Value::this(self.id), index, &self.scope()).ok());
                self.alias(member, value.flatten());
            }
            (Kind::Value(value), _) => {
                let scope = Scope { reader: Some(member.attribute), ..self.scope() };
                self.instance(member, attribute, self.translator.value(value, &scope)?, &scope)?;
            }
            _ => self.stored(index, attribute)?,
        }
        Ok(())
    }

    /// Says what the next record of the list gets for a parameter, if that follows from this record.
    fn running(&mut self, param: &Member) -> Carried<()> {
        let translator = self.translator;
        let Some(list) = self.record.variant.running.map(|id| &translator.spec.attributes[id]) else { return Ok(()) };
        let Some(running) = Running::of(translator.argument(&list.kind, param.attribute)?, list) else { return Ok(()) };
        let index = Value::atom("position()", Ty::Natural).binary("+", &Value::int(1), Ty::Natural);
        let scope = Scope { index: Some(index), reader: Some(param.attribute), ..self.scope() };
        self.next.push(&param.name, translator.value(&running.next, &scope)?);
        Ok(())
    }

    fn add_let(&mut self, member: &Member, name: String, value: Yaml) {
        self.lets.push(Entry { part: Part::Attribute(member.attribute), name, value });
    }

    /// Names a value that is no number, if a `let` can.
    fn alias(&mut self, member: &Member, value: Option<Value>) {
        let part = Part::Alias(member.attribute);
        let is_unnamed = self.translator.spec.attributes[member.attribute].has(Remedy::Unnamed);
        match value.and_then(Value::standing_alone).filter(|_| !is_unnamed) {
            Some(value) => self.lets.push(Entry { part, name: member.name.clone(), value: value.into() }),
            None => self.failures.push((part, String::new())),
        }
    }

    fn instance(&mut self, member: &Member, attribute: &Attribute, mut value: Value, scope: &Scope) -> Carried<()> {
        if let Some(condition) = &attribute.condition {
            // Whatever is absent reads as zero, so a second `let` tells the two apart.
            let name = self.names.take(&format!("has_{}", member.name));
            self.add_let(member, name.clone(), self.translator.value(condition, scope)?.into());
            value = value.absent().map_or(value.clone(), |absent| Value::atom(name, Ty::Bool).choose(&value, &absent));
        }
        if !value.ty.is_scalar() {
            // Nothing stands for an absent record, so a `let` would give one that is not there.
            let attributes = &self.translator.spec.attributes;
            let is_optional =
                |read: usize| matches!(attributes[read].kind, Kind::Value(_)) && attributes[read].condition.is_some();
            let may_be_absent = matches!(value.ty, Ty::Record(_) | Ty::Either(_))
                && self
                    .translator
                    .reads
                    .borrow()
                    .iter()
                    .any(|&(reader, read)| reader == member.attribute && is_optional(read));
            self.alias(member, (!may_be_absent).then_some(value));
            return Ok(());
        }
        let yaml = match self.emitter.prose(&attribute.doc) {
            doc if doc.is_empty() => value.into(),
            doc => Map::new().with("value", value).with("doc", doc).into(),
        };
        self.add_let(member, member.name.clone(), yaml);
        Ok(())
    }

    /// A count, a size or an offset. It goes into a `let` if the writer must not derive a field from it, or if the
    /// key that takes it would read it as something else.
    fn quantity(&mut self, member: &Member, key: &str, value: Value) -> Value {
        let words =
            Vec::from_iter(value.text.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)));
        let is_kept = |other: &Member| {
            self.translator.spec.attributes[other.attribute].has(Remedy::Stored)
                && words.iter().any(|word| word.strip_prefix("file.").unwrap_or(word) == other.name)
        };
        let looks_like_label = |other: &Member| other.name != value.text && other.name == snake_case(&value.text);
        let is_misread = value.text.contains('[') && key == "count";
        if !is_misread && !self.record.members.iter().any(|other| is_kept(other) || looks_like_label(other)) {
            return value;
        }
        let name = self.names.take(&format!("{}_{key}", member.name));
        self.add_let(member, name.clone(), value.into());
        Value::atom(name, Ty::Int)
    }

    /// Adds the row or the link of a member.
    fn stored(&mut self, index: usize, attribute: &Attribute) -> Carried<()> {
        let translator = self.translator;
        let member = &self.record.members[index];
        let is_whole = member.layer == Layer::Whole;
        let scope = Scope { row: Some(index).filter(|_| !attribute.is_instance), ..self.scope() };
        let deciding = Scope { reader: Some(member.attribute), ..scope.clone() };
        let mut storage = translator.storage(self.id, index, &scope, self.emitter.is_big(self.id))?;
        if let Extent::Bytes(size) = storage.extent {
            storage.extent = Extent::Bytes(self.quantity(member, "size", size));
        }
        let condition = attribute.condition.as_ref().filter(|_| is_whole);
        let mut when = condition.map(|condition| translator.value(condition, &deciding)).transpose()?;
        if member.wrapper.is_none() && widths(attribute, member).is_some() {
            let conditions = when.into_iter().chain(translator.has_case(&attribute.kind, &scope)?);
            when = conditions.reduce(|left, right| left.binary("&&", &right, Ty::Bool));
        }
        let mut count = None;
        let mut until = None;
        match attribute.repeat.as_ref().filter(|_| is_whole) {
            Some(Repeat::Count(value)) => count = Some(translator.value(value, &scope)?),
            Some(Repeat::Until(test)) => {
                let current = translator.content(Value::atom("it", translator.element_type(self.id, index)))?;
                until = Some(translator.value(test, &Scope { row: None, current: Some(current), ..deciding })?);
            }
            Some(Repeat::ToEnd) => storage.extent = Extent::Rest,
            None => {}
        }
        if let Some(when) = when.take_if(|_| is_whole && attribute.has(Remedy::Counted)) {
            count = Some(when.choose(&count.unwrap_or(Value::int(1)), &Value::int(0)));
        }
        let count = count.map(|count| self.quantity(member, "count", count));
        let is_list = count.is_some() || is_whole && attribute.repeat.is_some();
        if member.wrapper.is_none() {
            self.validity(index, attribute, &mut storage, when.as_ref());
        }
        let keeps_zeros = storage.of == "text" && attribute.fixed_size().is_some() && !attribute.has_tail();
        let doc = match &attribute.loss {
            None if keeps_zeros && !attribute.is_instance => {
                format!("{}\n\nThe brackets around its size keep zero bytes in the text.", attribute.doc)
            }
            Some(loss) => format!("{}\n\nNot taken apart: {}.", attribute.doc, loss.reason),
            None => attribute.doc.clone(),
        };
        let doc = Some(self.emitter.prose(&doc)).filter(|doc| is_whole && !doc.is_empty());
        let keys = Map::new().with_some("when", when).with_some("until", until).with_some("doc", doc);
        if is_whole && attribute.is_instance {
            self.link(member, attribute, storage, count, is_list, keys)
        } else {
            self.row(member, storage, count, is_list, keys);
            Ok(())
        }
    }

    /// Carries `valid` over, as the values that a field allows or else as a refusal.
    fn validity(&mut self, index: usize, attribute: &Attribute, storage: &mut Storage, when: Option<&Value>) {
        let translator = self.translator;
        let member = &self.record.members[index];
        let Some(valid) = &attribute.valid else { return };
        let is_row = member.layer != Layer::Whole || !attribute.is_instance;
        if let (Valid::OneOf(values), Kind::Number { class: 'u' | 'i', .. }, true) = (valid, &attribute.kind, is_row)
            && let Some(allowed) = values
                .iter()
                .map(|it| translator.literal(attribute.owner, it, Some(attribute)))
                .collect::<Option<Vec<_>>>()
        {
            storage.keys.push("allowed", allowed);
            storage.keys.push("required", true);
            return;
        }
        let holds = translator.read(&Value::this(self.id), index, &self.scope()).and_then(|own| match valid {
            Valid::OneOf(values) => Ok(own.among(&translator.values(&Vec::from_iter(values), &self.scope())?)),
            Valid::Holds(test) => translator.value(test, &Scope { current: Some(own), ..self.scope() }),
        });
        let part = Part::Check(member.attribute);
        match holds.map(|holds| holds.prefixed("!", Ty::Bool)) {
            Ok(fails) => {
                let fails = when.map_or(fails.clone(), |when| when.binary("&&", &fails, Ty::Bool));
                let value =
                    Map::new().with("when", fails).with("says", format!("`{}` is not valid", attribute.id)).row();
                self.refusals.push(Entry { part, name: String::new(), value });
            }
            Err(reason) => self.failures.push((part, reason)),
        }
    }

    fn link(
        &mut self,
        member: &Member,
        attribute: &Attribute,
        storage: Storage,
        count: Option<Value>,
        is_list: bool,
        keys: Map,
    ) -> Carried<()> {
        let translator = self.translator;
        let scope = self.scope();
        let Some(pos) = &attribute.pos else {
            // A record with no `seq` has no bytes, so it may as well be inline. Its own instances say where its data is.
            let is_empty = attribute.kind.user_type().is_some_and(|ty| translator.spec.types[ty].seq.is_empty());
            if !is_empty || attribute.is_bounded() || attribute.io.is_some() {
                return Err("an instance with no `pos` has no fixed place".into());
            }
            let link = Map::new().with("of", storage.of).with_some("count", count);
            self.add_link(member, [link, storage.keys, keys]);
            return Ok(());
        };
        let at = translator.value(pos, &Scope { reader: Some(member.attribute), ..self.scope() })?;
        let (owner, stream) = translator.stream(&translator.io(attribute, &scope)?)?;
        let from = match stream {
            Stream::File => None,
            Stream::Own if owner.text.is_empty() => Some("record".into()),
            Stream::Own | Stream::Outer => Some(Yaml::from(translator.stream_start(&owner)?)),
        };
        // Behind an offset, `rest` runs to the end of the file.
        let size: Option<Yaml> = match storage.extent {
            Extent::Bytes(size) => Some(size.into()),
            Extent::Rest if stream == Stream::File => Some("rest".into()),
            Extent::Rest => Some(translator.stream_size(&owner)?.binary("-", &at, Ty::Int).into()),
            _ if stream != Stream::File && translator.spec.reaches(attribute, |seq| seq, runs_to_end) => {
                return Err("it runs to the end of a stream that its offset leaves".into());
            }
            Extent::Natural(_) | Extent::Bits(_) | Extent::Varies => None,
        };
        let is_single = storage.is_record && !is_list && size.is_some();
        let link = Map::new()
            .with("at", self.quantity(member, "offset", at))
            .with_some("from", from)
            .with_some("of", Some(storage.of).filter(|of| of != "union"))
            .with_some("count", count)
            .with_some("size", size)
            .with_some("single", is_single.then_some(true))
            .with("section", SECTION);
        self.add_link(member, [link, storage.keys, keys]);
        Ok(())
    }

    fn add_link(&mut self, member: &Member, [place, content, keys]: [Map; 3]) {
        let value = joined([self.emitter.rated(place, self.ty), content, keys]);
        self.links.push(Entry { part: Part::Attribute(member.attribute), name: member.name.clone(), value });
    }

    fn row(&mut self, member: &Member, storage: Storage, count: Option<Value>, is_list: bool, keys: Map) {
        let Storage { of, extent, keys: own_keys, .. } = storage;
        let has = |key: &str| keys.0.iter().chain(&own_keys.0).any(|(name, _)| name == key);
        let small = |value: &Value, unit: u64| {
            let bytes = u64::try_from(value.as_int()?).ok()?.checked_mul(unit)?;
            Some(bytes).filter(|bytes| (1..=LARGEST_FIELD).contains(bytes))
        };
        // In parentheses a number is an expression, and its row no field. Text in a field ends at its first zero.
        let expression =
            |value: &Value| if value.as_int().is_some() { format!("({})", value.text) } else { value.text.clone() };
        let may_be_field = (of != "text" || has("pad_with") || has("terminator")) && !has("codec");
        let fixed = match (&extent, &count) {
            (Extent::Natural(bytes), Some(count)) => small(count, *bytes),
            (Extent::Natural(bytes), None) if !is_list => Some(*bytes),
            (Extent::Bytes(size), _) if may_be_field => small(size, 1),
            _ => None,
        };
        let size: Yaml = match (&extent, fixed) {
            (_, Some(bytes)) => bytes.into(),
            (Extent::Bits(len), _) => bits(*len).into(),
            (Extent::Bytes(size), _) => expression(size).into(),
            (Extent::Rest, _) => "rest".into(),
            (Extent::Natural(_) | Extent::Varies, _) => "varies".into(),
        };
        let ty = match &count {
            Some(count) if fixed.is_none() && matches!(extent, Extent::Natural(_)) || count.as_int() == Some(0) => {
                format!("{of}[{}]", expression(count))
            }
            Some(count) => format!("{of}[{}]", count.text),
            None if is_list => format!("{of}[]"),
            None => of,
        };
        if !matches!(extent, Extent::Bits(_)) {
            self.close_byte(UNUSED_BITS);
        }
        let columns = self.columns(size, &ty, &member.name);
        let mut advance = fixed;
        if let Extent::Bits(len) = extent {
            let taken = self.open_byte.take().map_or(0, |(taken, _)| taken) + len;
            let shared = own_keys.0.iter().chain(&keys.0).filter(|(key, _)| key == "when" || key == "byte_order");
            self.open_byte = (!taken.is_multiple_of(8)).then(|| (taken % 8, Map(shared.cloned().collect())));
            advance = Some(taken / 8);
        }
        self.offset =
            self.offset.zip(advance).filter(|_| !has("when") && !has("width")).map(|(offset, size)| offset + size);
        let value = joined([columns, own_keys, keys]);
        self.fields.push(Entry { part: Part::Attribute(member.attribute), name: String::new(), value });
    }

    fn columns(&self, size: Yaml, ty: &str, name: &str) -> Map {
        let offset = self.offset.filter(|_| self.open_byte.is_none()).map_or("next".into(), Yaml::Hex);
        self.emitter
            .rated(Map::new().with("offset", offset).with("size", size).with("type", ty).with("field", name), self.ty)
    }

    /// Adds a field for the bits that are left of the current byte.
    fn close_byte(&mut self, name: &str) {
        let Some((taken, keys)) = self.open_byte.clone() else { return };
        let name = self.names.take_with(&[name], &[]);
        let value = joined([self.columns(bits(8 - taken).into(), "u8", &name), keys]);
        self.fields.push(Entry { part: self.last_part(), name, value });
        self.open_byte = None;
        self.offset = self.offset.map(|offset| offset + 1);
    }

    fn last_part(&self) -> Part {
        self.fields.last().map_or(Part::Type(self.record.variant.ty), |entry| entry.part)
    }

    /// The attribute from which on the `seq` is not taken apart.
    fn cut(&self) -> Option<&'s Attribute> {
        let attributes = &self.translator.spec.attributes;
        self.ty.seq.iter().map(|id| &attributes[*id]).find(|attribute| attribute.is_left_out())
    }

    /// Adds a row for the bytes that a record with a size leaves over.
    fn slack(&mut self) {
        let cut = self.cut();
        if self.record.variant.has_slack || self.id == ROOT && cut.is_some() {
            let doc = cut.map(|attribute| format!("`{}` and what follows it, not taken apart.", attribute.id));
            let value = self.columns("rest".into(), "bytes", &self.record.extra.slack).with_some("doc", doc).row();
            self.fields.push(Entry { part: self.last_part(), name: String::new(), value });
        }
    }
}

fn bits(len: u64) -> String {
    if len == 1 { "1 bit".into() } else { format!("{len} bits") }
}

/// The keys of several mappings as one row, or as a block if there are cases among them.
fn joined<const N: usize>(maps: [Map; N]) -> Yaml {
    let all = Map(maps.into_iter().flat_map(|map| map.0).collect());
    if all.0.iter().any(|(key, _)| key == "cases") { all.into() } else { all.row() }
}
