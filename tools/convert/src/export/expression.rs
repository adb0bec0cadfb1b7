//! Expressions that name nothing but fields, so that a table which has them stands on its own.

use layoutc_spec::{Expr, ExprKind, Format, Formula, Function, Literal, Operator, RecordId};

/// A longer expression is left as it is written. Lets that use other lets could grow it exponentially.
const LONGEST: usize = 400;

/// A formula of `record`, with its lets, constants and enum values replaced by what they stand for. One that needs more
/// than fields, numbers and operators is given as it is written.
pub fn of_fields(format: &Format, record: RecordId, formula: &Formula) -> String {
    Printer { format, scope: record, this: "" }.print(&formula.expr).unwrap_or_else(|| formula.text.clone())
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    format: &'a Format,
    /// The record in whose table the text will stand.
    scope: RecordId,
    /// What goes before a field of the record whose expression is being printed.
    this: &'static str,
}

impl Printer<'_> {
    fn print(self, expr: &Expr) -> Option<String> {
        let text = match &expr.kind {
            ExprKind::Literal(literal) => number(literal)?,
            ExprKind::Field(owner, field) => format!("{}{}", self.prefix(owner)?, self.format[*field].name),
            ExprKind::Bound(0) => "it".into(),
            ExprKind::Let(owner, id) => {
                Self { this: self.prefix(owner)?, ..self }.print(&self.format[*id].value.expr)?
            }
            ExprKind::Binary(operator, left, right) => {
                format!("{} {} {}", self.operand(left)?, symbol(*operator), self.operand(right)?)
            }
            ExprKind::If(condition, then, otherwise) => {
                format!("if {} then {} else {}", self.print(condition)?, self.operand(then)?, self.print(otherwise)?)
            }
            ExprKind::In(value, values) => {
                let values = values.iter().map(number).collect::<Option<Vec<_>>>()?;
                format!("{} in [{}]", self.operand(value)?, values.join(", "))
            }
            ExprKind::Call(Function::Not, arguments) => format!("!{}", self.operand(&arguments[0])?),
            ExprKind::Call(Function::ReverseBits, arguments) => format!("reverse_bits({})", self.print(&arguments[0])?),
            _ => return None,
        };
        Some(text).filter(|text| text.len() <= LONGEST)
    }

    fn operand(self, expr: &Expr) -> Option<String> {
        self.print(expr).map(|text| if text.contains(' ') { format!("({text})") } else { text })
    }

    fn prefix(self, owner: &Expr) -> Option<&'static str> {
        match owner.kind {
            ExprKind::This => Some(self.this),
            ExprKind::Bound(0) => Some("it."),
            ExprKind::File => Some(if self.scope == self.format.root { "" } else { "file." }),
            _ => None,
        }
    }
}

fn number(literal: &Literal) -> Option<String> {
    match literal {
        Literal::Int(value @ 0..=64) => Some(value.to_string()),
        Literal::Int(value @ 0..) => Some(format!("{value:#X}")),
        Literal::Int(value) if *value != i64::MIN => Some(value.to_string()),
        Literal::Bool(value) => Some(value.to_string()),
        _ => None,
    }
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Sub => "-",
        Operator::Mul => "*",
        Operator::Div => "/",
        Operator::Rem => "%",
        Operator::Shl => "<<",
        Operator::Shr => ">>",
        Operator::BitAnd => "&",
        Operator::BitOr => "|",
        Operator::BitXor => "^",
        Operator::Eq => "==",
        Operator::Ne => "!=",
        Operator::Lt => "<",
        Operator::Le => "<=",
        Operator::Gt => ">",
        Operator::Ge => ">=",
        Operator::And => "&&",
        Operator::Or => "||",
    }
}
