//! An edit to one value can break the rule of another, such as a flag that says that a table is there.

use foldhash::{HashMap, HashSet};
use layoutc_runtime::{Context, Error, ErrorKind, Finding, Level, Result};
use layoutc_spec::plan::Source;

use crate::container::owner;
use crate::{Interpreter, Record};

/// Fails if more stored fields break a rule in the `new` file than in the `old` one. `root` is the model of the new
/// file. A field that is among the `changes` is as its editor wants it, and a rule below Sourced may be wrong.
pub fn check(interpreter: &Interpreter, old: &[u8], new: &[u8], root: &mut Record, changes: &[String]) -> Result<()> {
    let findings = |file| interpreter.read(file)?.findings(&mut ());
    let edited = HashSet::from_iter(changes.iter().filter_map(|line| line.split([' ', ':']).next()));
    let is_edited = |path: &str| {
        let ends = path.match_indices(['.', '[']).map(|(at, _)| at).chain([path.len()]);
        ends.into_iter().any(|end| edited.contains(&path[..end]))
    };
    let mut is_stored_field = |path: &str| {
        let name = path.rsplit('.').next().unwrap_or_default();
        let kind = owner(interpreter, root, path).map(|record| record.kind);
        let mut fields = kind.into_iter().flat_map(|kind| kind.fields(interpreter.format()));
        fields.any(|(id, field)| field.name == name && matches!(interpreter.plan()[id].source, Source::Stored(_)))
    };
    let mut broken = findings(new)?;
    broken.retain(|it| it.level >= Level::Sourced && !is_edited(&it.path) && is_stored_field(&it.path));
    if broken.is_empty() {
        return Ok(());
    }

    // Adding and removing items shifts their indices, so findings are counted by their paths without those.
    let kind = |finding: &Finding| String::from_iter(finding.path.split(['[', ']']).step_by(2));
    let before = findings(old)?;
    let mut growth = HashMap::<String, isize>::default();
    broken.iter().for_each(|finding| *growth.entry(kind(finding)).or_default() += 1);
    before.iter().for_each(|finding| *growth.entry(kind(finding)).or_default() -= 1);
    let old_paths = HashSet::from_iter(before.iter().map(|finding| &finding.path));
    let Some(finding) = broken.iter().find(|it| growth[&kind(it)] > 0 && !old_paths.contains(&it.path)) else {
        return Ok(());
    };
    let message = format_args!("another edit makes this value wrong, so change it too: {}", finding.message);
    Err(Error::new(ErrorKind::Invalid, message)).within(&finding.path)
}
