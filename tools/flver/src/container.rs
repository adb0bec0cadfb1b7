//! Finding and replacing files inside DCX envelopes and binders, which may hold one another.

use std::borrow::Cow;

use bnd::{bnd3, bnd4};
use layoutc_runtime::{Context, DECODED_LIMIT, Grouped, Packed, Recoded};

use crate::{
    ErrorKind, Result,
    error::{existing, invalid, over_limit},
};

/// The most containers that a file may be inside.
pub const DEPTH_LIMIT: usize = 8;

/// The most bytes that opening one file may decode or look through, over all its members: 4 GiB.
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
    [flver2::is_match, dcx::is_match, bnd3::is_match, bnd4::is_match].iter().any(|is_match| is_match(start))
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
    search(file, &|name, bytes| flver2::is_match(bytes) || is_damaged(name, bytes))
}

/// Every file that `file` is or holds and that is `wanted`, by its content. A member that cannot be opened is
/// listed with its error, and does not hide the others.
///
/// # Errors
/// If `file` itself is a container that cannot be opened, or is past a limit.
pub fn members(file: &[u8], wanted: fn(&[u8]) -> bool) -> Result<Vec<Member<'_>>> {
    search(file, &|_, bytes| wanted(bytes))
}

/// Tells a wanted file by its name and its content.
type Wanted<'w> = &'w dyn Fn(&str, &[u8]) -> bool;

fn search<'f>(file: &'f [u8], wanted: Wanted<'_>) -> Result<Vec<Member<'f>>> {
    if wanted("", file) {
        return Ok(vec![Member { name: String::new(), route: Vec::new(), bytes: Ok(file.into()) }]);
    }
    let mut search = Search { wanted, route: Vec::new(), budget: TOTAL_LIMIT, is_too_deep: false, found: Vec::new() };
    search.open(file, "")?;
    Ok(search.found)
}

struct Search<'w> {
    wanted: Wanted<'w>,
    route: Vec<usize>,
    budget: u64,
    is_too_deep: bool,
    found: Vec<Member<'static>>,
}

impl Search<'_> {
    fn open(&mut self, file: &[u8], outer_name: &str) -> Result<()> {
        // Members can share their bytes, so each also costs what the smallest real one would take to open.
        const LEAST_COST: u64 = 4096;
        let entries = entries(file)?;
        if !entries.is_empty() && self.route.len() == DEPTH_LIMIT {
            self.is_too_deep = true;
            return Err(over_limit(format_args!("containers are nested more than {DEPTH_LIMIT} deep")));
        }
        for (position, (name, packed)) in entries.into_iter().enumerate() {
            let name = match name {
                Some(name) if !outer_name.is_empty() => format!("{:.NAME_LIMIT$}", format!("{outer_name}/{name}")),
                name => name.unwrap_or_else(|| outer_name.to_owned()),
            };
            let content = packed.into_content(DECODED_LIMIT.min(self.budget));
            let decoded = match &content {
                Ok(content) => content.len() as u64,
                Err(error) if error.kind() == ErrorKind::Limit && packed.decoded_len().is_some() => 0,
                // A corrupt stream may have been decoded to its end.
                Err(_) => packed.decoded_len().unwrap_or(packed.stored().len() as u64),
            };
            self.budget = self.budget.saturating_sub(LEAST_COST.max(decoded + name.len() as u64));
            self.route.push(position);
            let outcome = content.and_then(|content| match (self.wanted)(&name, &content) {
                true => Ok(Some(content.into_owned().into())),
                false => self.open(&content, &name).map(|()| None),
            });
            // This ends the search, since a binder that holds itself gets there in very many ways.
            if self.is_too_deep {
                return outcome.map(drop);
            }
            if self.budget == 0 {
                return Err(over_limit(format_args!("its members come to more than {} bytes", Grouped(TOTAL_LIMIT))));
            }
            match outcome.transpose() {
                Some(Err(error)) if name.is_empty() => return Err(error),
                Some(bytes) => self.found.push(Member { name, route: self.route.clone(), bytes }),
                None => {}
            }
            self.route.pop();
        }
        Ok(())
    }
}

/// What a container holds. A binder's member is named by its position if it has no name.
#[expect(clippy::type_complexity, reason = "a name and its bytes")]
fn entries(file: &[u8]) -> Result<Vec<(Option<String>, Packed<&[u8]>)>> {
    macro_rules! of_binder {
        ($binder:ident) => {
            ($binder::View::parse(file)?.members().iter().enumerate())
                .map(|(position, member)| {
                    let name = member.name().filter(|name| !name.is_empty());
                    (
                        Some(
                            name.map_or_else(
                                || format!("#{position}"),
                                |name| format!("{:.NAME_LIMIT$}", name.to_str()),
                            ),
                        ),
                        member.data(),
                    )
                })
                .collect()
        };
    }
    Ok(match file {
        _ if dcx::is_match(file) => vec![(None, dcx::View::parse(file)?.payload())],
        _ if bnd3::is_match(file) => of_binder!(bnd3),
        _ if bnd4::is_match(file) => of_binder!(bnd4),
        _ => Vec::new(),
    })
}

/// `file` with the member at a [`route`](Member::route) replaced. Everything else keeps its bytes, and so does
/// the whole file if the content is the same. A change of codec is added to `notices`.
pub fn replace(file: &[u8], route: &[usize], content: Vec<u8>, notices: &mut Vec<Recoded>) -> Result<Vec<u8>> {
    let Some((&position, inner_route)) = route.split_first() else { return Ok(content) };
    macro_rules! in_binder {
        ($binder:ident) => {{
            let mut binder = $binder::Model::parse(file)?;
            existing(position, binder.members.len(), "members")?;
            let member = &mut binder.members[position];
            let inner = replace(&member.data.content()?, inner_route, content, notices)?;
            notices.extend(member.set_data(inner).item(position).within("members")?);
            binder.to_bytes()
        }};
    }
    match file {
        _ if dcx::is_match(file) => {
            let mut envelope = dcx::Model::parse(file)?;
            let inner = replace(&envelope.payload.content()?, inner_route, content, notices)?;
            notices.extend(envelope.set_payload(inner)?);
            envelope.to_bytes()
        }
        _ if bnd3::is_match(file) => in_binder!(bnd3),
        _ if bnd4::is_match(file) => in_binder!(bnd4),
        _ => Err(invalid("the route leads into a file that is not a container")),
    }
}
