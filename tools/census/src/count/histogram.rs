//! A [`Distribution`] while it is counted.

use foldhash::HashMap;

use crate::{Distribution, Number, Span};

/// What a lane holds. Each of its values is a key: an `i64` that sorts as the value does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int,
    /// A `u64`, whose key has the top bit flipped.
    Wide,
    Float,
    Bytes(u8),
}

impl Kind {
    #[inline]
    pub fn number(self, key: i64) -> Number {
        match self {
            Self::Int => Number::Int(key.into()),
            Self::Wide => Number::Int(((key ^ i64::MIN) as u64).into()),
            Self::Float => Number::Float(key),
            Self::Bytes(len) => Number::Bytes { len, value: key as u32 },
        }
    }
}

/// The keys of one lane in some records. There is one at least.
#[derive(Clone, Copy)]
pub struct Keys<'k> {
    pub all: &'k [i64],
    pub min: i64,
    pub max: i64,
}

impl<'k> Keys<'k> {
    #[inline]
    pub fn new(all: &'k [i64]) -> Self {
        let (min, max) = all.iter().fold((i64::MAX, i64::MIN), |(min, max), &key| (min.min(key), max.max(key)));
        Self { all, min, max }
    }
}

/// The least key, the greatest and the count of each class.
type Classes = [(i64, i64, u64); Number::CLASSES];

pub struct Histogram {
    kind: Kind,
    /// The latest key, and how often it has come since it was last entered below.
    run: (i64, u64),
    exact: HashMap<i64, u64>,
    /// What is counted once there are too many keys.
    classes: Option<Box<Classes>>,
}

impl Histogram {
    pub fn new(kind: Kind) -> Self {
        Self { kind, run: (0, 0), exact: HashMap::default(), classes: None }
    }

    pub fn add_all(&mut self, &Keys { all, min, max }: &Keys) {
        let kind = self.kind;
        match &mut self.classes {
            _ if min == max => self.add(min, all.len() as u64),
            None => all.iter().for_each(|&key| self.add(key, 1)),
            Some(classes) => match kind {
                // A loop for each kind has no branch.
                Kind::Int => classify(classes, all, |key| Kind::Int.number(key).class()),
                Kind::Wide => classify(classes, all, |key| Kind::Wide.number(key).class()),
                _ => classify(classes, all, |key| kind.number(key).class()),
            },
        }
    }

    #[inline]
    pub fn add(&mut self, key: i64, count: u64) {
        if key == self.run.0 {
            self.run.1 += count;
        } else {
            let (key, count) = std::mem::replace(&mut self.run, (key, count));
            self.enter(key, count);
        }
    }

    #[inline]
    fn enter(&mut self, key: i64, count: u64) {
        match &mut self.classes {
            Some(classes) => join(&mut classes[self.kind.number(key).class()], key, count),
            None if count > 0 => self.enter_exact(key, count),
            None => {}
        }
    }

    fn enter_exact(&mut self, key: i64, count: u64) {
        *self.exact.entry(key).or_default() += count;
        if self.exact.len() > Distribution::EXACT {
            self.classes = Some(Box::new([(i64::MAX, i64::MIN, 0); Number::CLASSES]));
            std::mem::take(&mut self.exact).into_iter().for_each(|(key, count)| self.enter(key, count));
        }
    }

    pub fn finish(mut self) -> Distribution {
        self.enter(self.run.0, self.run.1);
        let exact = self.exact.iter().map(|(&key, &count)| (key, key, count));
        let bins = exact.chain(self.classes.iter().flat_map(|classes| **classes)).filter(|(.., count)| *count > 0);
        let bins =
            bins.map(|(min, max, count)| (Span { min: self.kind.number(min), max: self.kind.number(max) }, count));
        Distribution { grouped: self.classes.is_some(), bins: bins.collect() }
    }
}

#[inline]
fn classify(classes: &mut Classes, keys: &[i64], class: impl Fn(i64) -> usize) {
    keys.iter().for_each(|&key| join(&mut classes[class(key)], key, 1));
}

#[inline]
fn join((min, max, total): &mut (i64, i64, u64), key: i64, count: u64) {
    // Bounds soon stop moving, and a branch that is not taken is cheaper than a store.
    if key < *min || key > *max {
        (*min, *max) = (key.min(*min), key.max(*max));
    }
    *total += count;
}
