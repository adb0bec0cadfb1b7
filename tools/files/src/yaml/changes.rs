//! What differs between two documents, in lines for a person.

use std::collections::{HashMap, VecDeque};

use serde_yaml::Value;

use super::print::one_line;

/// The longest list of scalars that is shown whole when it changes.
const VECTOR_LENGTH: usize = 16;

/// A line for each difference, such as `items[2].name: 'a' -> 'b'` or `items[3] (name 'c'): removed`.
///
/// A removed item has its old position, and any other its new one. An item that is a map is identified by its
/// `name`, or else by its first entry. The lines hold the documents' text as it is, control characters included.
pub fn changes(old: &Value, new: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    compare("", old, new, &mut lines);
    lines
}

fn compare(path: &str, old: &Value, new: &Value, lines: &mut Vec<String>) {
    if old == new {
        return;
    }
    match (old, new, shown(old).zip(shown(new))) {
        (_, _, Some((old, new))) => lines.push(format!("{path}: {old} -> {new}")),
        (Value::Sequence(old), Value::Sequence(new), _) => compare_lists(path, old, new, lines),
        (Value::Mapping(old), Value::Mapping(new), _) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(key))) {
                let path = format!("{path}{}{}", if path.is_empty() { "" } else { "." }, key.as_str().unwrap_or("?"));
                match (old.get(key), new.get(key)) {
                    (Some(old), Some(new)) => compare(&path, old, new, lines),
                    (Some(_), None) => lines.push(format!("{path}: removed")),
                    (None, _) => lines.push(format!("{path}: added")),
                }
            }
        }
        _ => lines.push(format!("{path}: replaced")),
    }
}

fn compare_lists(path: &str, old: &[Value], new: &[Value], lines: &mut Vec<String>) {
    let origins = origins(old, new);
    if !origins.iter().flatten().is_sorted() {
        lines.push(format!("{path}: reordered"));
    }
    for index in unpaired(old, &origins) {
        lines.push(format!("{path}[{index}]{}: removed", label(&old[index])));
    }
    for (index, (item, origin)) in new.iter().zip(origins).enumerate() {
        match origin {
            Some(origin) => compare(&format!("{path}[{index}]"), &old[origin], item, lines),
            None => lines.push(format!("{path}[{index}]{}: added", label(item))),
        }
    }
}

/// For each new item, the position of the old one that it comes from, as [`changes`] pairs them.
pub fn origins(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let unmoved = |index: usize| (old.get(index) == Some(&new[index])).then_some(index);
    let mut origins = Vec::from_iter((0..new.len()).map(|index| unmoved(index).filter(|_| old.len() == new.len())));
    if old.iter().any(Value::is_mapping) || old.len() != new.len() {
        // A `Value` hashes all floats alike, so its text is the key.
        pair_by(old, new, &mut origins, |item| format!("{item:?}"));
        pair_by(old, new, &mut origins, |item| format!("{:?}", identifier(item).map_or(item, |(_, value)| value)));
        pair_by(old, new, &mut origins, without_name);
    }
    // If as many items came as went, they were edited where they stand. A named one is paired only in its own place.
    if old.len() == new.len() {
        for index in unpaired(old, &origins).into_iter().filter(|&index| has_later_name(&old[index])) {
            origins[index].get_or_insert(index);
        }
        pair_by(old, new, &mut origins, |item| if has_later_name(item) { format!("{item:?}") } else { String::new() });
    }
    origins
}

/// For each new item that is no exact copy, an old one that differs from it only in its name or its first entry.
///
/// Where that is not its origin, the list may have been renumbered.
pub fn lookalikes(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut found = vec![None; new.len()];
    pair_by(old, new, &mut found, |item| format!("{item:?}"));
    pair_by(old, new, &mut found, without_identifier);
    found
}

/// Pairs the items that have no partner yet and have the same `identity`, in order.
fn pair_by(old: &[Value], new: &[Value], origins: &mut [Option<usize>], identity: fn(&Value) -> String) {
    let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::new();
    for index in unpaired(old, origins) {
        waiting.entry(identity(&old[index])).or_default().push_back(index);
    }
    for (item, origin) in new.iter().zip(origins).filter(|(_, origin)| origin.is_none()) {
        *origin = waiting.get_mut(&identity(item)).and_then(VecDeque::pop_front);
    }
}

/// What stays of an item when it is renamed. An item that is named by its first entry has nothing else to go by.
fn without_name(item: &Value) -> String {
    if has_later_name(item) { without_identifier(item) } else { format!("{item:?}") }
}

fn without_identifier(item: &Value) -> String {
    let name = identifier(item).map(|(key, _)| key);
    match item.as_mapping().filter(|entries| entries.len() > 1) {
        Some(entries) => format!("{:?}", Vec::from_iter(entries.iter().filter(|(key, _)| Some(*key) != name))),
        None => format!("{item:?}"),
    }
}

/// Whether an item is identified by another entry than its first.
fn has_later_name(item: &Value) -> bool {
    item.as_mapping().is_some_and(|entries| entries.keys().next() != identifier(item).map(|(key, _)| key))
}

/// The positions of the old items that no new one comes from.
fn unpaired(old: &[Value], origins: &[Option<usize>]) -> Vec<usize> {
    let mut is_paired = vec![false; old.len()];
    origins.iter().flatten().for_each(|&origin| is_paired[origin] = true);
    (0..old.len()).filter(|&index| !is_paired[index]).collect()
}

/// The entry that tells a map from the others of its list.
fn identifier(item: &Value) -> Option<(&Value, &Value)> {
    let entries = || item.as_mapping().into_iter().flatten();
    let is_name = |key: &Value| key.as_str().is_some_and(|key| key == "name" || key.ends_with("_name"));
    // A first entry that is a map or text is a better name than any later one.
    let first = entries().next();
    let is_telling = first.is_some_and(|(_, value)| value.is_mapping() || value.is_string());
    entries().find(|(key, value)| !is_telling && is_name(key) && value.is_string()).or(first)
}

/// What tells a reader which item this is.
fn label(item: &Value) -> String {
    let entry = identifier(item).and_then(|(key, value)| Some(format!("{} {}", key.as_str()?, shown(value)?)));
    entry.or_else(|| shown(item)).map_or(String::new(), |label| format!(" ({label})"))
}

fn shown(value: &Value) -> Option<String> {
    let is_long = value.as_sequence().is_some_and(|items| items.len() > VECTOR_LENGTH);
    if is_long { None } else { one_line(value, &|text| format!("'{text}'")) }
}
