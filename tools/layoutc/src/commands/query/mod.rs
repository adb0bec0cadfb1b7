mod output;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, anyhow, ensure};
use foldhash::HashMap;
use layoutc_census::{Content, Met, Overrides, Traversal, Unread, counted};
use layoutc_files::terminal::{ProgressBar, print, progress, warn};
use layoutc_interpreter::query;
use layoutc_spec::{Format, RecordId, Type, did_you_mean};

use self::output::{Answer, CSV_HEADER, Histogram, shown};
use crate::measure::{self, LimitArgs};
use crate::schemas::{self, Schemas};
use crate::terminal::{self, Usage};

/// Evaluate an expression for every record of one kind, in files and inside containers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc query flver2.material definition mods --count
  layoutc query flver2.material name mods --where 'len(textures) > 8'
  layoutc query bnd4.member stored_size mods --csv > sizes.csv

Rows are printed as files are read, in no fixed order. The exit code is 1 if a file or an expression failed.")]
pub struct Query {
    /// A format and one of its records; a format alone means its root
    #[arg(value_name = "FORMAT.RECORD")]
    record: String,
    /// An expression, as in a claim about that record
    #[arg(value_name = "EXPR")]
    expression: String,
    /// Files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the records for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Print how often each value occurs
    #[arg(long, group = "style")]
    count: bool,
    /// Print a JSON object on each line
    #[arg(long, group = "style")]
    json: bool,
    /// Print CSV
    #[arg(long, group = "style")]
    csv: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Default)]
struct Totals {
    files: u64,
    rows: u64,
    failures: u64,
    histogram: Histogram,
    /// Why standard output cannot be written.
    broken_output: Option<anyhow::Error>,
}

impl Query {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let (name, record) =
            self.record.split_once('.').map_or((&*self.record, None), |(name, record)| (name, Some(record)));
        let mut formats = measure::formats(schemas, None)?;
        let asked = formats[schemas::position(&formats, name)?].signature();
        let is_held = formats.iter().flat_map(|format| &format.signature().held_formats).any(|held| held == name);
        // A format that is told by name or by its container must give way to all that have a magic.
        if asked.magic.is_some() || !is_held && asked.file_names.is_empty() {
            formats.retain(|format| format.name() == name || format.signature().is_container);
        }
        let position = schemas::position(&formats, name)?;
        let mut format = formats[position].to_format();
        let query = self.add_to(&mut format, record)?;
        formats[position] = format.into();
        let corpus = measure::corpus(&self.paths, &Overrides::default())?;
        if self.csv {
            print(CSV_HEADER)?;
        }

        let totals = Mutex::new(Totals::default());
        let progress = progress(corpus.entries.len());
        let visit = |met: Met| {
            let failure = match &met.content {
                Content::Valid(format, _) if format.name == name => self.answer(query, &met, &totals, &progress).err(),
                Content::Refused(_, _, error) => Some(error.clone().into()),
                Content::Unread(Unread::Failed(why)) => Some(anyhow!("{why}")),
                _ => None,
            };
            if let Some(failure) = failure {
                progress.suspend(|| warn(format_args!("{}: {failure}", met.location())));
                totals.lock().expect("counting does not panic").failures += 1;
            }
        };
        Traversal::new(&formats)
            .with_limits(self.limits.limits())
            .surveying()
            .corpus(&corpus, visit, |_| progress.inc(1));
        progress.finish_and_clear();

        let Totals { files, rows, failures, histogram, broken_output } =
            totals.into_inner().expect("counting does not panic");
        broken_output.map_or(Ok(()), Err)?;
        if self.count {
            histogram.print()?;
        }
        let failed = if failures == 0 { String::new() } else { format!("; {} failed", counted(failures, "file")) };
        terminal::note(&format!("{} in {} of {name}{failed}", counted(rows, "record"), counted(files, "file")));
        Ok(if files > 0 && failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Checks the expressions, and adds them to the format.
    fn add_to(&self, format: &mut Format, record: Option<&str>) -> Result<query::Query> {
        let find = |name: &str| {
            let names = || format.records.iter().map(|record| record.name.as_str());
            let unknown =
                || Usage(format!("`{}` has no record `{name}`; {}", format.name, did_you_mean(name, names())));
            names().position(|known| known == name).map(RecordId).ok_or_else(unknown)
        };
        let each = record.map_or(Ok(format.root), find)?;
        let formula = |text: &str| {
            format.formula(each, text).map_err(|errors| {
                let problems = errors.iter().map(|error| format!("in `{text}`: {}; {}", error.message, error.help));
                Usage(Vec::from_iter(problems).join("\n"))
            })
        };
        let value = formula(&self.expression)?;
        let condition = self.condition.as_deref().map(formula).transpose()?;
        let is_boolean = condition.as_ref().is_none_or(|condition| condition.expr.ty == Type::Bool);
        ensure!(is_boolean, Usage("--where must be true or false; compare the value with something".into()));
        Ok(query::Query::add(format, each, value, condition))
    }

    /// Prints or counts the rows of one file. The first record whose expression fails is the error, after the others.
    fn answer(&self, query: query::Query, met: &Met, totals: &Mutex<Totals>, progress: &ProgressBar) -> Result<()> {
        let (reader, stored) = met.reader.zip(met.stored).expect("a valid file comes with its records");
        let location = met.location();
        let mut text = String::new();
        let mut counts = HashMap::<String, u64>::default();
        let mut rows = 0;
        let mut failure = None;
        for row in query.rows(reader, stored) {
            let Ok(query::Row { record, offset, value }) = row else {
                failure = failure.or(row.err());
                continue;
            };
            rows += 1;
            if self.count {
                *counts.entry(shown(&value)).or_default() += 1;
                continue;
            }
            let path = query.path(reader, stored, record);
            let answer = Answer { file: &location.file, members: &location.members, path, offset, value };
            text += &match (self.json, self.csv) {
                (true, _) => answer.json(),
                (_, true) => answer.csv(),
                _ => answer.text(),
            };
        }

        let mut totals = totals.lock().expect("counting does not panic");
        totals.files += 1;
        totals.rows += rows;
        totals.histogram.add_file(counts);
        if !text.is_empty()
            && let Err(error) = progress.suspend(|| print(text))
        {
            totals.broken_output = Some(error);
        }
        failure.map_or(Ok(()), |error| Err(error.into()))
    }
}
