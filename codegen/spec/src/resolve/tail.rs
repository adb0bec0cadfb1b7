//! The terminator and the padding behind the content of a link.

use super::{Resolver, each, optional};
use crate::raw::{self, Value};
use crate::{BelongsTo, Code, Element, Origin, Scalar, Shape, Tail};

/// The words of `terminator_is`. The one with no owner is `optional`.
const WORDS: [(&str, Option<BelongsTo>); 3] =
    [("included", Some(BelongsTo::Content)), ("unconsumed", Some(BelongsTo::Next)), ("optional", None)];

impl raw::Link {
    pub(super) fn has_tail(&self) -> bool {
        self.terminator.is_some() || self.pad_with.is_some()
    }
}

impl Resolver<'_> {
    pub(super) fn tail(&self, at: &Origin, raw: &raw::Link, shape: &Shape, element: &Element) -> Option<Tail> {
        let has_size = *shape != Shape::Terminated;
        let filler = optional(at, "pad_with", &raw.pad_with, |byte, at| self.integer(byte, Scalar::U8, at));
        let terminator = match &raw.terminator {
            Some(Value::List(bytes)) if bytes.is_empty() && filler.is_some() => Vec::new(),
            Some(bytes) => self.some_bytes(bytes, &at.key("terminator"))?,
            // Text that is filled with zeros ends at the first, as in C.
            None if filler? == 0 && matches!(element, Element::Text(_)) => vec![0],
            None => Vec::new(),
        };
        let filler = filler.map(|byte| byte as u8);
        let mut tail = Tail { terminator, belongs_to: BelongsTo::Link, is_optional: has_size, filler };
        for (at, word) in raw.terminator_is.iter().flat_map(|words| each(words, &at.key("terminator_is"))) {
            match self.word(&WORDS, word, &at)? {
                None => tail.is_optional = true,
                Some(BelongsTo::Next) if has_size => {
                    let message = "in a link with a size, the terminator cannot be left to what follows";
                    return self.fail(Code::BadLink, &at, message, "remove the size, or this word");
                }
                Some(_) if tail.belongs_to != BelongsTo::Link => {
                    return self.fail(
                        Code::BadLink,
                        &at,
                        "a terminator cannot be both `included` and `unconsumed`",
                        "keep one of the two",
                    );
                }
                Some(owner) => tail.belongs_to = owner,
            }
        }
        Some(tail)
    }
}
