//! A census of the host's files.

use layoutc_census::{Census, Origin, Report, Set, Unread, assess};
use layoutc_interpreter::container::{Trail, is_container};
use layoutc_spec::Format;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::schemas::Schemas;
use crate::{Host, HostFile, Result};

/// What to count.
#[derive(Deserialize)]
pub struct Order {
    set: Set,
    files: Vec<HostFile>,
    /// The folder of the one schema to look for, besides containers.
    only: Option<String>,
}

impl Order {
    /// Takes the census, and gives its summary and its report. `start_step` may refuse a file.
    pub fn take(
        &self,
        schemas: &Schemas,
        host: &dyn Host,
        start_step: &dyn Fn(usize) -> std::result::Result<(), String>,
    ) -> Result<(Value, String)> {
        let formats = self.formats(schemas)?;
        let walker = layoutc_census::Traversal::new(&formats).walker;
        let read = |position: usize, file: &HostFile| {
            start_step(position).map_err(Unread::Failed)?;
            let head = file.read(host, position, walker.head_len() as u64).map_err(Unread::Failed)?;
            match walker.candidates(&Trail::outermost(&file.name), &head)[..] {
                _ if head.is_empty() => Err(Unread::Odd("it is empty")),
                [] => Err(Unread::Unknown),
                _ => file.read(host, position, u64::MAX).map_err(Unread::Failed),
            }
        };
        let files = self.files.iter().enumerate().map(|(position, file)| (&*file.name, read(position, file)));
        let report = Census::new(&formats).of_files(&self.set, files);
        Ok((self.summary(&formats, &report), report.to_json(&formats)))
    }

    fn formats(&self, schemas: &Schemas) -> Result<Vec<Format>> {
        let is_wanted = |folder: &String| self.only.as_ref().is_none_or(|only| only == folder);
        if let Some(folder) = schemas.broken.iter().find(|folder| is_wanted(folder)) {
            return Err(format!("The schema {folder} has errors. Mend it, or discard it.").into());
        }
        let mut formats: Vec<Format> = Vec::new();
        for (folder, interpreter) in &schemas.interpreters {
            let format = interpreter.format();
            if formats.iter().any(|other| other.name == format.name) {
                return Err(format!("Two formats are called `{}`. Change the `name` of one.", format.name).into());
            }
            if is_wanted(folder) || is_container(format) {
                formats.push(format.clone());
            }
        }
        Ok(formats)
    }

    fn summary(&self, formats: &[Format], report: &Report) -> Value {
        let assessed = formats.iter().filter(|format| !report.sets(format).is_empty()).map(|format| {
            let mut judgements = assess(format, report).judgements;
            judgements
                .retain(|it| self.set.origin == Origin::Retail && (it.game.is_none() || it.game == self.set.game));
            judgements.sort_by_key(|judgement| judgement.verdict);
            json!({ "format": format.name, "files": report.files(format, |_| true), "judgements": judgements })
        });
        let faults = report.unreadable.listed.iter().map(|fault| format!("{}: {}", fault.location, fault.error));
        json!({
            "formats": Vec::from_iter(assessed),
            "skipped": report.skipped.files,
            "unreadable": report.unreadable.count,
            "faults": Vec::from_iter(faults),
        })
    }
}
