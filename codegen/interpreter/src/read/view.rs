//! Values that borrow the file.

use std::borrow::Cow;
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use layoutc_runtime::{Result, Text, TextView, Window, math};
use layoutc_spec::{Literal, Scalar};
use smallvec::SmallVec;

use crate::show::show_int;
use crate::{counted, show_bytes, show_float, with_scalar};

/// One stored record. Which kind it is follows from the expression or the link that gave it.
#[derive(Clone, Default)]
pub struct RecordView<'a> {
    /// Its bytes.
    pub window: Window<'a>,
    /// Its index in the link that led to it.
    pub nth: usize,
    pub(super) frame: Option<Rc<Frame<'a>>>,
}

/// What a record that is not plain has beside its window.
pub(super) struct Frame<'a> {
    pub anchors: SmallVec<[Cell<u32>; 6]>,
    pub context: Context<'a>,
}

/// What a record is told by the one that leads to it.
#[derive(Clone, Default)]
pub(super) struct Context<'a> {
    pub arguments: SmallVec<[i64; 2]>,
    pub parent: Option<RecordView<'a>>,
}

/// All that decides the values of a record. Links that lead to the same identity share one record.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    extent: (i64, i64),
    is_big_endian: bool,
    arguments: SmallVec<[i64; 2]>,
    parent: Option<Box<Identity>>,
}

impl<'a> RecordView<'a> {
    /// A plain record.
    #[inline]
    pub(super) fn at(window: Window<'a>) -> Self {
        Self { window, nth: window.index(), frame: None }
    }

    /// Its identity. One with no bytes has none, since any number of those can be at one offset.
    pub(crate) fn identity(&self) -> Option<Identity> {
        let context = self.frame.as_ref().map(|frame| &frame.context);
        (!self.window.is_empty()).then(|| Identity {
            extent: self.window.extent(),
            is_big_endian: self.window.is_big_endian(),
            arguments: context.map(|context| context.arguments.clone()).unwrap_or_default(),
            parent: context.and_then(|context| context.parent.as_ref()?.identity()).map(Box::new),
        })
    }

    /// The offset that is `bytes` after one of its anchors.
    #[inline]
    pub(crate) fn anchor(&self, anchor: usize, bytes: usize) -> usize {
        (self.frame.as_ref().map_or(u32::MAX, |frame| frame.anchors[anchor].get()) as usize).saturating_add(bytes)
    }

    /// Whether all its anchors have been found. They are found in order.
    #[inline]
    pub(super) fn is_measured(&self) -> bool {
        self.frame.as_ref().and_then(|frame| frame.anchors.last()).is_some_and(|last| last.get() != u32::MAX)
    }

    pub(super) fn set_anchor(&self, anchor: usize, offset: usize) {
        self.frame.iter().for_each(|frame| frame.anchors[anchor].set(u32::try_from(offset).unwrap_or(u32::MAX)));
    }

    pub(crate) fn argument(&self, index: usize) -> i64 {
        self.frame.as_ref().and_then(|frame| frame.context.arguments.get(index).copied()).unwrap_or(0)
    }

    pub(crate) fn parent(&self) -> Self {
        self.frame.as_ref().and_then(|frame| frame.context.parent.clone()).unwrap_or_default()
    }
}

/// Records of one size that fill a window, and that share their frame if they have one.
#[derive(Clone, Default)]
pub struct Row<'a> {
    pub(super) window: Window<'a>,
    pub(super) stride: usize,
    pub(super) frame: Option<Rc<Frame<'a>>>,
}

impl<'a> Row<'a> {
    #[inline]
    fn get(&self, nth: usize) -> Option<RecordView<'a>> {
        let mut rest =
            self.window.skip(nth.checked_mul(self.stride)?).with_index(self.window.index().wrapping_add(nth));
        Some(RecordView { window: rest.pop(self.stride)?, nth, frame: self.frame.clone() })
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = RecordView<'a>> {
        let (mut rest, first) = (self.window, self.window.index());
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let window = rest.pop(self.stride)?;
                Some(RecordView { window, nth: window.index().wrapping_sub(first), frame: self.frame.clone() })
            },
        )
    }
}

/// The value of a field, a link or an expression.
#[derive(Clone)]
pub enum View<'a> {
    /// An integer with a sign, or the bits of a `u64`. The schema tells which.
    Int(i64),
    /// A float.
    Float(f64),
    /// A boolean.
    Bool(bool),
    /// Raw bytes. Those of a compressed link are the stored ones.
    Bytes(&'a [u8]),
    /// Text.
    Text(TextView<'a>),
    /// Text that an expression has built.
    BuiltText(Rc<Text>),
    /// A record.
    Record(RecordView<'a>),
    /// A list, a vector or an array.
    List(ListView<'a>),
    /// A union that this record has.
    Union(RecordView<'a>),
}

/// The elements of a list.
#[derive(Clone)]
pub enum ListView<'a> {
    /// Numbers that fill a window.
    Numbers(Window<'a>, Scalar),
    /// Arrays of this many numbers.
    Arrays(Window<'a>, Scalar, usize),
    /// Records of one size.
    Records(Row<'a>),
    /// Values that a schema writes out.
    Literals(&'a [Literal]),
    /// Anything else, one by one.
    Items(Rc<Vec<View<'a>>>),
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn number(window: Window<'a>, offset: usize, scalar: Scalar) -> Self {
        use layoutc_runtime::Int;
        with_scalar!(scalar, |T| Self::Int(window.get::<T>(offset).widen()), Self::float(window.get::<T>(offset)))
    }

    fn float(value: impl Into<f64>) -> Self {
        Self::Float(value.into())
    }

    /// An array, which is zeros if it is absent.
    #[inline]
    pub(crate) fn array(window: Window<'a>, scalar: Scalar, lanes: usize) -> Self {
        Self::List(match window.array(lanes as i64, scalar.size() as usize) {
            Ok(window) => ListView::Numbers(window, scalar),
            Err(_) => std::iter::repeat_n(Self::number(Window::default(), 0, scalar), lanes).collect(),
        })
    }

    #[inline]
    pub(crate) fn literal(literal: &'a Literal) -> Self {
        match literal {
            Literal::Int(value) => Self::Int(*value),
            Literal::Float(value) => Self::Float(*value),
            Literal::Bool(value) => Self::Bool(*value),
            Literal::Bytes(bytes) => Self::Bytes(bytes),
            Literal::Text(text) => Self::Text(TextView::sized(Window::file(text.as_bytes()).unwrap_or_default())),
            Literal::List(items) => Self::List(ListView::Literals(items)),
        }
    }

    /// An integer, or a truth value as 0 or 1.
    pub fn as_int(&self) -> i64 {
        match *self {
            Self::Int(value) => value,
            Self::Bool(value) => value.into(),
            _ => 0,
        }
    }

    /// A float, or an integer as one.
    pub fn as_float(&self) -> f64 {
        match *self {
            Self::Float(value) => value,
            _ => self.as_int() as f64,
        }
    }

    /// An integer, a truth value as 0 or 1, or the bits of a float.
    #[inline]
    pub(crate) fn as_number(&self) -> i64 {
        if let Self::Float(value) = self { value.to_bits() as i64 } else { self.as_int() }
    }

    /// Its characters, if it is text.
    pub fn as_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(text) => Some(text.to_str()),
            Self::BuiltText(text) => Some(text.as_str().into()),
            _ => None,
        }
    }

    /// A record, or the one that has a union.
    #[inline]
    pub fn as_record(&self) -> &RecordView<'a> {
        match self {
            Self::Record(record) | Self::Union(record) => record,
            _ => unreachable!("the checker knows what is a record"),
        }
    }

    /// One of a list of records.
    #[inline(always)]
    pub(crate) fn record_at(&self, index: i64) -> Result<RecordView<'a>> {
        let found = usize::try_from(index).ok().and_then(|index| match self {
            Self::List(ListView::Records(row)) => row.get(index),
            Self::List(ListView::Items(items)) => items.get(index).map(|item| item.as_record().clone()),
            _ => None,
        });
        found.ok_or_else(|| math::no_element(index))
    }

    /// What `len` gives.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "it is the function of schemas")]
    pub fn len(self) -> usize {
        match self {
            Self::Text(text) => text.len_utf16(),
            Self::BuiltText(text) => text.len_utf16(),
            other => other.into_list().len(),
        }
    }

    /// A list, or bytes as one. Anything else has no elements.
    #[inline]
    pub fn into_list(self) -> ListView<'a> {
        match self {
            Self::List(list) => list,
            Self::Bytes(bytes) => ListView::Numbers(Window::file(bytes).unwrap_or_default(), Scalar::U8),
            _ => ListView::Records(Row::default()),
        }
    }

    /// The value for a report, which holds no text from a file.
    pub fn show(&self) -> String {
        match self {
            Self::Int(value) => show_int((*value).into()),
            Self::Float(value) => show_float(*value),
            Self::Bool(value) => value.to_string(),
            Self::Bytes(bytes) => show_bytes(bytes),
            Self::Text(_) | Self::BuiltText(_) => {
                format!("text of {}", counted(self.clone().len() as u64, "character"))
            }
            Self::Record(RecordView { window, .. }) | Self::Union(RecordView { window, .. }) => {
                format!("the record at {:#X}", window.offset())
            }
            Self::List(list) => {
                const SHOWN: usize = 8;
                let items: Vec<_> = list.iter().take(SHOWN).map(|item| item.show()).collect();
                format!("[{}{}]", items.join(", "), if list.len() > SHOWN { ", …" } else { "" })
            }
        }
    }
}

impl PartialEq for View<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Float(_), _) | (_, Self::Float(_)) => self.as_float() == other.as_float(),
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a.is_empty() == b.is_empty() && a.to_str() == b.to_str(),
            (Self::BuiltText(_), _) | (_, Self::BuiltText(_)) => self.as_text() == other.as_text(),
            (Self::Record(a), Self::Record(b)) | (Self::Union(a), Self::Union(b)) => {
                a.window.offset() == b.window.offset()
            }
            (Self::List(a), Self::List(b)) => a.len() == b.len() && a.iter().eq(b.iter()),
            _ => self.as_int() == other.as_int(),
        }
    }
}

/// A value in the set of `distinct`, where NaNs are one value.
pub struct Distinct<'a>(pub View<'a>);

impl Eq for Distinct<'_> {}

impl PartialEq for Distinct<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (View::Float(a), View::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (View::List(a), View::List(b)) => a.iter().map(Self).eq(b.iter().map(Self)),
            (a, b) => a == b,
        }
    }
}

impl Hash for Distinct<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            View::Float(value) => (!value.is_nan()).then(|| (value + 0.0).to_bits()).hash(state),
            View::Bytes(bytes) => bytes.hash(state),
            View::Text(_) | View::BuiltText(_) => self.0.as_text().hash(state),
            View::Record(record) | View::Union(record) => record.window.offset().hash(state),
            View::List(list) => list.iter().for_each(|item| Self(item).hash(state)),
            other => other.as_int().hash(state),
        }
    }
}

impl<'a> ListView<'a> {
    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many elements it has.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(window, scalar) => window.len() / scalar.size() as usize,
            Self::Arrays(window, scalar, lanes) => {
                window.len().checked_div(scalar.size() as usize * lanes).unwrap_or(0)
            }
            Self::Records(row) => row.window.len().checked_div(row.stride).unwrap_or(0),
            Self::Literals(items) => items.len(),
            Self::Items(items) => items.len(),
        }
    }

    /// The element at an index.
    pub fn get(&self, index: usize) -> Option<View<'a>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The element at an index below the length.
    #[inline]
    pub fn at(&self, index: usize) -> View<'a> {
        match *self {
            Self::Numbers(window, scalar) => View::number(window, index * scalar.size() as usize, scalar),
            Self::Arrays(window, scalar, lanes) => {
                View::array(window.skip(index * lanes * scalar.size() as usize), scalar, lanes)
            }
            Self::Records(ref row) => View::Record(row.get(index).unwrap_or_default()),
            Self::Literals(items) => View::literal(&items[index]),
            Self::Items(ref items) => items[index].clone(),
        }
    }

    /// Whether `test` holds for some element. Records, which most are, have loops of their own.
    #[inline(always)]
    pub fn any(&self, mut test: impl FnMut(&View<'a>) -> Result<bool>) -> Result<bool> {
        match *self {
            Self::Records(ref row) => math::any(row.iter(), |record| test(&View::Record(record))),
            Self::Items(ref items) => math::any(items.iter(), test),
            _ => math::any(self.iter(), |item| test(&item)),
        }
    }

    /// Its elements, in order.
    pub fn iter(&self) -> impl Iterator<Item = View<'a>> {
        (0..self.len()).map(|index| self.at(index))
    }
}

impl<'a> FromIterator<View<'a>> for ListView<'a> {
    fn from_iter<I: IntoIterator<Item = View<'a>>>(items: I) -> Self {
        let items = items.into_iter();
        // A filter keeps most of what it is given.
        let mut all = Vec::with_capacity(items.size_hint().1.unwrap_or(0).min(1024));
        all.extend(items);
        Self::Items(all.into())
    }
}
