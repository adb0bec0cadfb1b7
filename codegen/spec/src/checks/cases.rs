//! Finds a file in which some conditions hold together, by trying each case that they can tell apart.
//!
//! A value that is compared with literals is a variable, and is tried at and around each of them. Any other condition
//! is taken to be true or false at will. So a case may be found that no file has, but none that one has is missed.

use std::collections::BTreeSet;

use crate::{Expr, ExprKind, Format, Function, Literal, Operator, Rule, Type};

/// How many cases are tried for one question.
pub(crate) const MAX_CASES: usize = 4096;

/// An expression over variables, in which a boolean is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(i64),
    /// The variable compares so with one of these numbers.
    Compare(usize, Operator, Vec<i64>),
    Binary(Operator, Box<Term>, Box<Term>),
    If(Box<[Term; 3]>),
}

impl Term {
    pub const TRUE: Self = Self::Number(1);

    pub fn with(self, operator: Operator, other: Self) -> Self {
        Self::Binary(operator, self.into(), other.into())
    }

    pub fn and(self, other: Self) -> Self {
        self.with(Operator::And, other)
    }

    pub fn not(self) -> Self {
        self.with(Operator::Eq, Self::Number(0))
    }

    /// Joins terms in a balanced tree, so that any number of them stays shallow.
    pub fn join(operator: Operator, terms: &[Self]) -> Self {
        match terms {
            [] => Self::Number(0),
            [only] => only.clone(),
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                Self::join(operator, left).with(operator, Self::join(operator, right))
            }
        }
    }

    fn value(&self, variable: &impl Fn(usize) -> i64) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Compare(index, operator, numbers) => {
                numbers.iter().any(|number| apply(*operator, variable(*index), *number) != 0).into()
            }
            Self::Binary(operator, a, b) => apply(*operator, a.value(variable), b.value(variable)),
            Self::If(parts) => parts[if parts[0].value(variable) != 0 { 1 } else { 2 }].value(variable),
        }
    }

    fn comparisons<'t>(&'t self, found: &mut Vec<(usize, Operator, &'t [i64])>) {
        match self {
            Self::Number(_) => {}
            Self::Compare(index, operator, numbers) => found.push((*index, *operator, numbers)),
            Self::Binary(_, a, b) => [a, b].into_iter().for_each(|term| term.comparisons(found)),
            Self::If(parts) => parts.iter().for_each(|term| term.comparisons(found)),
        }
    }
}

fn apply(operator: Operator, a: i64, b: i64) -> i64 {
    match operator {
        Operator::Add => a.saturating_add(b),
        Operator::And => (a != 0 && b != 0).into(),
        Operator::Or => (a != 0 || b != 0).into(),
        Operator::Eq => (a == b).into(),
        Operator::Ne => (a != b).into(),
        Operator::Lt => (a < b).into(),
        Operator::Le => (a <= b).into(),
        Operator::Gt => (a > b).into(),
        Operator::Ge => (a >= b).into(),
        _ => unreachable!("no term has {operator:?}"),
    }
}

/// The numbers that an expression picks from, if it is `if` over numbers.
pub(crate) fn outcomes(format: &Format, expr: &Expr) -> Option<Vec<i64>> {
    match &inlined(format, expr).kind {
        ExprKind::Literal(Literal::Int(number)) => Some(vec![*number]),
        ExprKind::If(_, a, b) => Some([outcomes(format, a)?, outcomes(format, b)?].concat()),
        _ => None,
    }
}

/// What a `let` of the record or of the root stands for.
fn inlined<'f>(format: &'f Format, expr: &'f Expr) -> &'f Expr {
    match &expr.kind {
        ExprKind::Let(owner, id) if matches!(owner.kind, ExprKind::This | ExprKind::File) => {
            inlined(format, &format[*id].value.expr)
        }
        _ => expr,
    }
}

/// The question has more than [`MAX_CASES`] cases.
pub(crate) struct TooManyCases;

/// The variables of the conditions of one record.
pub(crate) struct Cases<'f> {
    format: &'f Format,
    variables: Vec<Expr>,
    /// Strings are numbered by their place here.
    strings: Vec<&'f Literal>,
}

impl<'f> Cases<'f> {
    pub fn new(format: &'f Format) -> Self {
        Self { format, variables: Vec::new(), strings: Vec::new() }
    }

    /// A condition, or an `if` over numbers.
    pub fn term(&mut self, expr: &'f Expr) -> Term {
        use Operator::*;
        let expr = inlined(self.format, expr);
        match &expr.kind {
            ExprKind::Literal(literal) => Term::Number(self.number(literal)),
            ExprKind::Call(Function::Not, operand) => self.term(&operand[0]).not(),
            ExprKind::If(test, a, b) => Term::If([self.term(test), self.term(a), self.term(b)].into()),
            ExprKind::Binary(operator, a, b) if self.is_known(a) && self.is_known(b) => {
                self.term(a).with(*operator, self.term(b))
            }
            ExprKind::Binary(operator, a, b) => {
                let mirrored = [(Lt, Gt), (Gt, Lt), (Le, Ge), (Ge, Le)].into_iter().find(|(from, _)| from == operator);
                match (&inlined(self.format, a).kind, &inlined(self.format, b).kind, operator) {
                    _ if a.ty == Type::Float && *operator != Ne => self.opaque(expr.clone()),
                    (_, ExprKind::Literal(literal), _) if a.ty != Type::Float => self.compare(a, *operator, [literal]),
                    (ExprKind::Literal(literal), ..) if a.ty != Type::Float => {
                        self.compare(b, mirrored.map_or(*operator, |(_, to)| to), [literal])
                    }
                    (.., Ne | Ge | Le) => {
                        let opposite = match operator {
                            Ne => Eq,
                            Ge => Lt,
                            _ => Gt,
                        };
                        self.opaque(Expr { kind: ExprKind::Binary(opposite, a.clone(), b.clone()), ty: Type::Bool })
                            .not()
                    }
                    _ => self.opaque(expr.clone()),
                }
            }
            ExprKind::In(subject, literals) if subject.ty != Type::Float => self.compare(subject, Eq, literals),
            _ => self.opaque(expr.clone()),
        }
    }

    /// Whether [`Self::term`] gives its value.
    fn is_known(&self, expr: &Expr) -> bool {
        expr.ty == Type::Bool || outcomes(self.format, expr).is_some()
    }

    fn compare(
        &mut self,
        subject: &'f Expr,
        operator: Operator,
        literals: impl IntoIterator<Item = &'f Literal>,
    ) -> Term {
        let numbers = literals.into_iter().map(|literal| self.number(literal)).collect();
        Term::Compare(self.variable(inlined(self.format, subject).clone()), operator, numbers)
    }

    fn opaque(&mut self, condition: Expr) -> Term {
        Term::Compare(self.variable(condition), Operator::Ne, vec![0])
    }

    fn variable(&mut self, expr: Expr) -> usize {
        place(&mut self.variables, expr)
    }

    fn number(&mut self, literal: &'f Literal) -> i64 {
        match literal {
            Literal::Int(number) => *number,
            Literal::Bool(value) => (*value).into(),
            string => place(&mut self.strings, string) as i64,
        }
    }

    /// The values of a variable that are worth trying, given the numbers that it is compared with.
    fn candidates(&self, variable: usize, numbers: impl Iterator<Item = i64>) -> Vec<i64> {
        let expr = &self.variables[variable];
        let field = expr.as_field().map(|id| &self.format[id]);
        let certain = field.filter(|field| field.required && field.when.is_none() && field.checked_when.is_none());
        let allowed = certain.into_iter().flat_map(|field| &field.rules).find_map(|rule| match rule {
            Rule::Allowed(values) => Some(values),
            _ => None,
        });
        let number = |literal: &Literal| match literal {
            Literal::Int(number) => *number,
            Literal::Bool(value) => (*value).into(),
            string => self.strings.iter().position(|known| *known == string).map_or(-1, |place| place as i64),
        };
        if let Some(allowed) = allowed {
            return allowed.iter().map(number).collect();
        }
        let range = match (&expr.kind, field.and_then(|field| field.ty.integer())) {
            _ if expr.ty == Type::Bool => 0..=1,
            (_, Some(ty)) if ty.size() < 8 => ty.range(),
            (ExprKind::Binary(Operator::BitAnd, _, mask), _) if let Some(mask @ 0..) = mask.as_int() => 0..=mask.into(),
            _ => crate::Scalar::I64.range(),
        };
        let near = numbers.flat_map(|number| [number, number.saturating_add(1), number.saturating_sub(1)]);
        near.chain([0]).filter(|number| range.contains(&i128::from(*number))).collect()
    }

    /// A case in which the condition holds, in words that end a sentence.
    pub fn find(&self, condition: &Term) -> Result<Option<String>, TooManyCases> {
        let mut comparisons = Vec::new();
        condition.comparisons(&mut comparisons);
        comparisons.sort_by_key(|(variable, ..)| *variable);
        let mut domains = Vec::new();
        for tests in comparisons.chunk_by(|a, b| a.0 == b.0) {
            let mut values =
                self.candidates(tests[0].0, tests.iter().flat_map(|(.., numbers)| numbers.iter().copied()));
            // Values that pass the same tests are one case.
            let mut seen = BTreeSet::<Vec<bool>>::new();
            let passes = |value, (_, operator, numbers): &(_, _, &[i64])| {
                numbers.iter().any(|n| apply(*operator, value, *n) != 0)
            };
            values.retain(|value| seen.insert(tests.iter().map(|test| passes(*value, test)).collect()));
            domains.push((tests[0].0, values));
        }
        let count = domains.iter().try_fold(1, |count: usize, (_, values)| count.checked_mul(values.len()));
        let mut values = vec![0; self.variables.len()];
        for mut case in 0..count.filter(|count| *count <= MAX_CASES).ok_or(TooManyCases)? {
            for (variable, domain) in &domains {
                values[*variable] = domain[case % domain.len()];
                case /= domain.len();
            }
            if condition.value(&|variable| values[variable]) != 0 {
                let words: Vec<_> =
                    domains.iter().filter_map(|(variable, _)| self.describe(*variable, values[*variable])).collect();
                return Ok(Some(match &words[..] {
                    _ if domains.is_empty() => String::new(),
                    [] => " in some files".into(),
                    _ => format!(" when {}", words.join(" and ")),
                }));
            }
        }
        Ok(None)
    }

    fn describe(&self, variable: usize, value: i64) -> Option<String> {
        let expr = &self.variables[variable];
        let name = &self.format[expr.as_field()?].name;
        match expr.ty {
            Type::Bool => Some(format!("`{name}` is {}", value != 0)),
            Type::Int if value > 255 => Some(format!("`{name}` is {value:#X}")),
            Type::Int => Some(format!("`{name}` is {value}")),
            _ => None,
        }
    }
}

fn place<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
