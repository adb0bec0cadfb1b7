//! The types of the functions in expressions.

use super::typing::Typer;
use super::words::ENCODINGS;
use crate::syntax::{Ast, Form, Word};
use crate::{
    Checksum, Code, Expr, ExprKind, Fold, Function, Literal, Measure, Operator, SectionId, StringFunction, Type,
};

/// How each function is called.
const USAGES: &[&str] = &[
    "len(x)",
    "all(list, x)",
    "any(list, x)",
    "count(list, x)",
    "sum(list, x)",
    "least(list, x)",
    "greatest(list, x)",
    "filter(list, x)",
    "map(list, x)",
    "min(a, b)",
    "max(a, b)",
    "int(text, base)",
    "text(x)",
    "bytes(string)",
    "slice(x, from, to)",
    "reversed(text)",
    "abs(a)",
    "align(a, n)",
    "log2(a)",
    "reverse_bits(a)",
    "crc32(from, to)",
    "sum8(from, to)",
    "sum16(from, to)",
    "sum32(from, to)",
    "text_hash(text, multiplier)",
    "path_hash(text, multiplier)",
    "next_prime(a)",
    "find_last(bytes)",
    "starts_with(a, b)",
    "size(link)",
    "start(link)",
    "end(link)",
    "file_size()",
    "decoded_size(link)",
    "present(x)",
    "position(record)",
    "nth(record)",
    "skip(list, n)",
    "flat(lists)",
    "distinct(list)",
    "indices(link)",
    "section_start(name)",
    "placed()",
    "uncovered()",
];

impl Typer<'_, '_> {
    pub fn call(&mut self, name: &Word, arguments: &[Ast]) -> Option<Expr> {
        use Function::*;

        use crate::Checksum::{Crc32, Sum8, Sum16, Sum32};
        let int = |function, arguments: Vec<Expr>| Some(Expr::call(function, arguments, Type::Int));
        let like_first = |function, arguments: Vec<Expr>| {
            let ty = arguments[0].ty.clone();
            Some(Expr::call(function, arguments, ty))
        };
        match (name.text, arguments) {
            ("all", [list, body]) => self.fold(Fold::All, list, body),
            ("any", [list, body]) => self.fold(Fold::Any, list, body),
            ("count", [list, body]) => self.fold(Fold::Count, list, body),
            ("sum", [list, body]) => self.fold(Fold::Sum, list, body),
            ("filter", [list, body]) => self.fold(Fold::Filter, list, body),
            ("map", [list, body]) => self.fold(Fold::Map, list, body),
            ("size", [link]) => self.measure(Measure::Size, link),
            ("start", [link]) => self.measure(Measure::Start, link),
            ("start", []) => int(Start, vec![self.this()]),
            ("end", [link]) => self.measure(Measure::End, link),
            ("len", [x]) => {
                let has_length = |x: &Expr| matches!(x.ty, Type::List(_) | Type::Bytes | Type::Text);
                int(Len, vec![self.argument(x, "a list, bytes or text", has_length)?])
            }

            ("int", [x]) => self.integer_of(x, None),
            ("int", [x, base]) => self.integer_of(x, Some(base)),
            ("text", [x]) => self.text_of(x, None),
            ("text", [x, Ast { form: Form::Name(text), span, .. }]) => {
                self.text_of(x, Some(&Word { text, span: span.clone() }))
            }
            ("bytes", [string]) => self.expect(string, &Type::Bytes),
            ("slice", [x, from, to]) => {
                let whole = self.argument(x, "bytes or text", |x| matches!(x.ty, Type::Bytes | Type::Text))?;
                like_first(
                    String(StringFunction::Slice),
                    vec![whole, self.expect(from, &Type::Int)?, self.expect(to, &Type::Int)?],
                )
            }
            ("reversed", [text]) => like_first(String(StringFunction::Reverse), vec![self.expect(text, &Type::Text)?]),
            ("least", [list, body]) => self.fold(Fold::Min, list, body),
            ("greatest", [list, body]) => self.fold(Fold::Max, list, body),
            ("min" | "max", [a, b]) => {
                let (left, right) = self.pair(a, b)?;
                like_first(if name.text == "min" { Min } else { Max }, vec![self.number(a, left)?, right])
            }
            ("abs", [a]) => like_first(Abs, vec![self.expr(a).and_then(|value| self.number(a, value))?]),
            ("align", [a, n]) => int(Align, vec![self.expect(a, &Type::Int)?, self.expect(n, &Type::Int)?]),
            ("log2", [a]) => int(Log2, vec![self.expect(a, &Type::Int)?]),
            ("crc32", [from, to]) => self.checksum(Crc32, name, from, to),
            ("crc32", [link]) => {
                let is_bytes = |x: &Expr| matches!(x.kind, ExprKind::Link(..)) && x.ty == Type::Bytes;
                int(ContentCrc, vec![self.argument(link, "a link that holds bytes", is_bytes)?])
            }
            ("text_hash" | "path_hash", [text, multiplier]) => {
                let function = if name.text == "text_hash" { TextHash } else { PathHash };
                int(function, vec![self.expect(text, &Type::Text)?, self.expect(multiplier, &Type::Int)?])
            }
            ("next_prime", [a]) => int(NextPrime, vec![self.expect(a, &Type::Int)?]),
            ("find_last", [bytes]) => int(FindLast, vec![self.expect(bytes, &Type::Bytes)?]),
            ("sum8", [from, to]) => self.checksum(Sum8, name, from, to),
            ("sum16", [from, to]) => self.checksum(Sum16, name, from, to),
            ("sum32", [from, to]) => self.checksum(Sum32, name, from, to),
            ("reverse_bits", [a]) => int(ReverseBits, vec![self.expect(a, &Type::Int)?]),
            ("starts_with", [a, b]) => match self.pair(a, b)? {
                pair @ (Expr { ty: Type::Bytes | Type::Text, .. }, _) => {
                    Some(Expr::call(StartsWith, <[_; 2]>::from(pair), Type::Bool))
                }
                (other, _) => self.mismatch(a, &other.ty, "bytes or text"),
            },
            ("present", [x]) => {
                let is_part =
                    |x: &Expr| matches!(x.kind, ExprKind::Field(..) | ExprKind::Link(..) | ExprKind::Case(..));
                Some(Expr::call(Present, [self.argument(x, "a field, a link or a case", is_part)?], Type::Bool))
            }
            ("position" | "nth", [] | [_]) => {
                let record = match arguments.first() {
                    Some(record) => self.argument(record, "a record", |x| matches!(x.ty, Type::Record(_)))?,
                    None => self.this(),
                };
                int(if name.text == "nth" { Nth } else { Position }, vec![record])
            }
            ("skip", [list, n]) => like_first(Skip, vec![self.list(list)?.0, self.expect(n, &Type::Int)?]),
            ("distinct", [list]) => {
                let (items, element) = self.list(list)?;
                self.comparable(list, &element).and_then(|()| like_first(Distinct, vec![items]))
            }
            ("flat", [lists]) => match self.list(lists)? {
                (lists, inner @ Type::List(_)) => Some(Expr::call(Flat, [lists], inner)),
                (other, _) => self.mismatch(lists, &other.ty, "a list of lists"),
            },
            ("indices", [link]) => {
                let resolver = self.resolver;
                let owns =
                    |x: &Expr| matches!(x.kind, ExprKind::Link(_, id) if resolver.declared_link(id).raw.owns.is_some());
                Some(Expr::call(
                    Indices,
                    [self.argument(link, "a link that `owns`", owns)?],
                    Type::List(Type::Int.into()),
                ))
            }
            ("section_start", [Ast { form: Form::Name(text), span, .. }]) => {
                Some(Expr::new(ExprKind::SectionStart(self.section(&Word { text, span: span.clone() })?), Type::Int))
            }
            ("decoded_size", [link]) => {
                let resolver = self.resolver;
                let is_packed =
                    |x: &Expr| matches!(x.kind, ExprKind::Link(_, id) if resolver.declared_link(id).raw.is_packed());
                int(DecodedSize, vec![self.argument(link, "a link with a `codec`", is_packed)?])
            }
            ("file_size", []) => int(FileSize, Vec::new()),
            ("uncovered", []) => int(Uncovered, Vec::new()),
            ("placed", []) => Some(Expr::call(Placed, [], Type::Bool)),
            _ => {
                let names = USAGES.iter().filter_map(|usage| usage.split('(').next());
                match names.clone().position(|known| known == name.text) {
                    Some(index) => {
                        let message = format!("`{}` takes other arguments", name.text);
                        self.fail(Code::TypeMismatch, &name.span, message, format!("write `{}`", USAGES[index]))
                    }
                    None => self.unknown(name, "function", names),
                }
            }
        }
    }

    fn argument(&mut self, ast: &Ast, wanted: &str, fits: impl Fn(&Expr) -> bool) -> Option<Expr> {
        let expr = self.expr(ast)?;
        if fits(&expr) { Some(expr) } else { self.mismatch(ast, &expr.ty, wanted) }
    }

    /// `int` of a float, or of text in a base.
    fn integer_of(&mut self, value: &Ast, base: Option<&Ast>) -> Option<Expr> {
        let is_float = |x: &Expr| x.ty == Type::Float && base.is_none();
        let value = self.argument(value, "text or a float", |x| x.ty == Type::Text || is_float(x))?;
        if is_float(&value) {
            return Some(Expr::call(Function::Truncate, [value], Type::Int));
        }
        let base = base.map_or(Some(Expr::int(10)), |base| self.expect(base, &Type::Int))?;
        Some(Expr::call(Function::String(StringFunction::Parse), [value, base], Type::Int))
    }

    /// `text` of an integer, or of bytes in an encoding.
    fn text_of(&mut self, value: &Ast, encoding: Option<&Word>) -> Option<Expr> {
        let is_integer = |x: &Expr| x.ty == Type::Int && encoding.is_none();
        let value = self.argument(value, "bytes or an integer", |x| x.ty == Type::Bytes || is_integer(x))?;
        let named = |word: &Word| match ENCODINGS.iter().find(|(name, _)| *name == word.text) {
            Some((_, encoding)) => Some(*encoding),
            None => self.unknown(word, "encoding", ENCODINGS.iter().map(|(name, _)| *name)),
        };
        let function = match encoding {
            _ if is_integer(&value) => StringFunction::Decimal,
            Some(word) => StringFunction::Decode(named(word)?),
            None => StringFunction::Decode(crate::Encoding::Latin1),
        };
        Some(Expr::call(Function::String(function), [value], Type::Text))
    }

    /// A list of floats that are written out, rounded to the type of the stored float that `body` compares them with.
    fn rounded_for(&self, list: Expr, body: &Expr) -> Expr {
        use Operator::{Eq, Ge, Gt, Le, Lt, Ne};
        let element = ExprKind::Bound(self.scope.bound.len() - 1);
        let compared = body.descendants().filter_map(|part| match &part.kind {
            ExprKind::Binary(Eq | Ne | Lt | Le | Gt | Ge, a, b) if a.kind == element => Some(b),
            ExprKind::Binary(Eq | Ne | Lt | Le | Gt | Ge, a, b) if b.kind == element => Some(a),
            _ => None,
        });
        match list.kind {
            ExprKind::Literal(Literal::List(_)) => compared.fold(list, |list, other| self.rounded_like(&list, other)),
            _ => list,
        }
    }

    /// A list, and the type of its elements.
    fn list(&mut self, ast: &Ast) -> Option<(Expr, Type)> {
        let list = self.expr(ast)?;
        match list.ty.clone() {
            Type::List(element) => Some((list, *element)),
            other => self.mismatch(ast, &other, "a list"),
        }
    }

    fn fold(&mut self, fold: Fold, list: &Ast, body: &Ast) -> Option<Expr> {
        let items = self.argument(list, "a list", |x| matches!(x.ty, Type::List(_) | Type::Bytes))?;
        let element = if let Type::List(element) = &items.ty { (**element).clone() } else { Type::Int };
        let (name, body) = if let Form::Lambda(name, body) = &body.form { (*name, &**body) } else { ("it", body) };
        self.scope.bound_floats.push(self.stored_float(&items));
        self.scope.bound.push((name.to_owned(), element.clone()));
        let body = match fold {
            Fold::Map => self.expr(body),
            Fold::Sum => self.expect(body, &Type::Int),
            Fold::Min | Fold::Max => {
                self.argument(body, "a number or text", |x| matches!(x.ty, Type::Int | Type::Float | Type::Text))
            }
            Fold::All | Fold::Any | Fold::Count | Fold::Filter => self.expect(body, &Type::Bool),
        };
        let items = body.as_ref().map(|body| self.rounded_for(items, body));
        self.scope.bound.pop();
        self.scope.bound_floats.pop();
        let (items, body) = items.zip(body)?;
        let ty = match fold {
            Fold::All | Fold::Any => Type::Bool,
            Fold::Count | Fold::Sum => Type::Int,
            Fold::Min | Fold::Max => body.ty.clone(),
            Fold::Filter => Type::List(element.into()),
            Fold::Map => Type::List(body.ty.clone().into()),
        };
        Some(Expr::new(ExprKind::Fold(fold, items.into(), body.into()), ty))
    }

    fn measure(&mut self, measure: Measure, link: &Ast) -> Option<Expr> {
        match self.expr(link)? {
            Expr { kind: ExprKind::Link(record, id), .. } => {
                Some(Expr::new(ExprKind::Measure(measure, record, id), Type::Int))
            }
            Expr { kind: ExprKind::Field(record, id), .. } => {
                Some(Expr::new(ExprKind::MeasureField(measure, record, id), Type::Int))
            }
            record @ Expr { ty: Type::Record(_), .. } if measure == Measure::Start => {
                Some(Expr::call(Function::Start, [record], Type::Int))
            }
            other => self.mismatch(link, &other.ty, "the name of a link or a field"),
        }
    }

    fn checksum(&mut self, kind: Checksum, name: &Word, from: &Ast, to: &Ast) -> Option<Expr> {
        let Some(field) = self.scope.computes.filter(|_| self.scope.bound.is_empty()) else {
            let help =
                "put the checksum in the `computed` of the field that stores it, outside any function over a list";
            return self.fail(Code::NotAtHand, &name.span, "a checksum cannot be computed here", help);
        };
        // Its range is worked out on its own, to bound the work that a file can ask for.
        self.scope.computes = None;
        let covered = [from, to].map(|offset| self.expect(offset, &Type::Int));
        self.scope.computes = Some(field);
        let own = [Measure::Start, Measure::End]
            .map(|edge| Some(Expr::new(ExprKind::MeasureField(edge, self.this().into(), field), Type::Int)));
        let arguments: Option<Vec<_>> = covered.into_iter().chain(own).collect();
        Some(Expr::call(Function::Checksum(kind), arguments?, Type::Int))
    }

    /// A section that the layout lists, or that of an inline link of the root.
    fn section(&self, name: &Word) -> Option<SectionId> {
        let resolver = self.resolver;
        let inline = || {
            resolver.inline_root_links.iter().map(|&index| resolver.records[resolver.root.0].links[index].name.as_str())
        };
        (resolver.sections.get_index_of(name.text).map(|index| resolver.listed_section(index)))
            .or_else(|| inline().position(|link| link == name.text).map(|index| SectionId(1 + index)))
            .or_else(|| {
                self.unknown(
                    name,
                    "entry of `layout.sections` called",
                    resolver.sections.keys().map(String::as_str).chain(inline()),
                )
            })
    }
}
