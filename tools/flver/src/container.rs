//! Finding and replacing files inside DCX envelopes and binders, which may hold one another.

use std::{
    borrow::Cow,
    sync::{LazyLock, Mutex},
};

use layoutc_interpreter::container::{Beside, Content, File, Limits, Name, Trail, Walker};
use layoutc_runtime::{DECODED_LIMIT, Finding, Grouped, Recoded};

use crate::{Result, error::over_limit};

/// The built-in formats that models and their textures and materials come in.
const CONTAINERS: [&str; 7] = ["dcx", "dcx-edge", "dcp", "bnd3", "bnd4", "bhf3", "bhf4"];

static WALKER: LazyLock<Walker> = LazyLock::new(|| {
    let mut walker = Walker::lazy(CONTAINERS.into_iter().filter_map(layoutc_schemas::format).cloned());
    walker.limits = Limits { decoded: DECODED_LIMIT, depth: DEPTH_LIMIT };
    walker
});

/// The most containers that a file may be inside.
pub const DEPTH_LIMIT: usize = 8;

/// The most bytes that the wanted members of one file may come to: 4 GiB.
pub const TOTAL_LIMIT: u64 = 2 * DECODED_LIMIT;

/// The most characters of a member's name that are kept, since every message about the member repeats it.
const NAME_LIMIT: usize = 1024;

/// A file that was found, inside containers or not.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    /// The names that its binders give it, outermost first, joined by `/`. Empty outside a binder. It is only a label.
    pub name: String,
    /// Its position in each container, outermost first.
    pub route: Vec<usize>,
    /// Its content, or why a container at this place could not be opened.
    pub bytes: Result<Cow<'a, [u8]>>,
}

/// Whether a file that starts with these bytes is a model or a container.
pub fn may_hold_model(start: &[u8]) -> bool {
    [flver2::is_match, dcx::is_match, dcx::dcp::is_match, bnd::bnd3::is_match, bnd::bnd4::is_match]
        .iter()
        .any(|is_match| is_match(start))
}

/// Whether a name is that of a model, or of an envelope around one.
pub fn names_model(name: &str) -> bool {
    let name = name.to_lowercase();
    [".flver", ".flv"].iter().any(|extension| name.trim_end_matches(".dcx").ends_with(extension))
}

/// Every FLVER2 model that `file` is or holds. A member that has the name of a model is listed even if its magic is
/// damaged, so that no other is taken for it.
pub fn models(file: &[u8]) -> Result<Vec<Member<'_>>> {
    let is_damaged = |name: &str, bytes: &[u8]| names_model(name) && !bytes.is_empty() && !may_hold_model(bytes);
    search(file, &Trail::outermost(""), &|name, bytes| flver2::is_match(bytes) || is_damaged(name, bytes))
}

/// Every file that `file` is or holds and that is `wanted`, by its content. A member that cannot be opened is
/// listed with its error, and does not hide the others.
///
/// # Errors
/// If `file` itself is a container that cannot be opened, or is past a limit.
pub fn members(file: &[u8], wanted: fn(&[u8]) -> bool) -> Result<Vec<Member<'_>>> {
    search(file, &Trail::outermost(""), &|_, bytes| wanted(bytes))
}

/// The same as [`members`] for a file that has a `name`. The data file of a split binder may come from `beside` it.
///
/// # Errors
/// Those of [`members`].
pub fn members_beside<'f>(
    name: &str,
    file: &'f [u8],
    beside: Beside<'_>,
    wanted: fn(&[u8]) -> bool,
) -> Result<Vec<Member<'f>>> {
    search(file, &Trail::outermost(name).with_beside(beside), &|_, bytes| wanted(bytes))
}

/// Whether a file that starts with these bytes is a container.
pub fn is_container(start: &[u8]) -> bool {
    WALKER.knows(&Trail::outermost(""), start)
}

/// The rules that one container breaks.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The name of its format.
    pub format: String,
    /// Its position in each container around it. The [`route`](Member::route) of each of its members starts with that.
    pub route: Vec<usize>,
    /// The rules.
    pub findings: Vec<Finding>,
}

/// The findings of `file` and of each container inside it that has any, outermost first.
pub fn findings(file: &[u8]) -> Vec<Findings> {
    let mut all = Vec::new();
    WALKER.walk("", file, |file| {
        if let (Content::Valid(..), Some(reader)) = (&file.content, file.reader)
            && let Some(findings) = reader.findings(&mut ()).ok().filter(|findings| !findings.is_empty())
        {
            all.push(Findings { format: reader.format.name.clone(), route: file.trail.route(), findings });
        }
    });
    all
}

/// Tells a wanted file by its name and its content.
type Wanted<'w> = &'w (dyn Fn(&str, &[u8]) -> bool + Sync);

fn search<'f>(file: &'f [u8], trail: &Trail<'_>, wanted: Wanted<'_>) -> Result<Vec<Member<'f>>> {
    if wanted("", file) {
        return Ok(vec![Member { name: String::new(), route: Vec::new(), bytes: Ok(file.into()) }]);
    }
    let mut search = Search { wanted, size: 0, found: Vec::new() };
    let mut outcome = Ok(());
    let note = |file: File<'_, '_>| {
        if outcome.is_ok() {
            outcome = search.note(file);
        }
    };
    WALKER.walk_from(trail, file, &Mutex::new(note));
    outcome.map(|()| search.found)
}

struct Search<'w> {
    wanted: Wanted<'w>,
    /// How many bytes the members that were found come to.
    size: u64,
    found: Vec<Member<'static>>,
}

impl Search<'_> {
    /// Lists a file if it is wanted or cannot be opened.
    ///
    /// # Errors
    /// If it is past a limit, or is the only thing that the outermost file holds and cannot be opened.
    fn note(&mut self, file: File<'_, '_>) -> Result<()> {
        let route = file.trail.route();
        if self.found.last().is_some_and(|last| route.starts_with(&last.route)) {
            return Ok(());
        }
        let name = label(file.trail);
        let bytes = match file.content {
            Content::Valid(_, bytes) | Content::Refused(_, bytes, _) | Content::Unknown(bytes)
                if (self.wanted)(&name, bytes) =>
            {
                Ok(bytes)
            }
            Content::Valid(..) | Content::Unknown(_) => return Ok(()),
            Content::Refused(.., error) | Content::Failed(error) if !name.is_empty() => Err(error),
            Content::Refused(.., error) | Content::Failed(error) | Content::Unopened(error) => return Err(error),
        };
        self.size += (name.len() + bytes.as_ref().map_or(0, |bytes| bytes.len())) as u64;
        if self.size > TOTAL_LIMIT {
            return Err(over_limit(format_args!("its members come to more than {} bytes", Grouped(TOTAL_LIMIT))));
        }
        self.found.push(Member { name, route, bytes: bytes.map(|bytes| bytes.to_vec().into()) });
        Ok(())
    }
}

/// The [`Member::name`] of a file. A binder's member is named by its position if it has no name.
fn label(trail: &Trail<'_>) -> String {
    let names = trail.members().into_iter().filter_map(|member| match &member.name {
        Name::Path(_) => Some(format!("#{}", member.position)),
        name => name.label(),
    });
    format!("{:.NAME_LIMIT$}", Vec::from_iter(names).join("/"))
}

/// `file` with the member at a [`route`](Member::route) replaced. Everything else keeps its bytes, and so does
/// the whole file if the content is the same. A change of codec is added to `notices`.
pub fn replace(file: &[u8], route: &[usize], content: Vec<u8>, notices: &mut Vec<Recoded>) -> Result<Vec<u8>> {
    if route.is_empty() { Ok(content) } else { WALKER.replace("", file, route, content, notices) }
}
