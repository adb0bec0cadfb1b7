//! What decides each derived field.

use layoutc_spec::{Position, Role, SectionId, Shape};

use crate::item::{Field, Item, Link};

/// Something that a derived field holds.
#[derive(Clone, Copy)]
pub enum Use<'f> {
    Offset(Link<'f>),
    First(Link<'f>),
    Length(Link<'f>),
    DecodedSize(Link<'f>),
    SectionStart(Item<'f, SectionId>),
    SectionSize(Item<'f, SectionId>),
    SectionEnd(Item<'f, SectionId>),
}

impl<'f> Field<'f> {
    pub fn uses(self) -> Vec<Use<'f>> {
        let this = Some(self.id);
        let of_link = |link: Link<'f>| {
            let start = match link.position {
                Position::At { field, .. } if field == self.id => Some(Use::Offset(link)),
                Position::Range(field) if field == self.id => Some(Use::First(link)),
                _ => None,
            };
            let length = (link.length_field() == this).then_some(Use::Length(link));
            let decoded =
                link.packing.as_ref().filter(|packing| packing.decoded_size == this).map(|_| Use::DecodedSize(link));
            [start, length, decoded]
        };
        let of_section = |index| {
            let section = self.to(SectionId(index));
            [
                (section.start, Use::SectionStart(section)),
                (section.size, Use::SectionSize(section)),
                (section.end, Use::SectionEnd(section)),
            ]
            .map(|(field, edge)| (field == this).then_some(edge))
        };
        let sections = (0..self.format.layout.sections.len()).flat_map(of_section);
        self.owner()
            .links()
            .flat_map(of_link)
            .chain(sections)
            .flatten()
            .filter(|_| self.role == Role::Derived)
            .collect()
    }
}

impl Link<'_> {
    /// The derived field of its record that is its whole count or size.
    pub fn length_field(self) -> Option<layoutc_spec::FieldId> {
        let (Shape::Count(length) | Shape::Size(length)) = &self.shape else { return None };
        length
            .expr
            .as_field()
            .filter(|&field| field.record == self.id.record && self.format[field].role == Role::Derived)
    }
}

impl<'f> Use<'f> {
    /// When it decides the field, unless it always does. An absent link still decides its offset.
    pub fn condition(self, scope: &crate::expr::Scope<'f>) -> Option<crate::expr::Code> {
        match self {
            Self::Offset(link) => scope.condition(&link.when),
            Self::First(link) | Self::Length(link) | Self::DecodedSize(link) => scope.has(link),
            _ => None,
        }
    }
}
