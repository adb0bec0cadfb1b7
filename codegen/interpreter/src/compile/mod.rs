//! Expressions become closures, once for a format. What depends only on the schema, such as a field's offset and
//! type or which operator applies, is then decided before any file is read.

mod arms;
mod code;
mod fields;
mod lists;
mod numbers;
mod strings;
mod views;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use layoutc_runtime::Result;
use layoutc_spec::plan::{ClaimPlan, Compile, Plan, Storage};
use layoutc_spec::{Expr, ExprKind, LetId, LinkId, Literal, Type};

pub use arms::Arms;
pub use code::{Code, Scope, Shortcut, ViewCode};

use crate::ClaimCode;
use crate::read::CacheSlot;

/// Compiles the expressions of one plan. A `depth` is the number of values that are bound around one.
pub struct Compiler {
    plan: Arc<Plan>,
    /// By its address in the plan, the slot of each literal and of each expression that a reader computes only once.
    slots: HashMap<usize, usize>,
    /// The literals that are no numbers. Closures cannot hold them, since a view borrows them.
    pub literals: Vec<Literal>,
    /// The links that expressions read.
    pub asked: HashSet<LinkId>,
    /// The cache slot of each `let`, and the one after the last.
    lets: HashMap<LetId, CacheSlot>,
    pub let_slots: CacheSlot,
    /// How many numbers, and how many other views, a reader keeps.
    pub kept_numbers: usize,
    pub kept_views: usize,
}

impl Compile for Compiler {
    type Code = Code;

    fn compile(&mut self, expr: &Expr, depth: usize) -> Code {
        self.assign_slots(expr, depth, true);
        self.code(expr, depth)
    }
}

impl Compiler {
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut this = Self {
            plan: plan.clone(),
            slots: HashMap::default(),
            literals: Vec::new(),
            asked: HashSet::default(),
            lets: HashMap::default(),
            let_slots: CacheSlot::default(),
            kept_numbers: 0,
            kept_views: 0,
        };
        for (id, _) in plan.format.record_ids().flat_map(|record| record.lets(&plan.format)) {
            this.lets.insert(id, this.let_slots.take(false));
            this.assign_slots(&plan[id].value, 0, true);
        }
        // The code that reads a field evaluates these too.
        for field in plan.records.iter().flat_map(|record| &record.fields) {
            let bits = if let Storage::Narrow(_, bits) = &field.storage { Some(bits) } else { None };
            field.present.iter().chain(bits).for_each(|expr| this.assign_slots(expr, 0, true));
        }
        this
    }

    /// An expression of a record, or `otherwise` if there is none.
    pub fn optional(&mut self, expr: &Option<Expr>, otherwise: i64) -> Code {
        expr.as_ref().map_or(Code::Constant(otherwise), |expr| self.compile(expr, 0))
    }

    /// An expression of a record, of any type.
    pub fn view(&mut self, expr: &Expr) -> ViewCode {
        self.assign_slots(expr, 0, true);
        self.value(expr, 0)
    }

    /// The length of a list.
    pub fn len_of(&mut self, list: &Expr) -> Code {
        let is_of_file = !list.uses_this();
        let list = self.view(list);
        let len = Code::new(move |scope| Ok(list.run(scope)?.len() as i64));
        self.kept_numbers += usize::from(is_of_file);
        if is_of_file { len.kept(self.kept_numbers - 1) } else { len }
    }

    pub fn claim(&mut self, claim: &ClaimPlan) -> ClaimCode {
        let depth = usize::from(claim.over.is_some());
        ClaimCode {
            over: claim.over.as_ref().map(|over| self.view(over)),
            when: claim.when.as_ref().map_or(Code::Constant(1), |when| self.compile(when, depth)),
            holds: claim.holds.as_ref().map_or(Code::Constant(0), |holds| self.compile(holds, depth)),
        }
    }

    /// Gives a slot to the literals, and to the largest parts that have one value in a whole file and that may be
    /// `repeated`.
    fn assign_slots(&mut self, expr: &Expr, depth: usize, repeated: bool) {
        let varies = |inner: &Expr| match inner.kind {
            ExprKind::Bound(number) => number < depth,
            _ => inner.kind == ExprKind::This,
        };
        match &expr.kind {
            ExprKind::Literal(literal) if !is_number(expr) => {
                self.slots.insert(address(expr), self.literals.len());
                self.literals.push(literal.clone());
            }
            ExprKind::Literal(_) | ExprKind::File => {}
            kind => {
                if let ExprKind::Link(_, link) | ExprKind::Measure(_, _, link) = kind {
                    self.asked.insert(*link);
                }
                // Each use of a text has to take the steps to read it.
                let is_kept = repeated && expr.ty != Type::Text && !expr.contains(&varies);
                if is_kept {
                    let kept = if is_number(expr) { &mut self.kept_numbers } else { &mut self.kept_views };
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
        match self.slot(expr) {
            Some(slot) => code.kept(slot),
            None => code,
        }
    }

    /// Part of a formula, of any type.
    pub fn value(&self, expr: &Expr, depth: usize) -> ViewCode {
        if is_number(expr) {
            return self.number_as_value(expr, depth);
        }
        let code = self.other(expr, depth);
        match self.slot(expr).filter(|_| !matches!(expr.kind, ExprKind::Literal(_))) {
            Some(slot) => ViewCode::new(move |scope| code.kept(slot, scope).cloned()),
            None => code,
        }
    }
}

fn is_number(expr: &Expr) -> bool {
    expr.ty.is_scalar()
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
