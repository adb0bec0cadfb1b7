//! What a link holds, and where that ends. The types are generic so that a back end can keep their expressions compiled.

use super::expr::Scope;
use super::{PackingPlan, Sparse};
use crate::{Element, Encoding, Expr, FieldId, Formula, Link, LinkId, Needs, Position, RecordId, Scalar, Shape};

/// What a link, or a case of a union, holds.
#[derive(Clone, Debug)]
pub enum Content<E = Expr> {
    /// Raw bytes.
    Bytes(Size<E>),
    /// Bytes that may be compressed.
    Packed(Size<E>, Box<PackingPlan>),
    /// This many zeros, which a model leaves out. The end of the file may cut them short.
    Padding(E),
    /// Text, in this encoding or else the file's.
    Text(TextEnd<E>, Option<Encoding>),
    /// One item.
    One(Item<E>),
    /// One record that fills some bytes.
    Within(Size<E>, Held<E>),
    /// Items in a row.
    List(Item<E>, Extent<E>),
    /// The first case that applies. With a size the case must fill it, and the bytes stay raw if none does.
    Union(Option<Size<E>>, Vec<CasePlan<E>>),
    /// Indices of records of a table, which a model nests here.
    Owned {
        /// The type of an index.
        index: Item<E>,
        /// How many there are.
        extent: Extent<E>,
        /// The table.
        table: Table<E>,
    },
    /// A stretch of a table, which a model nests here.
    Range {
        /// The field that holds the index of its first record.
        first: FieldId,
        /// How many records it has.
        count: E,
        /// The table.
        table: Table<E>,
    },
    /// A table of this many records, which others own. A model holds those that nothing owns.
    Table(Table<E>, E),
    /// All the records of the pool.
    Pool(Pool<E>),
    /// One list of the pool. A model holds the index of its first record.
    Pooled(Pool<E>),
}

/// A number of bytes.
#[derive(Clone, Debug)]
pub enum Size<E = Expr> {
    /// This many.
    Bytes(E),
    /// All that are left of what holds the record, or of the file.
    Rest,
}

/// Where text ends.
#[derive(Clone, Debug)]
pub enum TextEnd<E = Expr> {
    /// With a zero unit.
    Zero,
    /// After some bytes.
    Size(Size<E>),
}

/// Where a list ends.
#[derive(Clone, Debug)]
pub enum Extent<E = Expr> {
    /// After this many items.
    Count(E),
    /// After some bytes, which the items fill.
    Size(Size<E>),
    /// With the first item for which this holds. The item is bound value 0.
    Until(Formula<E>),
}

/// One element of a list.
#[derive(Clone, Debug)]
pub enum Item<E = Expr> {
    /// A number.
    Number(Scalar),
    /// This many numbers.
    Array(Scalar, usize),
    /// An integer in as many bits as the expression gives.
    Narrow(Scalar, E),
    /// A record.
    Record(Held<E>),
}

/// A record, as one link holds it.
#[derive(Clone, Debug)]
pub struct Held<E = Expr> {
    /// The record.
    pub record: RecordId,
    /// The value of each of its parameters, in the scope of the record that has the link.
    pub arguments: Vec<E>,
    /// It can contain the record that has the link, so its depth is limited and a model may need a `Box`.
    pub is_recursive: bool,
    /// Its list, if a file may have it there with no bytes.
    pub sparse: Option<Sparse<E>>,
}

/// A list of the root whose records belong to other records.
#[derive(Clone, Debug)]
pub struct Table<E = Expr> {
    /// The root's link.
    pub link: LinkId,
    /// Its section.
    pub section: crate::SectionId,
    /// Its records.
    pub held: Held<E>,
}

/// One run of records that holds many lists.
#[derive(Clone, Debug)]
pub struct Pool<E = Expr> {
    /// The root's link.
    pub link: LinkId,
    /// Its section.
    pub section: crate::SectionId,
    /// Its records.
    pub held: Held<E>,
    /// Whether a record, bound value 0, is the last of its list.
    pub is_last: Formula<E>,
}

/// One alternative of a union.
#[derive(Clone, Debug)]
pub struct CasePlan<E = Expr> {
    /// Its name.
    pub name: String,
    /// When it applies.
    pub when: Option<E>,
    /// What it holds: bytes, text, one item or a list.
    pub content: Content<E>,
}

impl Item {
    /// Its size, if the schema alone decides that and it is no record.
    pub fn fixed_size(&self) -> Option<usize> {
        match self {
            Self::Number(ty) => Some(ty.size() as usize),
            Self::Array(ty, lanes) => Some(ty.size() as usize * lanes),
            Self::Narrow(_, bits) => bits.as_int().map(|bits| bits as usize / 8),
            Self::Record(_) => None,
        }
    }
}

impl<E> Item<E> {
    /// The record, if it is one.
    pub fn held(&self) -> Option<&Held<E>> {
        if let Self::Record(held) = self { Some(held) } else { None }
    }
}

impl<E> Content<E> {
    /// The record that its users see, unless it is a union.
    pub fn held(&self) -> Option<&Held<E>> {
        match self {
            Self::One(item) | Self::List(item, _) => item.held(),
            Self::Within(_, held) => Some(held),
            Self::Owned { table, .. } | Self::Range { table, .. } | Self::Table(table, _) => Some(&table.held),
            Self::Pool(pool) | Self::Pooled(pool) => Some(&pool.held),
            Self::Bytes(_) | Self::Packed(..) | Self::Padding(_) | Self::Text(..) | Self::Union(..) => None,
        }
    }

    /// The record, if it holds exactly one.
    pub fn single(&self) -> Option<&Held<E>> {
        matches!(self, Self::One(_) | Self::Within(..)).then(|| self.held())?
    }

    /// Its cases, which only a union has.
    pub fn cases(&self) -> &[CasePlan<E>] {
        if let Self::Union(_, cases) = self { cases } else { &[] }
    }

    /// Every record that it leads to directly.
    pub fn all_held(&self) -> impl Iterator<Item = &Held<E>> {
        self.cases().iter().map(|case| &case.content).chain([self]).filter_map(Self::held)
    }
}

impl Content {
    pub(super) fn of_link(scope: Scope, id: LinkId) -> Self {
        let format = scope.format();
        let link = &format[id];
        let table = |link: LinkId| {
            scope.demand_root_anchors();
            let section = format[link].section.expect("a table has a section");
            Table { link, section, held: whole_held(scope, &format[link]) }
        };
        let pool = |link: LinkId| {
            let Shape::Until(is_last) = &format[link].shape else { unreachable!("the lists of a pool have an end") };
            let section = format[link].section.expect("a pool has a section");
            let is_last = scope.condition_on(&format[link].element, is_last);
            Pool { link, section, held: whole_held(scope, &format[link]), is_last }
        };
        // Content that has a tail fills what trimming leaves.
        let shape = match (&link.tail, &link.element) {
            (None, _) => &link.shape,
            (Some(_), Element::Record(_)) => &Shape::Within(None),
            (Some(_), _) => &Shape::Rest,
        };
        match (&link.position, shape, link.owns, &link.packing) {
            (_, Shape::Count(count), ..) if link.is_owned_table => Self::Table(table(id), scope.expr(&count.expr)),
            (Position::Pool, ..) => Self::Pool(pool(id)),
            (_, Shape::Pooled(whole), ..) => Self::Pooled(pool(*whole)),
            (Position::Range(first), Shape::Count(count), Some(owned), _) => {
                Self::Range { first: *first, count: scope.expr(&count.expr), table: table(owned) }
            }
            (_, shape, Some(owned), _) => {
                let index = item(scope, &link.element, &[]);
                Self::Owned { index, extent: extent(scope, shape, &link.element), table: table(owned) }
            }
            (_, shape, _, Some(packing)) => Self::Packed(size(scope, shape), PackingPlan::new(scope, packing).into()),
            (_, shape, ..) => match Self::new(scope, shape, &link.element, &link.arguments) {
                Self::List(Item::Record(held), end) => {
                    Self::List(Item::Record(Held { sparse: Sparse::of(scope, link), ..held }), end)
                }
                content => content,
            },
        }
    }

    fn new(scope: Scope, shape: &Shape, element: &Element, arguments: &[Formula]) -> Self {
        match (element, shape) {
            (Element::Bytes, _) => Self::Bytes(size(scope, shape)),
            (Element::Padding, _) => Self::Padding(scope.expr(&shape.length().expect("padding has a size").expr)),
            (Element::Text(encoding), Shape::One) => Self::Text(TextEnd::Zero, *encoding),
            (Element::Text(encoding), _) => Self::Text(TextEnd::Size(size(scope, shape)), *encoding),
            (Element::Union(cases), _) => {
                let case = |case: &crate::Case| CasePlan {
                    name: case.name.clone(),
                    when: scope.optional(&case.when),
                    content: Self::new(scope, &case.shape, &case.element, &case.arguments),
                };
                let size = matches!(shape, Shape::Size(_) | Shape::Rest).then(|| size(scope, shape));
                Self::Union(size, cases.iter().map(case).collect())
            }
            (Element::Record(record), Shape::Within(_)) => {
                Self::Within(size(scope, shape), held(scope, *record, arguments))
            }
            (_, Shape::One) => Self::One(item(scope, element, arguments)),
            (_, _) => Self::List(item(scope, element, arguments), extent(scope, shape, element)),
        }
    }
}

pub(super) fn size(scope: Scope, shape: &Shape) -> Size {
    shape.length().map_or(Size::Rest, |size| Size::Bytes(scope.expr(&size.expr)))
}

fn extent(scope: Scope, shape: &Shape, element: &Element) -> Extent {
    match shape {
        Shape::Count(count) => Extent::Count(scope.expr(&count.expr)),
        Shape::Until(is_last) => Extent::Until(scope.condition_on(element, is_last)),
        _ => Extent::Size(size(scope, shape)),
    }
}

fn item(scope: Scope, element: &Element, arguments: &[Formula]) -> Item {
    match element {
        Element::Scalar(ty) => Item::Number(*ty),
        Element::Array(ty, lanes) => Item::Array(*ty, *lanes as usize),
        Element::Narrow(ty, bits) => Item::Narrow(*ty, scope.expr(&bits.expr)),
        Element::Record(record) => Item::Record(held(scope, *record, arguments)),
        Element::Bytes | Element::Padding | Element::Text(_) | Element::Union(_) => unreachable!("no list holds these"),
    }
}

fn held(scope: Scope, record: RecordId, arguments: &[Formula]) -> Held {
    let arguments = arguments.iter().map(|argument| scope.expr(&argument.expr)).collect();
    Held { record, arguments, is_recursive: scope.record.recurs_with(scope.format(), record), sparse: None }
}

/// The records of a table or a pool, which have no parameters.
fn whole_held(scope: Scope, link: &Link) -> Held {
    held(scope, link.record(scope.format()).expect("a table and a pool hold records"), &[])
}

/// Whether the writer can tell which case of a union a reader will find applicable.
pub(super) fn are_cases_at_hand(scope: Scope, link: &Link) -> bool {
    link.element.cases().iter().flat_map(|case| &case.when).all(|when| scope.needs(when) <= Needs::Written)
}
