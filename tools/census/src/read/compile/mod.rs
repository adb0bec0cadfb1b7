//! Expressions become closures, once for a format. What depends only on the schema, such as a field's offset and
//! type or which operator applies, is then decided before any file is read.

mod arms;
mod code;
mod fields;
mod lists;
mod numbers;
mod values;

use foldhash::{HashMap, HashSet};
use layoutc_runtime::Result;
use layoutc_spec::{Choice, Expr, ExprKind, Format, Formula, LetId, LinkId, Literal, Type};

pub use arms::{Arms, Chooser};
pub use code::{Code, Scope, ValueCode};

use super::memo::Question;

/// Compiles the expressions of one format. A `depth` is the number of values that are bound around one.
pub struct Compiler<'f> {
    format: &'f Format,
    /// By its address, the slot of each literal and of each expression that a reader computes only once.
    slots: HashMap<usize, usize>,
    /// The literals that are no numbers. Closures cannot hold them, since a value borrows them.
    pub literals: Vec<&'f Literal>,
    /// The links that formulas ask about.
    pub asked: HashSet<LinkId>,
    /// The question of each `let`, and the one after the last.
    lets: HashMap<LetId, Question>,
    pub let_count: Question,
    /// How many numbers, and how many other values, a reader keeps.
    pub kept_numbers: usize,
    pub kept_values: usize,
}

impl<'f> Compiler<'f> {
    pub fn new(format: &'f Format) -> Self {
        let mut this = Self {
            format,
            slots: HashMap::default(),
            literals: Vec::new(),
            asked: HashSet::default(),
            lets: HashMap::default(),
            let_count: Question::default(),
            kept_numbers: 0,
            kept_values: 0,
        };
        for (id, named) in format.record_ids().flat_map(|record| record.lets(format)) {
            this.lets.insert(id, this.let_count.take(false));
            this.assign_slots(&named.value.expr, 0, true);
        }
        this
    }

    /// A formula that gives a number or a truth value.
    pub fn formula(&mut self, formula: &'f Formula, depth: usize) -> Code {
        self.assign_slots(&formula.expr, depth, true);
        self.code(&formula.expr, depth)
    }

    /// A formula of a record, or `otherwise` if there is none.
    pub fn formula_or(&mut self, formula: Option<&'f Formula>, otherwise: i64) -> Code {
        formula.map_or(Code::Constant(otherwise), |formula| self.formula(formula, 0))
    }

    /// A formula of a record that gives a list.
    pub fn list_formula(&mut self, formula: &'f Formula) -> ValueCode {
        self.assign_slots(&formula.expr, 0, true);
        self.value(&formula.expr, 0)
    }

    /// The conditions of a record. One that is not there holds.
    pub fn conditions(&mut self, conditions: impl IntoIterator<Item = Option<&'f Formula>>) -> Arms {
        let conditions = Vec::from_iter(conditions.into_iter().map(|formula| formula.map(|formula| &formula.expr)));
        conditions.iter().flatten().for_each(|condition| self.assign_slots(condition, 0, true));
        self.arms(&conditions, 0)
    }

    pub fn choice<T: Copy>(&mut self, choice: &'f Choice<T>) -> Chooser<T> {
        let arms = self.conditions(choice.cases.iter().map(|(when, _)| Some(when)));
        Chooser { arms, values: choice.cases.iter().map(|(_, value)| *value).collect(), otherwise: choice.otherwise }
    }

    /// Gives a slot to the literals, and to the largest parts that have one value in a whole file and that may be
    /// `repeated`.
    fn assign_slots(&mut self, expr: &'f Expr, depth: usize, repeated: bool) {
        let varies = |inner: &Expr| match inner.kind {
            ExprKind::Bound(number) => number < depth,
            _ => inner.kind == ExprKind::This,
        };
        match &expr.kind {
            ExprKind::Literal(literal) if !is_number(expr) => {
                self.slots.insert(address(expr), self.literals.len());
                self.literals.push(literal);
            }
            ExprKind::Literal(_) | ExprKind::File => {}
            kind => {
                if let ExprKind::Link(_, link) | ExprKind::Measure(_, _, link) = kind {
                    self.asked.insert(*link);
                }
                // Each use of a text has to take the steps to read it.
                let is_kept = repeated && expr.ty != Type::Text && !expr.contains(&varies);
                if is_kept {
                    let kept = if is_number(expr) { &mut self.kept_numbers } else { &mut self.kept_values };
                    self.slots.insert(address(expr), *kept);
                    *kept += 1;
                }
                for (position, operand) in expr.operands().into_iter().enumerate() {
                    let is_body = matches!(kind, ExprKind::Fold(..)) && position == 1;
                    self.assign_slots(operand, depth + usize::from(is_body), is_body || repeated && !is_kept);
                }
            }
        }
    }

    fn slot(&self, expr: &Expr) -> Option<usize> {
        self.slots.get(&address(expr)).copied()
    }

    /// Part of a formula that gives a number or a truth value.
    pub fn code(&self, expr: &Expr, depth: usize) -> Code {
        let code = self.number(expr, depth);
        let Some(slot) = self.slot(expr) else { return code };
        Code::new(move |scope| scope.reader.kept_numbers[slot].get_or_init(|| code.run(scope)).clone())
    }

    /// Part of a formula, of any type.
    pub fn value(&self, expr: &Expr, depth: usize) -> ValueCode {
        if is_number(expr) {
            return self.number_as_value(expr, depth);
        }
        let code = self.other(expr, depth);
        match self.slot(expr).filter(|_| !matches!(expr.kind, ExprKind::Literal(_))) {
            Some(slot) => ValueCode::new(move |scope| code.kept(slot, scope).cloned()),
            None => code,
        }
    }
}

fn is_number(expr: &Expr) -> bool {
    matches!(expr.ty, Type::Int | Type::Bool | Type::Float)
}

fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

/// A float as the number that [`Code`] gives.
fn bits(value: f64) -> Result<i64> {
    Ok(value.to_bits() as i64)
}

/// Makes a `$Code` that evaluates `$body` with the record that `$expr` gives. The commonest ways to a record have a
/// closure each, in which the record is neither copied nor made into a value.
macro_rules! on_record {
    ($Code:ident, $compiler:expr, $expr:expr, $depth:expr, |$scope:ident, $record:ident| $body:expr) => {
        match &$expr.kind {
            ExprKind::This => $Code::new(move |$scope| {
                let $record = $scope.this;
                $body
            }),
            ExprKind::File => $Code::new(move |$scope| {
                let $record = &$scope.reader.root;
                $body
            }),
            ExprKind::Bound(number) => {
                let outward = $depth - 1 - number;
                $Code::new(move |$scope| {
                    let $record = $scope.bound(outward).as_record();
                    $body
                })
            }
            ExprKind::Element(table, index)
                if let (ExprKind::Link(..), Some(slot)) = (&table.kind, $compiler.slot(table)) =>
            {
                let (table, index) = ($compiler.other(table, $depth), $compiler.code(index, $depth));
                $Code::new(move |$scope| {
                    let $record = &table.kept(slot, $scope)?.record_at(index.run($scope)?)?;
                    $body
                })
            }
            _ => {
                let value = $compiler.value($expr, $depth);
                $Code::new(move |$scope| {
                    let value = value.run($scope)?;
                    let $record = value.as_record();
                    $body
                })
            }
        }
    };
}
use on_record;
