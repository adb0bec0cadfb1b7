//! Bounds the depth and the aliases of YAML before it is deserialized, so that a small file cannot ask for much time
//! or memory. Schemas, dumps and `corpus.yaml` all pass through it.
//!
//! ```
//! use layoutc_yaml_guard::{Excess, Guard};
//!
//! let check = |text: &str| {
//!     let mut guard = Guard::default();
//!     saphyr_parser::Parser::new_from_str(text).try_for_each(|event| guard.admit(&event.unwrap().0))
//! };
//! assert_eq!(check("[&a [1, 2], *a]"), Ok(()));
//! assert_eq!(check("&a [*a]"), Err(Excess::Cycle));
//! assert_eq!(check(&"- ".repeat(200)), Err(Excess::Depth(127)));
//! ```

use std::collections::HashMap;
use std::fmt;

use saphyr_parser::{Event, ScalarStyle, Tag};
use serde_yaml::Value;

/// How deep lists and maps may nest. serde_yaml reads no deeper, but takes quadratic time to say so.
pub const DEPTH_LIMIT: usize = 127;

/// How many bytes the aliases of a file may stand for, in all. A value counts as its text and 16 more.
pub const ALIAS_LIMIT: usize = 16 << 20;

/// The null, boolean or number that a scalar spells. `None` if it is text.
pub fn typed_scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<Value> {
    match text {
        _ if tag.map_or(style != ScalarStyle::Plain, |tag| tag.suffix == "str") => None,
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ => text.parse().ok().map(Value::Number),
    }
}

/// Why a document is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// It nests deeper than this limit.
    Depth(usize),
    /// Its aliases stand for more than [`ALIAS_LIMIT`].
    Aliases,
    /// An alias is inside its own anchor.
    Cycle,
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(limit) => write!(f, "this is nested more than {limit} deep"),
            Self::Aliases => write!(f, "the aliases stand for more than {} MiB", ALIAS_LIMIT >> 20),
            Self::Cycle => write!(f, "this alias is inside its own anchor"),
        }
    }
}

/// A value with its aliases written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: usize,
    depth: usize,
}

/// Follows the events of one document.
pub struct Guard {
    depth_limit: usize,
    /// The anchor of each list or map that has not ended, and what it holds so far.
    open: Vec<(usize, Extent)>,
    anchors: HashMap<usize, Extent>,
    aliased: usize,
}

impl Default for Guard {
    fn default() -> Self {
        Self::with_depth(DEPTH_LIMIT)
    }
}

impl Guard {
    /// A guard for a reader that goes deeper than [`DEPTH_LIMIT`].
    pub fn with_depth(depth_limit: usize) -> Self {
        Self { depth_limit, open: Vec::new(), anchors: HashMap::new(), aliased: 0 }
    }

    /// Takes the next event.
    ///
    /// # Errors
    /// If the document passes a limit with it.
    pub fn admit(&mut self, event: &Event<'_>) -> Result<(), Excess> {
        match *event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                self.open.push((anchor, Extent { bytes: 16, depth: 1 }));
                if self.open.len() > self.depth_limit { Err(Excess::Depth(self.depth_limit)) } else { Ok(()) }
            }
            Event::SequenceEnd | Event::MappingEnd => {
                self.open.pop().map_or(Ok(()), |(anchor, all)| self.add(anchor, all))
            }
            Event::Scalar(ref text, _, anchor, _) => self.add(anchor, Extent { bytes: 16 + text.len(), depth: 0 }),
            Event::Alias(anchor) => {
                let copy = *self.anchors.get(&anchor).ok_or(Excess::Cycle)?;
                self.aliased += copy.bytes;
                if self.aliased > ALIAS_LIMIT { Err(Excess::Aliases) } else { self.add(0, copy) }
            }
            _ => Ok(()),
        }
    }

    /// Adds a whole value to the list or map around it. An `anchor` of 0 is none.
    fn add(&mut self, anchor: usize, value: Extent) -> Result<(), Excess> {
        if anchor != 0 {
            self.anchors.insert(anchor, value);
        }
        if let Some((_, outer)) = self.open.last_mut() {
            *outer = Extent { bytes: outer.bytes + value.bytes, depth: outer.depth.max(value.depth + 1) };
        }
        if self.open.len() + value.depth > self.depth_limit { Err(Excess::Depth(self.depth_limit)) } else { Ok(()) }
    }
}
