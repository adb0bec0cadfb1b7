//! A field's size, its width and its enum agree with its type, and an enum names each value once.

use std::collections::HashMap;

use super::Checker;
use super::cases::outcomes;
use crate::{Code, Field, FieldType, Formula, Scalar};

pub(super) fn check(checker: &Checker) {
    for (_, field) in checker.fields() {
        check_size(checker, field);
        if let (Some(width), FieldType::Scalar(ty)) = (&field.width, field.ty) {
            check_width(checker, field, ty, width);
        }
        let names = field.names.map(|id| &checker.format[id]).filter(|names| checker.is_sound(&names.origin));
        if let Some(names) = names.filter(|names| field.ty != FieldType::Scalar(names.ty)) {
            let message = format!("`{}` is for a {}, which this field is not", names.name, names.ty.name());
            checker.error(Code::TypeMismatch, &field.origin.key("enum"), message, "give the two one type");
        }
    }
    for names in &checker.format.enums {
        let mut seen = HashMap::new();
        for value in names.values.iter().filter(|value| checker.is_sound(&value.origin)) {
            if let Some(first) = seen.insert(value.value, &value.name) {
                let (at, message) =
                    (value.origin.key(if names.bits { "mask" } else { "value" }), format!("this is `{first}` already"));
                checker.error(Code::DuplicateName, &at, message, "keep one name, and give the other in its `doc`");
            }
        }
    }
}

fn check_size(checker: &Checker, field: &Field) {
    let at = field.origin.key("size");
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
    if !ty.is_unsigned() {
        checker.error(Code::TypeMismatch, &at, "only an unsigned integer has a width", "use a type such as `u64`");
    } else if !outcomes(checker.format, &width.expr).is_some_and(fit) {
        let help = format!("write `if` over 8, 16, 32 and 64, up to the {most} bits of the type");
        checker.error(Code::SizeMismatch, &at, "this is not always a width that the type can have", help);
    }
}
