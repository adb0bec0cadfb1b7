//! YAML as a [`Value`]. serde_yaml reads only 127 levels, which is too few for the dump of a deep tree.

use std::collections::HashMap;

use layoutc_yaml_guard::{Guard, typed_scalar};
use saphyr_parser::{Event, ParseOptions, Parser, StrInput};
use serde_yaml::{Mapping, Value};

use super::Mistake;
use super::edited::syntax_mistake;

/// How deep lists and maps may nest in what [`parse`] reads. One level of a recursive format takes several.
pub const TREE_DEPTH_LIMIT: usize = 1024;

/// A list or a map that has not ended yet.
struct Open {
    value: Value,
    anchor: usize,
    /// The key whose value is due.
    key: Option<Value>,
}

/// The one document of a text. Every key that is a scalar is text.
///
/// # Errors
/// The line of a syntax error or a limit.
pub fn parse(text: &str) -> Result<Value, Mistake> {
    let mut guard = Guard::with_depth(TREE_DEPTH_LIMIT);
    let mut open = Vec::<Open>::new();
    let mut anchors = HashMap::<usize, Value>::new();
    let mut document = None;
    for event in parser(text.trim_start_matches('\u{FEFF}')) {
        let (event, span) = event.map_err(syntax_mistake)?;
        let mistake = |message: String| Mistake { line: span.start.line(), message };
        guard.admit(&event).map_err(|excess| mistake(excess.to_string()))?;
        let is_key = matches!(open.last(), Some(Open { value: Value::Mapping(_), key: None, .. }));
        let (value, anchor) = match event {
            Event::DocumentStart(_) if document.is_some() => {
                return Err(mistake("a second document starts here; remove the `---`".into()));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                let value = if is_list { Value::Sequence(Vec::new()) } else { Mapping::new().into() };
                open.push(Open { value, anchor, key: None });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd if let Some(ended) = open.pop() => (ended.value, ended.anchor),
            Event::Scalar(text, style, anchor, tag) => {
                let typed = typed_scalar(&text, style, tag.as_deref()).filter(|_| !is_key);
                (typed.unwrap_or_else(|| text.into()), anchor)
            }
            Event::Alias(anchor) => (anchors.get(&anchor).cloned().unwrap_or_default(), 0),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some(Open { value: Value::Sequence(items), .. }) => items.push(value),
            Some(Open { value: Value::Mapping(entries), key, .. }) => match key.take() {
                Some(key) => _ = entries.insert(key, value),
                None => *key = Some(value),
            },
            _ => document = Some(value),
        }
    }
    Ok(document.unwrap_or_default())
}

/// A parser that leaves it to a [`Guard`] to refuse deep blocks.
pub(super) fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    Parser::new_from_str_with_options(text, ParseOptions::default().max_block_depth(2 * TREE_DEPTH_LIMIT))
}
