//! Kaitai Struct's operators, and its methods of numbers, strings and lists.

use super::Carried;
use super::spec::Endian;
use super::storage::encoding_named;
use super::syntax::Ast;
use super::translate::{Scope, Translator};
use super::value::{Ty, Value, common};

impl Translator<'_> {
    /// A method that takes no arguments.
    pub fn property(&self, owner: &Value, name: &str) -> Carried<Value> {
        let is_sequence = matches!(owner.ty, Ty::List(_)) || owner.ty.is_string();
        let len = || Value::call("len", &[owner], Ty::Natural);
        Ok(match (&owner.ty, name) {
            (_, "size" | "length") if is_sequence => len(),
            (_, "first") if is_sequence => self.element(owner, &Value::int(0))?,
            (_, "last") if is_sequence => self.element(owner, &len().binary("-", &Value::int(1), Ty::Int))?,
            (Ty::List(_) | Ty::Bytes, "min" | "max") => {
                let ty = if let Ty::List(element) = &owner.ty { (**element).clone() } else { Ty::Natural };
                let each = self.content(Value::atom("it", ty))?.explicit();
                Value::call(
                    if name == "min" { "least" } else { "greatest" },
                    &[&owner.explicit(), &each],
                    each.ty.clone(),
                )
            }
            (Ty::Natural | Ty::Int, "to_i") => owner.clone(),
            (Ty::Bool, "to_i") => owner.choose(&Value::int(1), &Value::int(0)),
            (Ty::Float | Ty::Text | Ty::Chars, "to_i") => Value::call("int", &[&owner.explicit()], Ty::Int),
            (Ty::Natural | Ty::Int, "to_s") => Value::call("text", &[owner], Ty::Text),
            (Ty::Text | Ty::Chars, "reverse") => Value::call("reversed", &[&owner.explicit()], Ty::Text),
            _ => return Err(format!("a schema has no `{name}` of such a value")),
        })
    }

    /// A method that takes arguments.
    pub fn method(&self, owner: &Value, name: &str, arguments: &[Ast], scope: &Scope) -> Carried<Value> {
        let value = |ast: &Ast| self.value(ast, scope);
        let explicit = owner.explicit();
        Ok(match (&explicit.ty, name, arguments) {
            (Ty::Bytes, "to_s", [Ast::Text(encoding)]) => match encoding_named(encoding)? {
                ("latin1", _) => explicit.with_type(Ty::Chars),
                (_, Some(is_big)) if !matches!(self.spec.types[0].endian, Endian::Fixed(own) if own == is_big) => {
                    return Err("an expression of a schema decodes UTF-16 only in the file's byte order".into());
                }
                (encoding, _) => Value::call("text", &[&explicit, &Value::atom(encoding, Ty::Text)], Ty::Text),
            },
            (Ty::Text, "to_i", [base]) => Value::call("int", &[&explicit, &value(base)?], Ty::Int),
            (Ty::Text, "substring", [from, to]) => {
                Value::call("slice", &[&explicit, &value(from)?, &value(to)?], Ty::Text)
            }
            _ => return Err(format!("a schema has no `{name}` of such a value")),
        })
    }

    /// The text of a string with expressions in it.
    pub fn interpolated(&self, parts: &[Ast], scope: &Scope) -> Carried<Value> {
        let mut all = None::<Value>;
        for part in parts.iter().filter(|part| **part != Ast::Text(String::new())) {
            let part = self.value(part, scope)?.explicit();
            let text = if part.ty == Ty::Text { part } else { self.property(&part, "to_s")? };
            all = Some(all.map_or(text.clone(), |all| all.binary("+", &text, Ty::Text)));
        }
        Ok(all.unwrap_or(Value::atom("''", Ty::Text)))
    }
}

pub(super) fn binary(operator: &str, left: &Value, right: &Value) -> Carried<Value> {
    let ty = common(&left.ty, &right.ty);
    Ok(match operator {
        "and" => left.binary("&&", right, Ty::Bool),
        "or" => left.binary("||", right, Ty::Bool),
        "==" | "!=" => left.equals(operator, right),
        "<" | "<=" | ">" | ">=" if ty.is_scalar() || ty.is_string() => {
            left.explicit().binary(operator, &right.explicit(), Ty::Bool)
        }
        "+" if matches!(ty, Ty::Text | Ty::Chars) => left.explicit().binary(operator, &right.explicit(), Ty::Text),
        _ if !ty.is_scalar() => return Err(format!("the `{operator}` of a schema takes no such values")),
        "/" | "%" if ty != Ty::Float => left.floored(operator, right),
        "%" => return Err("a schema has no such remainder of floats".into()),
        "-" => left.binary(operator, right, common(&ty, &Ty::Int)),
        "&" if left.ty == Ty::Natural || right.ty == Ty::Natural => left.binary(operator, right, Ty::Natural),
        "<<" | ">>" => left.binary(operator, right, left.ty.clone()),
        _ => left.binary(operator, right, ty),
    })
}
