//! What a new model holds where records are recursive, so that it comes to an end.

use std::collections::HashMap;

use crate::{Case, Element, Format, Link, LinkId, Position};

/// The records and unions that need not contain themselves.
pub(crate) struct Defaults {
    /// For each record, whether a new one comes to an end.
    pub is_finite: Vec<bool>,
    /// For each union with no size, its first case that does.
    pub cases: HashMap<LinkId, usize>,
}

impl Defaults {
    pub fn new(format: &Format) -> Self {
        let is_finite = format.records.iter().map(|record| record.cycle.is_none()).collect();
        let mut this = Self { is_finite, cases: HashMap::new() };
        while this.grow(format) {}
        this
    }

    /// Adds what follows from that which is known to end, and tells whether there was anything.
    fn grow(&mut self, format: &Format) -> bool {
        let mut has_grown = false;
        for (id, link) in format.links().filter(|(_, link)| !link.is_sized()) {
            let ends = |case: &Case| case.shape.is_list_of(&case.element) || self.ends(format, id, &case.element);
            if let Some(case) = link.element.cases().iter().position(ends).filter(|_| !self.cases.contains_key(&id)) {
                self.cases.insert(id, case);
                has_grown = true;
            }
        }
        for id in format.record_ids() {
            if !self.is_finite[id.0] && id.links(format).all(|(id, link)| self.link_ends(format, id, link)) {
                self.is_finite[id.0] = true;
                has_grown = true;
            }
        }
        has_grown
    }

    pub fn link_ends(&self, format: &Format, id: LinkId, link: &Link) -> bool {
        let is_optional = link.when.is_some() || matches!(link.position, Position::At { absent: Some(_), .. });
        match link.element {
            Element::Union(_) => link.is_sized() || self.cases.contains_key(&id),
            _ => is_optional || link.is_list() || self.ends(format, id, &link.element),
        }
    }

    fn ends(&self, format: &Format, link: LinkId, element: &Element) -> bool {
        !matches!(*element, Element::Record(inner) if link.record.recurs_with(format, inner) && !self.is_finite[inner.0])
    }
}
