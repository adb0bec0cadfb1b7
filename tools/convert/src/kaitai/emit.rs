//! The YAML of a whole format, and the way back from a line of it to the spec.

use std::collections::{BTreeMap, BTreeSet};

use layoutc_spec::{LANGUAGE_VERSION, MANIFEST};

use super::enums::{Enums, fits};
use super::record::{SECTION, Writer};
use super::shape::{ROOT, RecordId, Shape};
use super::spec::*;
use super::storage::byte_order;
use super::translate::Translator;
use super::tree::Node;
use crate::Error;
use crate::yaml::{Map, Yaml};

/// What an entry of the schema stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Attribute(AttributeId),
    /// The `valid` of an attribute.
    Check(AttributeId),
    /// The name of an instance or a parameter that is written out wherever it is read.
    Alias(AttributeId),
    Type(TypeId),
}

/// One attempt at a schema.
pub(super) struct Draft {
    pub text: String,
    /// What could not be written, and why.
    pub failures: Vec<(Part, String)>,
    pub needs: BTreeSet<(TypeId, Need)>,
    pub reads: BTreeSet<(AttributeId, AttributeId)>,
    /// The types that have a record.
    pub types: BTreeSet<TypeId>,
    records: Vec<Outline>,
}

/// The type of a record, and the parts under each of its keys.
type Outline = (TypeId, Vec<(&'static str, Vec<Part>)>);

impl Draft {
    /// With `is_plain`, no note is read as Markdown with links.
    pub fn new(spec: &Spec, is_plain: bool) -> Result<Self, Error> {
        let mut shape = Shape::new(spec)?;
        let enums = Enums::new(spec, &mut shape.names);
        let emitter = Emitter { translator: Translator::new(&shape, &enums), is_plain };
        let mut records = Map::new();
        let mut outlines = Vec::new();
        let mut failures = Vec::new();
        for (id, record) in shape.records.iter().enumerate() {
            let mut writer = Writer::new(&emitter, id);
            let (yaml, parts) = writer.write();
            records.push(&record.name, yaml);
            outlines.push((record.variant.ty, parts));
            failures.append(&mut writer.failures);
        }
        Ok(Self {
            text: emitter.format(records).print(),
            failures,
            needs: emitter.translator.needs.take(),
            reads: emitter.translator.reads.take(),
            types: outlines.iter().map(|(ty, _)| *ty).collect(),
            records: outlines,
        })
    }

    /// The part that starts at each line of the text. The lines before and after the records have none.
    pub fn lines(&self) -> Result<BTreeMap<usize, Option<Part>>, Error> {
        let top = Node::parse(MANIFEST, &self.text)?;
        let mut lines = BTreeMap::from_iter(top.entries().iter().map(|(key, _)| (key.line, None)));
        let records = top.get("records").map_or(&[][..], Node::entries);
        for ((name, record), (ty, sections)) in records.iter().zip(&self.records) {
            lines.insert(name.line, Some(Part::Type(*ty)));
            for (section, parts) in sections.iter().filter_map(|(key, parts)| Some((record.get(key)?, parts))) {
                let keys = Vec::from_iter(section.entries().iter().map(|(key, _)| key.clone()));
                let entries = if keys.is_empty() { section.items() } else { &keys };
                lines.extend(entries.iter().zip(parts).map(|(entry, part)| (entry.line, Some(*part))));
            }
        }
        Ok(lines)
    }
}

pub(super) struct Emitter<'s> {
    pub translator: Translator<'s>,
    is_plain: bool,
}

/// The id of a file as a source, and that of the first file as a format.
pub(super) fn file_id(spec: &Spec, file: usize) -> String {
    spec.types[spec.files[file].top].name.chars().take(64).collect()
}

impl Emitter<'_> {
    /// Whether a record is big-endian, if that is the same in every file.
    pub fn is_big(&self, record: RecordId) -> Option<bool> {
        let types = &self.translator.spec.types;
        match types[self.translator.records[record].variant.ty].endian {
            Endian::Fixed(is_big) => Some(is_big),
            Endian::Unset => Some(types[0].endian != Endian::Fixed(false)),
            Endian::Chosen(..) | Endian::Inherited => None,
        }
    }

    /// An entry with its confidence, and with the file of `ty` as its source.
    pub fn rated(&self, entry: Map, ty: &Type) -> Map {
        entry.with("confidence", "sourced").with("source", file_id(self.translator.spec, ty.file))
    }

    /// A note from the spec, with nothing in it that a schema would read as a directive.
    pub fn prose(&self, text: &str) -> String {
        let text = Vec::from_iter(text.trim().lines().map(str::trim_end)).join("\n");
        let mut escaped = String::new();
        for character in text.chars() {
            let starts_directive = character == '{' && escaped.ends_with('{');
            if starts_directive {
                escaped.push(' ');
            } else if self.is_plain && "\\[<".contains(character) {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped
    }

    fn format(&self, records: Map) -> Map {
        let spec = self.translator.spec;
        let has_links = spec.attributes.iter().any(|attribute| attribute.pos.is_some() && !attribute.is_left_out());
        let sources =
            spec.files.iter().enumerate().map(|(index, file)| (file_id(spec, index), self.source(file).into()));
        Map::new()
            .with("layoutc", LANGUAGE_VERSION)
            .with("name", file_id(spec, 0))
            .with_some("title", spec.files[0].title.as_ref())
            .with_filled("doc", self.prose(&spec.types[0].doc))
            .with("root", &self.translator.records[ROOT].name)
            .with_filled("file_names", Vec::from_iter(spec.files[0].extensions.iter().map(|it| format!("*.{it}"))))
            .with_some("byte_order", self.is_big(ROOT).map(byte_order))
            .with("sources", Map(sources.collect()))
            .with("records", records)
            .with_filled("enums", self.enums(self.translator.enums))
            .with_some("layout", has_links.then(|| Map::new().with("sections", Map::new().with(SECTION, Map::new()))))
    }

    fn source(&self, file: &Source) -> Map {
        let name = file.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let licence = match &file.license {
            Some(licence) => format!("Its licence is {licence}, which also covers what this schema takes from it."),
            None => "It states no licence.".into(),
        };
        let parts = [&["A Kaitai Struct specification.".into(), licence], &file.details[..]].concat();
        Map::new().with("name", name).with("doc", self.prose(&parts.join("\n")))
    }

    fn enums(&self, enums: &Enums) -> Map {
        let spec = self.translator.spec;
        let entry = |(&(id, ty), name): (&(EnumId, (char, u64)), &String)| {
            let item = &spec.enums[id];
            let values = item.values.iter().zip(&enums.values[id]).filter(|(value, _)| fits(value, ty));
            let rows = values.map(|(value, name)| {
                let row = Map::new().with("value", value.value).with("name", name);
                self.rated(row, &spec.types[item.owner]).with_filled("doc", self.prose(&value.doc)).row()
            });
            (
                name.clone(),
                Yaml::from(Map::new().with("type", format!("{}{}", ty.0, ty.1)).with("values", Vec::from_iter(rows))),
            )
        };
        Map(enums.variants.iter().map(entry).collect())
    }
}
