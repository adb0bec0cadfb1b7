//! Reuse: the items that a schema takes from other formats, and records that extend others.
//!
//! The files of an import are part of the schema, under `@NAME/`. Before any name is resolved, each record gets the
//! parts of the one that it extends, and the imported items that nothing names are dropped.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Focus, Report};
use crate::raw::{Document, Either, Map, Record, Text};
use crate::{Code, Origin, SchemaFile, snake_case};

/// How many records may extend each other in a row.
const LONGEST_CHAIN: usize = 16;

/// The name in a schema of a file of an import.
pub(crate) fn file_name(import: &str, file: &str) -> String {
    format!("@{import}/{file}")
}

/// The import that a file of a schema belongs to.
pub(crate) fn import_of(file: &str) -> Option<&str> {
    Some(file.strip_prefix('@')?.split_once('/')?.0)
}

impl SchemaFile {
    /// The format that it is imported from, unless it is the schema's own.
    pub fn import(&self) -> Option<&str> {
        import_of(&self.name)
    }
}

type Documents<'a> = [(&'a SchemaFile, Document)];

pub(crate) fn apply(documents: &mut Documents, report: &mut Report) {
    keep_own_settings(documents);
    extend_records(documents, report);
    if documents.iter().any(|(file, _)| file.import().is_some()) {
        drop_unused(documents);
    }
}

/// Gives imported records the byte order and the encoding of their own format, where the schema has others. A choice
/// reads the root of its own format, so it cannot be carried over.
fn keep_own_settings(documents: &mut Documents) {
    let settings = |manifest: &Document| {
        [(&manifest.byte_order, "little"), (&manifest.text, "utf8")].map(|(choice, default)| match choice {
            None => Some(Text(default.into())),
            Some(Either::Short(word)) => Some(word.clone()),
            Some(Either::Long(_)) => None,
        })
    };
    let own = settings(&documents[0].1);
    let manifests = documents.iter().filter(|(file, _)| file.name.ends_with(crate::MANIFEST));
    let imported: HashMap<_, _> =
        manifests.filter_map(|(file, it)| Some((SchemaFile::import(file)?, settings(it)))).collect();
    for (file, document) in documents {
        let Some(theirs) = file.import().and_then(|import| imported.get(import)) else { continue };
        let [byte_order, encoding] = [0, 1].map(|index| theirs[index].clone().filter(|_| theirs[index] != own[index]));
        let keep_encoding = |held: Option<&Text>, own: &mut Option<Text>| {
            if own.is_none() && held.is_some_and(|held| snake_case(held) == "text") {
                *own = encoding.clone();
            }
        };
        for record in document.records.values_mut() {
            record.byte_order = record.byte_order.take().or(byte_order.clone().map(Either::Short));
            let mut unions = Vec::new();
            for field in &mut record.fields {
                let is_text = snake_case(&field.r#type) == "char" && crate::syntax::integer(&field.size).is_none();
                keep_encoding(
                    Some(&if is_text { Text("text".into()) } else { field.r#type.clone() }),
                    &mut field.encoding,
                );
                unions.push(&mut field.cases);
            }
            for link in record.links.values_mut() {
                keep_encoding(link.of.as_ref(), &mut link.encoding);
                unions.push(&mut link.cases);
            }
            for case in unions.into_iter().flatten().flat_map(Map::values_mut) {
                keep_encoding(Some(&case.of), &mut case.encoding);
            }
        }
    }
}

fn extend_records(documents: &mut Documents, report: &mut Report) {
    let mut extended = Vec::new();
    for (index, (file, document)) in documents.iter().enumerate() {
        for (name, record) in document.records.iter().filter(|(_, record)| record.extends.is_some()) {
            let at = Origin::top(&file.name).key("records").key(name);
            if let Some(chain) = chain(documents, record, &at, report) {
                extended.push((index, name.clone(), merged(&chain, &at, report)));
            }
        }
    }
    for (index, name, record) in extended {
        documents[index].1.records[&name] = record;
    }
}

/// A record and those that it extends, the furthest first.
fn chain<'d>(
    documents: &'d Documents,
    record: &'d Record,
    at: &Origin,
    report: &Report,
) -> Option<Vec<(Origin, &'d Record)>> {
    let mut chain = vec![(at.clone(), record)];
    while let (at, Record { extends: Some(written), .. }) = &chain[0] {
        let at = at.key("extends");
        let (import, name) =
            written.split_once('.').map_or((import_of(&at.file), &**written), |(import, name)| (Some(import), name));
        let files = documents.iter().filter(|(file, _)| file.import() == import);
        let known = files.flat_map(|(file, document)| document.records.iter().map(move |record| (file, record)));
        let Some((file, (label, base))) = known.clone().find(|(_, (label, _))| snake_case(label) == snake_case(name))
        else {
            report.unknown(Focus::Value, &at, "record", written, known.map(|(_, (label, _))| label.as_str()));
            return None;
        };
        if chain.len() > LONGEST_CHAIN {
            let message = format!("this record extends itself, or over {LONGEST_CHAIN} records in a row");
            report.error(Code::Cycle, &at, message, "name a record of another format as `FORMAT.RECORD`");
            return None;
        }
        chain.insert(0, (Origin::top(&file.name).key("records").key(label), base));
    }
    Some(chain)
}

/// One record with the parts of all in a chain. The report learns where each part of it, `at`, is written.
fn merged(chain: &[(Origin, &Record)], at: &Origin, report: &mut Report) -> Record {
    let mut all = Record::default();
    for (origin, record) in chain {
        let inherited = all.fields.len();
        for (index, field) in record.fields.iter().enumerate() {
            // Constants may share a label, so one with the same offset comes first.
            let namesakes =
                || (0..inherited).filter(|other| snake_case(&all.fields[*other].field) == snake_case(&field.field));
            let place =
                namesakes().find(|other| all.fields[*other].offset == field.offset).or_else(|| namesakes().next());
            let place = place.unwrap_or(all.fields.len());
            all.fields.splice(place..all.fields.len().min(place + 1), [field.clone()]);
            report.alias(&at.key("fields").key(place), origin.key("fields").key(index));
        }
        for (index, refusal) in record.refuse.iter().enumerate() {
            report.alias(&at.key("refuse").key(all.refuse.len()), origin.key("refuse").key(index));
            all.refuse.push(refusal.clone());
        }
        let mut alias = |key: &str, name: &str| report.alias(&at.key(key).key(name), origin.key(key).key(name));
        replace(&mut all.links, &record.links, |name| alias("links", name));
        replace(&mut all.r#let, &record.r#let, |name| alias("let", name));
        replace(&mut all.parameters, &record.parameters, |name| alias("parameters", name));
        replace(&mut all.next, &record.next, |name| alias("next", name));
        all = Record {
            doc: record.doc.clone(),
            population: record.population.clone(),
            size: record.size.clone().or(all.size),
            partial: record.partial.or(all.partial),
            byte_order: record.byte_order.clone().or(all.byte_order),
            bit_order: record.bit_order.clone().or(all.bit_order),
            order: record.order.clone().or(all.order),
            ..all
        };
    }
    all
}

fn replace<T: Clone>(all: &mut Map<T>, own: &Map<T>, mut note: impl FnMut(&str)) {
    for (name, item) in own {
        note(name);
        all.insert(name.clone(), item.clone());
    }
}

/// Keeps of the imports the constants, and the records and enums that are named, unless the schema has its own.
fn drop_unused(documents: &mut Documents) {
    let mut records = HashMap::new();
    for (file, document) in documents.iter() {
        for (label, record) in &document.records {
            records.entry(snake_case(label)).or_insert((file.import(), record));
        }
    }
    let own = records.iter().filter(|(_, (import, _))| import.is_none()).map(|(name, _)| name.clone());
    let mut waiting = Vec::from_iter(own.chain(documents[0].1.root.as_deref().map(snake_case)));
    let mut used = HashSet::new();
    while let Some(name) = waiting.pop() {
        let record = records.get(&name).map(|(_, record)| *record);
        if used.insert(name) {
            waiting.extend(record.into_iter().flat_map(names_in));
        }
    }

    let mut taken = HashSet::new();
    for (file, document) in documents {
        let is_own = file.import().is_none();
        let mut keeps = |kind: &'static str, label: &str| {
            let name = snake_case(label);
            let is_wanted = kind == "constant" || used.contains(&name);
            taken.insert((kind, name)) && is_wanted || is_own
        };
        document.records.retain(|label, _| keeps("record", label));
        document.enums.retain(|label, _| keeps("enum", label));
        document.bits.retain(|label, _| keeps("enum", label));
        document.constants.retain(|label, _| keeps("constant", label));
        if !is_own {
            let Document { records, enums, bits, constants, games, subject, sources, .. } = std::mem::take(document);
            *document = Document { records, enums, bits, constants, games, subject, sources, ..Document::default() };
        }
    }
}

/// The names that may be those of the records and enums which a record uses.
fn names_in(record: &Record) -> Vec<String> {
    let of_fields = record.fields.iter().flat_map(|field| [Some(&field.r#type), field.r#enum.as_ref()]);
    let of_links =
        record.links.values().flat_map(|link| [link.of.as_ref(), link.chunks.as_ref().map(|chunks| &chunks.of)]);
    let unions = record.fields.iter().map(|field| &field.cases).chain(record.links.values().map(|link| &link.cases));
    let of_cases = unions.flatten().flat_map(Map::values).map(|case| &case.of);
    let names = of_fields.chain(of_links).flatten().chain(of_cases);
    names.map(|name| snake_case(name.split('[').next().unwrap_or_default())).collect()
}
