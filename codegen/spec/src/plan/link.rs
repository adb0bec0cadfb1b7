//! Where a link is, and how the writer makes sure that a reader finds what it wrote.

use super::content::are_cases_at_hand;
use super::expr::Scope;
use super::field::base_offset;
use super::{Content, IndexPlan, Offset, Run, TrimPlan};
use crate::{
    Element, Expr, ExprKind, FieldId, Formula, Function, Link, LinkId, Needs, Position, RecordId, Role, SectionId,
    Shape,
};

/// One link.
#[derive(Clone, Debug)]
pub struct LinkPlan {
    /// A number that no other link of the format has.
    pub number: u32,
    /// The condition under which it is stored.
    pub when: Option<Formula>,
    /// The field of its offset, and the value there that means none.
    pub absent: Option<(FieldId, i64)>,
    /// Where it starts.
    pub start: Start,
    /// What it holds.
    pub content: Content,
    /// What follows its content.
    pub trim: Option<TrimPlan>,
    /// How the writer works it out, if it does.
    pub computed: Option<super::ComputedPlan>,
    /// Its byte order, where that is not its record's.
    pub big_endian: Option<bool>,
    /// The list that its integers are indices into.
    pub index: Option<IndexPlan>,
    /// The section in which the writer puts it and the fields behind it, if it is not inside its record.
    pub section: Option<SectionId>,
    /// How it is placed there, if its bytes are one piece.
    pub piece: Option<Piece>,
    /// The field at which a failure to locate it is reported. With none, that is its own start, or else the record.
    pub blamed: Option<FieldId>,
    /// The lengths that the writer checks, since no field is derived from them.
    pub lengths: Vec<Length>,
    /// The writer checks that a reader will pick the case that it wrote.
    pub checks_case: bool,
    /// Only reading the new file back can confirm its position, its size or its case.
    pub is_confirmed: bool,
    /// A model holds it as an `Option`.
    pub is_option: bool,
    /// The case of a union in a new model. With none, that holds raw bytes.
    pub default_case: Option<usize>,
    /// Which walks have to visit what it holds.
    pub visited_by: Walks,
}

/// Where a link starts. One that is absent starts there too if it has no offset, and else at the start of the file.
#[derive(Clone, Debug)]
pub enum Start {
    /// Inside its record, which is measured up to its end.
    Inline {
        /// Where it starts.
        offset: Offset,
        /// The anchor at which it ends.
        anchor: usize,
        /// The fields behind it.
        trailer: Run,
    },
    /// At a field, which it fills.
    Field(FieldId),
    /// Where an earlier link ends.
    After(LinkId),
    /// At the sum of two offsets.
    At(Expr, Expr),
    /// In a table or in the pool, as its content says.
    Part,
}

/// How a link's bytes are placed in their section.
#[derive(Clone, Debug)]
pub struct Piece {
    /// What their offset is a multiple of.
    pub align: Expr,
    /// How many zero bytes follow them.
    pub pad: Expr,
    /// When there are none, their offset is that of the section.
    pub empty_at_start: bool,
    /// Where the writer may put them.
    pub mobility: Mobility,
    /// Equal content is stored once.
    pub is_shared: bool,
}

/// Where the writer may put a piece.
#[derive(Clone, Debug)]
pub enum Mobility {
    /// Only next to its neighbour.
    Adjacent,
    /// Anywhere, since it fills in the offset.
    Free,
    /// Only where a reader looks for it, which is here if the model tells.
    Pinned(Option<Expr>),
}

/// A length that a reader will compute.
#[derive(Clone, Debug)]
pub struct Length {
    /// What it counts.
    pub unit: Unit,
    /// Its value.
    pub expected: Formula,
}

/// What a length counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Bytes.
    Bytes,
    /// The elements of a list.
    Elements,
}

/// The walks that have to visit something, fewest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Walks {
    /// Only a survey, since it can give findings but no error.
    Survey,
    /// Also the walk that reads a written file back.
    Confirming,
    /// All, since it can make a file unreadable.
    All,
}

impl Unit {
    pub(super) fn of(link: &Link) -> Self {
        let is_raw = matches!(link.element, Element::Bytes | Element::Text(_));
        if link.is_sized() || is_raw { Self::Bytes } else { Self::Elements }
    }

    /// Its name in messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Elements => "elements",
        }
    }
}

/// What lowering a link needs to know about the others of its record.
pub(super) struct Neighbours {
    /// For each link, whether another starts `after` it.
    pub is_followed: Vec<bool>,
    /// An inline link has `align` or `pad`, of which a reader knows nothing.
    pub has_gaps: bool,
    /// A link that another follows has an offset that may not be stored, or that the writer does not fill in.
    pub has_loose_offset: bool,
}

impl LinkPlan {
    pub(super) fn new(scope: Scope, id: LinkId, inline: Option<Start>, neighbours: &Neighbours) -> Self {
        let format = scope.format();
        let link = &format[id];
        let content = Content::of_link(scope, id);
        let start = inline.unwrap_or_else(|| match &link.position {
            Position::Inline => unreachable!("the offsets of a record place its inline links"),
            Position::Field(field) => Start::Field(*field),
            Position::After(earlier) => Start::After(*earlier),
            Position::At { field, base, scale, .. } => {
                Start::At(base_offset(scope, base), scope.this().integer_field(*field).times(*scale))
            }
            Position::Pinned(start) => Start::At(Expr::int(0), scope.expr(&start.expr)),
            Position::Range(_) | Position::Pool => Start::Part,
        });
        let absent =
            if let Position::At { field, absent: Some(none), .. } = link.position { Some((field, none)) } else { None };
        let mobility = mobility(scope, id, neighbours);
        let trim = TrimPlan::new(scope, id);
        let (lengths, is_length_sure) = lengths(scope, id, trim.as_ref());
        let is_position_sure = match (&link.position, &mobility) {
            (_, Mobility::Pinned(start)) => start.is_some(),
            (Position::Pinned(_), _) => false,
            (Position::At { field, .. } | Position::Range(field), _) => format[*field].when.is_none(),
            (Position::Inline, _) => !neighbours.has_gaps,
            // The link before may be empty, and a reader then takes it to be wherever its offset says.
            (Position::After(_), _) => !neighbours.has_loose_offset,
            _ => true,
        };
        let checks_case = !content.cases().is_empty() && are_cases_at_hand(scope, link);
        let is_case_sure = link.element.cases().is_empty()
            || checks_case
                && link.shape == Shape::One
                && link.element.cases().iter().all(|case| case.shape == Shape::One);
        let is_part =
            matches!(content, Content::Table(..) | Content::Range { .. } | Content::Pool(_) | Content::Pooled(_));
        let piece = link.section.filter(|_| !is_part).map(|_| Piece {
            align: scope.optional(&link.align).unwrap_or(Expr::int(1)),
            pad: scope.optional(&link.pad).unwrap_or(Expr::int(0)),
            empty_at_start: link.empty_at_section_start,
            mobility,
            is_shared: link.is_shared,
        });
        Self {
            number: 0,
            when: link.when.as_ref().map(|when| scope.formula(when)),
            absent,
            start,
            trim,
            computed: super::ComputedPlan::new(scope, link),
            big_endian: link.big_endian,
            index: link.index.as_ref().map(|index| IndexPlan::new(scope, index)),
            section: link.section,
            piece,
            blamed: blamed_field(link, id.record),
            lengths,
            checks_case,
            is_confirmed: !(is_position_sure && is_length_sure && is_case_sure),
            is_option: absent.is_some()
                || link.when.is_some() && content.single().is_some_and(|held| held.is_recursive),
            default_case: None,
            visited_by: Walks::All,
            content,
        }
    }

    /// Whether a model holds it.
    pub fn is_in_model(&self) -> bool {
        self.computed.is_none() && !matches!(self.content, Content::Padding(_))
    }

    /// Whether a file may lack it.
    pub fn is_optional(&self) -> bool {
        self.when.is_some() || self.absent.is_some()
    }

    /// The fields behind it, if there are any.
    pub fn trailer(&self) -> Option<&Run> {
        match &self.start {
            Start::Inline { trailer, .. } => Some(trailer).filter(|trailer| !trailer.fields.is_empty()),
            Start::Field(_) | Start::After(_) | Start::At(..) | Start::Part => None,
        }
    }

    /// Which walks have to locate it. Those inside a record are located when that is measured.
    pub fn located_by(&self) -> Walks {
        match self.start {
            Start::Inline { .. } if self.section.is_none() && self.is_confirmed => {
                self.visited_by.max(Walks::Confirming)
            }
            Start::Inline { .. } if self.section.is_none() => self.visited_by,
            _ => Walks::All,
        }
    }
}

fn mobility(scope: Scope, id: LinkId, neighbours: &Neighbours) -> Mobility {
    let format = scope.format();
    let pinned =
        |start: Expr| Mobility::Pinned((start.needs(format, id.record) == Needs::Model).then(|| scope.expr(&start)));
    let is_from_end = |part: &Expr| matches!(part.kind, ExprKind::Call(Function::FileSize | Function::FindLast, _));
    match &format[id].position {
        // What is found from the end of the file moves with that end.
        Position::Pinned(start) if start.expr.reaches(format, is_from_end) => Mobility::Adjacent,
        Position::Pinned(start) => pinned(start.expr.clone()),
        Position::At { .. } if id.offset_field(format).is_none() => Mobility::Pinned(None),
        Position::At { field, .. } if format[*field].when.is_none() && !neighbours.is_followed[id.index] => {
            Mobility::Free
        }
        _ => Mobility::Adjacent,
    }
}

/// The lengths that the writer checks, and whether a reader is then sure to find the link's end.
fn lengths(scope: Scope, id: LinkId, trim: Option<&TrimPlan>) -> (Vec<Length>, bool) {
    let format = scope.format();
    let link = &format[id];
    let mut lengths = Vec::new();
    if let Position::Field(field) = link.position {
        let size = format[field].size;
        lengths.push(Length {
            unit: Unit::Bytes,
            expected: Formula { expr: Expr::int(size as i64), text: "size".into() },
        });
    }
    let is_derived = |field: FieldId| format[field].role == Role::Derived && format[field].when.is_none();
    let is_sure = match link.shape.length() {
        _ if link.element == Element::Padding || trim.is_some_and(|trim| trim.stated_size().is_some()) => true,
        _ if id.length_field(format).is_some_and(|length| is_derived(length.field)) => true,
        Some(length) if scope.needs(length) <= Needs::Written => {
            lengths.push(Length { unit: Unit::of(link), expected: scope.formula(length) });
            true
        }
        Some(_) => false,
        // A terminator that is not written with the link depends on what follows.
        None if let Some(tail) = &link.tail => !tail.is_optional && tail.belongs_to != crate::BelongsTo::Next,
        None => !link.is_sized(),
    };
    (lengths, is_sure)
}

/// The field of a link's offset, or else the first field of its record that its position or its length reads.
fn blamed_field(link: &Link, record: RecordId) -> Option<FieldId> {
    match &link.position {
        Position::At { field, .. } | Position::Range(field) | Position::Field(field) => Some(*field),
        Position::Pinned(start) => first_field(&start.expr, record),
        Position::Inline | Position::After(_) | Position::Pool => first_field(&link.shape.length()?.expr, record),
    }
}

/// The first field of `record` that an expression reads.
pub(super) fn first_field(expr: &Expr, record: RecordId) -> Option<FieldId> {
    expr.descendants().filter_map(Expr::as_field).find(|field| field.record == record)
}
