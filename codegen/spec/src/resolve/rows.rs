//! The rows of a table. Most are fields. One whose size varies, or that holds text or records, stands for a link.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::declare::{DeclaredLink, Row, Written};
use super::literal::Stored;
use super::words::{self, snake_case};
use super::{Resolver, given, optional};
use crate::raw::{self, Text, Value};
use crate::{Code, Coding, EnumId, FieldType, Origin, Varint, syntax};

/// Where the next row starts.
struct Cursor<'a> {
    /// Its offset, while that is the same in every file.
    offset: Option<u64>,
    /// The link that it is stored behind, and the key that says so.
    after: Option<(String, Origin)>,
    /// The bits of the current byte that bit fields have taken, and the last of those fields.
    open_bits: Option<(u8, &'a raw::Field, Origin)>,
}

impl<'a> Resolver<'a> {
    /// The fields of a record, and the links that its rows stand for.
    pub(super) fn rows(&self, record: &Origin, raw: &'a raw::Record) -> (Vec<Row<'a>>, Vec<DeclaredLink<'a>>) {
        let own_order =
            optional(record, "bit_order", &raw.bit_order, |word, at| self.word(&words::BIT_ORDERS, word, at));
        let mut cursor = Cursor { offset: Some(0), after: None, open_bits: None };
        let mut names = Names::new(raw);
        let mut rows = Vec::new();
        let mut links = Vec::new();
        for (index, field) in raw.fields.iter().enumerate() {
            let at = self.report.locate(&record.key("fields").key(index));
            let expected = cursor.offset;
            let offset = self.offset(field, &at, &mut cursor);
            let name = names.take(field, offset);
            let bits = bit_count(&field.size);
            if bits.is_none() || cursor.open_bits.is_some() && offset.is_some() && offset != expected {
                self.close_byte(&mut cursor);
            }
            let Some(link) = self.link_of(field, &at, raw) else {
                let (stored, coding) =
                    self.storage(field, &at, bits, own_order.or(self.high_first), &mut cursor).unzip();
                let coding = coding.unwrap_or(Coding::Whole);
                let is_fixed = field.when.is_none() && field.width.is_none() && !matches!(coding, Coding::Varint(_));
                cursor.offset = offset.zip(stored).filter(|_| is_fixed).map(|(offset, stored)| offset + stored.size);
                let written = Written::Field(field);
                rows.push(Row { name, at, offset, after: cursor.after.clone(), coding, stored, written });
                continue;
            };
            // Padding needs no fixed room unless a fixed offset follows, and without one the end of a file may cut it short.
            let needs_room = link.of.as_deref() != Some("padding")
                || raw.fields.get(index + 1).is_some_and(|next| syntax::integer(&next.offset).is_some());
            if syntax::integer(&field.size).is_some() && needs_room {
                let size = self.extent(&field.size, &at.key("size"));
                cursor.offset = offset.zip(size).filter(|_| field.when.is_none()).map(|(offset, size)| offset + size);
                let stored = size.map(|size| Stored { ty: FieldType::Bytes, size, names: None });
                let written = Written::Link(field, links.len());
                let after = cursor.after.clone();
                rows.push(Row {
                    name: name.clone(),
                    at: at.clone(),
                    offset,
                    after,
                    coding: Coding::Whole,
                    stored,
                    written,
                });
            } else {
                if offset.is_some() && offset != expected && raw.size.is_none() {
                    let message = "a row of varying size must start where the one before it ends";
                    self.report.error(Code::Overlap, &at.key("offset"), message, "write `offset: next`");
                }
                cursor.offset = None;
                cursor.after = Some((name.clone(), at.key("offset")));
            }
            let row = Some(field.field.trim().to_owned());
            links.push(DeclaredLink { name, at, raw: link, element: OnceCell::new(), row, field: None });
        }
        self.close_byte(&mut cursor);
        (rows, links)
    }

    /// A row's offset, if that is the same in every file.
    fn offset(&self, field: &raw::Field, at: &Origin, cursor: &mut Cursor) -> Option<u64> {
        let text = field.offset.trim();
        if text.eq_ignore_ascii_case("next") {
            return cursor.offset.filter(|_| cursor.after.is_none());
        }
        let link = text.strip_prefix("end(").and_then(|rest| rest.strip_suffix(')'));
        cursor.after = link.map(|link| (link.to_owned(), at.key("offset")));
        if link.is_some() { None } else { self.extent(&field.offset, &at.key("offset")) }
    }

    /// Reports bit fields that end inside a byte.
    fn close_byte(&self, cursor: &mut Cursor) {
        if let Some((taken, _, at)) = cursor.open_bits.take() {
            let help = format!("add a row of `{} bits` for the rest of the byte", 8 - taken);
            self.report.error(Code::Hole, &at.key("size"), "the bit fields end inside a byte here", help);
        }
    }

    /// What a field stores, and how.
    fn storage(
        &self,
        field: &'a raw::Field,
        at: &Origin,
        bits: Option<u8>,
        high_first: Option<bool>,
        cursor: &mut Cursor<'a>,
    ) -> Option<(Stored, Coding)> {
        let unless = "only for a row of text, of records, or of a size that varies";
        self.forbid(
            at,
            given!(field; encoding, terminator, terminator_is, pad_with, until, cases, on, codec, xor, decoded_size, named_by),
            unless,
        );
        self.forbid(at, &[("with", !field.with.is_empty())], unless);
        let coded = words::coded_type(&field.r#type);
        let (size, coding) = match (bits, coded.map(|(_, coding)| coding)) {
            (Some(len), None) => {
                let skip = self.take_bits(field, at, len, cursor);
                (Some(u64::from(skip + len) / 8), Coding::Bits { skip, len, high_first })
            }
            (None, Some(coding @ Coding::Varint(_))) if is_word(&field.size, "varies") => {
                (Some(Varint::LONGEST as u64), coding)
            }
            (_, coding) => (self.extent(&field.size, &at.key("size")), coding.unwrap_or(Coding::Whole)),
        };
        self.forbid(
            at,
            &[("width", field.width.is_some() && coding != Coding::Whole)],
            "not for a bit field, a 24-bit integer or a varint",
        );
        let ty = coded.map(|(ty, _)| FieldType::Scalar(ty)).or_else(|| self.field_type(&field.r#type, &at.key("type")));
        let names = optional(at, "enum", &field.r#enum, |name, at| {
            self.position(&self.enums, "entry of `enums` or `bits` called", name, at)
        });
        let stored = Stored { ty: ty?, size: size?, names: names.map(EnumId) };
        (names.is_some() == field.r#enum.is_some()).then_some((stored, coding))
    }

    /// Moves the cursor over a bit field, and gives the bits of its first byte that come before it.
    fn take_bits(&self, field: &'a raw::Field, at: &Origin, len: u8, cursor: &mut Cursor<'a>) -> u8 {
        let open = cursor.open_bits.take();
        if open
            .as_ref()
            .is_some_and(|(_, before, _)| (&before.when, &before.byte_order) != (&field.when, &field.byte_order))
        {
            let message = "this shares a byte with a field that has another `when` or `byte_order`";
            self.report.error(
                Code::Overlap,
                at,
                message,
                "give all fields of one byte the same `when` and `byte_order`",
            );
        }
        let skip = open.map_or(0, |(taken, ..)| taken);
        cursor.open_bits = Some(((skip + len) % 8, field, at.clone())).filter(|(taken, ..)| *taken > 0);
        skip
    }

    /// The link that a row stands for, unless it is a field.
    fn link_of(&self, field: &'a raw::Field, at: &Origin, record: &raw::Record) -> Option<&'a raw::Link> {
        let written = field.r#type.trim();
        let (element, count) = match written.strip_suffix(']').and_then(|list| list.rsplit_once('[')) {
            Some((element, count)) if words::field_type(written).is_none() => (element.trim(), Some(count.trim())),
            _ => (written, None),
        };
        let is_fixed = syntax::integer(&field.size).is_some();
        let is_record = self.record_names.contains(&snake_case(element));
        let is_number = words::field_type(element).is_some() || words::coded_type(element).is_some();
        let is_raw = ["bytes", "char"].iter().any(|word| is_word(element, word));
        let has_expression = !is_fixed && bit_count(&field.size).is_none();
        let has_tail = field.terminator.is_some() || field.pad_with.is_some();
        let is_link = is_record
            || ["text", "padding", "union"].iter().any(|word| is_word(element, word))
            || is_number && count.is_some_and(|count| syntax::integer(count) != Some(0))
            || is_raw && (has_expression || field.xor.is_some() || has_tail);
        if !is_link {
            return None;
        }
        let unless = "only for a field of a fixed size that holds numbers or bytes";
        self.forbid(
            at,
            given!(field; value, allowed, required, default, r#enum, checked_when, pins, pinned_size),
            unless,
        );
        let is_text = is_word(element, "text") || is_word(element, "char");
        let is_union = is_word(element, "union");
        let count = count.filter(|count| !count.is_empty());
        // A fixed size is the room of the row's field, which a list or a record has to fill.
        let has_other_end = count.is_some() || field.until.is_some();
        let is_one_record = is_record && !written.ends_with(']');
        let has_size = !is_word(&field.size, "varies") && !(is_fixed && (has_other_end || is_one_record && !has_tail));
        if written.ends_with(']') {
            self.forbid(at, given!(field; terminator, pad_with), "not for a list; end that with `until`");
        }
        if written.ends_with("[]") && !has_size && !has_other_end {
            self.report.error(
                Code::BadLink,
                &at.key("type"),
                "nothing says where this list ends",
                "give it a count, a `size` or `until`",
            );
        }
        let zero = (is_text && is_fixed && has_size && !has_tail).then_some(Value::Int(0));
        let link = raw::Link {
            of: (!is_union).then(|| Text(if is_text { "text".into() } else { element.to_lowercase() })),
            count: count.map(|count| with_names(count, record)),
            size: has_size.then(|| with_names(&field.size, record)),
            single: (is_one_record && has_size).then_some(true),
            pad_with: field.pad_with.clone().or(zero),
            terminator: field.terminator.clone(),
            terminator_is: field.terminator_is.clone(),
            until: field.until.clone(),
            with: field.with.clone(),
            cases: field.cases.clone().or(is_union.then(raw::Map::new)),
            on: field.on.clone(),
            width: field.width.clone(),
            encoding: field.encoding.clone(),
            byte_order: field.byte_order.clone(),
            index: field.index.clone(),
            none: field.none.clone(),
            codec: field.codec.clone(),
            xor: field.xor.clone(),
            computed: field.computed.clone().map(raw::Either::Short),
            decoded_size: field.decoded_size.clone(),
            holds: field.holds.clone(),
            named_by: field.named_by.clone(),
            when: field.when.clone(),
            doc: field.doc.clone(),
            confidence: self.needed(at, "confidence", &field.confidence).cloned(),
            games: field.games.clone(),
            source: field.source.clone(),
            ..raw::Link::default()
        };
        Some(field.link.get_or_init(|| link))
    }
}

/// Gives each row its name. Constants may share a label, and then get their offset after it.
struct Names {
    uses: HashMap<String, usize>,
    suffixed: HashMap<String, usize>,
}

impl Names {
    fn new(record: &raw::Record) -> Self {
        let mut uses = HashMap::new();
        record.fields.iter().for_each(|field| *uses.entry(snake_case(&field.field)).or_default() += 1);
        Self { uses, suffixed: HashMap::new() }
    }

    fn take(&mut self, field: &raw::Field, offset: Option<u64>) -> String {
        let name = snake_case(&field.field);
        if self.uses[&name] == 1 || field.value.is_none() && !is_word(&field.r#type, "padding") {
            return name;
        }
        let name = offset.map_or(name.clone(), |offset| format!("{name}_{offset:02x}"));
        let count = self.suffixed.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 || offset.is_none() { format!("{name}_{count}") } else { name }
    }
}

fn is_word(text: &str, word: &str) -> bool {
    text.trim().eq_ignore_ascii_case(word)
}

/// The number in a size such as `3 bits`.
fn bit_count(size: &str) -> Option<u8> {
    let size = size.trim().to_ascii_lowercase();
    let count = syntax::integer(size.strip_suffix("bits").or(size.strip_suffix("bit"))?)?;
    u8::try_from(count).ok().filter(|count| (1..=64).contains(count))
}

/// An expression in which rows may go by their labels, such as `name length`, with their names in place of those.
fn with_names(expression: &str, record: &raw::Record) -> Text {
    let labels = record.fields.iter().map(|field| field.field.trim());
    let needs_names = expression.contains(|character: char| character == ' ' || character.is_uppercase());
    let mut used = Vec::from_iter(labels.take_while(|_| needs_names).filter(|label| expression.contains(label)));
    used.sort_by_key(|label| std::cmp::Reverse(label.len()));
    let is_part_of_word = |character: char| character.is_alphanumeric() || character == '_';
    let rename = |text: String, label: &str| {
        let mut renamed = text.clone();
        for (start, _) in text.rmatch_indices(label).filter(|_| !label.is_empty()) {
            let end = start + label.len();
            if !text[..start].ends_with(is_part_of_word) && !text[end..].starts_with(is_part_of_word) {
                renamed.replace_range(start..end, &snake_case(label));
            }
        }
        renamed
    };
    Text(used.into_iter().fold(expression.to_owned(), rename))
}
