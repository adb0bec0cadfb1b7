//! Compiled expressions, and what they run in.

use layoutc_runtime::Result;

use crate::read::{Reader, RecordView, View};

/// The file and the record that an expression is about, and the values that are bound around it.
#[derive(Clone, Copy)]
pub struct Scope<'s, 'a> {
    /// The file.
    pub reader: &'s Reader<'a>,
    /// The record.
    pub this: &'s RecordView<'a>,
    innermost: &'s View<'a>,
    outer: Option<&'s Scope<'s, 'a>>,
}

impl<'s, 'a> Scope<'s, 'a> {
    /// The scope of a record, with nothing bound.
    #[inline]
    pub fn new(reader: &'s Reader<'a>, this: &'s RecordView<'a>) -> Self {
        Self { reader, this, innermost: &View::Int(0), outer: None }
    }

    /// With one more value bound.
    #[inline]
    pub fn with(&'s self, value: &'s View<'a>) -> Self {
        Self { innermost: value, outer: Some(self), ..*self }
    }

    /// How many values are bound.
    pub fn depth(&self) -> usize {
        self.outer.map_or(0, |outer| outer.depth() + 1)
    }

    /// A bound value, counted from the innermost.
    #[inline]
    pub(super) fn bound(&self, outward: usize) -> &'s View<'a> {
        (0..outward).fold(self, |scope, _| scope.outer.expect("the checker binds every name")).innermost
    }
}

type RunNumber = dyn Fn(&Scope) -> Result<i64> + Send + Sync;
type RunView = dyn for<'a> Fn(&Scope<'_, 'a>) -> Result<View<'a>> + Send + Sync;

/// An expression that gives an integer, a truth value as 0 or 1, or the bits of a float.
pub enum Code {
    /// A number that is written out.
    Constant(i64),
    /// Any other expression.
    Call(Box<RunNumber>, Shortcut),
}

/// How a reader gets the value of an expression without the call.
#[derive(Clone, Copy)]
pub enum Shortcut {
    None,
    /// The value is the same in a whole file, and is cached in this slot.
    Kept(usize),
    /// The value is the `u32` at this offset of the record, as most offsets and counts are.
    U32(usize),
}

impl Code {
    /// The same, for an expression that has one value in a whole file, which the reader keeps in a slot.
    pub(super) fn kept(self, slot: usize) -> Self {
        let run = move |scope: &Scope| match scope.reader.kept_numbers[slot].get() {
            Some(Ok(value)) => Ok(*value),
            _ => self.keep(slot, scope),
        };
        Self::Call(Box::new(run), Shortcut::Kept(slot))
    }

    #[cold]
    fn keep(&self, slot: usize, scope: &Scope) -> Result<i64> {
        scope.reader.kept_numbers[slot].get_or_init(|| self.run(scope)).clone()
    }

    pub(crate) fn new(run: impl Fn(&Scope) -> Result<i64> + Send + Sync + 'static) -> Self {
        Self::Call(Box::new(run), Shortcut::None)
    }

    /// Its value.
    #[inline(always)]
    pub fn run(&self, scope: &Scope) -> Result<i64> {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Call(run, _) => run(scope),
        }
    }

    /// Whether it holds.
    #[inline(always)]
    pub fn test(&self, scope: &Scope) -> Result<bool> {
        Ok(self.run(scope)? != 0)
    }

    #[inline(always)]
    pub(super) fn float(&self, scope: &Scope) -> Result<f64> {
        Ok(f64::from_bits(self.run(scope)? as u64))
    }
}

/// An expression of any type.
pub struct ViewCode(Box<RunView>);

impl ViewCode {
    pub(super) fn new(run: impl for<'a> Fn(&Scope<'_, 'a>) -> Result<View<'a>> + Send + Sync + 'static) -> Self {
        Self(Box::new(run))
    }

    /// Its value.
    #[inline(always)]
    pub fn run<'a>(&self, scope: &Scope<'_, 'a>) -> Result<View<'a>> {
        self.0(scope)
    }

    /// Its value, which the reader keeps in a slot.
    #[inline(always)]
    pub(super) fn kept<'s, 'a>(&self, slot: usize, scope: &Scope<'s, 'a>) -> Result<&'s View<'a>> {
        scope.reader.kept_views[slot].get_or_init(|| self.run(scope)).as_ref().map_err(Clone::clone)
    }
}
