//! The rows of a query as text, JSON or CSV, and its histogram.

use std::cmp::Reverse;

use anyhow::Result;
use foldhash::HashMap;
use layoutc_census::Location;
use layoutc_files::terminal::{json_line, lines};
use layoutc_interpreter::dump::Yaml;
use serde::Serialize;

/// The first line of CSV.
pub const CSV_HEADER: &str = "file,member,path,offset,value\n";

/// The answer for one record, with its place.
#[derive(Serialize)]
pub struct Answer<'a> {
    pub file: &'a str,
    pub members: &'a [String],
    pub path: String,
    pub offset: u64,
    pub value: Yaml,
}

impl Answer<'_> {
    /// A line for a person.
    pub fn text(&self) -> String {
        let location = Location { file: self.file.into(), members: self.members.into() };
        let path = if self.path.is_empty() { String::new() } else { format!("{} ", self.path) };
        lines([format!("{location}: {path}at {:#X}: {}", self.offset, shown(&self.value))])
    }

    /// A line of JSON.
    pub fn json(&self) -> String {
        json_line(self).expect("every key is text")
    }

    /// A row of CSV.
    pub fn csv(&self) -> String {
        let value = match &self.value {
            Yaml::Number(_) | Yaml::Bool(_) => shown(&self.value),
            value => cell(&shown(value)),
        };
        format!(
            "{},{},{},{},{value}\n",
            cell(self.file),
            cell(&self.members.join(" > ")),
            cell(&self.path),
            self.offset
        )
    }
}

/// Text as it is, and anything else as JSON.
pub fn shown(value: &Yaml) -> String {
    value.as_str().map_or_else(|| serde_json::to_string(value).expect("every key is text"), str::to_owned)
}

/// Text as a cell of CSV. An apostrophe goes before text that a spreadsheet would run as a formula, or that starts
/// with one. Control characters other than tabs and line breaks are made visible.
fn cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '\'']) || text.starts_with(['\t', '\r', '\n']);
    let visible = |character: char| match character {
        '"' => "\"\"".into(),
        '\r' | '\n' => character.into(),
        _ => layoutc_interpreter::printable(&character.to_string()),
    };
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, String::from_iter(text.chars().map(visible)))
}

/// How often each value occurs, by its text.
#[derive(Default)]
pub struct Histogram(HashMap<String, Frequency>);

#[derive(Default)]
struct Frequency {
    records: u64,
    files: u64,
}

impl Histogram {
    /// Adds the values of one file.
    pub fn add_file(&mut self, counts: HashMap<String, u64>) {
        for (value, records) in counts {
            let frequency = self.0.entry(value).or_default();
            frequency.records += records;
            frequency.files += 1;
        }
    }

    /// A table with the commonest value first.
    pub fn print(self) -> Result<()> {
        let mut rows = Vec::from_iter(self.0);
        let key = |(value, frequency): &(String, Frequency)| {
            (Reverse(frequency.records), value.parse::<i128>().ok(), value.clone())
        };
        rows.sort_by_cached_key(key);
        let rows =
            rows.iter().map(|(value, Frequency { records, files })| format!("{records:>10} {files:>8}  {value}"));
        layoutc_files::terminal::print(format!("{:>10} {:>8}  value\n{}", "records", "files", lines(rows)))
    }
}
