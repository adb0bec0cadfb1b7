//! From the text of the listed files to their raw data.

mod repair;
mod tree;

#[cfg(feature = "parallel")]
use rayon::prelude::*;
use serde_yaml::Value;

pub(crate) use tree::Node;

use crate::diagnostic::Report;
use crate::raw::{Document, Text};
use crate::{Code, LANGUAGE_VERSION, MANIFEST, Origin, Schema, SchemaFile, did_you_mean, imports};

/// Reads `format.yaml` and the files that it lists. `None` if one of them gives no data at all, since every name
/// in it would then be reported as unknown.
pub(crate) fn read_documents<'a>(
    schema: &'a Schema,
    report: &mut Report<'a>,
) -> Option<Vec<(&'a SchemaFile, Document)>> {
    let top = Origin::top(MANIFEST);
    let Some(file) = schema.file(MANIFEST) else {
        report.error(Code::MissingFile, &top, "there is no such file", "every schema starts with this file");
        return None;
    };
    let value = parse(file, report)?;
    if let Some(version) = value.get("layoutc").and_then(Value::as_u64).filter(|&found| found != LANGUAGE_VERSION) {
        let message = format!("this schema is in version {version} of the language");
        let help = format!("this layoutc reads version {LANGUAGE_VERSION}; install one that reads the schema's");
        report.error(Code::LanguageVersion, &top.key("layoutc"), message, help);
        return None;
    }
    let manifest = repair::deserialize(value, &top, report)?;

    let mut seen = vec![MANIFEST];
    let parts = listed(schema, &manifest.files, "files", &mut seen, report);
    listed(schema, &manifest.pages, "pages", &mut seen, report);
    let complete = report.is_sound(&top.key("files"));
    if complete && report.is_sound(&top.key("pages")) {
        report_unlisted(schema, &seen, report);
    }

    let read = |file: &'a SchemaFile| {
        let mut report = Report::new(schema);
        let value = parse(file, &mut report);
        let document = value.and_then(|value| repair::deserialize(value, &Origin::top(&file.name), &mut report));
        (document.map(|document| (file, document)), report)
    };
    #[cfg(feature = "parallel")]
    let parts = parts.into_par_iter();
    #[cfg(not(feature = "parallel"))]
    let parts = parts.into_iter();
    let (parts, reports): (Vec<_>, Vec<_>) = parts.map(read).unzip();
    reports.into_iter().for_each(|other| report.absorb(other));
    let own = [Some((file, manifest))].into_iter().chain(parts).collect::<Option<Vec<_>>>();
    let mut documents = own.filter(|_| complete)?;
    read_imports(schema, &mut documents, report)?;
    imports::apply(&mut documents, report);
    Some(documents)
}

/// Adds the files of each format that a manifest among `documents` imports.
fn read_imports<'a>(
    schema: &'a Schema,
    documents: &mut Vec<(&'a SchemaFile, Document)>,
    report: &mut Report<'a>,
) -> Option<()> {
    let mut next = 0;
    while let Some((importer, document)) = documents.get(next) {
        let top = Origin::top(&importer.name);
        next += 1;
        for (index, import) in document.imports.clone().iter().enumerate() {
            if documents.iter().any(|(file, _)| file.import() == Some(import)) {
                continue;
            }
            if schema.file(&imports::file_name(import, MANIFEST)).is_none() {
                let help = "name a built-in format, or the folder of one that is beside this schema's";
                report.error(
                    Code::MissingFile,
                    &top.key("imports").key(index),
                    format!("there is no format `{import}`"),
                    help,
                );
                return None;
            }
            for file in
                schema.files().iter().filter(|file| file.import() == Some(import) && !file.name.ends_with(".md"))
            {
                let document = repair::deserialize(parse(file, report)?, &Origin::top(&file.name), report)?;
                documents.push((file, document));
            }
        }
    }
    Some(())
}

/// The formats that a manifest imports. Loading it reports whatever is wrong with it.
pub(crate) fn imports_of(schema: &Schema, manifest: &SchemaFile) -> Vec<String> {
    let value = manifest.text.contains("imports").then(|| parse(manifest, &mut Report::new(schema))).flatten();
    let names = value.as_ref().and_then(|value| value.get("imports")?.as_sequence());
    names.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The files under one key of the manifest.
fn listed<'a>(
    schema: &'a Schema,
    names: &[Text],
    key: &str,
    seen: &mut Vec<&'a str>,
    report: &Report,
) -> Vec<&'a SchemaFile> {
    let fits = |file: &&SchemaFile| file.name.ends_with(".md") == (key == "pages");
    let mut files = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let at = Origin::top(MANIFEST).key(key).key(index);
        match schema.file(name.trim_start_matches("./")).filter(fits) {
            Some(file) if seen.contains(&file.name.as_str()) => {
                report.error(Code::DuplicateName, &at, format!("`{name}` is listed twice"), "remove this entry");
            }
            Some(file) => {
                seen.push(&file.name);
                files.push(file);
            }
            None => {
                let others = schema.files().iter().filter(fits).filter(|file| file.name != MANIFEST);
                let help = if name.contains("..") || name.contains(['\\', ':']) || name.starts_with('/') {
                    "give a path within the schema's folder, with forward slashes".into()
                } else {
                    did_you_mean(name, others.map(|file| file.name.as_str()))
                };
                let kind = if key == "pages" { "Markdown" } else { "YAML" };
                report.error(Code::MissingFile, &at, format!("the schema's folder has no {kind} file `{name}`"), help);
            }
        }
    }
    files
}

/// A file that is not listed would be passed over in silence. A README and a corpus's description are not the schema's.
fn report_unlisted(schema: &Schema, seen: &[&str], report: &Report) {
    for SchemaFile { name, .. } in schema.files() {
        if !name.starts_with('@')
            && !seen.contains(&name.as_str())
            && !matches!(name.rsplit('/').next(), Some("README.md" | "corpus.yaml"))
        {
            let key = if name.ends_with(".md") { "pages" } else { "files" };
            let help = format!("add it to `{key}`, or move it out of the schema's folder");
            report.error(Code::UnlistedFile, &Origin::top(MANIFEST).key(key), format!("`{name}` is not listed"), help);
        }
    }
}

/// The data of one file. The report keeps where each entry is written.
pub(crate) fn parse(file: &SchemaFile, report: &mut Report) -> Option<Value> {
    let tree = Node::parse(file, report)?;
    report.add_tree(&file.name, tree.clone());
    tree.data(file, report)
}
