use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use layoutc_files::disk;
use layoutc_files::terminal::{self, Usage};
use layoutc_files::yaml::{self, Charset};
use layoutc_interpreter::dump::{Draft, Header};

use crate::input::Input;
use crate::measure::LimitArgs;
use crate::schemas::Schemas;

/// Print a file as YAML or JSON, to edit and `apply`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  layoutc dump menu.tpf.dcx -o menu.yaml
  layoutc dump allmaterial.matbinbnd.dcx --member c4800_Body --json

Envelopes are opened. Bulk data stays in the file, and the dump has a placeholder for it.")]
pub struct Dump {
    /// The file
    file: PathBuf,
    /// A file inside it: the end of its name, with or without extensions
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Dump the file of this format: an envelope itself, or a file that has no magic
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write bulk data out too
    #[arg(long)]
    full: bool,
    /// The file to write, in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Dump {
    pub fn run(self, schemas: &Schemas) -> Result<ExitCode> {
        let input = Input::open(&self.file, schemas, self.format.as_deref(), self.limits.limits())?;
        let found = input.pick(self.member.as_deref(), self.format.as_deref())?;
        let (interpreter, bytes) = found.valid()?;
        let draft = interpreter.read(bytes).and_then(|reader| Draft::new(&reader, None));
        let draft = draft.with_context(|| found.location.to_string())?;
        let mut header = Header::new(interpreter, bytes);
        header.member = found.member();
        header.is_full = self.full;
        let document = draft.dump(header, &[]);
        let charset = if self.output.is_some() { Charset::Unicode } else { terminal::charset() };
        let text = if self.json { terminal::json_in(&document, charset)? } else { yaml::print_in(&document, charset) };
        match &self.output {
            Some(output) => {
                // `-o *.dcx` names a game's file by accident.
                let is_binary = disk::is_same(&self.file, output) || disk::is_binary(output);
                ensure!(!is_binary, Usage(format!("the dump would replace {}; name another file", output.display())));
                disk::write(output, text.as_bytes())?;
            }
            None => terminal::print(text)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
