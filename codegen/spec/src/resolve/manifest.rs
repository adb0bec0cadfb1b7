//! What only `format.yaml` says.

use super::words::BIT_ORDERS;
use super::{Documents, Resolver, doc, each, given, optional};
use crate::raw::Document;
use crate::{Code, LANGUAGE_VERSION, MANIFEST, Origin, Source};

impl<'a> Resolver<'a> {
    pub(super) fn declare_manifest(&mut self, documents: &'a Documents) {
        let (manifest, top) = (&documents[0].1, Origin::top(MANIFEST));
        if self
            .needed(&top, "layoutc", &manifest.layoutc)
            .is_some_and(|text| crate::syntax::integer(text) != Some(LANGUAGE_VERSION.into()))
        {
            let help = format!("write `layoutc: {LANGUAGE_VERSION}`");
            self.report.error(
                Code::LanguageVersion,
                &top.key("layoutc"),
                "this is not a version of the language",
                help,
            );
        }
        for (file, part) in documents[1..].iter().filter(|(file, _)| file.import().is_none()) {
            let (top, only) = (Origin::top(&file.name), format!("only for {MANIFEST}"));
            self.forbid(&top, given!(part; layoutc, name, title, doc, root, byte_order, text, version), &only);
            self.forbid(&top, given!(part; subject, bit_order, published_by, contribute, file_names, companion), &only);
            self.forbid(&top, &[("imports", !part.imports.is_empty())], &only);
            self.forbid(&top, &[("games", !part.games.is_empty()), ("sources", !part.sources.is_empty())], &only);
            self.forbid(&top, &[("files", !part.files.is_empty()), ("pages", !part.pages.is_empty())], &only);
        }

        self.high_first = optional(&top, "bit_order", &manifest.bit_order, |word, at| self.word(&BIT_ORDERS, word, at));
        self.has_companion = manifest.companion.is_some();
        self.byte_order = manifest.byte_order.as_ref();
        // Its own manifest comes first, and the others are those of its imports.
        for (file, manifest) in documents.iter().filter(|(file, _)| file.name.rsplit('/').next() == Some(MANIFEST)) {
            let top = Origin::top(&file.name);
            self.declare_credits(manifest, &top);
            let named = manifest.subject.iter().flat_map(|games| each(games, &top.key("subject")));
            let named = Vec::from_iter(named.filter_map(|(at, game)| self.game(game, &at)));
            let subject = if named.is_empty() { manifest.games.keys().cloned().collect() } else { named };
            match file.import() {
                Some(import) => drop(self.imported_subjects.insert(import.to_owned(), subject)),
                None => self.subject = subject,
            }
        }
    }

    /// Declares the games and the sources of a manifest, but for those that are known.
    fn declare_credits(&mut self, manifest: &Document, top: &Origin) {
        for (id, title) in &manifest.games {
            self.check_id(id, &top.key("games").key(id));
            self.games.entry(id.clone()).or_insert_with(|| title.to_string());
        }
        for (id, source) in &manifest.sources {
            let at = top.key("sources").key(id);
            self.check_id(id, &at);
            let url = source.url.as_deref().map(str::to_owned);
            if url.as_ref().is_some_and(|url| !url.starts_with("https://") && !url.starts_with("http://")) {
                self.report.error(
                    Code::BadValue,
                    &at.key("url"),
                    "this is not a web address",
                    "start it with `https://`",
                );
            }
            self.sources.entry(id.clone()).or_insert(Source {
                name: source.name.to_string(),
                url,
                doc: doc(&source.doc),
            });
        }
    }

    pub(super) fn format_name(&self, manifest: &Document) -> String {
        let top = Origin::top(MANIFEST);
        let name = self.needed(&top, "name", &manifest.name).inspect(|name| self.check_id(name, &top.key("name")));
        name.map(ToString::to_string).unwrap_or_default()
    }

    /// An id becomes part of paths, URLs and command lines.
    pub(super) fn check_id(&self, id: &str, at: &Origin) {
        if !crate::is_id(id) {
            let help = "use at most 64 ASCII letters, digits, `-` and `_`, and start with a letter or a digit";
            self.report.error(Code::BadValue, at, format!("`{id}` cannot be an id"), help);
        }
    }
}
