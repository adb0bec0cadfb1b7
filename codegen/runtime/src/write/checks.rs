//! What the writer checks so that a file reads back as the model that it came from.

use std::fmt::Display;

use crate::{Context, Error, ErrorKind, Kept, Method, Result, Span, Writer};

#[cold]
fn contradiction(message: impl Display) -> Result<()> {
    Err(Error::new(ErrorKind::DoesNotFit, message))
}

/// A field whose value the links that use it decide.
#[derive(Clone, Copy, Debug, Default)]
pub struct Derived(Option<i64>);

impl Derived {
    /// Sets it, unless another link has set it to something else.
    #[inline]
    pub fn set(&mut self, value: i64) -> Result<()> {
        match self.0.replace(value) {
            Some(other) if other != value => {
                contradiction(format_args!("needs {value} in a field that must also hold {other}"))
            }
            _ => Ok(()),
        }
    }

    /// The offset of a link that is present, unless it is the one that means none.
    #[inline]
    pub fn unless_absent(offset: i64, absent: i64) -> Result<i64> {
        if offset == absent {
            contradiction(format_args!("its offset would be {absent}, which means none"))?;
        }
        Ok(offset)
    }

    /// The value of a field that counts in units of `scale`.
    #[inline]
    pub fn unscaled(scaled: i64, scale: i64) -> Result<i64> {
        if scaled.wrapping_rem(scale) != 0 {
            contradiction(format_args!("needs {scaled} in a field that counts in units of {scale}"))?;
        }
        Ok(scaled.wrapping_div(scale))
    }

    /// The value to write. When no link uses the field, that is what was stored there, or zero.
    #[inline]
    pub fn or_kept(self, kept: &Kept, name: &str) -> i64 {
        self.0.or_else(|| kept.number(name, Ok(0)).ok()).unwrap_or(0)
    }
}

impl Writer {
    /// Refuses a value that a file of this kind has no room for, unless it is the default.
    #[inline]
    pub fn expect_absent(is_default: bool, when: &str) -> Result<()> {
        if is_default {
            Ok(())
        } else {
            contradiction(format_args!("is stored only when `{when}`, so it must have its default value"))
        }
    }

    /// The value of a link that is present, which a model holds as an `Option` since its record is recursive.
    #[inline]
    pub fn expect_present<'v, T>(value: Option<&'v T>, when: &str) -> Result<&'v T> {
        value.ok_or_else(|| {
            Error::new(ErrorKind::DoesNotFit, format_args!("is stored when `{when}`, so it needs a value"))
        })
    }

    /// Refuses a placement in which some bytes do not start where a reader will look for them.
    #[inline]
    pub fn expect_at(&self, span: Span, expected: i64) -> Result<()> {
        if self.is_measuring() || self.is_void() || span.size == 0 || span.start == expected {
            return Ok(());
        }
        let found = span.start;
        contradiction(format_args!("the layout puts this at {found:#X}, but a reader looks for it at {expected:#X}"))
    }

    /// The span of a link that a reader looks for where an `earlier` one ends, if it is there.
    #[inline]
    pub fn expect_after(&self, span: Span, earlier: Span) -> Result<Span> {
        self.expect_at(span, earlier.end()).map(|()| Span { start: earlier.end(), ..span })
    }

    /// Refuses data whose count or size is not what a reader will compute.
    #[inline]
    pub fn expect_length(unit: &str, found: i64, expected: Result<i64>, formula: &str) -> Result<()> {
        match expected? {
            expected if expected == found => Ok(()),
            expected => contradiction(format_args!("has {found} {unit}, but `{formula}` is {expected}")),
        }
    }

    /// Refuses a case of a union that a reader will not pick.
    #[inline]
    pub fn expect_case(picked: bool, case: &str) -> Result<()> {
        if picked {
            Ok(())
        } else {
            contradiction(format_args!("holds the case `{case}`, which the record's other values do not select"))
        }
    }

    /// Refuses data that is compressed in another way than the record says.
    pub fn expect_method(found: Method, expected: Method) -> Result<()> {
        match [found, expected].map(|method| method.codec.name()) {
            _ if found == expected => Ok(()),
            [found, expected] if found != expected => {
                contradiction(format_args!("is {found} data, but the record's other values say {expected}"))
            }
            _ => contradiction(format_args!("has another key or other chunks than the record's other values say")),
        }
    }

    /// Refuses a list that does not end with its first element that `is_last`.
    pub fn expect_until<T>(records: &[T], formula: &str, mut is_last: impl FnMut(&T) -> Result<bool>) -> Result<()> {
        for (index, record) in records.iter().enumerate() {
            match is_last(record).item(index)? {
                true if index + 1 == records.len() => return Ok(()),
                true => {
                    return contradiction(format_args!("would end the list early, as `{formula}` holds")).item(index);
                }
                false => {}
            }
        }
        contradiction(format_args!("must end with a record for which `{formula}` holds"))
    }
}
