//! A field at `end(link)` has one place, right behind an inline link that ends.

use super::Checker;
use crate::{Code, Expr, ExprKind, FieldId, LinkId, MANIFEST, Origin, Position, Shape};

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    let mut previous: Option<FieldId> = None;
    for (id, field) in checker.fields() {
        let before = previous.replace(id).filter(|before| before.record == id.record);
        let at = field.origin.key("offset");
        if let Some(link) = before.and_then(|before| format[before].after).filter(|link| Some(*link) > field.after) {
            let message = format!(
                "this field is listed after the fields that follow `{}`, but is stored before them",
                format[link].name
            );
            let help =
                "list the fields in the order in which they are stored; after a row of varying size, write `next`";
            checker.error(Code::Overlap, &at, message, help);
        } else if let Some(link) = field.after.filter(|_| id.follows(format).is_none())
            && let Some((why, help)) = obstacle(checker, link)
        {
            checker.error(
                Code::BadLink,
                &at,
                format!("no field can follow `{}`, which {why}", format[link].name),
                help,
            );
        }
    }
    for (index, (when, _)) in format.encoding.cases.iter().enumerate() {
        if reads_trailer(checker, &when.expr) {
            let at = Origin::top(MANIFEST).key("text").key(index).key("when");
            let help = "the encoding decides how links are read, so read only fields that come before them";
            checker.error(Code::NotAtHand, &at, "the choice of `text` reads a field that follows a link", help);
        }
    }
}

fn obstacle(checker: &Checker, id: LinkId) -> Option<(&'static str, &'static str)> {
    let link = Some(&checker.format[id]).filter(|link| checker.is_sound(&link.origin))?;
    if link.position != Position::Inline {
        Some(("is not inline", "put the field in a record, and give that a link with `after`"))
    } else if matches!(link.shape, Shape::Rest | Shape::Within(None)) {
        Some(("takes the rest of the bytes", "give that link a size, such as `file_size() - 12`"))
    } else if link.pad.is_some() || link.is_owned_table {
        Some(("has a `pad` or is an owned table", "add a link of `padding` behind it, and follow that"))
    } else {
        None
    }
}

fn reads_trailer(checker: &Checker, expr: &Expr) -> bool {
    expr.contains(&|part| match part.kind {
        ExprKind::Field(_, id) => checker.format[id].after.is_some(),
        ExprKind::Let(_, id) => reads_trailer(checker, &checker.format[id].value.expr),
        _ => false,
    })
}
