//! What a field or a link holds, as short plain text.

use layoutc_runtime::{Codec, Window};
use layoutc_spec::plan::Content;
use layoutc_spec::{FieldId, FieldType, Link, LinkId, Position};

use crate::show::show_int;
use crate::{Reader, RecordView, View, counted};

pub fn field_value<'a>(reader: &Reader<'a>, id: FieldId, record: &RecordView<'a>) -> String {
    let (field, stored) = (&reader.format[id], reader.stored_int(id, record));
    let locates = |link: &Link| matches!(link.position, Position::At { field, .. } if field == id);
    let value = match field.ty {
        _ if stored > 9 && reader.format[id.record].links.iter().any(locates) => format!("{stored} ({stored:#X})"),
        FieldType::Bool if stored > 1 => stored.to_string(),
        FieldType::Scalar(scalar) if scalar.is_unsigned() => show_int((stored as u64).into()),
        _ => reader.field(id, record).show(),
    };
    let Some(names) = field.names.map(|names| &reader.format[names]) else { return value };
    let named = names.values.iter().filter_map(|named| match (names.bits, stored & named.value) {
        (false, _) => (named.value == stored).then(|| named.label.clone()),
        (true, 0) => None,
        (true, _) if named.value.count_ones() == 1 => Some(named.label.clone()),
        (true, bits) => Some(format!("{} {}", named.label, bits as u64 >> named.value.trailing_zeros())),
    });
    named.fold(value, |value, name| format!("{value}, {name}"))
}

pub fn link_value<'a>(
    reader: &Reader<'a>,
    id: LinkId,
    case: Option<usize>,
    record: &RecordView<'a>,
    window: Window<'a>,
) -> String {
    let records = |list: View| counted(list.into_list().len() as u64, "record");
    match &reader.plan[id].content {
        Content::Pool(_) => "0 records".into(),
        Content::Union(_, cases) => match case.map(|index| (index, &cases[index])) {
            Some((_, case)) if case.content.held().is_some() => case.name.clone(),
            Some((index, case)) => format!("{} {}", case.name, shown(reader.case_content(id, index, record))),
            None if window.is_empty() => "empty".into(),
            None => format!("no case applies; {}", shown(View::Bytes(window.bytes()))),
        },
        content if let Some(held) = content.single() => reader.format[held.record].name.clone(),
        Content::Owned { .. } => reader.indices(id, record).map(View::List).map_or(String::new(), |list| list.show()),
        Content::Table(..) if !window.is_empty() => {
            records(reader.link(id, record)) + "; those that have owners are shown there"
        }
        content if content.held().is_some() => records(reader.link(id, record)),
        Content::Packed(..)
            if let packed = reader.packed(id, record)
                && packed.codec() != Codec::Stored =>
        {
            let decoded = packed.decoded_len().map(|len| format!(" that decode to {}", crate::thousands(len)));
            format!(
                "{} of {}{}",
                counted(window.len() as u64, "byte"),
                packed.codec().name(),
                decoded.unwrap_or_default()
            )
        }
        _ => shown(reader.link(id, record)),
    }
}

/// Anything that holds no records, as short text.
fn shown(value: View) -> String {
    const SHOWN_CHARACTERS: usize = 300;
    match value {
        View::Text(text) => {
            let text = text.to_str();
            if text.len() <= SHOWN_CHARACTERS && text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                return ["\"", &text, "\""].concat();
            }
            let shown: String = text.chars().take(SHOWN_CHARACTERS).collect();
            format!("\"{}\"{}", crate::printable(&shown), if shown.len() < text.len() { " …" } else { "" })
        }
        View::Bytes([]) => "empty".into(),
        View::Bytes(bytes) => format!("{}: {}", counted(bytes.len() as u64, "byte"), crate::show_bytes(bytes)),
        View::List(list) if list.len() > 8 => {
            format!("{}: {}", counted(list.len() as u64, "value"), View::List(list).show())
        }
        value => value.show(),
    }
}
