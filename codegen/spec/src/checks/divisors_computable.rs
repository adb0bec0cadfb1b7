//! The `let` that an encoding divides by is a number that a view and a model can both always give.

use crate::diagnostic::Report;
use crate::{Code, Factor, Format, Needs, Type};

pub(super) fn check(format: &Format, report: &Report) {
    for row in format.encodings.iter().flat_map(|set| &set.rows) {
        let Some(Factor::DivisorOfFile(id)) = row.factor else { continue };
        let (name, expr) = (&format[id].name, &format[id].value.expr);
        let (code, fault, help) = if expr.ty == Type::Bool {
            (Code::TypeMismatch, "is not a number", "name an integer or a float")
        } else if expr.needs(format, format.root) > Needs::Model {
            (Code::NotAtHand, "reads a value that a model does not hold", "write it in terms of stored fields")
        } else if expr.can_fail(format) {
            (Code::MayFail, "could fail", "choose among numbers with `if`")
        } else {
            continue;
        };
        report.error(code, &row.origin.key("divisor"), format!("`{name}` {fault}"), help);
    }
}
