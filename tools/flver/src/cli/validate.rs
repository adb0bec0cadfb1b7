//! `flver validate`.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::{Result, ensure};
use flver::{
    ErrorKind, check,
    container::{self, Findings, Member},
    flver2::{self, View},
};
use layoutc_files::terminal;
use serde::Serialize;

use crate::input::{self, Inputs, Source};

/// Check every model in some files and folders
#[derive(clap::Args)]
#[command(after_help = "\
A model is invalid if it cannot be read, or its geometry could not be drawn. A
finding is a rule that it or a container around it breaks and can still be read,
or a mesh that will not look as it was meant to.

Examples:
  flver validate c1000.chrbnd.dcx
  flver validate mod/parts mod/chr --strict")]
pub struct Validate {
    #[command(flatten)]
    inputs: Inputs,
    /// Count a model with any finding as invalid
    #[arg(long)]
    strict: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    /// The version of this JSON.
    flver_validate: u32,
    valid: usize,
    with_findings: usize,
    invalid: usize,
    /// Files that could not be opened, and are not known to be FLVER2 models.
    unchecked: usize,
    /// How many findings there are of each kind.
    findings: BTreeMap<String, usize>,
    files: Vec<Checked>,
}

/// A model, or a file that could not be opened.
#[derive(Serialize)]
struct Checked {
    file: String,
    member: Option<String>,
    verdict: Verdict,
    errors: Vec<String>,
    findings: Vec<Finding>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Valid,
    WithFindings,
    Invalid,
    Unchecked,
}

#[derive(Serialize)]
struct Finding {
    kind: String,
    message: String,
}

impl Validate {
    pub fn run(self) -> Result<()> {
        let mut report = Report { flver_validate: 1, ..Report::default() };
        input::for_each(
            &self.inputs.sources(),
            |source| self.file(source),
            |_, files| {
                files.iter().for_each(|checked| report.count(checked));
                if self.json {
                    report.files.extend(files);
                    return Ok(());
                }
                terminal::print(terminal::lines(files.iter().flat_map(Checked::lines)))
            },
        )?;
        terminal::print(if self.json { terminal::json(&report)? } else { terminal::lines(report.lines()) })?;
        ensure!(report.invalid == 0, "not every model is valid");
        ensure!(report.unchecked == 0, "not every file could be checked");
        ensure!(report.valid + report.with_findings > 0, "no model was found");
        Ok(())
    }

    fn file(&self, source: &Source) -> Vec<Checked> {
        let file = source.read();
        let members = file
            .as_ref()
            .map_err(|error| error.root_cause().to_string())
            .and_then(|file| self.inputs.models(source, file).map_err(|error| error.root_cause().to_string()));
        match members {
            Ok(members) => {
                let has_members = members.iter().any(|member| !member.route.is_empty());
                let containers = file.as_deref().ok().filter(|_| has_members).map(container::findings);
                let containers = containers.unwrap_or_default();
                members.iter().map(|member| self.member(source, member, &containers)).collect()
            }
            Err(error) => {
                vec![Checked::failure(source, "", error, container::names_model(&source.path.to_string_lossy()))]
            }
        }
    }

    fn member(&self, source: &Source, member: &Member<'_>, containers: &[Findings]) -> Checked {
        let view = match member.bytes.as_deref().map_err(Clone::clone).and_then(View::parse) {
            Ok(view) => view,
            Err(error) => {
                let is_model = match &member.bytes {
                    // The magic is also that of FLVER0, which is another format.
                    Ok(bytes) => error.kind() != ErrorKind::OtherFormat || !flver2::is_match(bytes),
                    Err(_) => container::names_model(&member.name),
                };
                return Checked::failure(source, &member.name, error.to_string(), is_model);
            }
        };
        let model = view.to_model();
        let (undecoded, errors): (Vec<_>, Vec<_>) =
            check::faults(&model).into_iter().partition(|fault| fault.kind() == ErrorKind::Unsupported);
        let around = containers.iter().filter(|container| member.route.starts_with(&container.route));
        let mut findings = Vec::from_iter(around.flat_map(Finding::of_container));
        findings.extend(view.findings().iter().map(Finding::of_rule));
        findings
            .extend(undecoded.iter().map(|it| Finding { kind: "unknown encoding".into(), message: it.to_string() }));
        findings.extend(check::oddities(&model).iter().map(|oddity| Finding {
            kind: oddity.kind.into(),
            message: format!("meshes[{}]: {}", oddity.mesh, oddity.message),
        }));
        let verdict = match (errors.is_empty(), findings.is_empty()) {
            (true, true) => Verdict::Valid,
            (true, false) if !self.strict => Verdict::WithFindings,
            _ => Verdict::Invalid,
        };
        Checked {
            findings,
            ..Checked::new(source, &member.name, verdict, errors.iter().map(ToString::to_string).collect())
        }
    }
}

impl Finding {
    /// The findings of a container, each with the name of its format in front.
    fn of_container(Findings { format, findings, .. }: &Findings) -> impl Iterator<Item = Self> {
        findings.iter().map(Self::of_rule).map(move |Self { kind, message }| Self {
            kind: format!("{format}: {kind}"),
            message: format!("in the {format} around it: {message}"),
        })
    }

    /// A broken rule's kind is its path without the indices. A rule about the whole file has no path, so its kind is
    /// the first clause of its message, without the numbers.
    fn of_rule(finding: &flver2::Finding) -> Self {
        let kind = if finding.path.is_empty() {
            let clause = finding.message.split(", ").next().unwrap_or_default();
            let words =
                clause.split(' ').map(|word| if word.starts_with(|it: char| it.is_ascii_digit()) { "N" } else { word });
            Vec::from_iter(words).join(" ")
        } else {
            finding.path.split(['[', ']']).step_by(2).collect()
        };
        Self { kind, message: finding.to_string() }
    }
}

impl Checked {
    fn new(source: &Source, member: &str, verdict: Verdict, errors: Vec<String>) -> Self {
        let member = (!member.is_empty()).then(|| member.to_owned());
        Self { file: source.path.display().to_string(), member, verdict, errors, findings: Vec::new() }
    }

    fn failure(source: &Source, member: &str, error: String, is_model: bool) -> Self {
        Self::new(source, member, if is_model { Verdict::Invalid } else { Verdict::Unchecked }, vec![error])
    }

    fn lines(&self) -> Vec<String> {
        let label = input::label(self.file.as_ref(), self.member.as_deref().unwrap_or(""));
        let errors = self.errors.iter().map(|error| format!("{label}: error: {error}"));
        errors.chain(self.findings.iter().map(|finding| format!("{label}: finding: {}", finding.message))).collect()
    }
}

impl Report {
    fn count(&mut self, checked: &Checked) {
        *match checked.verdict {
            Verdict::Valid => &mut self.valid,
            Verdict::WithFindings => &mut self.with_findings,
            Verdict::Invalid => &mut self.invalid,
            Verdict::Unchecked => &mut self.unchecked,
        } += 1;
        checked.findings.iter().for_each(|finding| *self.findings.entry(finding.kind.clone()).or_default() += 1);
    }

    fn lines(&self) -> Vec<String> {
        let Self { valid, with_findings, invalid, unchecked, .. } = self;
        let mut kinds = Vec::from_iter(&self.findings);
        kinds.sort_by_key(|&(_, count)| Reverse(count));
        let mut lines = Vec::from_iter((!kinds.is_empty()).then(|| "findings of each kind:".to_owned()));
        lines.extend(kinds.iter().map(|(kind, count)| format!("{count:8}  {kind}")));
        lines.extend((*unchecked > 0).then(|| format!("files that could not be checked: {unchecked}")));
        lines.push(format!("{valid} valid, {with_findings} with findings, {invalid} invalid"));
        lines
    }
}
