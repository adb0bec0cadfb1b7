//! Every name is an identifier in Rust, and no two items have the same one in one namespace.

use std::collections::HashMap;

use super::Checker;
use crate::resolve::words;
use crate::{Code, Element, Enum, Origin, RecordId, Role, names};

/// The names in one scope of the generated code, each with what has it.
struct Namespace<'a> {
    checker: &'a Checker<'a>,
    taken: HashMap<String, Option<(&'a str, &'a Origin)>>,
}

impl<'a> Namespace<'a> {
    fn new(checker: &'a Checker, reserved: &[&str]) -> Self {
        Self { checker, taken: reserved.iter().map(|name| ((*name).to_owned(), None)).collect() }
    }

    /// Gives the `rust` names to the item `name`.
    fn claim(&mut self, name: &'a str, at: &'a Origin, rust: impl IntoIterator<Item = String>) {
        for rust in rust {
            let (message, help) = match self.taken.get(&rust) {
                _ if name.is_empty() => {
                    ("this name is empty".into(), "use letters or digits, and put quotes around `null`".into())
                }
                _ if !is_identifier(&names::member(name)) || !is_identifier(&rust) => {
                    (format!("`{name}` cannot be a name in Rust"), "give it a name of letters and digits".into())
                }
                Some(None) => {
                    (format!("`{name}` is `{rust}` in Rust, which the generated code uses itself"), "rename it".into())
                }
                Some(Some((other, origin))) => (
                    format!("`{name}` and `{other}` both give `{rust}` in Rust"),
                    format!("the other is on line {} of {}; rename one of the two", origin.line, origin.file),
                ),
                None => {
                    self.taken.insert(rust, Some((name, at)));
                    continue;
                }
            };
            if self.checker.is_sound(at) {
                self.checker.error_on_name(Code::RustName, at, message, help);
            }
            break;
        }
    }
}

fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    let mut module = Namespace::new(checker, names::RESERVED_TYPES);
    let mut values = Namespace::new(checker, &[]);
    for id in format.record_ids() {
        let record = &format[id];
        if id == format.root {
            Namespace::new(checker, &[]).claim(&record.name, &record.origin, [names::member(&record.name)]);
        } else if words::field_type(&record.name).is_some()
            || words::coded_type(&record.name).is_some()
            || record.name == "padding"
        {
            let message = format!("`{}` is a type of the language", record.name);
            checker.error_on_name(Code::DuplicateName, &record.origin, message, "rename the record");
        } else {
            module.claim(&record.name, &record.origin, [names::model(format, id), names::view(format, id)]);
        }
        check_members(checker, id);
    }
    for (id, link) in checker.links() {
        if let Element::Union(cases) = &link.element {
            let union = names::union(format, id);
            module.claim(&link.name, &link.origin, [format!("{union}View"), union]);
            let mut variants = Namespace::new(checker, if link.is_sized() { &["Other"] } else { &[] });
            cases.iter().for_each(|case| variants.claim(&case.name, &case.origin, [names::type_name(&case.name)]));
        }
    }
    for item in &format.enums {
        // A tuple struct is a value too.
        module.claim(&item.name, &item.origin, [names::type_name(&item.name)]);
        values.claim(&item.name, &item.origin, [names::type_name(&item.name)]);
        check_values(checker, item);
    }
    for constant in &format.constants {
        values.claim(&constant.name, &constant.origin, [names::constant(&constant.name)]);
    }
    for table in &format.tables {
        module.claim(&table.name, &table.origin, [names::row(&table.name)]);
        values.claim(&table.name, &table.origin, [names::constant(&table.name)]);
        let mut columns = Namespace::new(checker, &[]);
        table.columns.keys().for_each(|column| columns.claim(column, &table.origin, [names::member(column)]));
    }
    // These have no type of their own, but are parts of other names, and anchors on the site.
    let sections = format.layout.sections.iter().map(|section| (&section.name, &section.origin));
    for (name, at) in sections.chain(format.claims.iter().map(|claim| (&claim.name, &claim.origin))) {
        Namespace::new(checker, &[]).claim(name, at, [names::member(name)]);
    }
}

fn check_members(checker: &Checker, id: RecordId) {
    let (format, record) = (checker.format, &checker.format[id]);
    let mut members = Namespace::new(checker, names::RESERVED_MEMBERS);
    for field in record.fields.iter().filter(|field| !matches!(field.role, Role::Link(_))) {
        members.claim(&field.name, &field.origin, [names::member(&field.name)]);
    }
    for (id, link) in id.links(format) {
        let unowned = link.is_owned_table.then(|| names::model_link(format, id));
        let setter = link.packing.is_some().then(|| format!("set_{}", link.name));
        members.claim(&link.name, &link.origin, [names::member(&link.name)].into_iter().chain(unowned).chain(setter));
    }
    for link in &record.companion_links {
        members.claim(&link.name, &link.origin, [names::member(&link.name), format!("store_{}", link.name)]);
    }
    for parameter in &record.parameters {
        members.claim(&parameter.name, &parameter.origin, [names::member(&parameter.name)]);
    }
    for set in format.encodings.iter().filter(|_| id == format.root) {
        members.claim(&set.name, &set.origin, [names::encoding(&set.name)]);
    }
    // On a model, a method of one of these names would hide the trait's.
    let mut methods = Namespace::new(checker, &["clone", "default"]);
    for item in &record.lets {
        methods.claim(&item.name, &item.origin, [names::member(&item.name)]);
        members.claim(&item.name, &item.origin, [names::member(&item.name)]);
    }
    for (id, field) in id.fields(format) {
        members.claim(&field.name, &field.origin, names::index_target(format, id));
    }
}

fn check_values(checker: &Checker, item: &Enum) {
    let mut members = Namespace::new(checker, if item.bits { &["known"] } else { &["known", "name", "level"] });
    let mut attributes = indexmap::IndexMap::new();
    for value in &item.values {
        let methods = item.bits.then(|| [names::member(&value.name), format!("with_{}", value.name)]);
        members.claim(
            &value.name,
            &value.origin,
            [names::constant(&value.name)].into_iter().chain(methods.into_iter().flatten()),
        );
        attributes.extend(value.attributes.keys().map(|key| (key, &value.origin)));
    }
    attributes.into_iter().for_each(|(key, at)| members.claim(key, at, [names::member(key)]));
}
