//! From raw documents to a [`Format`]: names are declared first, and then every item is defined.
//!
//! An item with an error gets a stand-in, so that the rest is still resolved and checked. A function that returns
//! `None` has reported why.

mod claim;
mod companion;
mod complete;
mod computed;
mod content;
mod context;
mod declare;
mod encodings;
mod field;
mod formula;
mod functions;
mod layout;
mod link;
mod literal;
mod lookup;
mod manifest;
mod packing;
mod placement;
mod question;
mod rating;
mod record;
mod rows;
mod tail;
mod typing;
mod vocabulary;
pub(crate) mod words;

use std::cell::OnceCell;

use indexmap::{IndexMap, IndexSet};

use self::declare::Declared;
pub(crate) use self::literal::MAX_RECORD_BYTES;
use self::words::snake_case;
use crate::diagnostic::{Focus, Report};
use crate::raw::{self, Document, Either, Text};
use crate::{
    Code, Constant, Enum, Format, LinkId, MANIFEST, Origin, RecordId, Schema, SchemaFile, Source, did_you_mean,
};

/// The names that are in scope everywhere.
struct Resolver<'a> {
    report: &'a Report<'a>,
    games: IndexMap<String, String>,
    subject: Vec<String>,
    /// The subject of each format that is imported.
    imported_subjects: IndexMap<String, Vec<String>>,
    has_companion: bool,
    /// The format's `byte_order`.
    byte_order: Option<&'a raw::Choice>,
    sources: IndexMap<String, Source>,
    enums: IndexMap<String, Enum>,
    constants: IndexMap<String, Constant>,
    records: IndexMap<String, Declared<'a>>,
    /// The names of the records, which are known before the records are declared.
    record_names: IndexSet<String>,
    /// The links that lead to each record, once an expression has asked for a parent.
    holders: OnceCell<Vec<Vec<LinkId>>>,
    /// The format's `bit_order`.
    high_first: Option<bool>,
    root: RecordId,
    /// The positions of the root's inline links, which have sections of their own.
    inline_root_links: Vec<usize>,
    /// The sections that the layout lists, which follow the implicit ones.
    sections: IndexMap<String, Item<'a, raw::Section>>,
}

/// Something as it is written, and where.
type Item<'a, T> = (Origin, &'a T);

type Documents<'a> = [(&'a SchemaFile, Document)];

/// Declares every name. Gives the layout too, as it is written.
fn declare<'a>(
    documents: &'a Documents,
    report: &'a Report<'a>,
) -> Option<(Resolver<'a>, Option<Item<'a, raw::Layout>>)> {
    let (manifest, top) = (&documents[0].1, Origin::top(MANIFEST));
    let mut resolver = Resolver {
        report,
        games: IndexMap::new(),
        subject: Vec::new(),
        imported_subjects: IndexMap::new(),
        has_companion: false,
        byte_order: None,
        sources: IndexMap::new(),
        enums: IndexMap::new(),
        constants: IndexMap::new(),
        records: IndexMap::new(),
        record_names: IndexSet::new(),
        holders: OnceCell::new(),
        high_first: None,
        root: RecordId(0),
        inline_root_links: Vec::new(),
        sections: IndexMap::new(),
    };
    resolver.declare_manifest(documents);
    resolver.declare_vocabulary(documents);
    resolver.declare_records(documents);
    let layout = resolver.declare_layout(documents);
    resolver.root = resolver.record_named(resolver.needed(&top, "root", &manifest.root)?, &top.key("root"))?;

    let root = resolver.root;
    let links = resolver.records[root.0].links.iter().enumerate();
    resolver.inline_root_links = links.filter(|(_, link)| link.is_inline()).map(|(index, _)| index).collect();
    Some((resolver, layout))
}

/// An expression of any type, in the scope that a claim about `each` has.
pub(crate) fn formula<'a>(
    documents: &'a Documents,
    report: &'a Report<'a>,
    each: RecordId,
    (at, text): Item<str>,
) -> Option<crate::Formula> {
    Some(declare(documents, report)?.0.checked(&formula::Scope::of(each), &at, text, None, 0)?.formula)
}

pub(crate) fn format<'a>(schema: &Schema, documents: &'a Documents, report: &'a Report<'a>) -> Option<Format> {
    let (resolver, layout) = declare(documents, report)?;
    let manifest = &documents[0].1;
    let top = Origin::top(MANIFEST);
    let root = resolver.root;
    let name = resolver.format_name(manifest);
    let file_names = manifest.file_names.iter().flat_map(|names| each(names, &top));
    let lowercase = |text: &Text| text.trim().to_lowercase();
    let records: Vec<_> = (0..resolver.records.len()).map(|id| resolver.record(RecordId(id))).collect();
    let layout = resolver.layout(layout, &records[root.0]);

    let tables = resolver.gather(documents, "tables", |document| &document.tables);
    let claims = resolver.gather(documents, "claims", |document| &document.claims);
    let encodings = resolver.gather(documents, "encodings", |document| &document.encodings);
    let questions = resolver.gather(documents, "questions", |document| &document.questions);
    let questions = questions.into_iter().map(|(name, raw)| resolver.question(name, raw, &records)).collect();
    let pages = manifest.pages.iter().filter_map(|name| schema.file(name.trim_start_matches("./")));
    let mut format = Format {
        title: manifest.title.as_deref().unwrap_or(&name).to_owned(),
        name,
        doc: doc(&manifest.doc),
        root,
        file_names: file_names.map(|(_, name)| lowercase(name)).collect(),
        companion: manifest.companion.as_ref().map(|names| (lowercase(&names.replace), lowercase(&names.with))),
        big_endian: resolver.choice(root, &top.key("byte_order"), &manifest.byte_order, &words::BYTE_ORDERS),
        encoding: resolver.choice(root, &top.key("text"), &manifest.text, &words::ENCODINGS),
        version: optional(&top, "version", &manifest.version, |name, at| resolver.field_named(root, name, at)),
        published_by: optional(&top, "published_by", &manifest.published_by, |name, at| resolver.source(name, at)),
        records,
        tables: tables.into_iter().map(|(name, table)| resolver.table(name, table)).collect(),
        claims: claims.into_iter().filter_map(|(name, claim)| resolver.claim(name, claim)).collect(),
        encodings: encodings.into_iter().filter_map(|(name, set)| resolver.encoding_set(name, set)).collect(),
        questions,
        contribute: doc(&manifest.contribute),
        layout,
        pages: pages.cloned().collect(),
        files: documents.iter().map(|(file, _)| (*file).clone()).collect(),
        enums: resolver.enums.into_values().collect(),
        constants: resolver.constants.into_values().collect(),
        games: resolver.games,
        subject: resolver.subject,
        sources: resolver.sources,
    };
    complete::complete(&mut format);
    Some(format)
}

impl<'a> Resolver<'a> {
    /// Reports an error, for use with `?` or `return`.
    fn fail<T>(&self, code: Code, at: &Origin, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report.error(code, at, message, help);
        None
    }

    /// The items under one key of every file, by their names in snake case.
    fn gather<T>(
        &self,
        documents: &'a Documents,
        key: &str,
        items: impl Fn(&'a Document) -> &'a raw::Map<T>,
    ) -> IndexMap<String, Item<'a, T>> {
        self.by_name(documents.iter().map(|(file, document)| (Origin::top(&file.name).key(key), items(document))))
    }

    /// The entries of some mappings, by their names in snake case, which must differ.
    fn by_name<'m, T>(&self, maps: impl IntoIterator<Item = Item<'m, raw::Map<T>>>) -> IndexMap<String, Item<'m, T>> {
        let mut named = IndexMap::<_, Item<T>>::new();
        for (parent, map) in maps {
            for (label, item) in map {
                let (name, at) = (snake_case(label), self.report.locate(&parent.key(label)));
                match named.get(&name) {
                    Some((first, _)) => self.duplicate(&name, &at, first),
                    None => drop(named.insert(name, (at, item))),
                }
            }
        }
        named
    }

    fn duplicate(&self, name: &str, at: &Origin, first: &Origin) {
        let help = format!("the other is on line {} of {}; rename one of the two", first.line, first.file);
        self.report.error_on_name(Code::DuplicateName, at, format!("the name `{name}` is taken"), help);
    }

    /// The position of `name` among `known`.
    fn position<T>(&self, known: &IndexMap<String, T>, kind: &str, name: &str, at: &Origin) -> Option<usize> {
        let found = known.get_index_of(name).or_else(|| known.get_index_of(&snake_case(name)));
        if found.is_none() {
            self.report.unknown(Focus::Value, at, kind, name, known.keys().map(String::as_str));
        }
        found
    }

    /// What one of the language's own words means. Case and punctuation do not count.
    fn word<T: Copy>(&self, words: &[(&str, T)], text: &str, at: &Origin) -> Option<T> {
        let letters = |word: &str| snake_case(word).replace('_', "");
        let written = letters(text);
        let exact = words.iter().find(|(word, _)| *word == text);
        exact.or_else(|| words.iter().find(|(word, _)| letters(word) == written)).map(|(_, value)| *value).or_else(
            || {
                let help = did_you_mean(text, words.iter().map(|(word, _)| *word));
                self.fail(
                    Code::UnknownName,
                    at,
                    format!("`{text}` is not one of the words that are allowed here"),
                    help,
                )
            },
        )
    }

    /// The value of a key that must be there.
    fn needed<'v, T>(&self, parent: &Origin, key: &str, value: &'v Option<T>) -> Option<&'v T> {
        value.as_ref().or_else(|| {
            self.report.missing(parent, key);
            None
        })
    }

    /// Reports each of these keys that is given, since it has no effect `unless` something else is so.
    fn forbid(&self, parent: &Origin, keys: &[(&str, bool)], unless: &str) {
        for (key, _) in keys.iter().filter(|(_, given)| *given) {
            let (message, help) =
                (format!("`{key}` cannot be used here"), format!("remove the key, which is {unless}"));
            self.report.error_on(Focus::Key, Code::MisplacedKey, &parent.key(key), message, help);
        }
    }

    /// Reports all but the first of some keys that exclude each other.
    fn at_most_one(&self, parent: &Origin, keys: &[(&str, bool)]) {
        if let Some(first) = keys.iter().position(|(_, given)| *given) {
            self.forbid(parent, &keys[first + 1..], &format!("an alternative to `{}`", keys[first].0));
        }
    }
}

/// Resolves the value of a key, if it is there.
fn optional<'v, V, T>(
    parent: &Origin,
    key: &str,
    value: &'v Option<V>,
    resolve: impl FnOnce(&'v V, &Origin) -> Option<T>,
) -> Option<T> {
    resolve(value.as_ref()?, &parent.key(key))
}

/// The names of a key that takes one or a list.
fn each<'v>(names: &'v Either<Vec<Text>>, at: &Origin) -> Vec<Item<'v, Text>> {
    match names {
        Either::Short(name) => vec![(at.clone(), name)],
        Either::Long(names) => names.iter().enumerate().map(|(index, name)| (at.key(index), name)).collect(),
    }
}

fn doc(text: &Option<Text>) -> String {
    text.as_deref().unwrap_or_default().trim().to_owned()
}

/// Pairs the keys of a raw mapping with whether they are given.
macro_rules! given {
    ($raw:expr; $($key:ident),+) => {
        &[$((stringify!($key).trim_start_matches("r#"), $raw.$key.is_some())),+]
    };
}
use given;
