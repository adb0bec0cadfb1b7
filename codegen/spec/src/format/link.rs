use crate::{
    Choice, Codec, Encoding, FieldId, Format, Formula, LinkId, Literal, Origin, Rating, RecordId, Scalar, SectionId,
    TableIndex,
};

/// Data that a record leads to: where it is, how much of it there is, and what it holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Its name, in snake case and unique among its record's fields, links and lets.
    pub name: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// When it is present.
    pub when: Option<Formula>,
    /// Where it starts.
    pub position: Position,
    /// Where it ends.
    pub shape: Shape,
    /// What it holds.
    pub element: Element,
    /// Where the writer puts it. `None` inside the record that holds it: an inline link of any record
    /// but the root. A range or a pooled list has the section of its table.
    pub section: Option<SectionId>,
    /// What its offset is a multiple of.
    pub align: Option<Formula>,
    /// How many zero bytes follow it.
    pub pad: Option<Formula>,
    /// When it is empty, its offset is that of its section and not the next free one.
    pub empty_at_section_start: bool,
    /// The root's table whose records belong to this link: through its elements, which are indices,
    /// or through its [`Position::Range`].
    pub owns: Option<LinkId>,
    /// It is a table of the root that some link [`owns`](Self::owns).
    pub is_owned_table: bool,
    /// The table that its integer elements name.
    pub index: Option<TableIndex>,
    /// How its bytes are compressed.
    pub packing: Option<Packing>,
    /// Its bytes, once decoded, are a file that may be of any format.
    pub holds_file: bool,
    /// The text link of the same record that names that file.
    pub named_by: Option<LinkId>,
    /// How well its meaning is known: as written, or else as the field that locates or counts it.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// Where a link starts.
#[derive(Clone, Debug, PartialEq)]
pub enum Position {
    /// After the record's fields and its earlier inline links.
    Inline,
    /// Where an earlier link of the record ends.
    After(LinkId),
    /// At an offset that a field holds.
    At {
        /// The field.
        field: FieldId,
        /// What it is measured from.
        base: Base,
        /// The offset that means "none".
        absent: Option<i64>,
    },
    /// At the record of the owned table that a field names. The shape is a count.
    Range(FieldId),
    /// Wherever other links point into it. The shape is the `until` of each of its lists.
    Pool,
}

/// What an offset is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// The start of the file.
    File,
    /// The start of the record that holds the offset.
    Record,
    /// The start of a section that has a `start` field.
    Section(SectionId),
}

/// How far a link runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// One element; for text, up to and with its terminator.
    One,
    /// This many elements; for bytes, this many bytes.
    Count(Formula),
    /// This many bytes, which the elements fill exactly. Text and unions are one element.
    Size(Formula),
    /// Like [`Shape::Size`], up to the end of the sized link around it, or else of the file.
    Rest,
    /// Records up to and with the first for which the condition holds. It is bound value 0 there.
    Until(Formula),
    /// One list of the root's [`Position::Pool`] link, ended by that link's condition.
    Pooled(LinkId),
}

/// What a link holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Element {
    /// Numbers.
    Scalar(Scalar),
    /// Unsigned integers of this type in Rust, whose stored bits the expression gives.
    Narrow(Scalar, Formula),
    /// Vectors or fixed arrays.
    Array(Scalar, u64),
    /// Raw bytes.
    Bytes,
    /// Zero bytes, which the model leaves out.
    Padding,
    /// Text, in this encoding or else the file's.
    Text(Option<Encoding>),
    /// Records.
    Record(RecordId),
    /// The first case whose condition holds. A sized union also needs the case to fill it exactly, and is
    /// raw bytes when none does. With no size, no case is an error.
    Union(Vec<Case>),
}

impl Element {
    /// Its cases, which only a union has.
    pub fn cases(&self) -> &[Case] {
        match self {
            Self::Union(cases) => cases,
            _ => &[],
        }
    }

    /// The size of a number or an array.
    pub fn plain_size(&self) -> Option<u64> {
        match *self {
            Self::Scalar(ty) => Some(ty.size()),
            Self::Array(lane, len) => Some(lane.size() * len),
            _ => None,
        }
    }
}

/// One alternative of a union.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Its name, in snake case.
    pub name: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// When it applies, in the scope of the record that has the link.
    pub when: Option<Formula>,
    /// One [`Element::Scalar`], [`Element::Array`] or [`Element::Record`].
    pub element: Element,
    /// Where it is written.
    pub origin: Origin,
}

/// How a link's bytes are compressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Packing {
    /// The codec.
    pub codec: Choice<Codec>,
    /// The field that holds the decoded size.
    pub decoded_size: Option<FieldId>,
    /// What to write when the content changes and its codec cannot encode.
    pub rewrite: Option<Rewrite>,
}

/// The replacement for a codec that can only be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Rewrite {
    /// The codec to use.
    pub codec: Codec,
    /// The stored fields of the record that change with it.
    pub fields: Vec<(FieldId, Literal)>,
}

impl Link {
    /// Whether it holds a list of elements, and not one element, one string or raw bytes.
    pub fn is_list(&self) -> bool {
        self.shape != Shape::One
            && !matches!(self.element, Element::Bytes | Element::Padding | Element::Text(_) | Element::Union(_))
    }

    /// Whether its size is known without reading what it holds.
    pub fn is_sized(&self) -> bool {
        matches!(self.shape, Shape::Size(_) | Shape::Rest)
    }

    /// Its size, if it is padding.
    pub fn padding(&self) -> Option<&Formula> {
        match (&self.element, &self.shape) {
            (Element::Padding, Shape::Count(len) | Shape::Size(len)) => Some(len),
            _ => None,
        }
    }

    /// The record that its users see: its element, or that of the table that it owns.
    pub fn record(&self, format: &Format) -> Option<RecordId> {
        match self.owns.map_or(self, |table| &format[table]).element {
            Element::Record(record) => Some(record),
            _ => None,
        }
    }

    /// Every record that it can lead to directly: [`Self::record`], or those of its cases.
    pub fn records(&self, format: &Format) -> Vec<RecordId> {
        let record = |case: &Case| if let Element::Record(record) = case.element { Some(record) } else { None };
        match &self.element {
            Element::Union(cases) => cases.iter().filter_map(record).collect(),
            _ => self.record(format).into_iter().collect(),
        }
    }
}
