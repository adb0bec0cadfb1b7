use std::collections::HashMap;

use crate::{Departures, Place, Survey, Text, TextView};

/// What turning a view into a model needs to know about the whole file.
pub struct Load<'a> {
    survey: Survey<'a>,
    /// The texts read so far, by their address and length, where pieces are shared.
    texts: HashMap<(usize, usize), Text>,
}

impl<'a> Load<'a> {
    /// Starts on a surveyed file.
    pub fn new(survey: Survey<'a>) -> Self {
        Self { survey, texts: HashMap::new() }
    }

    /// An owned text. One that many records name is held once.
    #[inline]
    pub fn text(&mut self, text: TextView<'a>) -> Text {
        if !self.survey.is_overlapping() {
            return text.to_text();
        }
        let bytes = text.as_bytes();
        self.texts.entry((bytes.as_ptr().addr(), bytes.len())).or_insert_with(|| text.to_text()).clone()
    }

    /// The index in the pool of `section` at which a list starts.
    pub fn pooled(&self, section: usize, list: Place<'a>) -> usize {
        self.survey.loose(section).partition_point(|record| record.offset() < list.offset())
    }

    /// Loads the records of a pool, or those of an owned table that nothing owns.
    pub fn loose<T>(&mut self, section: usize, mut load: impl FnMut(Place<'a>, &mut Self) -> T) -> Vec<T> {
        (0..self.survey.loose(section).len()).map(|index| load(self.survey.loose(section)[index], self)).collect()
    }

    /// How the file's placement differs from the schema's.
    pub fn departures(&self) -> Departures {
        self.survey.departures()
    }
}
