//! How one element of an attribute is stored, in the words of a schema.

use super::Carried;
use super::names::Names;
use super::rewrite::Running;
use super::shape::{Layer, Member, RecordId, Stream};
use super::spec::*;
use super::syntax::Ast;
use super::translate::{Scope, Translator};
use super::value::{Ty, Value};
use crate::yaml::{Map, Yaml};

/// Why repeated bits are not carried over.
pub(super) const NO_LIST_OF_BITS: &str = "layoutc has no list of bit fields";

/// What a row or a link says of one element.
pub(super) struct Storage {
    /// Its type.
    pub of: String,
    pub extent: Extent,
    pub is_record: bool,
    /// Its other keys.
    pub keys: Map,
}

pub(super) enum Extent {
    /// The bytes that its type has.
    Natural(u64),
    Bits(u64),
    Bytes(Value),
    Rest,
    Varies,
}

/// The cases of a switch that hold the same.
pub(super) struct Case<'s> {
    pub name: String,
    /// The position of the first of them.
    pub first: usize,
    pub kind: &'s Kind,
    /// The default case has none.
    pub labels: Vec<&'s Ast>,
}

/// `i` for a switch whose first case is a signed integer, and otherwise `u`.
pub(super) fn integer_class(switch: &Kind) -> char {
    if matches!(switch.alternatives()[..], [Kind::Number { class: 'i', .. }, ..]) { 'i' } else { 'u' }
}

/// The bytes of each case of a switch that only picks the width of an integer.
pub(super) fn widths(attribute: &Attribute, member: &Member) -> Option<Vec<u64>> {
    let is_row = member.layer != Layer::Whole || !attribute.is_instance;
    let width = |kind: &Kind| match kind {
        Kind::Number { class, bytes, is_big: None } if *class == integer_class(&attribute.kind) => Some(*bytes),
        _ => None,
    };
    let is_switch = matches!(&attribute.kind, Kind::Switch(_, cases) if !cases.is_empty());
    let may_be_field = is_switch && is_row && attribute.size.is_none() && !attribute.has(Remedy::Union);
    attribute.kind.alternatives().into_iter().map(width).collect::<Option<_>>().filter(|_| may_be_field)
}

/// The type of the field that holds a number or some bits.
pub(super) fn scalar(kind: &Kind) -> Option<(char, u64)> {
    match *kind {
        Kind::Number { class, bytes, .. } => Some((class, 8 * bytes)),
        Kind::Bits { len, .. } => Some(('u', len.next_power_of_two().max(8))),
        _ => None,
    }
}

pub(super) fn byte_order(is_big: bool) -> &'static str {
    if is_big { "big" } else { "little" }
}

/// A schema's name for an encoding, and the byte order that goes with it.
fn encoding(attribute: &Attribute) -> Carried<(&'static str, Option<bool>)> {
    encoding_named(attribute.encoding.as_deref().ok_or("its text has no `encoding`")?)
}

pub(super) fn encoding_named(name: &str) -> Carried<(&'static str, Option<bool>)> {
    Ok(match name.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "ascii" | "usascii" | "iso88591" | "latin1" => ("latin1", None),
        "utf8" => ("utf8", None),
        "cp437" | "ibm437" => ("cp437", None),
        "sjis" | "shiftjis" => ("shift_jis", None),
        "utf16le" => ("utf16", Some(false)),
        "utf16be" => ("utf16", Some(true)),
        _ => return Err(format!("a schema has no encoding {name}")),
    })
}

impl<'s> Translator<'s> {
    /// `is_big` is the byte order of the record, if that is the same in every file.
    pub fn storage(&self, record: RecordId, index: usize, scope: &Scope, is_big: Option<bool>) -> Carried<Storage> {
        let member = &self.records[record].members[index];
        let attribute = &self.spec.attributes[member.attribute];
        if let Some(size) = self.padding(record, index) {
            let of = if size.as_int().is_some() { "bytes" } else { "padding" }.into();
            return Ok(Storage { of, extent: Extent::Bytes(size), is_record: false, keys: Map::new() });
        }
        let extent = match &attribute.size {
            _ if member.layer == Layer::Content => Extent::Varies,
            _ if member.wrapper.is_some_and(|id| self.records[id].members[0].layer == Layer::Element) => Extent::Varies,
            Some(Size::Bytes(size)) => Extent::Bytes(self.value(size, scope)?),
            Some(Size::ToEnd) => Extent::Rest,
            None => Extent::Varies,
        };
        let mut storage = Storage { of: "bytes".into(), extent, is_record: false, keys: Map::new() };
        if let Some(wrapper) = member.wrapper {
            return Ok(Storage { of: self.records[wrapper].name.clone(), is_record: true, ..storage });
        }
        if attribute.has_tail() && !matches!(attribute.kind, Kind::Bytes | Kind::Text(_) | Kind::User(..)) {
            return Err("only text, bytes and one record have a terminator or padding".into());
        }
        if let Some(process) = &attribute.process {
            storage.keys = self.codec(attribute, process, scope)?;
        }
        let mut own_order = None;
        match &attribute.kind {
            Kind::Bytes => bytes(attribute, &mut storage),
            Kind::Text(_) => own_order = text(attribute, member, &mut storage)?,
            Kind::Number { .. } | Kind::Bits { .. } if attribute.size.is_some() => {
                return Err("a number has no `size` of its own".into());
            }
            Kind::Number { class, bytes, is_big } => {
                storage.of = format!("{class}{}", 8 * bytes);
                storage.extent = Extent::Natural(*bytes);
                own_order = is_big.filter(|_| *bytes > 1);
            }
            Kind::Bits { len, .. } if member.layer != Layer::Whole && !attribute.is_instance && len % 8 != 0 => {
                return Err(format!("{NO_LIST_OF_BITS}, and no such condition on part of a byte"));
            }
            Kind::Bits { len, .. } if attribute.repeat.is_some() && len % 8 != 0 => {
                return Err(NO_LIST_OF_BITS.into());
            }
            kind @ Kind::Bits { len, is_low_first } => {
                let (_, bits) = scalar(kind).expect("bits are a number");
                storage.of = if *len == 1 && attribute.names.is_none() { "bool".into() } else { format!("u{bits}") };
                storage.extent = Extent::Bits(*len);
                // A schema counts bits from the highest in big-endian data.
                own_order = Some(!is_low_first);
            }
            Kind::User(..) => {
                let target = member.targets[0].expect("a type has a record");
                storage.of = self.records[target].name.clone();
                storage.is_record = true;
                tail(attribute, &mut storage.keys);
                storage.keys = storage.keys.with_filled("with", self.arguments(member, 0, scope)?.row());
            }
            Kind::Switch(on, cases) => match widths(attribute, member) {
                Some(widths) => self.width(&self.value(on, scope)?, cases, &widths, scope, &mut storage)?,
                None => own_order = self.union(member, on, scope, &mut storage)?,
            },
            Kind::Opaque(name) => return Err(opaque(name)),
            Kind::Value(_) | Kind::Param(_) => unreachable!("these are not stored"),
        }
        if let Some(own) = own_order.filter(|own| Some(*own) != is_big) {
            storage.keys.push("byte_order", byte_order(own));
        }
        if let Some(names) = attribute.names {
            let ty = scalar(&attribute.kind).filter(|(class, _)| *class != 'f');
            storage.keys.push("enum", self.enums.name(names, ty.ok_or("only an integer of one type has an `enum`")?));
        }
        Ok(storage)
    }

    fn codec(&self, attribute: &Attribute, process: &str, scope: &Scope) -> Carried<Map> {
        let keys = match Ast::parse(process) {
            Ok(name) if name.is_name("zlib") => Map::new().with("codec", "zlib"),
            Ok(Ast::Call(name, key)) if name.is_name("xor") && key.len() == 1 => {
                let key = match key[0].as_bytes() {
                    Some(bytes) => hex_list(&bytes),
                    None => self.value(&key[0], scope)?.into(),
                };
                Map::new().with("codec", "stored").with("xor", key)
            }
            _ => return Err(format!("a schema has no codec for `{process}`")),
        };
        if attribute.kind == Kind::Bytes {
            Ok(keys)
        } else {
            Err("a schema reads no record or text through a codec".into())
        }
    }

    /// The `with` of a case of a member.
    fn arguments(&self, member: &Member, case: usize, scope: &Scope) -> Carried<Map> {
        let attribute = &self.spec.attributes[member.attribute];
        let kind = attribute.kind.alternatives()[case];
        let mut with = Map::new();
        let Some(target) = member.targets[case].map(|id| &self.records[id]) else { return Ok(with) };
        for param in &target.members {
            let is_passed = Ty::of_param(&self.spec.attributes[param.attribute]).is_some();
            if is_passed && !target.variant.positions.contains(&param.attribute) {
                let scope = Scope { reader: Some(param.attribute), ..scope.clone() };
                let argument = self.argument(kind, param.attribute)?;
                let running = target.variant.running.and_then(|_| Running::of(argument, attribute));
                with.push(&param.name, self.value(running.map_or(argument, |running| running.first), &scope)?);
            }
        }
        let [has_start, has_size] = self.stream_parameters(target);
        if has_start {
            with.push(&target.extra.stream_start, self.stream_start(&self.io(attribute, scope)?)?);
        }
        if has_size {
            let size = match (&attribute.size, &attribute.pos) {
                _ if attribute.has_tail() => return Err("it asks for the size of a stream that is trimmed".into()),
                (Some(Size::Bytes(size)), _) => self.value(size, scope)?,
                (Some(Size::ToEnd), pos) => {
                    let start =
                        pos.as_ref().map_or_else(|| self.stream_position(scope), |pos| self.value(pos, scope))?;
                    self.stream_size(&self.io(attribute, scope)?)?.binary("-", &start, Ty::Natural)
                }
                (None, _) => self.stream_size(&self.io(attribute, scope)?)?,
            };
            with.push(&target.extra.stream_size, size);
        }
        Ok(with)
    }

    /// Whether a record is told the start, and the size, of its stream.
    pub fn stream_parameters(&self, record: &super::shape::Record) -> [bool; 2] {
        let needs = |need| record.wraps.is_none() && self.spec.types[record.variant.ty].needs.contains(&need);
        let stream = record.variant.stream.unwrap_or(Stream::File);
        [needs(Need::StreamStart) && stream == Stream::Outer, needs(Need::StreamSize) && stream != Stream::File]
    }

    /// The record in whose stream an attribute is.
    pub fn io(&self, attribute: &Attribute, scope: &Scope) -> Carried<Value> {
        let Some(io) = &attribute.io else { return Ok(scope.record.clone()) };
        Some(self.value(io, scope)?).filter(|io| matches!(io.ty, Ty::Stream(_))).ok_or("its `io` is no stream".into())
    }

    fn width(
        &self,
        on: &Value,
        cases: &[(Option<Ast>, Kind)],
        widths: &[u64],
        scope: &Scope,
        storage: &mut Storage,
    ) -> Carried<()> {
        let bits = |bytes: u64| Value::int((8 * bytes).into());
        let mut width = bits(widths[widths.len() - 1]);
        for ((label, _), bytes) in cases.iter().zip(widths).rev().skip(1) {
            let label = self.value(label.as_ref().ok_or("it has two default cases")?, scope)?;
            width = on.among(&[label]).choose(&bits(*bytes), &width);
        }
        let widest = widths.iter().copied().max().unwrap_or(1);
        storage.of = format!("{}{}", integer_class(&cases[0].1), 8 * widest);
        storage.extent = Extent::Natural(widest);
        storage.keys.push("width", width);
        Ok(())
    }

    /// Whether the subject of a switch is one of its labels, if it has no default case.
    pub fn has_case(&self, kind: &Kind, scope: &Scope) -> Carried<Option<Value>> {
        let Kind::Switch(on, cases) = kind else { return Ok(None) };
        let Some(labels) = cases.iter().map(|(label, _)| label.as_ref()).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        Ok(Some(self.value(on, scope)?.among(&self.values(&labels, scope)?)))
    }

    pub fn values(&self, asts: &[&Ast], scope: &Scope) -> Carried<Vec<Value>> {
        asts.iter().map(|ast| self.value(ast, scope)).collect()
    }

    pub fn cases(&self, member: &Member) -> Vec<Case<'s>> {
        let Kind::Switch(_, cases) = &self.spec.attributes[member.attribute].kind else { return Vec::new() };
        let mut names = Names::reserving(["other", "unmatched"]);
        let mut groups = Vec::<Case>::new();
        for (index, (label, kind)) in cases.iter().enumerate() {
            let is_same = |case: &&mut Case| case.kind == kind && member.targets[case.first] == member.targets[index];
            if let (Some(label), Some(case)) = (label, groups.iter_mut().find(is_same)) {
                case.labels.push(label);
                continue;
            }
            let name = match (kind.user_type(), scalar(kind)) {
                (Some(ty), _) => self.spec.types[ty].name.clone(),
                (_, Some((class, bits))) => format!("{class}{bits}"),
                _ => "text".into(),
            };
            groups.push(Case { name: names.take(&name), first: index, kind, labels: label.iter().collect() });
        }
        groups
    }

    /// Gives `storage` its cases, and returns the byte order that they ask for.
    fn union(&self, member: &Member, on: &Ast, scope: &Scope, storage: &mut Storage) -> Carried<Option<bool>> {
        let attribute = &self.spec.attributes[member.attribute];
        let on = self.value(on, scope)?;
        let groups = self.cases(member);
        let all_labels = self.values(&Vec::from_iter(groups.iter().flat_map(|case| case.labels.clone())), scope)?;
        let is_sized = !matches!(storage.extent, Extent::Varies);
        let mut orders = Vec::new();
        let mut cases = Map::new();
        let mut uses_on = false;
        for case in &groups {
            let labels = self.values(&case.labels, scope)?;
            let written = case.labels.iter().map(|label| self.label(attribute, label)).collect::<Option<Vec<_>>>();
            let row = match written {
                // A sized union goes on to the next case if one does not fit, which must not be the default.
                _ if labels.is_empty() && is_sized && !all_labels.is_empty() => {
                    Map::new().with("when", on.among(&all_labels).prefixed("!", Ty::Bool))
                }
                _ if labels.is_empty() => Map::new(),
                Some(mut written) => {
                    uses_on = true;
                    Map::new().with("is", if written.len() == 1 { written.remove(0) } else { Yaml::List(written) })
                }
                None => Map::new().with("when", on.among(&labels)),
            };
            let row = match (case.kind, member.targets[case.first]) {
                (_, Some(target)) => {
                    orders.push(None);
                    let with = self.arguments(member, case.first, scope)?;
                    row.with("of", &self.records[target].name).with_filled("with", with.row())
                }
                (Kind::Number { class, bytes, is_big }, _) if attribute.size.is_none() => {
                    orders.extend((*bytes > 1).then_some(*is_big));
                    row.with("of", format!("{class}{}", 8 * bytes))
                }
                (Kind::Text(is_terminated), _) if *is_terminated != attribute.size.is_some() => {
                    let (encoding, is_big) = encoding(attribute)?;
                    orders.extend(is_big.map(Some));
                    let size = (member.layer == Layer::Content).then_some("rest");
                    row.with("of", "text").with("encoding", encoding).with_some("size", size)
                }
                (Kind::Opaque(name), _) => return Err(opaque(name)),
                _ => return Err("a union has no case for bits, or for a number or `strz` within a size".into()),
            };
            cases.push(&case.name, row.row());
        }
        if !is_sized && groups.iter().all(|case| !case.labels.is_empty()) {
            let size = if member.layer == Layer::Content { Yaml::from("rest") } else { 0.into() };
            cases.push("unmatched", Map::new().with("of", "bytes").with("size", size).row());
        }
        if orders.iter().any(|order| *order != orders[0]) {
            return Err("the cases of a union have one byte order".into());
        }
        storage.of = "union".into();
        storage.keys = Map::new().with_some("on", uses_on.then_some(on)).with("cases", cases);
        Ok(orders.first().copied().flatten())
    }

    /// The label of a case as the value of `is`, if it is written out.
    fn label(&self, attribute: &Attribute, label: &Ast) -> Option<Yaml> {
        let Kind::Switch(on, _) = &attribute.kind else { return None };
        // `is` takes the name of a value only if `on` is a field with that enum.
        let mut fields = self.spec.types[attribute.owner].seq.iter().map(|id| &self.spec.attributes[*id]);
        let field = fields.find(|field| on.is_name(&field.id));
        self.literal(attribute.owner, label, field)
    }

    /// A value that is written out, as one of `field`.
    pub fn literal(&self, owner: TypeId, value: &Ast, field: Option<&Attribute>) -> Option<Yaml> {
        match value {
            Ast::Int(value, true) => Some(Yaml::Hex(*value as u64)),
            Ast::Int(value, false) => Some(Yaml::Int(*value)),
            Ast::Bool(value) => Some((*value).into()),
            Ast::Text(text) => Some(text.into()),
            Ast::List(_) => Some(String::from_iter(value.as_bytes()?.into_iter().map(char::from)).into()),
            Ast::Path(path) => self.enums.value_of(self.spec, owner, path, field?).map(Yaml::from),
            _ => None,
        }
    }
}

pub(super) fn hex_list(bytes: &[u8]) -> Yaml {
    Yaml::List(bytes.iter().map(|byte| Yaml::Hex((*byte).into())).collect())
}

fn opaque(name: &str) -> String {
    format!("no file describes the type `{name}`")
}

/// Adds the keys for a terminator and for padding.
fn tail(attribute: &Attribute, keys: &mut Map) {
    if let Some(Terminator { byte, is_consumed, is_included, is_optional }) = attribute.terminator {
        keys.push("terminator", Yaml::Hex(byte.into()));
        let is_open = attribute.size.is_none();
        let words =
            [("included", is_included), ("unconsumed", is_open && !is_consumed), ("optional", is_open && is_optional)];
        match &Vec::from_iter(words.into_iter().filter(|(_, applies)| *applies).map(|(word, _)| Yaml::from(word)))[..] {
            [] => {}
            [only] => keys.push("terminator_is", only.clone()),
            several => keys.push("terminator_is", Yaml::List(several.to_vec())),
        }
    }
    if let Some(filler) = attribute.pad_right.filter(|_| attribute.size.is_some()) {
        keys.push("pad_with", Yaml::Hex(filler.into()));
    }
}

fn bytes(attribute: &Attribute, storage: &mut Storage) {
    tail(attribute, &mut storage.keys);
    if let Some(contents) = attribute.contents.as_ref().filter(|contents| !contents.is_empty()) {
        if contents.iter().all(|byte| byte.is_ascii_graphic() || *byte == b' ') {
            storage.of = "char".into();
            storage.keys.push("value", String::from_utf8_lossy(contents).into_owned());
        } else {
            storage.keys.push("value", hex_list(contents));
        }
        storage.keys.push("required", true);
    }
}

/// Whether text is a field of `char`, which holds bytes.
pub(super) fn is_char(attribute: &Attribute, member: &Member) -> bool {
    let is_row = member.layer != Layer::Whole || !attribute.is_instance;
    let is_short = attribute.fixed_size().is_some_and(|size| (1..=32).contains(&size));
    is_row && is_short && !attribute.has_tail() && matches!(encoding(attribute), Ok(("latin1", _)))
}

/// Describes text, and returns the byte order that its encoding asks for.
fn text(attribute: &Attribute, member: &Member, storage: &mut Storage) -> Carried<Option<bool>> {
    let (encoding, is_big) = encoding(attribute)?;
    if is_char(attribute, member) {
        storage.of = "char".into();
        return Ok(None);
    }
    storage.of = "text".into();
    match (attribute.terminator, attribute.pad_right) {
        (Some(_), _) if encoding == "utf16" && attribute.kind != Kind::Text(true) => {
            return Err("a terminator of UTF-16 text is a whole character".into());
        }
        (Some(Terminator { byte: 0, is_included: false, .. }), None | Some(0)) if attribute.fixed_size().is_some() => {
            storage.keys.push("pad_with", 0)
        }
        (Some(Terminator { byte: 0, is_consumed: true, is_included: false, is_optional: false }), _)
            if attribute.size.is_none() => {}
        // On its own, `pad_with: 0` would end the text at its first zero.
        (None, Some(0)) => {
            storage.keys.push("terminator", Yaml::List(Vec::new()));
            tail(attribute, &mut storage.keys);
        }
        _ => tail(attribute, &mut storage.keys),
    }
    if encoding != "utf8" {
        storage.keys.push("encoding", encoding);
    }
    Ok(is_big)
}

impl From<Value> for Yaml {
    fn from(value: Value) -> Self {
        match value.as_int() {
            Some(number) if value.text.starts_with("0x") => Self::Hex(number as u64),
            Some(number) => Self::Int(number),
            None => Self::Text(value.text),
        }
    }
}
