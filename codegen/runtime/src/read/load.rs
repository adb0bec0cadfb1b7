use std::collections::HashMap;

use crate::{Departures, Encoding, Kept, Survey, Text, TextView, Window};

/// What turning a view into a model needs to know about the whole file.
pub struct Load<'a> {
    survey: Survey<'a>,
    /// The texts read so far, where pieces are shared.
    texts: HashMap<(usize, usize, Encoding, bool), Text>,
    /// An edit must leave the pieces where they are.
    is_fixed: bool,
    has_stale_link: bool,
}

impl<'a> Load<'a> {
    /// Starts on a surveyed file. `gaps_move` is the schema's word that nothing points to undescribed bytes.
    pub fn new(survey: Survey<'a>, gaps_move: bool) -> Self {
        Self { is_fixed: survey.is_fixed(gaps_move), survey, texts: HashMap::new(), has_stale_link: false }
    }

    /// What the record in this window keeps to begin with: its offset, if it must stay there.
    #[inline]
    pub fn kept(&self, record: Window<'a>) -> Kept {
        let mut kept = Kept::default();
        if self.is_fixed && self.survey.holds_in_place(record) {
            kept.keep_fixed_offset(record.offset());
        }
        kept
    }

    /// Notes what a record that has computed links keeps.
    pub fn note(&mut self, kept: &Kept) {
        self.has_stale_link |= kept.has_stale_link();
    }

    /// An owned text. One that many records name is held once.
    #[inline]
    pub fn text(&mut self, text: TextView<'a>) -> Text {
        if !self.survey.is_overlapping() {
            return text.to_text();
        }
        self.texts.entry(text.identity()).or_insert_with(|| text.to_text()).clone()
    }

    /// The index in the pool of `section` at which a list starts.
    pub fn pooled(&self, section: usize, list: Window<'a>) -> usize {
        self.survey.loose(section).partition_point(|record| record.offset() < list.offset())
    }

    /// Loads the records of a pool, or those of an owned table that nothing owns.
    pub fn loose<T>(&mut self, section: usize, mut load: impl FnMut(Window<'a>, &mut Self) -> T) -> Vec<T> {
        (0..self.survey.loose(section).len()).map(|index| load(self.survey.loose(section)[index], self)).collect()
    }

    /// How the file's placement differs from the schema's.
    pub fn departures(&self) -> Departures {
        self.survey.departures(self.is_fixed, self.has_stale_link)
    }
}
