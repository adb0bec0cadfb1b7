//! A file of the schema, with an anchor on each line.

use layoutc_spec::{Level, SchemaFile};

use crate::html::{Html, list};
use crate::items::formula::{is_literal, tokens};
use crate::page::Page;
use crate::url;

pub fn page(file: &SchemaFile) -> Page {
    let lines = file.text.trim_start_matches('\u{FEFF}').lines().map(coloured);
    Page::new(&url::listing(&file.name), &file.name, "listing.html", object! { name: &file.name, lines: list(lines) })
}

fn coloured(line: &str) -> Html {
    if line.trim_start().starts_with('#') {
        return html!(r#"<span class="comment">{}</span>"#, line);
    }
    let tokens: Vec<_> = tokens(line).collect();
    let parts = tokens.iter().enumerate().map(|(at, token)| {
        let class = match Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(token)) {
            _ if matches!(tokens[at + 1..], [":"] | [":", " ", ..]) => "key",
            Some(level) if matches!(tokens[..at], [.., ":", " "]) => level.name(),
            _ if is_literal(token) => "literal",
            _ => return html!("{}", token),
        };
        html!(r#"<span class="{}">{}</span>"#, class, token)
    });
    parts.collect()
}
