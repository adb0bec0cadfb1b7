use crate::{Context, Error, ErrorKind, Found, Result};

/// A field or link at an offset of the file: where an error or a finding is.
#[derive(Clone, Copy, Debug)]
pub struct Spot<'n> {
    /// Its name.
    pub name: &'n str,
    /// Its offset in the file.
    pub offset: u64,
}

impl Spot<'_> {
    /// Refuses a file whose magic is not there.
    #[inline]
    pub fn magic(self, found: &[u8], magic: &[u8]) -> Result<()> {
        if found == magic { Ok(()) } else { self.not_magic(found, magic) }
    }

    /// Refuses a required field whose value is not as `expected` says.
    #[inline]
    pub fn require(self, holds: bool, found: Found<'_>, expected: &str) -> Result<()> {
        if holds { Ok(()) } else { self.unexpected(found, expected) }
    }

    /// Refuses a file by name, because of this field's value.
    #[inline]
    pub fn refuse(self, refused: bool, other_format: bool, found: Option<Found<'_>>, says: &str) -> Result<()> {
        if refused { self.refusal(other_format, found, says) } else { Ok(()) }
    }

    /// Gives this place to an error in locating `link`, unless it has one inside the link.
    #[inline(always)]
    pub fn blame<T>(self, link: &str, located: Result<T>) -> Result<T> {
        located.blame(link, self.name, self.offset)
    }

    /// The error of a union of unknown size to which no case applies.
    #[cold]
    pub fn no_case() -> Error {
        Error::new(ErrorKind::Invalid, "none of the schema's cases applies, so the size is not known")
    }

    #[cold]
    fn not_magic(self, found: &[u8], magic: &[u8]) -> Result<()> {
        let expected = Found::Chars(magic);
        match found {
            [] => self.fail(ErrorKind::OtherFormat, &format_args!("the file is too short to hold {expected}")),
            _ => self.fail(ErrorKind::OtherFormat, &format_args!("found {}, expected {expected}", Found::Chars(found))),
        }
    }

    #[cold]
    fn unexpected(self, found: Found<'_>, expected: &str) -> Result<()> {
        self.fail(ErrorKind::Invalid, &format_args!("found {found}, expected {expected}"))
    }

    #[cold]
    fn refusal(self, other_format: bool, found: Option<Found<'_>>, says: &str) -> Result<()> {
        let kind = if other_format { ErrorKind::OtherFormat } else { ErrorKind::Unsupported };
        match found {
            Some(found) => self.fail(kind, &format_args!("found {found}: {says}")),
            None => self.fail(kind, &says),
        }
    }

    fn fail(self, kind: ErrorKind, message: &dyn std::fmt::Display) -> Result<()> {
        self.blame(self.name, Err(Error::new(kind, message)))
    }
}
