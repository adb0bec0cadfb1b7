use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use layoutc_spec::{Field, Format, names};

use crate::surface::{self, Entry};
use crate::{schemas, terminal};

/// Say which changes between two schemas break users of the derived crate
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  layoutc diff ../released/schema schema

The exit code is 1 if a change is breaking.")]
pub struct Diff {
    /// The earlier format's folder, or a folder of them
    old: PathBuf,
    /// The later one
    new: PathBuf,
}

/// What a change means for code that uses the crate, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Impact {
    Breaking,
    Compatible,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode> {
        let (old, new) = (schemas::load_dirs(&[self.old])?, schemas::load_dirs(&[self.new])?);
        let alone = old.len() == 1 && new.len() == 1;
        let same = |a: &Format, b: &Format| alone || a.name == b.name;
        let mut changes = Vec::new();
        for before in &old {
            let found = match new.iter().find(|after| same(before, after)) {
                Some(after) => compare(before, after)?,
                None => vec![(Impact::Breaking, "the format is removed".into())],
            };
            changes.extend(found.into_iter().map(|(impact, text)| (impact, &before.name, text)));
        }
        let added = new.iter().filter(|after| !old.iter().any(|before| same(before, after)));
        changes.extend(added.map(|after| (Impact::Compatible, &after.name, "the format is added".into())));
        changes.sort();

        let breaking = changes.partition_point(|(impact, ..)| *impact == Impact::Breaking);
        for (index, (_, format, text)) in changes.iter().enumerate() {
            terminal::print(&format!(
                "{:10}  {format}: {text}",
                if index < breaking { "breaking" } else { "compatible" }
            ))?;
        }
        terminal::print(&format!("{breaking} breaking, {} compatible", changes.len() - breaking))?;
        Ok(ExitCode::from(u8::from(breaking > 0)))
    }
}

fn compare(old: &Format, new: &Format) -> Result<Vec<(Impact, String)>> {
    let (before, mut after) = (surface::of(old)?, surface::of(new)?);
    let renames = renamed_fields(old, new);
    let mut changes = Vec::new();
    // A type that comes or goes stands for its members.
    let shared: Vec<_> = before.keys().filter(|path| after.contains_key(*path)).collect();
    let is_told = |entry: &Entry| entry.owner.as_ref().is_none_or(|owner| shared.binary_search(&owner).is_ok());
    for (path, was) in before.iter().filter(|(_, was)| is_told(was)) {
        if let Some(is) = after.remove(path) {
            changes.extend(changed(was, &is).into_iter().map(|(impact, text)| (impact, format!("`{path}` {text}"))));
        } else if let Some(renamed) = renames.get(path).filter(|renamed| after.remove(*renamed).is_some()) {
            changes.push((Impact::Breaking, format!("`{path}` is renamed to `{renamed}`")));
        } else {
            changes.push((Impact::Breaking, format!("`{path}` is removed")));
        }
    }
    changes.extend(after.iter().filter(|(_, is)| is_told(is)).map(|(path, is)| match is.is_variant {
        true => (Impact::Breaking, format!("`{path}` is added, which a `match` must now name")),
        false => (Impact::Compatible, format!("`{path}` is added")),
    }));
    Ok(changes)
}

fn changed(was: &Entry, is: &Entry) -> Vec<(Impact, String)> {
    let ty = (was.ty != is.ty).then(|| (Impact::Breaking, format!("is retyped from `{}` to `{}`", was.ty, is.ty)));
    let level = was.level.zip(is.level).filter(|(was, is)| was != is).map(|(was, is)| {
        let (impact, verb) = if is < was { (Impact::Breaking, "lowered") } else { (Impact::Compatible, "raised") };
        (impact, format!("is {verb} from {was:?} to {is:?}"))
    });
    let value = was.value.as_ref().zip(is.value.as_ref()).filter(|(was, is)| was != is);
    let value = value.map(|(was, is)| (Impact::Compatible, format!("changes from `{was}` to `{is}`")));
    [ty, level, value].into_iter().flatten().collect()
}

/// The old and the new path of each field that has another name at the same offset.
fn renamed_fields(old: &Format, new: &Format) -> HashMap<String, String> {
    let records: HashMap<_, _> = new.record_ids().map(|id| (names::model(new, id), &new[id].fields)).collect();
    let mut renames = HashMap::new();
    for id in old.record_ids() {
        let (model, view, before) = (names::model(old, id), names::view(old, id), &old[id].fields);
        let Some(after) = records.get(&model) else { continue };
        let is_in = |fields: &[Field], field: &Field| fields.iter().any(|other| other.name == field.name);
        for (index, was) in before.iter().enumerate().filter(|(_, was)| !is_in(after, was)) {
            let in_place = |(place, is): &(usize, &Field)| {
                (is.offset, is.size) == (was.offset, was.size)
                    && (is.offset.is_some() || *place == index)
                    && !is_in(before, is)
            };
            if let Some((_, is)) = after.iter().enumerate().find(in_place) {
                let (was, is) = (names::member(&was.name), names::member(&is.name));
                renames.insert(format!("{model}.{was}"), format!("{model}.{is}"));
                renames.insert(format!("{view}::{was}()"), format!("{view}::{is}()"));
            }
        }
    }
    renames
}
