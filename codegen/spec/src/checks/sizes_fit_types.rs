//! A field's size, its width and its enum agree with its type, and an enum names each value once.

use std::collections::HashMap;

use super::Checker;
use super::cases::outcomes;
use crate::{Code, Coding, Field, FieldType, Format, Formula, Literal, Role, Rule, Scalar, Varint};

pub(super) fn check(checker: &Checker) {
    for (_, field) in checker.fields() {
        check_size(checker, field);
        check_values(checker, field);
        if let (Some(width), FieldType::Scalar(ty)) = (&field.width, field.ty) {
            check_width(checker, field, ty, width);
        }
        let names = field.names.map(|id| &checker.format[id]).filter(|names| checker.is_sound(&names.origin));
        if let Some(names) = names.filter(|names| field.ty != FieldType::Scalar(names.ty)) {
            let message = format!("`{}` has the type {}, and this field has another", names.name, names.ty.name());
            checker.error(
                Code::TypeMismatch,
                &field.origin.key("enum"),
                message,
                "give the field and its enum the same type",
            );
        }
    }
    for names in &checker.format.enums {
        let mut seen = HashMap::new();
        for value in names.values.iter().filter(|value| checker.is_sound(&value.origin)) {
            if let Some(first) = seen.insert(value.value, &value.name) {
                let (at, message) = (
                    value.origin.key(if names.bits { "mask" } else { "value" }),
                    format!("this value already has the name `{first}`"),
                );
                checker.error(Code::DuplicateName, &at, message, "keep one name, and give the other in its `doc`");
            }
        }
    }
}

/// Whether an integer field can store `value` in every file.
pub(super) fn always_stores(format: &Format, field: &Field, value: i64) -> bool {
    let Some(ty) = field.ty.integer() else { return true };
    let narrowest = field.width.as_ref().and_then(|width| outcomes(format, &width.expr)?.into_iter().min());
    let bits = match field.coding {
        Coding::Whole => narrowest.map_or(64, |bits| bits.clamp(8, 64) as u64),
        Coding::Bits { len, .. } => len.into(),
        Coding::Varint(_) => 7 * field.size.max(1),
    };
    bits >= 8 * ty.size() || ty.range_in(bits).contains(&value.into())
}

/// The values that the schema gives a field fit its bits.
fn check_values(checker: &Checker, field: &Field) {
    let mut given = Vec::new();
    for rule in &field.rules {
        match (rule, &field.role) {
            (Rule::Index(index), _) => given.extend(index.none.map(|none| ("none", Literal::Int(none)))),
            // With a `width`, these may be meant for the files in which it is wide.
            _ if field.width.is_some() => {}
            (Rule::Constant, Role::Constant(value)) => given.push(("value", value.clone())),
            (Rule::Allowed(values), _) => given.extend(values.iter().map(|value| ("allowed", value.clone()))),
            _ => {}
        }
    }
    given.extend(field.default.clone().filter(|_| field.width.is_none()).map(|value| ("default", value)));
    let misfit = |(key, value)| match value {
        Literal::Int(value) if !always_stores(checker.format, field, value) => Some((key, value)),
        _ => None,
    };
    if let Some((key, value)) = given.into_iter().find_map(misfit) {
        let message = format!("{value} does not fit in `{}` at its smallest width", field.name);
        checker.error(
            Code::BadValue,
            &field.origin.key(key),
            message,
            "use a smaller value, or give the field more bits",
        );
    }
}

fn check_size(checker: &Checker, field: &Field) {
    let at = field.origin.key("size");
    let mismatch = |message: String, help| checker.error(Code::SizeMismatch, &at, message, help);
    match (field.coding, field.ty.integer()) {
        (Coding::Whole, _) => {}
        (Coding::Varint(_), _) if (1..=Varint::LONGEST as u64).contains(&field.size) => return,
        (Coding::Varint(_), _) => {
            return mismatch(
                format!("a varint has 1 to {} bytes", Varint::LONGEST),
                "give the largest number of bytes that it may have, or `varies`",
            );
        }
        (Coding::Bits { skip, len, .. }, _) if field.size != u64::from(skip + len) / 8 => {
            return mismatch(format!("the size is {}, but that of the type is 3", field.size), "write `size: 3`");
        }
        (Coding::Bits { len: 1, .. }, None) if field.ty == FieldType::Bool => return,
        (Coding::Bits { len, .. }, Some(ty)) if u64::from(len) <= 8 * ty.size() => return,
        (Coding::Bits { len, .. }, _) => {
            return mismatch(
                format!("this type cannot hold {len} bits"),
                "use an integer that is wide enough, or `bool` for one bit",
            );
        }
    }
    let wanted = match field.ty {
        FieldType::Scalar(ty) => ty.size(),
        FieldType::Bool => 1,
        FieldType::Array(ty, lanes) => ty.size() * lanes,
        FieldType::Bytes | FieldType::Char if field.size > 0 => return,
        _ => return checker.error(Code::SizeMismatch, &at, "this field has no bytes", "give it a size, or remove it"),
    };
    if field.size != wanted {
        let message = format!("the size is {}, but that of the type is {wanted}", field.size);
        checker.error(Code::SizeMismatch, &at, message, format!("write `size: {wanted}`, or change the type"));
    }
}

fn check_width(checker: &Checker, field: &Field, ty: Scalar, width: &Formula) {
    let at = field.origin.key("width");
    let most = 8 * ty.size() as i64;
    let fit = |widths: Vec<i64>| widths.iter().all(|bits| [8, 16, 32, 64].contains(bits) && *bits <= most);
    if !outcomes(checker.format, &width.expr).is_some_and(fit) {
        let help = format!("choose among 8, 16, 32 and 64, up to {most}, as in `if wide then 16 else 8`");
        checker.error(
            Code::SizeMismatch,
            &at,
            "this `width` can be a number of bits that the type does not allow",
            help,
        );
    }
}
