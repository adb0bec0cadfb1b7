//! Puts the pages of one format together as a schema, and takes out whatever the checker refuses.

use std::collections::HashMap;

use layoutc_spec::{Code, Diagnostic, FieldType, LANGUAGE_VERSION, Level, MANIFEST, snake_case};

use super::credits::Credits;
use super::names::RecordNames;
use super::order::{self, Statement};
use super::page::Part;
use super::prose::{Writer, literal};
use super::quantity::number;
use super::record::{Field, Record};
use super::site::Site;
use super::storage::{Extent, Records};
use super::table::{Row, Table};
use super::types::Type;
use crate::text::{Taken, code, fenced, slug, title_case};
use crate::yaml::{Map, Yaml};
use crate::{Converted, Error, File};

/// How often the checker is asked before the import gives up. A real page needs one or two rounds.
const MOST_ROUNDS: usize = 12;
/// The checker names only so many faults in a round, and each round reads the whole schema. So after this many rounds,
/// every row that has an expression is set aside at once.
const PATIENT_ROUNDS: usize = 6;
/// How deep one table may hold others.
const MOST_NESTING: usize = 8;
/// What the line of a field starts with in the manifest.
const FIELD_LINE: &str = "      - { offset: ";

/// The schema of the format `name`, whose pages are `members`.
pub fn import(site: &Site, name: &str, members: &[usize]) -> Result<Converted, Error> {
    let mut names = RecordNames::new();
    let tables = members.iter().flat_map(|&index| site.pages[index].tables());
    let tables: Vec<_> = tables.map(|table| (names.take(&table.title, &table.games), table)).collect();
    let first = &site.pages[members[0]];
    let root = tables.iter().position(|(name, _)| *name == first.front.root).unwrap_or(0);
    let has_both_orders = tables.windows(2).any(|pair| pair[0].1.is_big_endian != pair[1].1.is_big_endian);
    let rejected = vec![HashMap::new(); tables.len()];
    let mut import = Import {
        site,
        name,
        members,
        tables,
        root,
        has_both_orders,
        rejected,
        verbatim: HashMap::new(),
        bad_note: None,
    };
    let mut fault = String::new();
    for round in 1..=MOST_ROUNDS {
        let draft = import.draft();
        let Err(diagnostics) = draft.converted.load() else { return Ok(draft.converted) };
        fault.clone_from(&diagnostics[0].message);
        if diagnostics.iter().filter(|diagnostic| import.reject(&draft, diagnostic)).count() == 0 {
            break;
        }
        if round == PATIENT_ROUNDS {
            import.reject_expressions();
        }
    }
    Err(Error::new(&first.file, import.tables[0].1.line, format!("no schema can be made of this page: {fault}")))
}

/// A page, and the position of one of its parts.
type PartId = (usize, usize);

struct Import<'a> {
    site: &'a Site<'a>,
    name: &'a str,
    members: &'a [usize],
    /// Each table, with the name of its record.
    tables: Vec<(String, &'a Table)>,
    root: usize,
    /// Some tables are big-endian, and some are not.
    has_both_orders: bool,
    /// For each table, the checker's message for each row that it refused.
    rejected: Vec<HashMap<usize, String>>,
    /// The same for prose.
    verbatim: HashMap<PartId, String>,
    /// Its message about a note, if it refused one. Stray backticks can undo the rewriting of a note's markup.
    bad_note: Option<String>,
}

/// One attempt at the schema.
#[derive(Default)]
struct Draft {
    converted: Converted,
    /// The table and the row of each field, by its line in the manifest.
    fields: HashMap<usize, (usize, Option<usize>)>,
    /// For each page of the schema, the line at which each of its parts starts.
    parts: HashMap<String, Vec<(usize, PartId)>>,
}

impl Import<'_> {
    /// Remembers the row or the prose that a diagnostic is about. Gives whether that is new.
    fn reject(&mut self, draft: &Draft, diagnostic: &Diagnostic) -> bool {
        let file = diagnostic.file.file_name().unwrap_or_default().to_string_lossy();
        let message = diagnostic.message.clone();
        if let Some(parts) = draft.parts.get(&*file) {
            let part = parts.iter().rfind(|(line, _)| *line <= diagnostic.line);
            return part.is_some_and(|(_, part)| self.verbatim.insert(*part, message).is_none());
        }
        if diagnostic.code == Code::BadReference {
            return self.bad_note.replace(message).is_none();
        }
        let Some(&(table, Some(row))) = draft.fields.get(&diagnostic.line) else { return false };
        self.rejected[table].insert(row, message).is_none()
    }

    /// Sets aside each row that has an expression which only the checker could judge.
    fn reject_expressions(&mut self) {
        let is_number = |cell: &str| number(cell, 10).is_some();
        for ((_, table), rejected) in self.tables.iter().zip(&mut self.rejected) {
            for (index, row) in table.rows.iter().enumerate() {
                let has_count = Type::parse(&row.ty, |_| None).count.is_some_and(|count| !count.is_empty());
                let has_key = [&row.when, &row.width, &row.until, &row.terminator].iter().any(|cell| !cell.is_empty());
                if has_key || has_count || row.size_is_code && !is_number(&row.size) {
                    let why = "it has an expression, and the checker refuses too many rows of this page to try each";
                    rejected.entry(index).or_insert_with(|| why.into());
                }
            }
        }
    }

    /// A note for the manifest. Once the checker has refused one, each with markup is written as code.
    fn doc(&self, markdown: &str) -> String {
        let markdown = markdown.trim();
        if self.bad_note.is_some() && markdown.contains(['{', '[', '<']) { code(markdown) } else { markdown.into() }
    }

    /// Lays out every table. Each pass lets rows hold the records that the pass before found whole.
    fn records(&self) -> Vec<Record> {
        let mut known = Records::new();
        let mut records = Vec::new();
        for _ in 0..MOST_NESTING {
            let tables = self.tables.iter().zip(&self.rejected);
            records = tables.map(|((_, table), rejected)| Record::lay_out(table, &known, rejected)).collect();
            let usable =
                |(index, record): &(usize, &Record)| *index != self.root && record.is_whole && record.size != Some(0);
            let whole = records.iter().enumerate().filter(usable);
            let whole: Records = whole.map(|(index, record)| (self.tables[index].0.clone(), record.size)).collect();
            if std::mem::replace(&mut known, whole) == known {
                break;
            }
        }
        records
    }

    fn draft(&self) -> Draft {
        let pages = self.site.pages;
        let mut draft = Draft::default();
        let mut credits = Credits::new(self.members.iter().map(|&index| &pages[index]));
        let mut front = Writer::new(self.site, self.members[0], None);
        credits.rewrite_notes(|note| self.doc(&front.rewrite(note, 1)));
        if let Some(why) = &self.bad_note {
            front.note(1, format!("notes with markup are kept as code, because the checker refuses one: {why}"));
        }
        draft.converted.notes = front.notes;

        let mut laid_out = self.records().into_iter().enumerate();
        let mut records = Map::new();
        let mut fields = Vec::new();
        let mut questions = Map::new();
        let mut question_names = Taken::default();
        for &index in self.members {
            let mut writer = Writer::new(self.site, index, Some(&mut credits));
            let mut text = writer.heading().map(|heading| heading + "\n").unwrap_or_default();
            let mut starts = Vec::new();
            let mut line = text.lines().count() + 1;
            for (position, part) in pages[index].parts.iter().enumerate() {
                let block = match part {
                    Part::Prose { line, text } => match self.verbatim.get(&(index, position)) {
                        Some(why) => {
                            writer.note(*line, format!("this prose is kept as a block of plain text: {why}"));
                            fenced(text, "text")
                        }
                        None => writer.rewrite(text, *line),
                    },
                    Part::Table(_) => {
                        let (table, record) = laid_out.next().expect("each table was laid out");
                        fields.extend(record.fields.iter().map(|field| (table, field.row)));
                        records.push(&self.tables[table].0, self.record(table, record, &mut writer));
                        format!("{{{{record {}}}}}", self.tables[table].0)
                    }
                    Part::Question { line, title, text } => {
                        let name = question_names.take(&snake_case(&slug(title, "question")), "_");
                        let title = writer.rewrite(title, *line);
                        let asks = format!("{title}\n\n{}", writer.rewrite(text, line + 1));
                        let question =
                            Map::new().with("asks", self.doc(&asks)).with("settled_by", "The page does not say.");
                        questions.push(name, question);
                        format!("**Open question:** {title}")
                    }
                };
                starts.push((line, (index, position)));
                line += append(&mut text, &block);
            }
            append(&mut text, &writer.implementations());
            let file = &self.site.places[index].file;
            draft.parts.insert(file.clone(), starts);
            draft.converted.files.push(File::new(file, text));
            draft.converted.notes.extend(pages[index].notes.iter().cloned().chain(writer.notes));
        }

        let manifest = self.manifest(&credits).with("records", records).with_filled("questions", questions);
        let manifest = manifest.print();
        let field_lines = manifest.lines().zip(1..).filter(|(text, _)| text.starts_with(FIELD_LINE));
        draft.fields = field_lines.map(|(_, line)| line).zip(fields).collect();
        draft.converted.files.insert(0, File::new(MANIFEST, manifest));
        draft.converted.name = self.name.into();
        draft.converted.notes.sort();
        draft
    }

    fn manifest(&self, credits: &Credits) -> Map {
        let first = &self.site.pages[self.members[0]];
        let (root, table) = &self.tables[self.root];
        let manifest = Map::new()
            .with("layoutc", LANGUAGE_VERSION)
            .with("name", self.name)
            .with("title", first.title())
            .with_filled("doc", literal(&first.front.description))
            .with("root", root)
            .with_some("byte_order", table.is_big_endian.then_some("big"));
        let pages = self.members.iter().map(|&index| &self.site.places[index].file);
        credits.describe(manifest).with("pages", Vec::from_iter(pages))
    }

    fn record(&self, index: usize, record: Record, writer: &mut Writer) -> Map {
        let (name, table) = &self.tables[index];
        let mut doc = Vec::new();
        if snake_case(&table.title) != *name && !table.title.is_empty() {
            doc.push(literal(&table.title));
        }
        if !table.note.is_empty() {
            doc.push(writer.rewrite(&table.note, table.line));
        }
        let stated = number(&table.size, 10);
        if stated != record.size && !["", "variable", "varies"].contains(&&*table.size) {
            doc.push(format!("Size: {}", code(&table.size)));
            writer.note(
                table.line,
                format!("the size `{}` does not follow from the rows, and is kept as a note", table.size),
            );
        }
        let mut doc = sentences(doc);
        if !record.unfinished.is_empty() {
            doc += "\n\nRows to finish:\n";
        }
        for (row, why) in &record.unfinished {
            let row = &table.rows[*row];
            let subject = if row.name.is_empty() { "this row".into() } else { format!("`{}`", row.name) };
            writer.note(row.line, format!("{subject} is kept as a note of `{name}`, because {}", reason(why)));
            doc += &format!("\n- {}", unfinished(row, writer));
        }
        let has_bits = record.fields.iter().any(|field| matches!(field.storage.extent, Extent::Bits(_)));
        if has_bits && table.bit_order.is_none() {
            let end = if table.is_big_endian { "highest" } else { "lowest" };
            writer.note(table.line, format!("bit fields start at the {end} bit; set `bit_order` if they do not"));
        }

        // A record passes its order on to those that it holds, so where the orders differ each needs its own.
        let order =
            (self.has_both_orders && index != self.root).then_some(if table.is_big_endian { "big" } else { "little" });
        let fields = record.fields.into_iter().map(|field| self.field(index, field, writer));
        Map::new()
            .with_filled("doc", self.doc(&doc))
            .with_some("size", record.size)
            .with_some("byte_order", order)
            .with_some("bit_order", table.bit_order.filter(|_| has_bits))
            .with("fields", Vec::from_iter(fields))
    }

    fn field(&self, table: usize, field: Field, writer: &mut Writer) -> Yaml {
        let Field { row, offset, label, storage, value } = field;
        let is_root = table == self.root;
        let table = self.tables[table].1;
        let columns = Map::new()
            .with("offset", offset.map_or("next".into(), Yaml::Hex))
            .with("size", storage.size)
            .with("type", storage.ty)
            .with("field", label);
        let Some(row) = row.map(|row| &table.rows[row]) else {
            return columns.with("confidence", "unknown").with("doc", "The page does not describe these bytes.").row();
        };

        let mut doc = notes(row, writer);
        if storage.lost_its_type {
            let message =
                format!("the type `{}` is unknown, unfinished or of another size, so `{}` is bytes", row.ty, row.name);
            writer.note(row.line, message);
            doc.push(format!("Type: {}", code(&row.ty)));
        }
        if value.is_none() && !row.value.is_empty() {
            writer
                .note(row.line, format!("the value `{}` is no constant of its type, and is kept as a note", row.value));
            doc.push(format!("Value: {}", code(&row.value)));
        }
        let is_big = storage.byte_order.map_or(table.is_big_endian, |order| order == "big");
        let (applied, order) = if is_big { (Statement::Big, "big") } else { (Statement::Little, "little") };
        if storage.is_ordered && order::of_bytes(&row.notes.join(". ")).is_some_and(|noted| noted != applied) {
            writer.note(row.line, format!("`{}` is read as {order}-endian; check that against its note", row.name));
        }
        if row.may_be_absent {
            let help = "give it a `when` if its note means that some files lack it";
            writer.note(row.line, format!("`{}` is read from every file; {help}", row.name));
        }
        let is_raw = matches!(storage.field_type, Some(FieldType::Char | FieldType::Bytes));
        let is_magic = is_root && offset == Some(0) && is_raw && matches!(value, Some(Yaml::Text(_) | Yaml::List(_)));
        let games = if row.games.is_empty() { &table.games } else { &row.games };
        let rating = writer.credits.as_mut().map(|credits| credits.rating(&row.marks, games, writer.page));
        Map([columns.0, rating.unwrap_or_default().0].concat())
            .with_some("value", value)
            .with_some("required", is_magic.then_some(true))
            .with_filled("when", &row.when)
            .with_filled("width", &row.width)
            .with_filled("until", &row.until)
            .with_filled("terminator", super::value::terminator(&row.terminator))
            .with_some("encoding", storage.encoding)
            .with_some("byte_order", storage.byte_order)
            .with_filled("doc", self.doc(&sentences(doc)))
            .row()
    }
}

/// Adds a block to a page, and gives the number of lines that this adds.
fn append(page: &mut String, block: &str) -> usize {
    let block = block.trim_matches('\n');
    let before = page.len();
    if !block.is_empty() {
        page.extend([if page.is_empty() { "" } else { "\n" }, block, "\n"]);
    }
    page[before..].matches('\n').count()
}

/// Our own reasons start with "it". The others are the checker's.
fn reason(why: &str) -> String {
    if why.starts_with("it") { why.into() } else { format!("the checker refuses it: {why}") }
}

/// A row's notes, and what its marks say that a rating cannot.
fn notes(row: &Row, writer: &mut Writer) -> Vec<String> {
    let scoped = row.marks.iter().filter(|mark| !mark.scope.is_empty() && mark.level != Level::Sourced);
    let scopes = scoped.map(|mark| format!("{}: {}", title_case(mark.level.name()), mark.scope));
    row.notes.iter().cloned().chain(scopes).map(|note| writer.rewrite(&note, row.line)).collect()
}

/// All that a row says, on one line.
fn unfinished(row: &Row, writer: &mut Writer) -> String {
    let cells = [
        ("offset", &row.offset),
        ("size", &row.size),
        ("type", &row.ty),
        ("value", &row.value),
        ("when", &row.when),
        ("width", &row.width),
        ("until", &row.until),
        ("terminator", &row.terminator),
        ("games", &row.games.join(", ")),
    ];
    let cells = cells.iter().filter(|(_, cell)| !cell.is_empty()).map(|(name, cell)| format!("{name} {}", code(cell)));
    let levels = row.marks.iter().map(|mark| {
        let source = Some(&mark.scope).filter(|scope| mark.level == Level::Sourced && !scope.is_empty());
        let about = Vec::from_iter(mark.games.iter().chain(source).map(|word| literal(word)));
        format!("{} {}", title_case(mark.level.name()), about.join(" ")).trim().to_owned()
    });
    let name = if row.name.is_empty() { "A row".into() } else { code(&row.name) };
    let mut parts = vec![format!("{name}: {}", cells.chain(levels).collect::<Vec<_>>().join(", "))];
    parts.extend(notes(row, writer));
    sentences(parts)
}

/// Notes as one paragraph, with a full stop between each two.
fn sentences(notes: Vec<String>) -> String {
    let notes = notes.into_iter().filter(|note| !note.is_empty());
    let joined = notes.reduce(|mut all, note| {
        all.extend([if all.ends_with(['.', '?', '!']) { " " } else { ". " }, &note]);
        all
    });
    joined.unwrap_or_default()
}
