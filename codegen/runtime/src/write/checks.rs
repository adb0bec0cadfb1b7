//! What the writer checks so that a file reads back as the model that it came from.

use std::fmt::Display;

use crate::{Codec, Context, Error, ErrorKind, Kept, Result, Writer};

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

    /// The offset to write for a link that may be absent, unless it would be the one that means none.
    #[inline]
    pub fn offset(offset: Option<i64>, absent: i64) -> Result<i64> {
        if offset == Some(absent) {
            contradiction(format_args!("its offset would be {absent}, which means none"))?;
        }
        Ok(offset.unwrap_or(absent))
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
    pub fn expect_codec(found: Codec, expected: Codec) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        contradiction(format_args!("is {} data, but the record's other values say {}", found.name(), expected.name()))
    }

    /// Refuses a list that does not end with its first record that `is_last`.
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
