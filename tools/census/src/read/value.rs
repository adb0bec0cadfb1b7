//! The values of expressions. They borrow the file.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use layoutc_runtime::{Place, Result, TextView, math};
use layoutc_spec::{Literal, Scalar};

use crate::{counted, show_bytes, show_int};

/// One stored record. Which kind it is follows from the expression or the link that gave it.
#[derive(Clone, Copy, Default)]
pub struct Record<'a> {
    pub place: Place<'a>,
    /// Its index in the link that led to it.
    pub nth: usize,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn at(place: Place<'a>) -> Self {
        Self { place, nth: place.index() }
    }

    /// One of the records of `stride` bytes that fill a window.
    #[inline]
    pub fn nth(all: Place<'a>, stride: usize, nth: usize) -> Option<Self> {
        let mut rest = all.skip(nth.checked_mul(stride)?).with_index(all.index().wrapping_add(nth));
        Some(Self { place: rest.pop(stride)?, nth })
    }
}

#[derive(Clone)]
pub enum Value<'a> {
    Int(i64),
    Float(f64),
    Bool(bool),
    Bytes(&'a [u8]),
    Text(TextView<'a>),
    Record(Record<'a>),
    List(List<'a>),
    /// A union that this record has.
    Union(Record<'a>),
}

#[derive(Clone)]
pub enum List<'a> {
    Numbers(Place<'a>, Scalar),
    /// Arrays of this many numbers.
    Arrays(Place<'a>, Scalar, usize),
    /// Records of this size.
    Records(Place<'a>, usize),
    Literals(&'a [Literal]),
    Items(Rc<Vec<Value<'a>>>),
}

/// Evaluates `$int` or `$float` with `$T` as a scalar's type in Rust.
macro_rules! with_scalar {
    ($scalar:expr, |$T:ident| $int:expr, $float:expr) => {
        with_scalar!(@ $scalar, $T, U8 u8 $int, U16 u16 $int, U32 u32 $int, U64 u64 $int,
            I8 i8 $int, I16 i16 $int, I32 i32 $int, I64 i64 $int, F32 f32 $float, F64 f64 $float)
    };
    (@ $scalar:expr, $T:ident, $($name:ident $type:ident $body:expr),*) => {
        match $scalar {
            $(layoutc_spec::Scalar::$name => {
                #[allow(dead_code)]
                type $T = $type;
                $body
            })*
        }
    };
}
pub(crate) use with_scalar;

impl<'a> Value<'a> {
    #[inline]
    pub fn number(place: Place<'a>, offset: usize, scalar: Scalar) -> Self {
        use layoutc_runtime::Int;
        with_scalar!(scalar, |T| Self::Int(place.get::<T>(offset).widen()), Self::float(place.get::<T>(offset)))
    }

    fn float(value: impl Into<f64>) -> Self {
        Self::Float(value.into())
    }

    /// An array, which is zeros if it is absent.
    #[inline]
    pub fn array(place: Place<'a>, scalar: Scalar, lanes: usize) -> Self {
        Self::List(match place.array(lanes as i64, scalar.size() as usize) {
            Ok(place) => List::Numbers(place, scalar),
            Err(_) => std::iter::repeat_n(Self::number(Place::default(), 0, scalar), lanes).collect(),
        })
    }

    #[inline]
    pub fn literal(literal: &'a Literal) -> Self {
        match literal {
            Literal::Int(value) => Self::Int(*value),
            Literal::Float(value) => Self::Float(*value),
            Literal::Bool(value) => Self::Bool(*value),
            Literal::Bytes(bytes) => Self::Bytes(bytes),
            Literal::Text(text) => Self::Text(TextView::sized(Place::file(text.as_bytes()).unwrap_or_default())),
            Literal::List(items) => Self::List(List::Literals(items)),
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

    pub fn as_float(&self) -> f64 {
        match *self {
            Self::Float(value) => value,
            _ => self.as_int() as f64,
        }
    }

    /// An integer, a truth value as 0 or 1, or the bits of a float.
    #[inline]
    pub fn as_number(&self) -> i64 {
        if let Self::Float(value) = self { value.to_bits() as i64 } else { self.as_int() }
    }

    /// A record, or the one that has a union.
    #[inline]
    pub fn as_record(&self) -> &Record<'a> {
        match self {
            Self::Record(record) | Self::Union(record) => record,
            _ => unreachable!("the checker knows what is a record"),
        }
    }

    /// One of a list of records.
    #[inline(always)]
    pub fn record_at(&self, index: i64) -> Result<Record<'a>> {
        let found = usize::try_from(index).ok().and_then(|index| match self {
            Self::List(List::Records(all, stride)) => Record::nth(*all, *stride, index),
            Self::List(List::Items(items)) => items.get(index).map(|item| *item.as_record()),
            _ => None,
        });
        found.ok_or_else(|| math::no_element(index))
    }

    /// What `len` gives.
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Text(text) => text.len_utf16(),
            other => other.into_list().len(),
        }
    }

    #[inline]
    pub fn into_list(self) -> List<'a> {
        match self {
            Self::List(list) => list,
            Self::Bytes(bytes) => List::Numbers(Place::file(bytes).unwrap_or_default(), Scalar::U8),
            _ => List::Records(Place::default(), 0),
        }
    }

    /// The value for a report, which holds no text from a file.
    pub fn show(&self) -> String {
        match self {
            Self::Int(value) => show_int((*value).into()),
            Self::Float(value) => crate::Number::float(*value).to_string(),
            Self::Bool(value) => value.to_string(),
            Self::Bytes(bytes) => show_bytes(bytes),
            Self::Text(text) => format!("text of {}", counted(text.len_utf16() as u64, "character")),
            Self::Record(Record { place, .. }) | Self::Union(Record { place, .. }) => {
                format!("the record at {:#X}", place.offset())
            }
            Self::List(list) => {
                const SHOWN: usize = 8;
                let items: Vec<_> = list.iter().take(SHOWN).map(|item| item.show()).collect();
                format!("[{}{}]", items.join(", "), if list.len() > SHOWN { ", …" } else { "" })
            }
        }
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Float(_), _) | (_, Self::Float(_)) => self.as_float() == other.as_float(),
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a.is_empty() == b.is_empty() && a.to_str() == b.to_str(),
            (Self::Record(a), Self::Record(b)) | (Self::Union(a), Self::Union(b)) => {
                a.place.offset() == b.place.offset()
            }
            (Self::List(a), Self::List(b)) => a.len() == b.len() && a.iter().eq(b.iter()),
            _ => self.as_int() == other.as_int(),
        }
    }
}

/// A value in the set of `distinct`, where NaNs are one value.
pub struct Distinct<'a>(pub Value<'a>);

impl Eq for Distinct<'_> {}

impl PartialEq for Distinct<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Value::Float(a), Value::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (Value::List(a), Value::List(b)) => a.iter().map(Self).eq(b.iter().map(Self)),
            (a, b) => a == b,
        }
    }
}

impl Hash for Distinct<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Value::Float(value) => (!value.is_nan()).then(|| (value + 0.0).to_bits()).hash(state),
            Value::Bytes(bytes) => bytes.hash(state),
            Value::Text(text) => text.to_str().hash(state),
            Value::Record(record) | Value::Union(record) => record.place.offset().hash(state),
            Value::List(list) => list.iter().for_each(|item| Self(item).hash(state)),
            other => other.as_int().hash(state),
        }
    }
}

impl<'a> List<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(place, scalar) => place.len() / scalar.size() as usize,
            Self::Arrays(place, scalar, lanes) => place.len().checked_div(scalar.size() as usize * lanes).unwrap_or(0),
            Self::Records(place, stride) => place.len().checked_div(*stride).unwrap_or(0),
            Self::Literals(items) => items.len(),
            Self::Items(items) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Value<'a>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The element at an index below the length.
    #[inline]
    pub fn at(&self, index: usize) -> Value<'a> {
        match *self {
            Self::Numbers(place, scalar) => Value::number(place, index * scalar.size() as usize, scalar),
            Self::Arrays(place, scalar, lanes) => {
                Value::array(place.skip(index * lanes * scalar.size() as usize), scalar, lanes)
            }
            Self::Records(place, stride) => Value::Record(Record::nth(place, stride, index).unwrap_or_default()),
            Self::Literals(items) => Value::literal(&items[index]),
            Self::Items(ref items) => items[index].clone(),
        }
    }

    /// Whether `test` holds for some element. Records, which most are, have loops of their own.
    #[inline(always)]
    pub fn any(&self, mut test: impl FnMut(&Value<'a>) -> Result<bool>) -> Result<bool> {
        match *self {
            Self::Records(mut rest, stride) => {
                let places = std::iter::from_fn(|| rest.pop(stride)).enumerate();
                math::any(places, |(nth, place)| test(&Value::Record(Record { place, nth })))
            }
            Self::Items(ref items) => math::any(items.iter(), test),
            _ => math::any(self.iter(), |item| test(&item)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value<'a>> {
        (0..self.len()).map(|index| self.at(index))
    }
}

impl<'a> FromIterator<Value<'a>> for List<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(items: I) -> Self {
        let items = items.into_iter();
        // A filter keeps most of what it is given.
        let mut all = Vec::with_capacity(items.size_hint().1.unwrap_or(0).min(1024));
        all.extend(items);
        Self::Items(all.into())
    }
}
