//! How a field is read, checked and written.

use layoutc_runtime::Found;

use super::expr::Scope;
use super::{Offset, Unit, offsets};
use crate::{
    Base, Coding, Expr, ExprKind, Field, FieldId, FieldType, Function, LinkId, Literal, Measure, Position, Role, Rule,
    Scalar, SectionId, TableIndex, Type, Varint,
};

/// One field.
#[derive(Clone, Debug)]
pub struct FieldPlan {
    /// When it is present. An absent field reads as zero.
    pub present: Option<Expr>,
    /// Where it is in its record.
    pub offset: Offset,
    /// The bytes by which it moves the next field, unless it is a varint.
    pub size: Expr,
    /// How it is stored.
    pub storage: Storage,
    /// Its byte order, where that is not its record's.
    pub big_endian: Option<bool>,
    /// Where the writer gets its value.
    pub source: Source,
    /// When its rules apply, which takes that it is present.
    pub checked: Option<Expr>,
    /// One for each of the field's [`Rule`]s.
    pub rules: Vec<RulePlan>,
}

/// How a field is stored. A boolean is a `u8`.
#[derive(Clone, Debug)]
pub enum Storage {
    /// A number in the bytes of its type.
    Number(Scalar),
    /// This many numbers.
    Array(Scalar, usize),
    /// This many bytes.
    Bytes(usize),
    /// An integer in as many bits as the expression gives.
    Narrow(Scalar, Expr),
    /// An integer in some bits.
    Bits {
        /// The type that holds it.
        ty: Scalar,
        /// How many bits of its first byte come before it.
        skip: u8,
        /// How many bits it has.
        len: u8,
        /// Whether bits are counted from the highest. Without it they are so in big-endian data.
        high_first: Option<bool>,
    },
    /// An integer in as many bytes as it needs.
    Varint {
        /// The type that holds it.
        ty: Scalar,
        /// Its spelling.
        kind: Varint,
        /// The most bytes that it may have.
        longest: usize,
    },
}

impl Storage {
    /// Its type, if it is one integer.
    pub fn integer(&self) -> Option<Scalar> {
        match *self {
            Self::Number(ty) => Some(ty).filter(|ty| !ty.is_float()),
            Self::Narrow(ty, _) | Self::Bits { ty, .. } | Self::Varint { ty, .. } => Some(ty),
            Self::Array(..) | Self::Bytes(_) => None,
        }
    }
}

/// Where the writer gets a field's value.
#[derive(Clone, Debug)]
pub enum Source {
    /// From the model. This is its value in a new one.
    Stored(Literal),
    /// From the schema, unless the file had another.
    Constant(Literal),
    /// From an expression, unless the file had a stale value and the computed one is still the same.
    Computed(Expr),
    /// Likewise, from an expression that reads the written bytes.
    Checksum(Expr),
    /// From each use that applies. They must agree. With none, it keeps the value that it had.
    Derived(Vec<Use>),
    /// From the link that fills it.
    Link(LinkId),
    /// From nowhere: an earlier field writes the same bytes.
    Overlay,
}

/// Something that a derived field holds.
#[derive(Clone, Debug)]
pub struct Use {
    /// When it does, unless it always does.
    pub when: Option<Expr>,
    /// What it holds.
    pub value: Derivation,
}

/// How the value of a derived field follows from where things are written.
#[derive(Clone, Debug)]
pub enum Derivation {
    /// The link starts at `base + field * scale`.
    Offset {
        /// The link.
        link: LinkId,
        /// The base, as the writer evaluates it.
        base: Expr,
        /// The scale.
        scale: i64,
    },
    /// The index at which a range starts.
    First(LinkId),
    /// The link's length is `field * scale + bias`.
    Length {
        /// The link.
        link: LinkId,
        /// What the length counts.
        unit: Unit,
        /// The scale.
        scale: i64,
        /// The bias.
        bias: i64,
    },
    /// The size of a link's content once it is decoded.
    DecodedSize(LinkId),
    /// Where a section is, divided by a number.
    Section(SectionId, Measure, i64),
}

/// A constraint on a field.
#[derive(Clone, Debug)]
pub struct RulePlan {
    /// What is tested.
    pub test: RuleTest,
    /// Breaking it is an error, and not a finding.
    pub is_required: bool,
}

/// The test of a rule. Each text follows the word "expected" in a message.
#[derive(Clone, Debug)]
pub enum RuleTest {
    /// The field stores one of these, bit for bit.
    OneOf(Vec<Literal>, String),
    /// The expression is true.
    Holds(Expr, String),
    /// The field equals the expression.
    Equals(Expr),
    /// The field names a record.
    Index(IndexPlan),
}

/// What an index refers to.
#[derive(Clone, Debug)]
pub struct IndexPlan {
    /// The list of records.
    pub list: Expr,
    /// The link that holds that list.
    pub table: LinkId,
    /// The value that names nothing.
    pub none: Option<i64>,
}

impl IndexPlan {
    pub(super) fn new(scope: Scope, index: &TableIndex) -> Self {
        let records = scope.format()[index.table].record(scope.format()).map_or(Type::Int, Type::Record);
        let list = Expr::new(ExprKind::Link(index.owner.clone().into(), index.table), Type::List(records.into()));
        Self { list: scope.expr(&list), table: index.table, none: index.none }
    }
}

impl FieldPlan {
    pub(super) fn new(scope: Scope, field: &Field, offset: Offset, uses: Vec<Use>) -> Self {
        let source = match &field.role {
            Role::Stored => Source::Stored(field.default.clone().unwrap_or_else(|| zero(field))),
            Role::Constant(value) => Source::Constant(value.clone()),
            Role::Computed(formula) if field.is_checksum() => Source::Checksum(scope.expr(&formula.expr)),
            Role::Computed(formula) => Source::Computed(scope.expr(&formula.expr)),
            Role::Derived => Source::Derived(uses),
            Role::Link(link) => Source::Link(*link),
            Role::Overlay => Source::Overlay,
        };
        let rule = |rule: &Rule| RulePlan {
            test: test(scope, field, rule),
            is_required: field.required && matches!(rule, Rule::Constant | Rule::Allowed(_)),
        };
        let conditions = [&field.when, &field.checked_when].into_iter().filter_map(|when| scope.optional(when));
        Self {
            present: scope.optional(&field.when),
            offset,
            size: offsets::stored_size(scope, field),
            storage: storage(scope, field),
            big_endian: field.big_endian,
            source,
            checked: conditions.reduce(Expr::and),
            rules: field.rules.iter().map(rule).collect(),
        }
    }
}

fn storage(scope: Scope, field: &Field) -> Storage {
    let ty = match field.ty {
        FieldType::Array(lane, len) => return Storage::Array(lane, len as usize),
        FieldType::Bytes | FieldType::Char => return Storage::Bytes(field.size as usize),
        FieldType::Bool => Scalar::U8,
        FieldType::Scalar(ty) => ty,
    };
    match (field.coding, scope.optional(&field.width)) {
        (Coding::Whole, None) => Storage::Number(ty),
        (Coding::Whole, Some(bits)) => Storage::Narrow(ty, bits),
        (Coding::Bits { skip, len, high_first }, _) => Storage::Bits { ty, skip, len, high_first },
        (Coding::Varint(kind), _) => Storage::Varint { ty, kind, longest: field.size as usize },
    }
}

fn zero(field: &Field) -> Literal {
    match field.ty {
        FieldType::Bytes | FieldType::Char => Literal::Bytes(vec![0; field.size as usize]),
        FieldType::Bool => Literal::Bool(false),
        FieldType::Scalar(_) => Literal::Int(0),
        FieldType::Array(_, lanes) => Literal::List(vec![Literal::Int(0); lanes as usize]),
    }
}

fn test(scope: Scope, field: &Field, rule: &Rule) -> RuleTest {
    let one_of = |values: &[Literal]| {
        let spelled = Vec::from_iter(values.iter().map(|value| spell(value, field.ty))).join(", ");
        RuleTest::OneOf(values.to_vec(), if values.len() == 1 { spelled } else { format!("one of {spelled}") })
    };
    match (rule, &field.role) {
        (Rule::Constant, Role::Constant(value)) => one_of(std::slice::from_ref(value)),
        (Rule::Computed, Role::Computed(formula)) => RuleTest::Equals(scope.expr(&formula.expr)),
        (Rule::Constant | Rule::Computed, _) => unreachable!("these rules come from the field's role"),
        (Rule::Allowed(values), _) => one_of(values),
        (Rule::Boolean, _) => RuleTest::OneOf(vec![Literal::Int(0), Literal::Int(1)], "0 or 1".into()),
        (Rule::Index(index), _) => RuleTest::Index(IndexPlan::new(scope, index)),
        (Rule::Holds(formula), _) => RuleTest::Holds(scope.expr(&formula.expr), format!("`{}`", formula.text)),
    }
}

fn spell(value: &Literal, ty: FieldType) -> String {
    match value {
        Literal::Int(bits) if matches!(ty, FieldType::Scalar(Scalar::U64) | FieldType::Array(Scalar::U64, _)) => {
            Found::Unsigned(bits.cast_unsigned()).to_string()
        }
        Literal::Int(value) => Found::Int(*value).to_string(),
        Literal::Bool(value) => u8::from(*value).to_string(),
        Literal::Float(value) => value.to_string(),
        Literal::Bytes(bytes) if ty == FieldType::Char => Found::Chars(bytes).to_string(),
        Literal::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0) => "zeros".into(),
        Literal::Bytes(bytes) => Found::Bytes(bytes).to_string(),
        Literal::Text(text) => format!("{text:?}"),
        Literal::List(lanes) => format!("[{}]", Vec::from_iter(lanes.iter().map(|lane| spell(lane, ty))).join(", ")),
    }
}

/// For each field of a record, what it would hold if it were derived.
pub(super) fn uses(scope: Scope) -> Vec<Vec<Use>> {
    let format = scope.format();
    let mut uses = vec![Vec::new(); format[scope.record].fields.len()];
    let mut add = |field: FieldId, when, value| uses[field.index].push(Use { when, value });
    for (id, link) in scope.record.links(format) {
        match &link.position {
            // An absent link still decides its offset.
            Position::At { base, scale, .. } if let Some(field) = id.offset_field(format) => {
                let known_to_writer =
                    |part: &Expr| Some(Expr::new(ExprKind::SectionStart(part.section_start(format)?), Type::Int));
                let base = match base {
                    Base::Section(section) => Expr::new(ExprKind::SectionStart(*section), Type::Int),
                    _ => base_offset(scope, base).replace(&known_to_writer),
                };
                add(field, scope.optional(&link.when), Derivation::Offset { link: id, base, scale: *scale });
            }
            Position::Range(first) => add(*first, scope.has(id), Derivation::First(id)),
            _ => {}
        }
        if let Some(length) = id.length_field(format) {
            let bias = length.bias.and_then(|bias| bias.as_int()).unwrap_or(0);
            let value = Derivation::Length { link: id, unit: Unit::of(link), scale: length.scale, bias };
            add(length.field, scope.has(id), value);
        }
        if let Some(field) = link.packing.as_ref().and_then(|packing| packing.decoded_size) {
            add(field, scope.has(id), Derivation::DecodedSize(id));
        }
    }
    for (index, section) in format.layout.sections.iter().enumerate().filter(|_| scope.record == format.root) {
        for (field, measure) in
            [(section.start, Measure::Start), (section.size, Measure::Size), (section.end, Measure::End)]
        {
            let scale = if measure == Measure::Size { section.size_scale } else { 1 };
            field.into_iter().for_each(|field| add(field, None, Derivation::Section(SectionId(index), measure, scale)));
        }
    }
    uses
}

/// The offset in the file of what an offset is measured from.
pub(super) fn base_offset(scope: Scope, base: &Base) -> Expr {
    let format = scope.format();
    scope.expr(&match base {
        Base::File => Expr::int(0),
        Base::Record => Expr::call(Function::Start, [scope.this()], Type::Int),
        Base::Other(offset) => offset.expr.clone(),
        Base::Section(section) => {
            let root = Expr::new(ExprKind::File, Type::Record(format.root));
            format[*section].start.map_or(Expr::int(0), |start| root.integer_field(start))
        }
    })
}

impl Source {
    /// Whether the writer works the value out while it writes the record.
    pub fn is_worked_out(&self) -> bool {
        matches!(self, Self::Derived(_) | Self::Computed(_))
    }
}
