//! Gives every part of an expression its type.

use std::ops::Range;

use super::Resolver;
use super::formula::Scope;
use super::literal::{BYTES_HELP, string_bytes};
use crate::diagnostic::Focus;
use crate::syntax::{Ast, Form, Word};
use crate::{
    Code, Element, Expr, ExprKind, FieldType, Fold, Function, Literal, Operator, Origin, Scalar, StringFunction, Type,
};

pub(super) struct Typer<'r, 'a> {
    pub resolver: &'r Resolver<'a>,
    pub scope: Scope,
    pub at: &'r Origin,
    pub nesting: usize,
}

impl Expr {
    /// It as a value of type `ty`: an integer becomes a float, and a string bytes.
    fn converted(&self, ty: &Type) -> Option<Self> {
        let kind = match (&self.kind, &self.ty, ty) {
            _ if self.ty == *ty => return Some(self.clone()),
            (ExprKind::Literal(literal), ..) => ExprKind::Literal(converted(literal, ty)?),
            (_, Type::Int, Type::Float) => ExprKind::Call(Function::ToFloat, vec![self.clone()]),
            (ExprKind::If(test, a, b), ..) => {
                ExprKind::If(test.clone(), a.converted(ty)?.into(), b.converted(ty)?.into())
            }
            _ => return None,
        };
        Some(Self::new(kind, ty.clone()))
    }
}

fn converted(literal: &Literal, ty: &Type) -> Option<Literal> {
    match (literal, ty) {
        (Literal::Int(value), Type::Float) => Some(Literal::Float(*value as f64)),
        (Literal::Text(text), Type::Bytes) => string_bytes(text).map(Literal::Bytes),
        (Literal::List(items), Type::List(ty)) => {
            items.iter().map(|item| converted(item, ty)).collect::<Option<_>>().map(Literal::List)
        }
        _ => (literal_type(literal) == *ty).then(|| literal.clone()),
    }
}

fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::Int(_) => Type::Int,
        Literal::Float(_) => Type::Float,
        Literal::Bool(_) => Type::Bool,
        Literal::Bytes(_) => Type::Bytes,
        Literal::Text(_) => Type::Text,
        Literal::List(items) => {
            let float = items.iter().find(|item| matches!(item, Literal::Float(_)));
            Type::List(float.or(items.first()).map_or(Type::Int, literal_type).into())
        }
    }
}

pub(super) fn literal(value: Literal) -> Expr {
    let ty = literal_type(&value);
    Expr::new(ExprKind::Literal(value), ty)
}

impl Typer<'_, '_> {
    pub fn fail<T>(
        &self,
        code: Code,
        span: &Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.resolver.report.error_on(Focus::Within(span.clone()), code, self.at, message, help);
        None
    }

    pub fn unknown<'k, T>(&self, word: &Word, kind: &str, known: impl Iterator<Item = &'k str>) -> Option<T> {
        self.resolver.report.unknown(Focus::Within(word.span.clone()), self.at, kind, word.text, known);
        None
    }

    /// Reports that `ast`, of type `found`, is not what is `wanted`.
    pub fn mismatch<T>(&self, ast: &Ast, found: &Type, wanted: &str) -> Option<T> {
        let help = match (found, wanted) {
            (Type::Int, "a boolean") => "compare it, as in `x != 0`".into(),
            (Type::Bool, "an integer" | "a number") => "write `if x then 1 else 0`".into(),
            (Type::Text, "bytes") => BYTES_HELP.into(),
            (Type::List(_), _) => "pick an element, as in `x[0]`, or use `len`, `all`, `any` or `sum`".into(),
            _ => format!("use {wanted} here"),
        };
        self.fail(Code::TypeMismatch, &ast.span, format!("expected {wanted}, found {}", self.describe(found)), help)
    }

    fn describe(&self, ty: &Type) -> String {
        match ty {
            Type::Int => "an integer".into(),
            Type::Float => "a float".into(),
            Type::Bool => "a boolean".into(),
            Type::Bytes => "bytes".into(),
            Type::Text => "text".into(),
            Type::Record(id) => format!("a record `{}`", self.resolver.records.keys()[id.0]),
            Type::List(element) => format!("a list, each element {}", self.describe(element)),
            Type::Union(_) => "a union".into(),
        }
    }

    pub fn expect(&mut self, ast: &Ast, ty: &Type) -> Option<Expr> {
        let expr = self.expr(ast)?;
        if expr.ty == *ty { Some(expr) } else { self.convert(ast, &expr, ty) }
    }

    fn convert(&self, ast: &Ast, expr: &Expr, ty: &Type) -> Option<Expr> {
        expr.converted(ty).or_else(|| self.mismatch(ast, &expr.ty, &self.describe(ty)))
    }

    /// Two values, brought to one type.
    pub fn pair(&mut self, a: &Ast, b: &Ast) -> Option<(Expr, Expr)> {
        let (left, right) = self.expr(a).zip(self.expr(b))?;
        let (left, right) = if left.ty == right.ty {
            (left, right)
        } else if let Some(left) = left.converted(&right.ty) {
            (left, right)
        } else {
            let right = self.convert(b, &right, &left.ty)?;
            (left, right)
        };
        Some((self.rounded_like(&left, &right), self.rounded_like(&right, &left)))
    }

    /// A float that is written out, as the nearest value of the type in which `other` is stored.
    pub fn rounded_like(&self, value: &Expr, other: &Expr) -> Expr {
        fn round(value: &Literal, ty: Scalar) -> Literal {
            match value {
                Literal::Float(value) => Literal::Float(ty.nearest(*value)),
                Literal::List(items) => Literal::List(items.iter().map(|item| round(item, ty)).collect()),
                other => other.clone(),
            }
        }
        match (&value.kind, self.stored_float(other)) {
            (ExprKind::Literal(written), Some(ty)) => {
                Expr::new(ExprKind::Literal(round(written, ty)), value.ty.clone())
            }
            (ExprKind::Let(_, id), Some(_))
                if let Some(named) = self.resolver.let_value(*id, 0)
                    && matches!(named.formula.expr.kind, ExprKind::Literal(Literal::Float(_))) =>
            {
                self.rounded_like(&named.formula.expr, other)
            }
            (ExprKind::If(test, a, b), Some(_)) => {
                (**test).clone().choose(self.rounded_like(a, other), self.rounded_like(b, other))
            }
            _ => value.clone(),
        }
    }

    /// The float type that an expression's value, or each of its elements, is stored in, if it is a stored value.
    pub fn stored_float(&self, expr: &Expr) -> Option<Scalar> {
        self.stored_float_in(expr, &self.scope.bound_floats)
    }

    fn stored_float_in(&self, expr: &Expr, bound: &[Option<Scalar>]) -> Option<Scalar> {
        let of_element = |element: &Element| match *element {
            Element::Scalar(ty) | Element::Array(ty, _) => Some(ty),
            _ => None,
        };
        let inner = |expr: &Expr| self.stored_float_in(expr, bound);
        let ty = match &expr.kind {
            ExprKind::Field(_, id) => match self.resolver.declared_row(*id).stored?.ty {
                FieldType::Scalar(ty) | FieldType::Array(ty, _) => Some(ty),
                _ => None,
            },
            ExprKind::Link(_, id) => of_element(self.resolver.plain_element(*id)?),
            ExprKind::Case(union, index) if let Type::Union(link) = union.ty => {
                of_element(&self.resolver.plain_element(link)?.cases()[*index].element)
            }
            ExprKind::Let(_, id) => self.stored_float_in(&self.resolver.let_value(*id, 0)?.formula.expr, &[]),
            ExprKind::Bound(index) => *bound.get(*index)?,
            ExprKind::Element(list, _) | ExprKind::Fold(Fold::Filter, list, _) => inner(list),
            ExprKind::Fold(Fold::Map | Fold::Min | Fold::Max, list, body) => {
                self.stored_float_in(body, &[bound, &[inner(list)]].concat())
            }
            ExprKind::If(_, a, b) => inner(a).or(inner(b)),
            ExprKind::Call(Function::Neg | Function::Abs | Function::Min | Function::Max, arguments)
            | ExprKind::Call(Function::Skip | Function::Flat | Function::Distinct, arguments) => {
                arguments.iter().find_map(inner)
            }
            _ => None,
        };
        ty.filter(|ty| ty.is_float())
    }

    pub fn number(&self, ast: &Ast, expr: Expr) -> Option<Expr> {
        if matches!(expr.ty, Type::Int | Type::Float) { Some(expr) } else { self.mismatch(ast, &expr.ty, "a number") }
    }

    pub fn expr(&mut self, ast: &Ast) -> Option<Expr> {
        self.nesting += 1;
        let expr = self.form(ast);
        self.nesting -= 1;
        expr
    }

    fn form(&mut self, ast: &Ast) -> Option<Expr> {
        match &ast.form {
            Form::Literal(Literal::Int(bits @ ..0)) => {
                Some(Expr::call(Function::Unsigned, [Expr::int(*bits)], Type::Int))
            }
            Form::Literal(value) => Some(literal(value.clone())),
            Form::Name(text) => self.name(&Word { text, span: ast.span.clone() }),
            Form::Path(name, value) => self.enum_value(name, value),
            Form::List(items) => {
                let list = Literal::List(items.iter().map(|item| self.written_out(item)).collect::<Option<_>>()?);
                let mixed = || self.fail(Code::TypeMismatch, &ast.span, "this list mixes types", "use one type");
                converted(&list, &literal_type(&list)).map(literal).or_else(mixed)
            }
            Form::Member(owner, name) => self.expr(owner).and_then(|value| self.member(value, owner, name)),
            Form::Index(list, index) => {
                let (items, index) = self.expr(list).zip(self.expect(index, &Type::Int))?;
                let ty = match &items.ty {
                    Type::List(element) => (**element).clone(),
                    Type::Bytes => Type::Int,
                    other => return self.mismatch(list, other, "a list or bytes"),
                };
                Some(Expr::new(ExprKind::Element(items.into(), index.into()), ty))
            }
            Form::Call(name, arguments) => self.call(name, arguments),
            Form::Lambda(..) => {
                let help = "`=>` names the element in a function over a list; to compare, write `>=`";
                self.fail(Code::ExpressionSyntax, &ast.span, "`=>` cannot be used here", help)
            }
            Form::Not(operand) => Some(Expr::call(Function::Not, [self.expect(operand, &Type::Bool)?], Type::Bool)),
            Form::Neg(operand) => Some(match self.expr(operand).and_then(|value| self.number(operand, value))? {
                Expr { kind: ExprKind::Literal(Literal::Int(value)), .. } => Expr::int(value.wrapping_neg()),
                Expr { kind: ExprKind::Call(Function::Unsigned, bits), .. } if bits[0].as_int() == Some(i64::MIN) => {
                    Expr::int(i64::MIN)
                }
                Expr { kind: ExprKind::Literal(Literal::Float(value)), .. } => literal(Literal::Float(-value)),
                value => Expr::call(Function::Neg, [value.clone()], value.ty),
            }),
            Form::Binary(operator, a, b) => self.binary(*operator, a, b),
            Form::In(value, list) => self.among(value, list),
            Form::If(parts) => {
                let [test, a, b] = &**parts;
                let (test, (a, b)) = self.expect(test, &Type::Bool).zip(self.pair(a, b))?;
                let ty = a.ty.clone();
                Some(Expr::new(ExprKind::If(test.into(), a.into(), b.into()), ty))
            }
        }
    }

    fn written_out(&mut self, ast: &Ast) -> Option<Literal> {
        match self.expr(ast)?.kind {
            ExprKind::Literal(value) => Some(value),
            _ => self.fail(
                Code::TypeMismatch,
                &ast.span,
                "a list may hold only literals",
                "use `==` and `||` to compare with other values",
            ),
        }
    }

    fn binary(&mut self, operator: Operator, a: &Ast, b: &Ast) -> Option<Expr> {
        use Operator::*;
        let (left, right) = match operator {
            And | Or => self.expect(a, &Type::Bool).zip(self.expect(b, &Type::Bool))?,
            Shl | Shr | BitAnd | BitOr | BitXor => self.expect(a, &Type::Int).zip(self.expect(b, &Type::Int))?,
            Eq | Ne => {
                let (left, right) = self.pair(a, b)?;
                self.comparable(a, &left.ty)?;
                self.could_equal(&left, b, &right).and(self.could_equal(&right, a, &left))?;
                (left, right)
            }
            Add | Sub | Mul | Div | Rem | Lt | Le | Gt | Ge => {
                let (left, right) = self.pair(a, b)?;
                match (operator, &left.ty) {
                    (Add, Type::Text) => {
                        return Some(Expr::call(Function::String(StringFunction::Join), [left, right], Type::Text));
                    }
                    (Lt | Le | Gt | Ge, Type::Text | Type::Bytes) => {
                        (Expr::call(Function::String(StringFunction::Compare), [left, right], Type::Int), Expr::int(0))
                    }
                    _ => (self.number(a, left)?, right),
                }
            }
        };
        let ty = if matches!(operator, Eq | Ne | Lt | Le | Gt | Ge) { Type::Bool } else { left.ty.clone() };
        Some(left.binary(operator, right, ty))
    }

    fn among(&mut self, value: &Ast, list: &Ast) -> Option<Expr> {
        let Form::List(items) = &list.form else {
            return self.fail(
                Code::TypeMismatch,
                &list.span,
                "`in` takes a list that is written out",
                "use `any(list, it == x)`",
            );
        };
        let subject = self.expr(value)?;
        if !matches!(subject.ty, Type::Int | Type::Float | Type::Bytes | Type::Text) || items.is_empty() {
            return self.mismatch(value, &subject.ty, "a number, bytes or text, and a list of one or more");
        }
        let mut literals = Vec::new();
        let mut large = Vec::new();
        let reads_u64 = subject.contains(&|part| match part.kind {
            ExprKind::Field(_, id) => {
                self.resolver.declared_row(id).stored.is_some_and(|stored| stored.ty.integer() == Some(Scalar::U64))
            }
            _ => false,
        });
        for item in items {
            let value_of_item = self.expr(item)?;
            let is_large = matches!(value_of_item.kind, ExprKind::Call(Function::Unsigned, _));
            if is_large || reads_u64 && matches!(value_of_item.as_int(), Some(..0)) {
                large.push(self.binary(Operator::Eq, value, item)?);
                continue;
            }
            let written = literal(self.written_out(item)?);
            let written = self.rounded_like(&self.convert(item, &written, &subject.ty)?, &subject);
            self.could_equal(&subject, item, &written)?;
            literals.extend(if let ExprKind::Literal(value) = written.kind { Some(value) } else { None });
        }
        // `in` compares bits, which cannot tell a number past `i64::MAX` from a negative one. `==` can.
        let listed = (!literals.is_empty()).then(|| Expr::new(ExprKind::In(subject.into(), literals), Type::Bool));
        listed.into_iter().chain(large).reduce(|a, b| a.binary(Operator::Or, b, Type::Bool))
    }

    pub fn comparable(&self, ast: &Ast, ty: &Type) -> Option<()> {
        match ty {
            Type::Record(_) | Type::Union(_) => self.mismatch(ast, ty, "a value that can be compared"),
            Type::List(element) => self.comparable(ast, element),
            _ => Some(()),
        }
    }

    /// Refuses a string that has not as many bytes as the field that it is compared with.
    fn could_equal(&self, field: &Expr, ast: &Ast, value: &Expr) -> Option<()> {
        if let (ExprKind::Field(_, id), ExprKind::Literal(Literal::Bytes(bytes))) = (&field.kind, &value.kind) {
            let size = self.resolver.declared_row(*id).stored?.size;
            if bytes.len() as u64 != size {
                let message =
                    format!("this string has {} bytes and the field has {size}, so they always differ", bytes.len());
                return self.fail(
                    Code::TypeMismatch,
                    &ast.span,
                    message,
                    r"give each byte, with \0 for zero, or use `starts_with`",
                );
            }
        }
        Some(())
    }
}
