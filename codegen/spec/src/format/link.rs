use crate::{
    BelongsTo, Computed, Encoding, Expr, FieldId, Format, Formula, Linear, LinkId, Needs, Origin, Packing, Rating,
    RecordId, Role, Scalar, SectionId, TableIndex,
};

/// Data that a record leads to: where it is, how much of it there is, and what it holds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Link {
    /// Its name, in snake case and unique among its record's fields, links and lets.
    pub name: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// Its name as written, if it is a row of its record's table.
    pub row: Option<String>,
    /// When it is present.
    pub when: Option<Formula>,
    /// Where it starts.
    pub position: Position,
    /// Where it ends.
    pub shape: Shape,
    /// The terminator and the padding behind its content.
    pub tail: Option<Tail>,
    /// What it holds.
    pub element: Element,
    /// The value of each parameter of its record.
    pub arguments: Vec<Formula>,
    /// Its byte order, where that is not its record's.
    pub big_endian: Option<bool>,
    /// Equal content is stored once in its section.
    pub is_shared: bool,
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
    /// The name of that format, where the schema gives it.
    pub held_format: Option<String>,
    /// How the writer works it out, if a model leaves it out.
    pub computed: Option<Computed>,
    /// The text link of the same record that names that file.
    pub named_by: Option<LinkId>,
    /// How well its meaning is known: as written, or else as the field that locates or counts it.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// What is stored behind the content of a link: a terminator, padding or both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tail {
    /// The bytes that end the content. There may be none. In text, one zero stands for a zero character.
    pub terminator: Vec<u8>,
    /// Whom the terminator belongs to.
    pub belongs_to: BelongsTo,
    /// The terminator may be missing. In a link with a size that is always so.
    pub is_optional: bool,
    /// The byte that fills the link up to its size.
    pub filler: Option<u8>,
}

/// Bytes in the companion file. A model holds the fields that locate them, and not the bytes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CompanionLink {
    /// Its name, in snake case.
    pub name: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// The field that holds its offset in the companion file.
    pub offset: FieldId,
    /// The field that holds its size.
    pub size: FieldId,
    /// What its offset is a multiple of.
    pub align: usize,
    /// How its bytes are compressed.
    pub packing: Packing,
    /// Its bytes, once decoded, are a file.
    pub holds_file: bool,
    /// The name of that file's format, where the schema gives it.
    pub held_format: Option<String>,
    /// The text link of the same record that names that file.
    pub named_by: Option<LinkId>,
    /// How well its meaning is known.
    pub rating: Rating,
    /// Where it is written.
    pub origin: Origin,
}

/// Where a link starts.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Position {
    /// After the record's fields and its earlier inline links.
    Inline,
    /// In a field of the record, which it fills.
    Field(FieldId),
    /// Where an earlier link of the record ends.
    After(LinkId),
    /// At `base + field * scale`.
    At {
        /// The field.
        field: FieldId,
        /// What it is measured from.
        base: Base,
        /// What the field is multiplied by.
        scale: i64,
        /// The field's value that means "none".
        absent: Option<i64>,
    },
    /// At an offset that no single field holds. The writer cannot move it.
    Pinned(Formula),
    /// At the record of the owned table that a field names. The shape is a count.
    Range(FieldId),
    /// Wherever other links point into it. The shape is the `until` of each of its lists.
    Pool,
}

/// What an offset is measured from.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Base {
    /// The start of the file.
    File,
    /// The start of the record that holds the offset.
    Record,
    /// The start of a section that has a `start` field.
    Section(SectionId),
    /// Any other offset of the file.
    Other(Formula),
}

/// How far a link runs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// One element; for text, up to and with its terminator.
    One,
    /// This many elements; for bytes, this many bytes.
    Count(Formula),
    /// This many bytes, which the elements fill exactly. Text and unions are one element.
    Size(Formula),
    /// Like [`Shape::Size`], up to the end of the sized link around it, or else of the file.
    Rest,
    /// One record that fills this many bytes, or else the rest.
    Within(Option<Formula>),
    /// Text, bytes or one record, up to the terminator of the link's [`Tail`].
    Terminated,
    /// Elements up to and with the first for which the condition holds. It is bound value 0 there.
    Until(Formula),
    /// One list of the root's [`Position::Pool`] link, ended by that link's condition.
    Pooled(LinkId),
}

impl Shape {
    /// Its count or its size.
    pub fn length(&self) -> Option<&Formula> {
        match self {
            Self::Count(length) | Self::Size(length) | Self::Within(Some(length)) => Some(length),
            Self::One | Self::Rest | Self::Within(None) | Self::Terminated | Self::Until(_) | Self::Pooled(_) => None,
        }
    }

    /// Whether it is a list of `element`, and not one element, one string or raw bytes.
    pub fn is_list_of(&self, element: &Element) -> bool {
        !matches!(self, Self::One | Self::Within(_) | Self::Terminated)
            && !matches!(element, Element::Bytes | Element::Padding | Element::Text(_) | Element::Union(_))
    }
}

/// What a link holds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Element {
    /// Numbers.
    Scalar(Scalar),
    /// Integers of this type in Rust, whose stored bits the expression gives.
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Case {
    /// Its name, in snake case.
    pub name: String,
    /// Its note, in Markdown.
    pub doc: String,
    /// When it applies, in the scope of the record that has the link.
    pub when: Option<Formula>,
    /// How far it runs.
    pub shape: Shape,
    /// What it holds: anything but padding or another union.
    pub element: Element,
    /// The value of each parameter of its record.
    pub arguments: Vec<Formula>,
    /// Where it is written.
    pub origin: Origin,
}

impl Link {
    /// Whether it holds a list of elements, and not one element, one string or raw bytes.
    pub fn is_list(&self) -> bool {
        self.shape.is_list_of(&self.element)
    }

    /// Whether its size is known without reading what it holds.
    pub fn is_sized(&self) -> bool {
        matches!(self.shape, Shape::Size(_) | Shape::Rest | Shape::Within(_))
    }

    /// Whether a byte fills it up behind its content, so that its size does not follow from that.
    pub fn is_padded(&self) -> bool {
        self.tail.as_ref().is_some_and(|tail| tail.filler.is_some())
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

impl LinkId {
    /// The field of its record from which its count or size follows, so that the writer can fill that field in. A link
    /// has one if its length is that field, and a row also if its length is a multiple of it plus a number.
    pub fn length_field(self, format: &Format) -> Option<Linear> {
        let link = &format[self];
        // The model holds neither padding nor the room around text, so their sizes cannot come from there.
        let is_held = link.element != Element::Padding && !link.is_padded();
        let linear = link.shape.length().filter(|_| is_held)?.expr.linear(self.record)?;
        let is_exact = linear.scale == 1 && linear.bias.is_none();
        let has_constant_bias = linear.bias.as_ref().is_none_or(|bias| bias.as_int().is_some());
        (is_exact || link.row.is_some() && has_constant_bias).then_some(linear)
    }

    /// The field of its offset, if the writer can work that out from where it puts the link.
    pub fn offset_field(self, format: &Format) -> Option<FieldId> {
        let Position::At { field, base, .. } = &format[self].position else { return None };
        let Base::Other(base) = base else { return Some(*field) };
        // These are worked out later than the offsets that a base may read.
        let is_late = |read: FieldId| {
            let has_base = |link: &Link| matches!(link.position, Position::At { field, base: Base::Other(_), .. } if field == read);
            matches!(format[read].role, Role::Computed(_)) || format[read.record].links.iter().any(has_base)
        };
        let is_known = |part: &Expr| part.section_start(format).is_some();
        let is_at_hand = base.expr.needs_beside(format, self.record, &is_known) <= Needs::Written;
        (is_at_hand && !base.expr.descendants().filter_map(Expr::as_field).any(is_late)).then_some(*field)
    }
}
