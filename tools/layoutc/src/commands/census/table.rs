//! Lines of a summary. Every text passes through here, and is made safe for a terminal.

use std::fmt::{Display, Write};

use clap::builder::styling::Style;
use layoutc_census::printable;

/// Where lists are wrapped.
const WIDTH: usize = 110;

#[derive(Default)]
pub struct Lines(pub String);

impl Lines {
    pub fn styled(&mut self, indent: usize, style: Style, text: impl Display) {
        _ = writeln!(
            self.0,
            "{:indent$}{style}{}{style:#}",
            "",
            printable(text.to_string().trim_end()),
            indent = indent * 2
        );
    }

    pub fn line(&mut self, indent: usize, text: impl Display) {
        self.styled(indent, Style::new(), text);
    }

    pub fn heading(&mut self, indent: usize, style: Style, text: impl Display) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.styled(indent, style.bold(), text);
    }

    /// Items with commas between them, on as many lines as they need.
    pub fn list(&mut self, indent: usize, items: impl IntoIterator<Item = impl Display>) {
        let mut line = String::new();
        for item in items.into_iter().map(|item| item.to_string()) {
            if !line.is_empty() && line.len() + item.len() + indent * 2 > WIDTH {
                self.line(indent, std::mem::take(&mut line));
            }
            line += &(item + ", ");
        }
        if let Some(last) = line.strip_suffix(", ") {
            self.line(indent, last);
        }
    }

    /// A heading row and some more, if there are any. Columns that hold counts are set to the right.
    pub fn table(&mut self, indent: usize, head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<_> = rows.into_iter().collect();
        let cells = |column: usize| rows.iter().map(move |row| row[column].as_str());
        let is_count = |cell: &str| cell.chars().all(|c| c.is_ascii_digit() || ",/-".contains(c));
        let columns: Vec<_> = (0..head.len())
            .map(|column| {
                let width = cells(column).chain([head[column]]).map(|cell| cell.chars().count()).max();
                (width.unwrap_or(0), cells(column).all(is_count))
            })
            .collect();
        let set = |row: &mut dyn Iterator<Item = &str>| -> String {
            let pad = |(cell, &(width, right)): (&str, &(usize, bool))| match right {
                true => format!("{cell:>width$}  "),
                false => format!("{cell:width$}  "),
            };
            row.zip(&columns).map(pad).collect()
        };
        if !rows.is_empty() {
            self.heading(indent, Style::new(), set(&mut head.iter().copied()));
        }
        rows.iter().for_each(|row| self.line(indent, set(&mut row.iter().map(String::as_str))));
    }
}
