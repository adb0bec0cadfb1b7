//! From the text under a key to a [`Formula`].

use super::literal::Stored;
use super::typing::Typer;
use super::{Resolver, optional};
use crate::diagnostic::Focus;
use crate::raw::{self, Either, Text, Value};
use crate::syntax::{self, MAX_DEPTH};
use crate::{
    Choice, Code, Expr, ExprKind, FieldId, FieldType, Formula, Function, LetId, Literal, Operator, Origin, RecordId,
    Scalar, Type,
};

/// How many operations and values an expression may have, with the `let`s that it uses written out.
const MAX_NODES: usize = 2000;

/// What names mean in an expression.
#[derive(Clone)]
pub(super) struct Scope {
    pub record: RecordId,
    /// The name and the type of each bound value, outermost first.
    pub bound: Vec<(String, Type)>,
    /// For each bound value, the float type that it is stored in.
    pub bound_floats: Vec<Option<Scalar>>,
    /// The field whose `computed` this is.
    pub computes: Option<FieldId>,
}

impl Scope {
    pub fn of(record: RecordId) -> Self {
        Self { record, bound: Vec::new(), bound_floats: Vec::new(), computes: None }
    }

    pub fn computing(field: FieldId) -> Self {
        Self { computes: Some(field), ..Self::of(field.record) }
    }

    pub fn with_it(mut self, ty: Type, stored_float: Option<Scalar>) -> Self {
        self.bound.push(("it".into(), ty));
        self.bound_floats.push(stored_float);
        self
    }
}

impl Expr {
    /// Whether it only picks among numbers by the value of one field.
    fn is_lookup(&self) -> bool {
        let ExprKind::If(test, then, otherwise) = &self.kind else { return self.as_int().is_some() };
        matches!(&test.kind, ExprKind::In(value, _) if matches!(value.kind, ExprKind::Field(..)))
            && then.is_lookup()
            && otherwise.is_lookup()
            && [then, otherwise].iter().all(|next| match (&next.kind, &test.kind) {
                (ExprKind::If(inner, ..), ExprKind::In(value, _)) => inner.operands()[0] == &**value,
                _ => true,
            })
    }
}

/// A formula, and its extent with the `let`s that it uses written out.
pub(super) struct Checked {
    pub formula: Formula,
    nodes: usize,
    depth: usize,
}

impl Formula {
    /// What takes the place of a formula with an error.
    pub(super) fn stand_in(ty: &Type) -> Self {
        let literal = if *ty == Type::Bool { Literal::Bool(true) } else { Literal::Int(1) };
        Self { expr: Expr { kind: ExprKind::Literal(literal), ty: ty.clone() }, text: String::new() }
    }
}

impl Resolver<'_> {
    /// The boolean expression under a key, if it is there.
    pub(super) fn condition(&self, scope: &Scope, parent: &Origin, key: &str, text: &Option<Text>) -> Option<Formula> {
        optional(parent, key, text, |text, at| Some(self.formula(scope, at, text, &Type::Bool)))
    }

    /// The integer expression under a key, if it is there.
    pub(super) fn quantity(&self, scope: &Scope, parent: &Origin, key: &str, text: &Option<Text>) -> Option<Formula> {
        optional(parent, key, text, |text, at| Some(self.formula(scope, at, text, &Type::Int)))
    }

    pub(super) fn formula(&self, scope: &Scope, at: &Origin, text: &str, ty: &Type) -> Formula {
        self.checked(scope, at, text, Some(ty), 0).map_or_else(|| Formula::stand_in(ty), |checked| checked.formula)
    }

    /// `nesting` is how deep the expressions that wait for this one already are.
    pub(super) fn checked(
        &self,
        scope: &Scope,
        at: &Origin,
        text: &str,
        ty: Option<&Type>,
        nesting: usize,
    ) -> Option<Checked> {
        let refuse = |error: syntax::SyntaxError| {
            self.report.error_on(Focus::Within(error.span), error.code, at, error.message, error.help);
        };
        let ast = syntax::parse(text).map_err(refuse).ok()?;
        let mut typer = Typer { resolver: self, scope: scope.clone(), at, nesting };
        let typed = match ty {
            Some(ty) => typer.expect(&ast, ty),
            None => typer.expr(&ast),
        };
        let Some(expr) = typed else {
            // The error may be that of something which this names.
            self.report.taint(at);
            return None;
        };
        let (nodes, depth) = self.expanded(&expr);
        if nodes > MAX_NODES || depth > MAX_DEPTH {
            let message = format!(
                "with its `let`s written out, this expression has over {MAX_NODES} parts or {MAX_DEPTH} levels"
            );
            return self.fail(Code::Limit, at, message, "simplify it");
        }
        let text = text.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ");
        Some(Checked { formula: Formula { expr, text }, nodes, depth })
    }

    /// The nodes and the depth of an expression with its `let`s written out.
    fn expanded(&self, expr: &Expr) -> (usize, usize) {
        // A number from an enum's `with` is one lookup, however many values it has.
        if let ExprKind::If(test, _, _) = &expr.kind
            && expr.is_lookup()
        {
            return self.expanded(test);
        }
        let used = if let ExprKind::Let(_, id) = expr.kind { self.let_value(id, 0) } else { None };
        let parts = expr.operands().into_iter().map(|operand| self.expanded(operand));
        let parts = parts.chain(used.map(|checked| (checked.nodes, checked.depth)));
        parts.fold((1, 1), |(nodes, depth), (more, deep)| (nodes + more, depth.max(deep + 1)))
    }

    /// The value of a `let`, which is typed when it is first used.
    pub(super) fn let_value(&self, id: LetId, nesting: usize) -> Option<&Checked> {
        let declared = &self.records[id.record.0].lets[id.index];
        if let Some(value) = declared.value.get() {
            return value.as_ref();
        }
        let (at, text) = match declared.raw {
            Either::Short(text) => (declared.at.clone(), text),
            Either::Long(raw) => (declared.at.key("value"), &raw.value),
        };
        if declared.in_progress.replace(true) {
            let message = format!("`{}` depends on itself", declared.name);
            return self.fail(Code::Cycle, &at, message, "write it in terms of fields and other `let`s");
        }
        let value = if nesting > MAX_DEPTH {
            self.fail(Code::Limit, &at, format!("`let`s use each other over {MAX_DEPTH} levels deep"), "simplify them")
        } else {
            self.checked(&Scope::of(id.record), &at, text, None, nesting)
        };
        declared.value.get_or_init(|| value).as_ref()
    }

    /// The condition that `on` is one of the values.
    pub(super) fn one_of(&self, on: &Formula, values: &[Value], at: &Origin) -> Option<Formula> {
        let field = if let ExprKind::Field(_, id) = on.expr.kind { self.declared_row(id).stored } else { None };
        let literal = |value: &Value| match (field, &on.expr.ty, value) {
            (Some(stored), Type::Int | Type::Bool | Type::Bytes, _) => self.literal(value, stored, at),
            (_, Type::Int, _) => self.number(value, Scalar::I64, at),
            (_, Type::Bool, Value::Bool(_)) | (_, Type::Text, Value::Text(_)) => self.plain(value, at),
            (_, Type::Bytes, Value::Text(text)) => {
                self.literal(value, Stored { ty: FieldType::Bytes, size: text.chars().count() as u64, names: None }, at)
            }
            _ => self.fail(
                Code::TypeMismatch,
                at,
                "this cannot be compared with `on`",
                "use an integer or a string in both",
            ),
        };
        let literals = values.iter().map(literal).collect::<Option<Vec<_>>>()?;
        let is_u64 = field.is_some_and(|stored| stored.ty == FieldType::Scalar(Scalar::U64));
        let is_large = |literal: &Literal| is_u64 && matches!(literal, Literal::Int(..0));
        let shown = values.iter().map(|value| match value {
            Value::Text(text) if on.expr.ty == Type::Int => text.clone(),
            Value::Text(text) => format!("{text:?}"),
            Value::Int(number) => number.to_string(),
            Value::Bool(value) => value.to_string(),
            Value::Float(_) | Value::List(_) => "…".into(),
        });
        let (subject, shown) = (Box::new(on.expr.clone()), shown.collect::<Vec<_>>().join(", "));
        if literals.iter().any(is_large) {
            let equals = |bits: Literal| {
                let value = Expr::call(Function::Unsigned, [Expr::new(ExprKind::Literal(bits), Type::Int)], Type::Int);
                on.expr.clone().binary(Operator::Eq, value, Type::Bool)
            };
            let expr = literals.into_iter().map(equals).reduce(|a, b| a.binary(Operator::Or, b, Type::Bool))?;
            return Some(Formula { expr, text: format!("{} in [{shown}]", on.text) });
        }
        let (kind, text) = match &literals[..] {
            [] => return self.fail(Code::BadValue, at, "this case can never apply", "list at least one value"),
            [only] => {
                let value = Expr { kind: ExprKind::Literal(only.clone()), ty: on.expr.ty.clone() };
                (ExprKind::Binary(Operator::Eq, subject, value.into()), format!("{} == {shown}", on.text))
            }
            _ => (ExprKind::In(subject, literals), format!("{} in [{shown}]", on.text)),
        };
        Some(Formula { expr: Expr { kind, ty: Type::Bool }, text })
    }

    /// A word, or a choice of words. The first word is the default.
    pub(super) fn choice<T: Copy>(
        &self,
        record: RecordId,
        at: &Origin,
        raw: &Option<raw::Choice>,
        words: &[(&str, T)],
    ) -> Choice<T> {
        let word = |text: &str, at: &Origin| self.word(words, text, at).unwrap_or(words[0].1);
        let mut choice = Choice { cases: Vec::new(), otherwise: words[0].1 };
        match raw {
            None => {}
            Some(Either::Short(text)) => choice.otherwise = word(text, at),
            Some(Either::Long(entries)) if entries.is_empty() => {
                self.report.error(Code::BadValue, at, "this choice has no entries", "add one, as `{ use: … }`");
            }
            Some(Either::Long(entries)) => {
                for (index, entry) in entries.iter().enumerate() {
                    let at = at.key(index);
                    let value = word(&entry.r#use, &at.key("use"));
                    if index + 1 == entries.len() {
                        self.forbid(
                            &at,
                            super::given!(entry; when),
                            "not for the last entry, which is what applies otherwise",
                        );
                        choice.otherwise = value;
                    } else if let Some(when) = self.needed(&at, "when", &entry.when) {
                        choice
                            .cases
                            .push((self.formula(&Scope::of(record), &at.key("when"), when, &Type::Bool), value));
                    }
                }
            }
        }
        choice
    }
}
