//! What a table's columns cannot say about a field or a link, in Markdown.

use serde_json::Value;

use super::description::{Alternative, Content, Extent, Field, Index, Link, Position, Role};
use super::pages::Page;
use crate::text::code;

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
        let first_bit =
            field.bits.as_ref().and_then(|bits| bits.high_first).map(|high| if high { "highest" } else { "lowest" });
        let sentences = [
            first_bit.map(|end| format!("Bits are counted from the {end}.")),
            field.r#enum.as_ref().map(|name| format!("See {}.", self.link(&code(name), &format!("enums#{name}")))),
            if let Role::Computed(formula) = &field.role {
                Some(format!("Computed as {}.", code(formula)))
            } else {
                None
            },
            allowed,
            field.index.as_ref().map(|index| format!("An index into {}.", list(index))),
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
            link.index.as_ref().map(|index| format!("{indices} {}.", list(index))),
            about(&link.byte_order, "Its byte order is {}."),
            link.codec.as_ref().map(|codec| format!("Compression: {}.", alternatives(codec))),
            about(&link.decoded_size, "It decodes to {} bytes."),
            link.holds_file.then(|| "The bytes are a file.".into()),
            about(&link.align, "It starts at a multiple of {}."),
            about(&link.pad, "{} zero bytes follow it."),
        ];
        join(self.note(&link.doc), sentences)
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
            Extent::Terminated(end) => format!("{ty}, up to and with the bytes {}.", value(&end.as_slice().into())),
            Extent::Padded(size, filler) => format!("Text in {} bytes, filled up with `{filler}`.", code(size)),
            Extent::Until(is_last) => format!("A list of {ty}, up to and with the first for which {}.", code(is_last)),
            Extent::Pooled(pool) => format!("One list of {ty} in {}.", code(pool)),
        };
        let arguments =
            content.with.iter().map(|(name, value)| Some(format!("Its {} is {}.", code(name), code(value))));
        let cases = content.cases.iter().map(|case| {
            let when = about(&case.when, ", when {}").unwrap_or_default();
            Some(format!(
                "Case {}{when}: {}",
                code(&case.name),
                join(self.content(&case.content), [Some(self.note(&case.doc))])
            ))
        });
        let own = [about(&content.width, "Each has {} bits."), about(&content.encoding, "It is in {}.")];
        join(extent, own.into_iter().chain(arguments).chain(cases))
    }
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
