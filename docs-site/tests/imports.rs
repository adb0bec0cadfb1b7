//! The modules of this crate import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// A path, as its segments. The crate's root has none.
type Segments = Vec<String>;

/// Collects every path in some code. `a::{b, c}` gives `a::b` and `a::c`.
fn collect_paths(code: TokenStream, prefix: &[String], found: &mut Vec<Segments>) {
    let mut path = prefix.to_vec();
    let mut continues = true;
    for token in code {
        match &token {
            TokenTree::Ident(name) if continues => path.push(name.to_string()),
            TokenTree::Ident(name) => found.push(std::mem::replace(&mut path, [prefix, &[name.to_string()]].concat())),
            TokenTree::Group(group) => collect_paths(group.stream(), if continues { &path } else { &[] }, found),
            _ => {}
        }
        continues = matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':');
    }
    found.push(path);
}

/// The modules that are in a cycle or that import one, given each module's source.
fn cyclic(sources: &BTreeMap<Segments, String>) -> Vec<String> {
    let mut imports = BTreeMap::new();
    for (module, source) in sources {
        let mut paths = Vec::new();
        // A lone colon, as before a type, must not join two paths.
        let code = source.split("#[cfg(test)]").next().unwrap().replace(": ", " = ");
        collect_paths(code.parse().unwrap(), &[], &mut paths);
        let imported = paths.iter().filter(|path| path.len() > 1).filter_map(|path| {
            let mut absolute = module.clone();
            for segment in path {
                match segment.as_str() {
                    "crate" => absolute.clear(),
                    "super" => drop(absolute.pop()),
                    "self" => {}
                    _ => absolute.push(segment.clone()),
                }
            }
            sources.keys().filter(|other| absolute.starts_with(other)).max_by_key(|other| other.len())
        });
        imports.insert(module, imported.filter(|other| *other != module).collect::<BTreeSet<_>>());
    }
    while let Some(&leaf) = imports.keys().find(|module| imports[*module].iter().all(|to| !imports.contains_key(to))) {
        imports.remove(leaf);
    }
    imports.keys().map(|module| module.join("::")).collect()
}

fn module_of(file: &str) -> Segments {
    file.trim_end_matches(".rs")
        .split(['/', '\\'])
        .filter(|part| !["mod", "lib"].contains(part))
        .map(Into::into)
        .collect()
}

#[test]
fn no_modules_import_each_other_in_a_cycle() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&top).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = files.filter(|file| file.is_file()).map(|file| {
        (module_of(file.strip_prefix(&top).unwrap().to_str().unwrap()), std::fs::read_to_string(&file).unwrap())
    });
    assert_eq!(cyclic(&sources.collect()), [""; 0]);
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    for (back, expected) in
        [("use crate::{c, a::{self}};", 3), ("fn f(x: super::super::a::X) {}", 3), ("use crate::c;", 0)]
    {
        let files =
            [("a.rs", "use crate::b::X;"), ("b/mod.rs", "pub use inner::X;"), ("b/inner.rs", back), ("c.rs", "")];
        let sources = files.map(|(file, source)| (module_of(file), source.to_owned()));
        assert_eq!(cyclic(&sources.into()).len(), expected, "{back}");
    }
}
