use indexmap::IndexMap;

use crate::{
    Choice, Coding, Field, FieldId, Format, Formula, Link, LinkId, Needs, Origin, Position, Rating, RecordId, Type,
};

/// A table of fields, and the links that lead on from it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Record {
    /// Its name, in snake case.
    pub name: String,
    /// What it is, in Markdown.
    pub doc: String,
    /// The size of the leading fields, without inline links. Without it they end where the last present one does.
    pub size: Option<Formula>,
    /// Whether the schema leaves holes, which are then [`Field::filler`]s.
    pub partial: bool,
    /// The values that each link to it passes.
    pub parameters: Vec<Parameter>,
    /// Whether it, and all that it leads to, is big-endian. Without it, it has the order of what leads to it.
    pub big_endian: Option<Choice<bool>>,
    /// Records that can contain each other have the same number here, and other records none.
    pub cycle: Option<usize>,
    /// Its fields, in the order written.
    pub fields: Vec<Field>,
    /// Its links, in the order that they are walked and placed.
    pub links: Vec<Link>,
    /// Its links into the companion file.
    pub companion_links: Vec<crate::CompanionLink>,
    /// Another order for the links.
    pub reorder: Option<Reorder>,
    /// Its named expressions.
    pub lets: Vec<Let>,
    /// What makes it unreadable, tested after the magic and before any other required value.
    pub refusals: Vec<Refusal>,
    /// How many of it each game has, as published. For the root, the number of files.
    pub population: IndexMap<String, u64>,
    /// Where it is written.
    pub origin: Origin,
}

/// A value that a record is given by the link that leads to it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Parameter {
    /// Its name, in snake case.
    pub name: String,
    /// An integer or a boolean.
    pub ty: Type,
    /// Its value for the next record of a list, in the scope of this one.
    pub next: Option<Formula>,
    /// What must be at hand to evaluate every argument for it.
    pub needs: Needs,
    /// Where it is written.
    pub origin: Origin,
}

/// A variant of the order of a record's links.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reorder {
    /// When it applies.
    pub when: Formula,
    /// All the record's links. Inline ones keep their order.
    pub links: Vec<LinkId>,
}

/// A named expression, which becomes a method of the generated types.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Let {
    /// Its name, in snake case.
    pub name: String,
    /// What it means, in Markdown.
    pub doc: String,
    /// Its value. Other expressions have it written out, unless it is a number or a boolean.
    pub value: Formula,
    /// How well the rule is known, if the schema says.
    pub rating: Option<Rating>,
    /// Where it is written.
    pub origin: Origin,
}

/// A condition under which a file is refused by name.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Refusal {
    /// The condition.
    pub when: Formula,
    /// The error's text.
    pub says: String,
    /// The file is of another format, so that a census skips it.
    pub other_format: bool,
    /// Where it is written.
    pub origin: Origin,
}

impl Record {
    /// Whether it gives a parameter of the next record in its list a value.
    pub fn passes_on(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.next.is_some())
    }

    /// The fields that come before its inline links.
    pub fn leading_fields(&self) -> &[Field] {
        &self.fields[..self.fields.iter().take_while(|field| field.after.is_none()).count()]
    }
}

impl LinkId {
    /// The fields that are stored behind it, in order.
    pub fn trailer(self, format: &Format) -> impl DoubleEndedIterator<Item = FieldId> {
        let fields = &format[self.record].fields;
        let first = fields.partition_point(|field| field.after < Some(self));
        let behind = first..fields.partition_point(|field| field.after <= Some(self));
        behind.map(move |index| FieldId { record: self.record, index })
    }

    /// The inline link that comes before it in its record.
    pub fn inline_before(self, format: &Format) -> Option<Self> {
        let earlier = &format[self.record].links[..self.index];
        earlier.iter().rposition(|link| link.position == Position::Inline).map(|index| Self { index, ..self })
    }
}

impl FieldId {
    /// The field at whose end it starts, if it has no fixed offset and is not the first behind a link.
    pub fn follows(self, format: &Format) -> Option<Self> {
        let before = Self { index: self.index.checked_sub(1)?, ..self };
        (format[self].offset.is_none() && format[before].after == format[self].after).then_some(before)
    }
}

impl RecordId {
    /// The links that are stored right after the fields, in order.
    pub fn inline_links(self, format: &Format) -> impl DoubleEndedIterator<Item = (LinkId, &Link)> {
        self.links(format).filter(|(_, link)| link.position == Position::Inline)
    }

    /// Whether it and `other` can contain each other.
    pub fn recurs_with(self, format: &Format, other: Self) -> bool {
        format[self].cycle.is_some() && format[self].cycle == format[other].cycle
    }

    /// Whether all its instances in one list have the same size, so that the list is an array.
    pub fn is_uniform(self, format: &Format) -> bool {
        let record = &format[self];
        let same = |formula: &Formula| !formula.expr.varies_in_list();
        let has_one_size = |field: &Field| {
            !matches!(field.coding, Coding::Varint(_)) && field.when.iter().chain(&field.width).all(same)
        };
        self.inline_links(format).next().is_none()
            && !record.passes_on()
            && record.size.as_ref().map_or_else(|| record.fields.iter().all(has_one_size), same)
    }
}
