//! Rustdoc: a schema's notes, with each item's place and rating.

use layoutc_spec::{Format, Formula, Rating, prose};
use proc_macro2::TokenStream;
use quote::quote;

use crate::item::{Field, Link};

/// The note, or `fallback` where the schema has none, and then each paragraph of `more`.
pub fn docs(format: &Format, note: &str, fallback: &str, more: &[String]) -> TokenStream {
    let note = if note.trim().is_empty() { fallback.to_owned() } else { prose::plain(format, note) };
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
        let offset = match (self.offset, self.id.follows(self.format), self.after) {
            (Some(offset), ..) => format!("Offset {offset:#04X}"),
            (_, None, Some(link)) => format!("After `{}`", self.format[link].name),
            _ => "After the field before it".into(),
        };
        let bytes = if self.size == 1 { "byte" } else { "bytes" };
        let facts = format!(
            "{offset}, {} {bytes}. {}{}",
            self.size,
            rating(self.format, &self.rating),
            presence(self.when.as_ref())
        );
        docs(self.format, &self.doc, &format!("The field `{}`.", self.name), &[facts])
    }
}

impl Link<'_> {
    pub fn docs(self) -> TokenStream {
        let facts = rating(self.format, &self.rating) + &presence(self.when.as_ref());
        docs(self.format, &self.doc, &format!("The record's `{}`.", self.name), &[facts])
    }
}
