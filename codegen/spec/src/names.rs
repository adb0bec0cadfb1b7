//! The names that a schema's items have in Rust. The emitter uses them, the checker keeps them from
//! colliding and the site shows them.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use crate::{FieldId, Format, LinkId, RecordId, Rule};

/// The types that every generated module defines or imports.
pub const RESERVED_TYPES: &[&str] = &[
    "View", "Model", "Error", "Finding", "Text", "Level", "Result", "Option", "Vec", "Default", "Some", "None", "Ok",
    "Err",
];

/// The methods and fields that every generated record has.
pub const RESERVED_MEMBERS: &[&str] =
    &["kept", "departures", "parse", "parse_strict", "findings", "to_model", "to_bytes", "normalize"];

const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro",
    "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super",
    "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// A field, method or variable: `type` becomes `type_` and `3d` becomes `_3d`.
pub fn member(name: &str) -> String {
    match name {
        _ if KEYWORDS.contains(&name) => format!("{name}_"),
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => format!("_{name}"),
        _ => name.to_owned(),
    }
}

/// A type or a variant.
pub fn type_name(name: &str) -> String {
    member(&name.to_upper_camel_case())
}

/// A constant.
pub fn constant(name: &str) -> String {
    member(&name.to_shouty_snake_case())
}

/// A record's owned type.
pub fn model(format: &Format, record: RecordId) -> String {
    if record == format.root { "Model".into() } else { type_name(&format[record].name) }
}

/// A record's borrowed type.
pub fn view(format: &Format, record: RecordId) -> String {
    if record == format.root { "View".into() } else { type_name(&format!("{}_view", format[record].name)) }
}

/// The owned enum of a union link. The borrowed one has `View` after it.
pub fn union(format: &Format, link: LinkId) -> String {
    type_name(&format!("{}_{}", format[link.record].name, format[link].name))
}

/// The row type of a table, whose rows are in the constant of the table's name.
pub fn row(table: &str) -> String {
    type_name(&format!("{table}_row"))
}

/// The root's method that picks a row of a set of encodings.
pub fn encoding(set: &str) -> String {
    member(&format!("{set}_encoding"))
}

/// A link's field in the model. An owned table keeps only the records that nothing owns.
pub fn model_link(format: &Format, link: LinkId) -> String {
    let name = &format[link].name;
    if format[link].is_owned_table { format!("unowned_{name}") } else { member(name) }
}

/// The method that follows an index field: `material_index` gives `material`, and `parent` `parent_node`.
pub fn index_target(format: &Format, field: FieldId) -> Option<String> {
    let field = &format[field];
    let record = field.rules.iter().find_map(|rule| match rule {
        Rule::Index(index) => format[index.table].record(format),
        _ => None,
    })?;
    Some(match field.name.strip_suffix("_index") {
        Some(stem) => member(stem),
        None => member(&format!("{}_{}", field.name, format[record].name)),
    })
}
