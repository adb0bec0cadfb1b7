//! What a table's columns cannot say about a field or a link, in Markdown.

use serde_json::Value;

use super::description::{
    Alternative, Case, CompanionLink, Computed, Content, Extent, Field, HeldFile, Index, Layout, Link, Packing,
    Position, Record, Role, Section, Tail,
};
use super::pages::Page;
use crate::text::{code, paragraphs};

/// A choice, such as "`utf16` when `wide`, else `utf8`".
pub fn alternatives(choice: &[Alternative]) -> String {
    let parts = choice.iter().map(|Alternative { when, value }| match when {
        Some(when) => format!("{} when {}, else ", code(value), code(when)),
        None => code(value),
    });
    parts.collect()
}

/// A value as code. Nothing stands for null and for empty text.
pub fn value(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.is_empty() => String::new(),
        Value::String(text) => code(text),
        Value::Array(items) => items.iter().map(self::value).collect::<Vec<_>>().join(", "),
        other => code(&other.to_string()),
    }
}

/// A sentence about an expression, if there is one. `{}` in `form` stands for it.
fn about(expression: &Option<String>, form: &str) -> Option<String> {
    expression.as_ref().map(|expression| form.replace("{}", &code(expression)))
}

fn join(note: String, sentences: impl IntoIterator<Item = Option<String>>) -> String {
    [note].into_iter().chain(sentences.into_iter().flatten()).collect::<Vec<_>>().join(" ").trim().into()
}

impl Page<'_> {
    /// A field's note, and then its constraints.
    pub fn field_notes(&self, field: &Field) -> String {
        let must = if field.required { "Must be" } else { "Is" };
        let allowed =
            field.allowed.as_ref().map(|values| format!("{must} one of {}.", value(&values.as_slice().into())));
        let sentences = [
            field.r#enum.as_ref().map(|name| format!("See {}.", self.link(&code(name), &format!("enums#{name}")))),
            if let Role::Computed(formula) = &field.role {
                Some(format!("Computed as {}.", code(formula)))
            } else {
                None
            },
            allowed,
            field.index.as_ref().map(|index| format!("An index into {}.", list(index))),
            about(&field.pins, "An offset from the start of the {}, to data that is not described."),
            about(&field.pinned_size, "That data has {} bytes."),
            field.default.as_ref().map(|default| format!("A new file has {}.", value(default))),
            about(&field.holds, "A good value meets {}."),
            match field.checked_when.as_deref() {
                Some("false") => Some("Another value is no fault.".into()),
                _ => about(&field.checked_when, "That is checked only when {}."),
            },
        ];
        join(self.note(&field.doc), sentences)
    }

    /// A link's note, and then what it holds and how.
    pub fn link_notes(&self, link: &Link) -> String {
        let indices = if matches!(link.position, Position::Range(_)) { "A range of" } else { "Each is an index into" };
        let sentences = [
            Some(self.content(&link.content)),
            link.tail.as_ref().map(tail),
            link.index.as_ref().map(|index| format!("{indices} {}.", list(index))),
            about(&link.byte_order, "Its byte order is {}."),
            link.packing.as_ref().map(|packing| self.packing(packing)),
            link.holds.as_ref().map(held_file),
            link.computed.as_ref().map(computed),
            link.shared.then(|| "Equal content is stored once.".into()),
            link.empty_at_section_start.then(|| "When it is empty, its offset is the start of its section.".into()),
            about(&link.align, "It starts at a multiple of {}."),
            about(&link.pad, "{} zero bytes follow it."),
        ];
        join(self.note(&link.doc), sentences)
    }

    /// The same for a link into the companion file.
    pub fn companion_notes(&self, link: &CompanionLink) -> String {
        let sentences = [
            Some(format!("{} bytes.", code(&link.size))),
            Some(self.packing(&link.packing)),
            link.holds.as_ref().map(held_file),
            (link.align > 1).then(|| format!("It starts at a multiple of `{}`.", link.align)),
        ];
        join(self.note(&link.doc), sentences)
    }

    /// A record's note, and then its size and what it is given.
    pub fn record_notes(&self, record: &Record) -> String {
        let parameters = record.parameters.iter().flat_map(|parameter| {
            let given = format!("The link that leads to it gives it {}.", code(&parameter.name));
            [Some(given), about(&parameter.next, "The next record of a list gets {} for that.")]
        });
        let order = record.order.as_ref().map(|order| {
            format!(
                "When {}, its links are stored in the order {}.",
                code(&order.when),
                value(&order.links.clone().into())
            )
        });
        let size = about(&record.size, "Size of the fields in bytes: {}.");
        paragraphs([self.note(&record.doc), join(String::new(), [size].into_iter().chain(parameters).chain([order]))])
    }

    /// The layout's note, and then how a file ends.
    pub fn layout_notes(&self, layout: &Layout) -> String {
        let sentences = [
            about(&layout.pad_to, "The size of a file is a multiple of {}."),
            layout
                .optional_tail
                .map(|multiple| format!("A file may be padded with zeros to a multiple of `{multiple}`.")),
            layout.undescribed_is_movable.then(|| "Nothing points to the bytes that are not described.".into()),
            about(&layout.checked_when, "This order is checked only when {}."),
            Some(format!("*\\[{}\\]*", self.confidence(&layout.confidence))),
        ];
        paragraphs([self.note(&layout.doc), join(String::new(), sentences)])
    }

    /// A section's note, and then where it starts and ends.
    pub fn section_notes(&self, section: &Section) -> String {
        let sentences = [
            about(&section.align, "It starts at a multiple of {}."),
            about(&section.pad_to, "It ends at a multiple of {}."),
            about(&section.start, "Its start is {}."),
            about(&section.size, "Its size is {}."),
            about(&section.end, "Its end is {}."),
        ];
        join(self.note(&section.doc), sentences)
    }

    /// What a case of a union holds, and then its note.
    pub fn case_notes(&self, case: &Case) -> String {
        join(self.content(&case.content), [Some(self.note(&case.doc))])
    }

    fn packing(&self, packing: &Packing) -> String {
        let chunks = packing.chunks.as_ref().map(|chunks| {
            let when = about(&chunks.when, ", when {}").unwrap_or_default();
            let record = self.record_link(&chunks.of);
            format!("It is in chunks that decode to `{}` bytes, each described by a {record}{when}.", chunks.size)
        });
        let sentences = [
            about(&packing.level, "The level is {}."),
            about(&packing.xor, "The stored bytes are XORed with {}."),
            chunks,
            about(&packing.decoded_size, "It decodes to {} bytes."),
        ];
        join(format!("Compression: {}.", alternatives(&packing.codec)), sentences)
    }

    fn content(&self, content: &Content) -> String {
        let is_record = self.book.format.records.iter().any(|record| record.name == content.r#type);
        let ty = if is_record { self.record_link(&content.r#type) } else { code(&content.r#type) };
        let extent = match &content.extent {
            Extent::One if content.r#type == "text" => "Zero-terminated text.".into(),
            Extent::One => format!("One {ty}."),
            Extent::Count(count) => format!("{} × {ty}.", code(count)),
            Extent::Size(size) => format!("{} bytes, as {ty}.", code(size)),
            Extent::Rest => format!("The rest of the enclosing data, as {ty}."),
            Extent::Within(Some(size)) => format!("One {ty} in {} bytes.", code(size)),
            Extent::Within(None) => format!("One {ty} in the rest of the enclosing data."),
            Extent::Terminated => format!("{ty}, up to its terminator."),
            Extent::Until(is_last) => format!("A list of {ty}, up to and with the first for which {}.", code(is_last)),
            Extent::Pooled(pool) => format!("One list of {ty} in {}.", code(pool)),
        };
        let arguments =
            content.with.iter().map(|(name, value)| Some(format!("Its {} is {}.", code(name), code(value))));
        let own = [about(&content.width, "Each has {} bits."), about(&content.encoding, "It is in {}.")];
        join(extent, own.into_iter().chain(arguments))
    }
}

fn tail(tail: &Tail) -> String {
    let end = (!tail.terminator.is_empty()).then(|| {
        let owner = match tail.belongs_to.as_str() {
            "content" => ", which are part of it",
            "next" => ", which are part of what follows",
            _ => "",
        };
        let optional = if tail.optional { ", if they are there" } else { "" };
        let bytes = Vec::from_iter(tail.terminator.iter().map(|byte| format!("`0x{byte:02X}`")));
        format!("It ends at the bytes {}{owner}{optional}.", bytes.join(", "))
    });
    join(end.unwrap_or_default(), [tail.pad_with.map(|filler| format!("It is filled up with `0x{filler:02X}`."))])
}

fn held_file(file: &HeldFile) -> String {
    let format = about(&file.format, " of the format {}").unwrap_or_default();
    format!("The bytes are a file{format}{}.", about(&file.named_by, ", whose name is {}").unwrap_or_default())
}

fn computed(computed: &Computed) -> String {
    let table = match computed {
        Computed::Copy(original) => return format!("It is a copy of {}.", code(original)),
        Computed::Table(table) => table,
    };
    let order = [
        about(&table.group_by, "It has a record for each value of {}."),
        (!table.sort_by.is_empty()).then(|| format!("It is sorted by {}.", value(&table.sort_by.clone().into()))),
    ];
    let cells = table.set.iter().map(|(field, cell)| Some(format!("Its {} is {}.", code(field), code(cell))));
    join(format!("It is computed from {}.", code(&table.over)), order.into_iter().chain(cells))
}

fn list(index: &Index) -> String {
    code(&index.list) + &index.none.map(|none| format!(", or `{none}` for none")).unwrap_or_default()
}

/// Where a link starts.
pub fn position(position: &Position) -> String {
    match position {
        Position::Inline | Position::Field(_) => "In the table".into(),
        Position::After(link) => format!("Where {} ends", code(link)),
        Position::At { field, from, scale, absent } => {
            let times = if *scale == 1 { String::new() } else { format!(" × {scale}") };
            let absent = absent.map(|absent| format!(", unless that is `{absent}`")).unwrap_or_default();
            format!("At {}{times} from {}{absent}", code(field), code(from))
        }
        Position::Expression(offset) => format!("At {}", code(offset)),
        Position::Range(first) => format!("At the index {}", code(first)),
        Position::Pool => "Wherever other records point".into(),
    }
}
