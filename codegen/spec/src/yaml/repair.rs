//! serde stops at its first error. To report them all, each is mended in the data, which is then read again.

use serde_path_to_error::Segment;
use serde_yaml::Value;

use crate::diagnostic::{Focus, Report, nearest};
use crate::raw::Document;
use crate::{Code, MAX_ERRORS, Origin, did_you_mean};

pub(super) fn deserialize(mut data: Value, top: &Origin, report: &mut Report) -> Option<Document> {
    // Mending one error can take a few more rounds, which are silent.
    for _ in 0..8 * MAX_ERRORS {
        let error = match serde_path_to_error::deserialize(&data) {
            Ok(document) => return Some(document),
            Err(error) => error,
        };
        let at = error.path().iter().fold(top.clone(), |at, segment| match segment {
            Segment::Seq { index } => at.key(index),
            Segment::Map { key } | Segment::Enum { variant: key } => at.key(key),
            Segment::Unknown => at,
        });
        let message = error.inner().to_string();
        if message.starts_with("unknown field `") {
            let (_, expected) = message.rsplit_once("`, expected ").unwrap_or_default();
            unknown_key(&mut data, &at, &expected.split('`').skip(1).step_by(2).collect::<Vec<_>>(), report)?;
        } else if let Some(key) = message.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
            report.missing(&at, key);
            report.poison(&at.key(key));
            entry(&mut data, &at.path)?[key] = Value::Null;
        } else {
            let plain = message.replace("invalid type: ", "found ").replace("sequence", "list");
            let (found, expected) = plain.rsplit_once(", expected ").unwrap_or((&plain, "another value"));
            let expected = if expected.starts_with("struct") { "a map" } else { expected };
            report.error(
                Code::BadValue,
                &at,
                format!("expected {expected}, {found}"),
                format!("write {expected} here"),
            );
            report.poison(&at);
            *entry(&mut data, &at.path)? = Value::Null;
        }
        if report.is_full() {
            break;
        }
    }
    None
}

/// Reads a misspelt key as the one that was meant, and drops any other.
fn unknown_key(data: &mut Value, at: &Origin, expected: &[&str], report: &mut Report) -> Option<()> {
    let (key, parent) = at.path.split_last()?;
    let map = entry(data, parent)?.as_mapping_mut()?;
    let value = map.shift_remove(key)?;
    let unused: Vec<_> = expected.iter().copied().filter(|key| !map.contains_key(key)).collect();
    let meant = nearest(key, &unused);
    let help = match meant {
        None if value.is_null() => "inside `{ }` a comma ends a value: put quotes around the one before this".into(),
        _ => did_you_mean(key, unused.iter().copied()),
    };
    report.error_on(Focus::Key, Code::UnknownKey, at, format!("there is no key `{key}` here"), help);
    if let Some(meant) = meant {
        map.insert(meant.into(), value);
        report.poison(&Origin { path: parent.to_vec(), ..at.clone() }.key(meant));
    }
    Some(())
}

fn entry<'a>(data: &'a mut Value, path: &[String]) -> Option<&'a mut Value> {
    path.iter().try_fold(data, |value, key| match value {
        Value::Sequence(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => value.get_mut(key),
    })
}
