//! The requests of the page, and the state that they share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use layoutc_census::Listing;
use layoutc_hex_view::{Found, Listed, Reading, contents};
use layoutc_interpreter::container::Trail;
use layoutc_interpreter::{Interpreter, Model};
use layoutc_runtime::{Error, ErrorKind};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::census::{Order, Underway};
use crate::host::{Files, Sizes};
use crate::import::import;
use crate::schemas::{Draft, Schemas};
use crate::{Host, HostFile, Result, edit};

/// What the page asks for.
#[derive(Deserialize)]
pub struct Request {
    job: Job,
    /// The files that it may read.
    files: Vec<HostFile>,
    /// Why each of these steps failed in an earlier run. See [`Host::step`].
    failed: BTreeMap<usize, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Job {
    /// Checks some schemas, and uses them from now on.
    Check { schemas: Vec<Draft> },
    /// Makes a schema from some texts, which are given by their files' names.
    Import { texts: BTreeMap<String, String> },
    /// Lists a file and those inside it. Another file of the request may be its companion.
    Open {},
    /// The tree of one of them, with its bytes.
    Show { target: Target },
    /// A value as text to edit, or null if it cannot be changed.
    Get { target: Target, path: String },
    /// The outermost file with that value changed, followed by its companion if the value is in that.
    Set { target: Target, path: String, value: String },
    /// Starts a census. The request's files are those that it reads out of turn: manifests and companions.
    Census(Order),
    /// Counts the request's files. The answer is false if there is no census, because a trap has ended it.
    Count {},
    /// Ends the census, and gives its verdicts with its report.
    Report {},
}

/// One of the files that `Open` listed, and the folder of the schema in the editor.
#[derive(Deserialize)]
struct Target {
    index: usize,
    folder: String,
}

/// The answer to a request.
pub struct Reply<'s> {
    /// Its JSON.
    pub json: String,
    /// The file that goes with it, if any.
    pub bytes: Cow<'s, [u8]>,
}

impl<'s> Reply<'s> {
    fn new(answer: impl Serialize, bytes: impl Into<Cow<'s, [u8]>>) -> Result<Self> {
        Ok(Self { json: serde_json::to_string(&answer)?, bytes: bytes.into() })
    }
}

#[derive(Serialize)]
struct Opened<'a> {
    listed: Vec<&'a Listed>,
    companion: Option<&'a String>,
}

#[derive(Serialize)]
struct Shown<'a> {
    folder: &'a str,
    format: &'a str,
    reading: Reading<'a>,
}

/// The schemas, the open file and the census of one page.
#[derive(Default)]
pub struct Session {
    schemas: Schemas,
    /// The open file, and then those inside it.
    files: Vec<Found>,
    census: Option<Underway>,
}

impl Session {
    /// Carries out a request.
    ///
    /// # Errors
    /// A message for the user. The session is then as it was.
    pub fn answer(&mut self, Request { job, files: described, failed }: Request, host: &dyn Host) -> Result<Reply<'_>> {
        let sizes = Sizes::from_iter(described.iter().map(|file| (file.name.as_str().into(), file.size)));
        let files = Files::new(host, &sizes, &failed);
        match job {
            // The linker drops the code of the jobs that this program does not do.
            Job::Import { texts } if cfg!(feature = "importer") => Reply::new(import(&texts)?, &[]),
            _ if cfg!(feature = "importer") => Err("this program only imports".into()),
            Job::Import { .. } => Err("this program does not import".into()),
            Job::Check { schemas } => Reply::new(self.schemas.check(schemas), &[]),
            Job::Open {} => self.open(&described, &files),
            Job::Show { target } => self.show(&target),
            Job::Get { target, path } => {
                let model = self.parse(&target).ok();
                Reply::new(model.and_then(|(interpreter, mut model)| edit::get(interpreter, &mut model, &path)), &[])
            }
            Job::Set { target, path, value } => self.set(&target, &path, &value, &files),
            Job::Census(order) => {
                self.census = Some(order.start(&self.schemas, &files, sizes.clone())?);
                Reply::new((), &[])
            }
            Job::Count {} => {
                let Some(census) = &mut self.census else { return Reply::new(false, &[]) };
                census.sizes.extend(sizes.clone());
                let files = Files::new(host, &census.sizes, &failed);
                described.iter().try_for_each(|file| census.count(file.name.as_ref(), &files))?;
                Reply::new(true, &[])
            }
            Job::Report {} => {
                let (summary, report) = self.census.take().ok_or("no census is under way")?.finish();
                Reply::new(summary, report.into_bytes())
            }
        }
    }

    /// Opens the first file that is not the companion of another. The answer names the companion that it asked for.
    fn open(&mut self, described: &[HostFile], files: &Files) -> Result<Reply<'_>> {
        let walker = self.schemas.walker();
        let companions_of = |index: &HostFile| {
            Vec::from_iter(
                walker
                    .signatures()
                    .filter_map(|known| walker.interpreter(&known.name)?.format().companion_name(&index.name)),
            )
        };
        let companions = Vec::from_iter(described.iter().flat_map(companions_of));
        let HostFile { name, .. } =
            described.iter().find(|file| !companions.contains(&file.name)).ok_or("there is no file to open")?;
        let bytes = files.whole(name)?.unwrap_or_default();
        let companion = OnceLock::new();
        let beside = |name: &str| {
            companion.get_or_init(|| name.to_owned());
            files.whole(name)
        };
        let may_decode = || files.may_read().map_err(|why| Error::new(ErrorKind::Invalid, why));
        self.files = contents(&walker, &Trail::outermost(name).with_beside(&beside), &bytes, may_decode);
        let listed = Vec::from_iter(self.files.iter().map(|file| &file.listed));
        Reply::new(Opened { listed, companion: companion.get() }, &[])
    }

    /// A file, with the folder and the interpreter of the schema that reads it. That is the one in the editor, unless
    /// the file lacks its magic and is of another known format.
    fn resolve(&self, target: &Target) -> Result<(&Found, &str, &Interpreter)> {
        let file = self.files.get(target.index).ok_or("no file is open")?;
        let all = &self.schemas.interpreters;
        let edited = all.get_key_value(&target.folder);
        let fitting = edited.filter(|(_, edited)| edited.is_match(file.bytes.as_deref().unwrap_or_default()));
        let told = all.iter().find(|(_, known)| Some(&known.format().name) == file.listed.format.as_ref());
        let (folder, interpreter) =
            fitting.or(told).or(edited).ok_or("the schema has errors, so it cannot read this file")?;
        Ok((file, folder, interpreter))
    }

    fn show(&self, target: &Target) -> Result<Reply<'_>> {
        let (file, folder, interpreter) = self.resolve(target)?;
        let Some(bytes) = &file.bytes else {
            let error = json!({ "path": "", "offset": null, "message": file.listed.error });
            let reading = json!({ "error": error, "findings": [], "uncovered": [], "rows": [] });
            return Reply::new(json!({ "folder": "", "format": null, "reading": reading }), &[]);
        };
        let format = interpreter.format();
        let inspection = file.inspect(interpreter);
        Reply::new(Shown { folder, format: &format.name, reading: Reading::new(format, &inspection) }, bytes)
    }

    fn parse(&self, target: &Target) -> Result<(&Interpreter, Model)> {
        let (file, _, interpreter) = self.resolve(target)?;
        Ok((interpreter, interpreter.parse(file.bytes.as_deref().ok_or("the file is not decoded")?)?))
    }

    fn set(&self, target: &Target, path: &str, text: &str, files: &Files) -> Result<Reply<'_>> {
        let (interpreter, mut model) = self.parse(target)?;
        edit::set(interpreter, &mut model, path, text).map_err(|why| format!("{path}: {why}"))?;
        let content = interpreter.write(&model)?;
        edit::check_written(
            interpreter,
            self.files[target.index].bytes.as_deref().unwrap_or_default(),
            &content,
            path,
        )?;

        let Found { listed, bytes, .. } = &self.files[0];
        let outermost = bytes.as_deref().unwrap_or_default();
        let mut notices = Vec::new();
        let route = &self.files[target.index].route;
        let beside = |name: &str| files.whole(name);
        let trail = Trail::outermost(&listed.name).with_beside(&beside);
        let (mut written, companion) =
            self.schemas.walker().replace_from(&trail, outermost, route, content, &mut notices)?;
        let mut parts = vec![json!({ "name": listed.name, "size": written.len() })];
        if let Some(companion) = companion {
            parts.push(json!({ "name": companion.name, "size": companion.bytes.len() }));
            written.extend_from_slice(&companion.bytes);
        }
        let notices = Vec::from_iter(notices.iter().map(ToString::to_string));
        Reply::new(json!({ "parts": parts, "notices": notices }), written)
    }
}
