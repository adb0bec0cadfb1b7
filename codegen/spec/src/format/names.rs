//! What the name of a file tells.

use crate::{Format, Signature};

impl Signature {
    /// Whether the last part of a path is one of its [`file_names`](Self::file_names), in any letter case.
    pub fn matches_name(&self, path: &str) -> bool {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        self.file_names.iter().any(|pattern| matches(pattern, &name.to_lowercase()))
    }
}

impl Format {
    /// The path of the companion file of an index. Its ending is in capitals if that of the index is.
    pub fn companion_name(&self, index: &str) -> Option<String> {
        let (own, other) = self.companion.as_ref()?;
        let (stem, ending) = index.split_at_checked(index.len().checked_sub(own.len())?)?;
        let other = if ending == own { other.clone() } else { other.to_uppercase() };
        ending.eq_ignore_ascii_case(own).then(|| stem.to_owned() + &other)
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|name| middle.split('*').try_fold(name, |name, part| Some(name.split_once(part)?.1))).is_some()
}
