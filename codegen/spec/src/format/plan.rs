//! Decisions that the generated reader and the census walker must make alike.

use crate::{Expr, FieldId, FieldType, Format, LinkId, Literal, Position, Refusal, Role, Rule, Shape};
use layoutc_runtime::Found;

impl Format {
    /// The field that holds the [`magic`](Self::magic). It is checked before anything else.
    pub fn magic_field(&self) -> Option<FieldId> {
        let is_magic = |field: &crate::Field| {
            field.required && field.offset.is_some() && matches!(field.role, Role::Constant(Literal::Bytes(_)))
        };
        self.root.fields(self).find(|(_, field)| is_magic(field)).map(|(id, _)| id)
    }
}

impl FieldId {
    /// Whether breaking `rule` is an error, and not a finding.
    pub fn requires(self, format: &Format, rule: &Rule) -> bool {
        format[self].required && matches!(rule, Rule::Constant | Rule::Allowed(_))
    }

    /// What `rule` expects, to follow the word "expected". Computed values and indices have messages of
    /// their own.
    pub fn expectation(self, format: &Format, rule: &Rule) -> String {
        let field = &format[self];
        let spell = |value| spell(value, field.ty);
        match (rule, &field.role) {
            (Rule::Constant, Role::Constant(value)) => spell(value),
            (Rule::Allowed(values), _) if values.len() == 1 => spell(&values[0]),
            (Rule::Allowed(values), _) => format!("one of {}", values.iter().map(spell).collect::<Vec<_>>().join(", ")),
            (Rule::Boolean, _) => "0 or 1".into(),
            (Rule::Index(index), _) => format!("an index into `{}`", format[index.table].name),
            (Rule::Holds(formula), _) | (_, Role::Computed(formula)) => format!("`{}`", formula.text),
            _ => String::new(),
        }
    }
}

fn spell(value: &Literal, ty: FieldType) -> String {
    match value {
        Literal::Int(value) => Found::Int(*value).to_string(),
        Literal::Bool(value) => u8::from(*value).to_string(),
        Literal::Float(value) => value.to_string(),
        Literal::Bytes(bytes) if ty == FieldType::Char => Found::Chars(bytes).to_string(),
        Literal::Bytes(bytes) if bytes.iter().all(|&byte| byte == 0) => "zeros".into(),
        Literal::Bytes(bytes) => Found::Bytes(bytes).to_string(),
        Literal::Text(text) => format!("{text:?}"),
        Literal::List(lanes) => {
            format!("[{}]", lanes.iter().map(|lane| spell(lane, ty)).collect::<Vec<_>>().join(", "))
        }
    }
}

impl Refusal {
    /// The field at which a refusal is reported: the first of its own record that it reads.
    pub fn blamed_field(&self, record: crate::RecordId) -> Option<FieldId> {
        first_field(&self.when.expr, record)
    }
}

impl LinkId {
    /// The field at which a failure to locate the link is reported: its offset, or else the first field of
    /// its record that its count or size reads. With none, it is reported at the record, under its own name.
    pub fn blamed_field(self, format: &Format) -> Option<FieldId> {
        match (&format[self].position, &format[self].shape) {
            (Position::At { field, .. } | Position::Range(field), _) => Some(*field),
            (_, Shape::Count(length) | Shape::Size(length)) => first_field(&length.expr, self.record),
            _ => None,
        }
    }
}

fn first_field(expr: &Expr, record: crate::RecordId) -> Option<FieldId> {
    let own = expr.as_field().filter(|field| field.record == record);
    own.or_else(|| expr.operands().into_iter().find_map(|operand| first_field(operand, record)))
}
