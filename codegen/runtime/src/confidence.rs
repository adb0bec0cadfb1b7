//! How well a thing is known, as a value and as a type.

use std::{fmt, marker::PhantomData};

/// How a statement is known, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Level {
    /// Located and measured, but not understood.
    Unknown,
    /// Reasoned from other facts.
    Inferred,
    /// Somebody else's word, unchecked.
    Sourced,
    /// Measured on real data, short of all of it.
    Observed,
    /// Checked on every case in a game's data, or by running the engine's own code.
    Proven,
}

impl Level {
    /// Every level, strongest first.
    pub const ALL: [Self; 5] = [Self::Proven, Self::Observed, Self::Sourced, Self::Inferred, Self::Unknown];

    /// The level as a schema spells it.
    pub const fn name(self) -> &'static str {
        ["unknown", "inferred", "sourced", "observed", "proven"][self as usize]
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// A [`Level`] as a type.
pub trait Confidence: Copy {
    /// The level as a value.
    const LEVEL: Level;
}

/// Holds for the levels that are `L` or stronger.
#[diagnostic::on_unimplemented(
    message = "this field is {Self}, but the code needs it to be {L}",
    label = "the schema rates this field {Self}",
    note = "`.get()` gives the value at any level"
)]
pub trait AtLeast<L>: Confidence {}

macro_rules! levels {
    () => {};
    ($level:ident $($weaker:ident)*) => {
        #[doc = concat!("[`Level::", stringify!($level), "`] as a type.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $level {}

        impl Confidence for $level {
            const LEVEL: Level = Level::$level;
        }

        #[diagnostic::do_not_recommend]
        impl AtLeast<$level> for $level {}
        $(
            #[diagnostic::do_not_recommend]
            impl AtLeast<$weaker> for $level {}
        )*
        levels!($($weaker)*);
    };
}

levels!(Proven Observed Sourced Inferred Unknown);

/// A field's value, with the schema's confidence in its type. It costs nothing at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Rated<T, L>(T, PhantomData<L>);

impl<T, L: Confidence> Rated<T, L> {
    /// Rates a value.
    #[inline]
    pub const fn new(value: T) -> Self {
        Self(value, PhantomData)
    }

    /// The value, whatever its level.
    #[inline]
    pub fn get(self) -> T {
        self.0
    }

    /// The value. This compiles only while the schema rates the field Proven.
    #[inline]
    pub fn proven(self) -> T
    where
        L: AtLeast<Proven>,
    {
        self.0
    }

    /// The value. This compiles only while the schema rates the field `Needed` or better.
    #[inline]
    pub fn at_least<Needed>(self) -> T
    where
        L: AtLeast<Needed>,
    {
        self.0
    }

    /// The field's level.
    pub const fn level(&self) -> Level {
        L::LEVEL
    }
}

impl<T: fmt::Debug, L: Confidence> fmt::Debug for Rated<T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)?;
        write!(f, " ({})", L::LEVEL)
    }
}

/// One row of a record's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    /// The field's name in the schema.
    pub name: &'static str,
    /// Its offset in the record, unless that depends on the file.
    pub offset: Option<u64>,
    /// Its size in bytes.
    pub size: u64,
    /// Its type in the schema.
    pub ty: &'static str,
    /// How well it is known.
    pub level: Level,
}
