//! The folder that a container is unpacked into, and safe paths in it for members of any name.

use std::collections::HashMap;

/// The dump of the container, which refers to each member's file.
pub const MANIFEST: &str = "layoutc.yaml";

/// The folder for a copy of the packed file, from which `pack` takes all that is unchanged.
pub const ORIGINAL: &str = ".layoutc";

/// The most folders that are kept of a name, and the most bytes of each step.
const FOLDERS: usize = 8;
const STEP_BYTES: usize = 100;

/// Gives each member a relative path of its own, which Windows, macOS and Linux all accept.
pub struct Paths {
    /// How many leading folders all names have in common. They are left out.
    common: usize,
    /// Each path that is given out, in lower case, with the number of the last copy of it.
    taken: HashMap<String, usize>,
    /// The path that each wanted folder got, by that in lower case.
    folders: HashMap<String, String>,
}

impl Paths {
    /// For the members of these names.
    pub fn new(names: &[String]) -> Self {
        let mut all = names.iter().map(|name| split(name).0);
        let first = all.next().unwrap_or_default();
        let shared = |folders: Vec<&str>| folders.iter().zip(&first).take_while(|(a, b)| a == b).count();
        let common = all.map(shared).min().unwrap_or(first.len());
        Self { common, taken: [MANIFEST, ORIGINAL].map(|name| (name.into(), 1)).into(), folders: HashMap::new() }
    }

    /// A path that no other member has.
    pub fn take(&mut self, name: &str) -> String {
        let (folders, file) = split(name);
        let mut parent = String::new();
        for step in folders.iter().skip(self.common.max(folders.len().saturating_sub(FOLDERS))) {
            let step = safe(step);
            let wanted = format!("{parent}{step}").to_lowercase();
            parent = self.folders.get(&wanted).cloned().unwrap_or_else(|| self.free(&parent, &step) + "/");
            self.folders.insert(wanted, parent.clone());
        }
        self.free(&parent, &safe(file))
    }

    /// Takes a name in a folder, with a number before its extensions if it is taken already.
    fn free(&mut self, parent: &str, name: &str) -> String {
        let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
        let mut path = format!("{parent}{name}");
        let wanted = path.to_lowercase();
        while self.taken.contains_key(&path.to_lowercase()) {
            let copies = self.taken.entry(wanted.clone()).or_default();
            *copies += 1;
            path = format!("{parent}{stem} ({copies}){extensions}");
        }
        self.taken.insert(path.to_lowercase(), 1);
        path
    }
}

/// The folders of a name, and its last step.
fn split(name: &str) -> (Vec<&str>, &str) {
    let mut steps = Vec::from_iter(name.split(['/', '\\']));
    let file = steps.pop().unwrap_or_default();
    steps.retain(|step| !step.is_empty());
    (steps, file)
}

/// One step of a path, with `_` for whatever a file system would refuse or take for something else.
fn safe(step: &str) -> String {
    let end = &step[step.ceil_char_boundary(step.len().saturating_sub(STEP_BYTES))..];
    let mut step = end.replace(|character: char| character.is_control() || "<>:\"|?*".contains(character), "_");
    if step.is_empty() || step.ends_with(['.', ' ']) {
        step.push('_');
    }
    let stem = step.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let is_port = (stem.starts_with("COM") || stem.starts_with("LPT"))
        && stem.chars().count() == 4
        && stem.ends_with(char::is_numeric);
    if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem) {
        step.insert(0, '_');
    }
    step
}
