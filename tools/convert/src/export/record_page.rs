//! A record's page. Its table of fields is in the form that an import reads.
//!
//! Narrow columns are plain text, because sites break code in the middle of a word to make a table fit.

use layoutc_spec::prose::thousands;
use layoutc_spec::{BelongsTo, Coding, Element, FieldId, Formula, LinkId, Literal, Position, RecordId, Role, Shape};

use super::description::{self, Alternative};
use super::pages::{Page, record_path, section};
use super::prose::table;
use super::{describe, expression, sentences};
use crate::text::{code, escape, paragraphs, title_case};

const COLUMNS: [&str; 10] =
    ["Offset", "Size", "Type", "Field", "When", "Width", "Until", "Terminator", "Confidence", "Notes"];

impl Page<'_> {
    pub fn record(&self, id: RecordId) -> String {
        let format = self.book.format;
        let record = &self.book.description.records[id.0];
        let leading = id.fields(format).take(format[id].leading_fields().len()).map(|(field, _)| self.field_row(field));
        let inline = id.inline_links(format).flat_map(|(link, _)| {
            [self.link_row(link)].into_iter().chain(link.trailer(format).map(|field| self.field_row(field)))
        });
        let is_apart = |link: &&description::Link| {
            !matches!(link.position, description::Position::Inline | description::Position::Field(_))
        };
        let links = record.links.iter().filter(is_apart).map(|link| {
            let when = link.when.as_deref().map(escape).unwrap_or_default();
            let confidence = self.confidence(&link.confidence);
            vec![escape(&link.name), sentences::position(&link.position), when, confidence, self.link_notes(link)]
        });
        let companion_links = record.companion_links.iter().map(|link| {
            let place = format!("At {} in the companion file", code(&link.at));
            vec![
                escape(&link.name),
                place,
                String::new(),
                self.confidence(&link.confidence),
                self.companion_notes(link),
            ]
        });
        let refusals = record.refusals.iter().map(|own| vec![code(&own.when), escape(&own.says)]);
        let population =
            record.population.iter().map(|(game, count)| vec![escape(&format.games[game]), thousands(*count)]);
        paragraphs([
            self.record_notes(record),
            self.byte_order(id) + bit_order(record),
            table(&COLUMNS, leading.chain(inline)),
            section("Links", table(&["Link", "Where", "When", "Confidence", "Notes"], links.chain(companion_links))),
            paragraphs(record.links.iter().map(|link| self.cases(link))),
            section("Named expressions", self.named_values(&record.lets, false)),
            section("Files that are refused", table(&["When", "Error"], refusals)),
            section("Published count", table(&["Game", "Records"], population)),
            section("Evidence", self.verdicts(&record_path(&record.name))),
        ])
    }

    /// The section about a link's cases, if it is a union.
    fn cases(&self, link: &description::Link) -> String {
        let rows = link.content.cases.iter().map(|case| {
            vec![escape(&case.name), case.when.as_deref().map_or("Otherwise".into(), escape), self.case_notes(case)]
        });
        section(&format!("Cases of {}", code(&link.name)), table(&["Case", "When", "Holds"], rows))
    }

    /// The usual order comes last and alone, since an import reads the paragraph right above the table.
    fn byte_order(&self, id: RecordId) -> String {
        let description = self.book.description;
        let is_uniform = description.records.iter().all(|record| record.byte_order.is_none());
        let inherited = Some(&description.byte_order).filter(|_| is_uniform || id == self.book.format.root);
        let Some(choice) = description.records[id.0].byte_order.as_ref().or(inherited) else {
            return "Big-endian or little-endian, as the record that leads to it is.".into();
        };
        paragraphs(choice.iter().map(|Alternative { when, value }| match when {
            Some(when) => format!("{}-endian when {}.", title_case(value), code(when)),
            None if choice.len() > 1 => format!("Otherwise {value}-endian."),
            None => format!("{}-endian.", title_case(value)),
        }))
    }

    fn expression(&self, record: RecordId, formula: &Formula) -> String {
        expression::of_fields(self.book.format, record, formula)
    }

    fn expression_cell(&self, record: RecordId, formula: &Option<Formula>) -> String {
        formula.as_ref().map(|formula| escape(&self.expression(record, formula))).unwrap_or_default()
    }

    fn field_row(&self, id: FieldId) -> Vec<String> {
        let field = &self.book.format[id];
        let described = &self.book.description.records[id.record.0].fields[id.index];
        let offset = field.offset.map_or("next".into(), |offset| format!("{offset:#04X}"));
        if let Role::Link(link) = field.role {
            return [offset, field.size.to_string()]
                .into_iter()
                .chain(self.link_row(link).into_iter().skip(2))
                .collect();
        }
        let size = match (&described.bits, field.coding) {
            (Some(bits), _) => format!("{} bit{}", bits.len, if bits.len == 1 { "" } else { "s" }),
            (_, Coding::Varint(_)) => format!("up to {}", field.size),
            _ => field.size.to_string(),
        };
        let order = field.big_endian.map_or("", |is_big| if is_big { " be" } else { " le" });
        let (element, lanes) = described.r#type.split_at(described.r#type.find('[').unwrap_or(described.r#type.len()));
        let value = match (&field.role, &described.role) {
            (Role::Constant(Literal::Bytes(bytes)), _) => format!(" = {}", spell_bytes(bytes)),
            (_, description::Role::Constant(value)) => format!(" = {}", spell_number(value)),
            _ => String::new(),
        };
        vec![
            offset,
            size,
            escape(&format!("{element}{order}{lanes}{value}")),
            escape(&field.label),
            self.expression_cell(id.record, &field.when),
            self.expression_cell(id.record, &field.width),
            String::new(),
            String::new(),
            self.confidence(&described.confidence),
            self.field_notes(described),
        ]
    }

    /// The row of a link that is stored among the fields.
    fn link_row(&self, id: LinkId) -> Vec<String> {
        let link = &self.book.format[id];
        let described = &self.book.description.records[id.record.0].links[id.index];
        let (size, ty) =
            self.size_and_type(id).map_or(("see notes".into(), String::new()), |(size, ty)| (size, escape(&ty)));
        vec![
            "next".into(),
            size,
            ty,
            escape(link.row.as_ref().unwrap_or(&link.name)),
            self.expression_cell(id.record, &link.when),
            String::new(),
            if let Shape::Until(is_last) = &link.shape {
                code(&self.expression(id.record, is_last))
            } else {
                String::new()
            },
            link.tail
                .as_ref()
                .filter(|_| link.shape == Shape::Terminated && self.has_plain_tail(id))
                .map(|tail| code(&spell_text(&tail.terminator)))
                .unwrap_or_default(),
            self.confidence(&described.confidence),
            self.link_notes(described),
        ]
    }

    /// Whether a link's row says all about its terminator and its padding, if it has any.
    fn has_plain_tail(&self, id: LinkId) -> bool {
        let link = &self.book.format[id];
        link.tail.as_ref().is_none_or(|tail| match link.position {
            _ if tail.belongs_to != BelongsTo::Link => false,
            Position::Field(_) => {
                matches!(link.element, Element::Text(_)) && tail.terminator == [0] && tail.filler == Some(0)
            }
            _ => !tail.is_optional && link.record(self.book.format).is_none(),
        })
    }

    /// The size cell and the type of a link, if its row can say where it starts and ends.
    fn size_and_type(&self, id: LinkId) -> Option<(String, String)> {
        let link = &self.book.format[id];
        if link.align.is_some() || link.pad.is_some() {
            return None;
        }
        let name = self.element(id);
        let filling = name.clone().map(|name| if link.is_list() { format!("{name}[]") } else { name });
        let sized = |size: String| (size, filling.clone().unwrap_or_else(|| "see notes".into()));
        // An import takes a size for an expression only if it is code, but it knows the name of a field.
        let size = |formula: &Formula| match formula.expr.as_field() {
            Some(field) if field.record == id.record && self.book.format[field].name == formula.text => {
                escape(&formula.text)
            }
            _ => code(&self.expression(id.record, formula)),
        };
        Some(match &link.shape {
            shape if !self.has_plain_tail(id) => (size(shape.length()?), "see notes".into()),
            Shape::One | Shape::Terminated | Shape::Until(_) => ("varies".into(), filling?),
            Shape::Count(len) if matches!(link.element, Element::Bytes | Element::Padding) => sized(size(len)),
            Shape::Count(count) => ("varies".into(), format!("{}[{}]", name?, self.expression(id.record, count))),
            Shape::Size(len) | Shape::Within(Some(len)) => sized(size(len)),
            Shape::Rest | Shape::Within(None) => sized("rest".into()),
            Shape::Pooled(_) => return None,
        })
    }

    /// The type of a link's element, if a word says all that it takes to read one.
    fn element(&self, id: LinkId) -> Option<String> {
        let format = self.book.format;
        let link = &format[id];
        match &link.element {
            _ if link.packing.is_some() || link.big_endian.is_some() => None,
            Element::Narrow(..) => None,
            Element::Text(own) => {
                let encoding = own.or(Some(format.encoding.otherwise).filter(|_| format.encoding.cases.is_empty()))?;
                Some(format!("{} text", describe::encoding(encoding)))
            }
            _ => Some(self.book.description.records[id.record.0].links[id.index].content.r#type.clone()),
        }
    }
}

/// A sentence to follow that about the byte order, if the record's bit fields do not just go by that order.
fn bit_order(record: &description::Record) -> &'static str {
    match record.fields.iter().find_map(|field| field.bits.as_ref()?.high_first) {
        Some(true) => " Bit fields start at the highest bit.",
        Some(false) => " Bit fields start at the lowest bit.",
        None => "",
    }
}

fn spell_bytes(bytes: &[u8]) -> String {
    if bytes.len() > 1 && bytes.iter().all(|&byte| byte == 0) { "0".into() } else { spell_text(bytes) }
}

fn spell_text(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| if byte == 0 { "\\0".into() } else { byte.escape_ascii().to_string() });
    format!("\"{}\"", escaped.collect::<String>())
}

fn spell_number(value: &serde_json::Value) -> String {
    match (value.as_array(), value.as_u64()) {
        (Some(lanes), _) => lanes.iter().map(spell_number).collect::<Vec<_>>().join(", "),
        (_, Some(large @ 256..)) => format!("{large:#X}"),
        _ => value.to_string(),
    }
}
