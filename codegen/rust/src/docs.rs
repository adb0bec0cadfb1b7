//! Rustdoc: a schema's notes, with each item's place and rating.

use layoutc_spec::plan::{Start, Storage};
use layoutc_spec::{Format, Formula, Rating, prose};
use proc_macro2::TokenStream;
use quote::quote;

use crate::item::{Field, Link};

/// The schema's note, and then each paragraph of `more`.
pub fn docs(format: &Format, note: &str, more: &[String]) -> TokenStream {
    let note = prose::plain(format, note);
    let text = [note.trim()].into_iter().chain(more.iter().map(String::as_str)).filter(|part| !part.is_empty());
    let text = text.collect::<Vec<_>>().join("\n\n");
    let lines = text.lines().map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

/// A rating as a sentence.
pub fn rating(format: &Format, rating: &Rating) -> String {
    let title = |game: &String| prose::text(format, format.games.get(game).unwrap_or(game));
    let games: Vec<_> = rating.games.iter().map(|(game, level)| (title(game), *level)).collect();
    let each =
        |(game, level): &(String, _)| if *level == rating.level { game.clone() } else { format!("{game}: {level}") };
    let mut sentence = format!("**{}**", rating.level);
    if !games.is_empty() {
        sentence += &format!(" ({})", games.iter().map(each).collect::<Vec<_>>().join(", "));
    }
    let sources: Vec<_> =
        rating.sources.iter().filter_map(|source| format.sources.get(source)).map(|source| &source.name[..]).collect();
    if !sources.is_empty() {
        sentence += &format!(", from {}", prose::text(format, &sources.join(" and ")));
    }
    sentence + "."
}

/// An expression as inline code.
pub fn code(formula: &Formula) -> String {
    format!("`{}`", formula.text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'"))
}

fn presence(when: Option<&Formula>) -> String {
    when.map_or(String::new(), |when| format!(" Stored only when {}.", code(when)))
}

impl Field<'_> {
    pub fn docs(self) -> TokenStream {
        let field = self.declared();
        let size = match (&self.storage, field.size) {
            (Storage::Bits { len: 1, .. }, _) => "1 bit".into(),
            (Storage::Bits { len, .. }, _) => format!("{len} bits"),
            (Storage::Varint { kind, .. }, _) => format!("A {}", kind.name()),
            (Storage::Narrow(..), size) => format!("Up to {size} bytes"),
            (_, 1) => "1 byte".into(),
            (_, size) => format!("{size} bytes"),
        };
        let offset = match (self.offset.constant(), self.id.follows(self.format()), field.after) {
            (Some(offset), ..) => format!("at offset {offset:#04X}"),
            (_, Some(before), _) => format!("after `{}`", self.format()[before].name),
            (.., link) => format!("after `{}`", link.map_or("", |link| self.to(link).name())),
        };
        let facts =
            format!("{size} {offset}. {}{}", rating(self.format(), &field.rating), presence(field.when.as_ref()));
        docs(self.format(), &field.doc, &[facts])
    }
}

impl Link<'_> {
    pub fn docs(self) -> TokenStream {
        let link = self.declared();
        let length = link.shape.length().map_or(String::new(), |length| {
            let unit = if link.is_list() && !link.is_sized() { "elements" } else { "bytes" };
            format!("{} {unit}. ", code(length))
        });
        let offset = match &self.start {
            Start::At(..) if let Some(field) = self.blamed => format!("Found through `{}`. ", self.to(field).name()),
            Start::After(earlier) => format!("Stored after `{}`. ", self.to(*earlier).name()),
            Start::At(..) | Start::Inline { .. } | Start::Field(_) | Start::Part => String::new(),
        };
        let facts = length + &offset + &rating(self.format(), &link.rating) + &presence(link.when.as_ref());
        docs(self.format(), &link.doc, &[facts])
    }
}
