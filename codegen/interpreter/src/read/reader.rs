//! One file, with what has been found out about it so far.

use std::cell::{Cell, OnceCell, RefCell};

use layoutc_runtime::{Error, ErrorKind, Grouped, Result, Survey, Window};
use layoutc_spec::plan::Plan;
use layoutc_spec::{Choice, FieldId, Format};

use super::cache::Cache;
use super::locate::Target;
use super::view::Context;
use super::{ListView, RecordView, Slot, View};
use crate::compile::Shortcut;
use crate::{Code, Interpreter, Scope};

/// Claims may take this many steps over lists for each byte of a file…
const STEPS_PER_BYTE: u64 = 64;
/// …and this many more.
const STEP_ALLOWANCE: u64 = 50_000_000;

/// A file that is being read. It gives a view of any field or link of any of its records.
pub struct Reader<'a> {
    /// What reads it.
    pub interpreter: &'a Interpreter,
    /// Its format.
    pub format: &'a Format,
    pub(crate) plan: &'a Plan,
    /// Its first record.
    pub root: RecordView<'a>,
    pub(super) slots: Vec<Cell<Option<Slot>>>,
    /// For each record that [shares its frame](crate::interpreter::RecordCode::shares_frame), the first that was read.
    pub(super) firsts: Vec<OnceCell<RecordView<'a>>>,
    pub(super) windows: Cache<Target>,
    pub(super) cases: Cache<Option<u32>>,
    pub(crate) lets: Cache<i64>,
    /// For each link whose records are read one by one, the latest owner with its list.
    pub(super) listings: Vec<RefCell<Option<(RecordView<'a>, ListView<'a>)>>>,
    /// The values of the expressions that have one in the whole file.
    pub(crate) kept_numbers: Vec<OnceCell<Result<i64>>>,
    pub(crate) kept_views: Vec<OnceCell<Result<View<'a>>>>,
    /// How measuring the root ended.
    pub(super) measured: OnceCell<Result<()>>,
    pub(super) survey: OnceCell<Survey<'a>>,
    pub(super) broken_rule: Cell<Option<(FieldId, usize)>>,
    /// While an outline is loaded, the view of each of its records so far.
    pub(crate) outlined: RefCell<Option<Vec<RecordView<'a>>>>,
    /// Negative once the steps have run out.
    steps_left: Cell<i64>,
}

impl<'a> Reader<'a> {
    /// Checks the magic and settles the byte order. Nothing can be read before [`validate`](Self::validate).
    ///
    /// # Errors
    /// If the file is too large, or has another magic.
    pub fn open(interpreter: &'a Interpreter, bytes: &'a [u8]) -> Result<Self> {
        let window = Window::file(bytes)?;
        if let Some(magic) = &interpreter.plan.magic {
            let spot = window.spot(&interpreter.format()[magic.field].name, magic.offset);
            spot.magic(window.raw(magic.offset, magic.bytes.len()), &magic.bytes)?;
        }
        let mut reader = Self::new(interpreter, window);
        if reader.choose(&interpreter.big_endian, &reader.root) {
            reader = Self::new(interpreter, window.with_file_order(true));
        }
        // The error of a field that cannot be measured comes up again when the file is validated.
        _ = reader.measure_fields(reader.format.root, &reader.root);
        reader.root.window = reader.root.window.with_encoding(reader.choose(&interpreter.encoding, &reader.root));
        Ok(reader)
    }

    fn new(interpreter: &'a Interpreter, window: Window<'a>) -> Self {
        fn empty<T: Default>(count: usize) -> Vec<T> {
            std::iter::repeat_with(T::default).take(count).collect()
        }
        let Interpreter { plan, compiler, caches, .. } = interpreter;
        let mut reader = Self {
            interpreter,
            format: &plan.format,
            plan,
            root: RecordView::at(window),
            slots: empty(caches.file_slots),
            firsts: empty(plan.records.len()),
            windows: Cache::new(caches.windows, window.len()),
            cases: Cache::new(caches.cases, window.len()),
            lets: Cache::new(compiler.let_slots, window.len()),
            listings: empty(caches.listings),
            kept_numbers: empty(compiler.kept_numbers),
            kept_views: empty(compiler.kept_views),
            measured: OnceCell::new(),
            survey: OnceCell::new(),
            broken_rule: Cell::new(None),
            outlined: RefCell::new(None),
            steps_left: Cell::new(i64::MAX),
        };
        reader.root = reader.unmeasured(plan.format.root, window, &Context::default());
        reader
    }

    /// The field and the rule for which the file was refused, if that was a required value.
    pub fn broken_rule(&self) -> Option<(FieldId, usize)> {
        self.broken_rule.get()
    }

    /// Bounds the steps over lists from now on, so that no file makes a claim take quadratic time for long.
    pub fn limit_steps(&self) {
        self.steps_left.set(self.step_limit() as i64);
    }

    fn step_limit(&self) -> u64 {
        self.root.window.len() as u64 * STEPS_PER_BYTE + STEP_ALLOWANCE
    }

    /// Takes some steps.
    ///
    /// # Errors
    /// Always, once there are none left.
    #[inline]
    pub fn step(&self, steps: usize) -> Result<()> {
        self.steps_left.update(|left| left.saturating_sub_unsigned(steps as u64));
        if self.steps_left.get() < 0 { Err(self.out_of_steps()) } else { Ok(()) }
    }

    #[cold]
    fn out_of_steps(&self) -> Error {
        let limit = Grouped(self.step_limit());
        Error::new(ErrorKind::Limit, format_args!("it takes more than {limit} steps over lists"))
    }

    /// The value of an expression in a record.
    #[inline(always)]
    pub(crate) fn eval(&self, code: &Code, record: &RecordView<'a>) -> Result<i64> {
        // Only a call needs a scope.
        match code {
            Code::Constant(value) => Ok(*value),
            Code::Call(_, Shortcut::U32(offset)) => Ok(record.window.get::<u32>(*offset).into()),
            Code::Call(_, Shortcut::Kept(slot)) if let Some(Ok(value)) = self.kept_numbers[*slot].get() => Ok(*value),
            Code::Call(run, _) => run(&Scope::new(self, record)),
        }
    }

    /// The value of an expression that cannot fail.
    #[inline(always)]
    pub(crate) fn value(&self, code: &Code, record: &RecordView<'a>) -> i64 {
        self.eval(code, record).unwrap_or(0)
    }

    /// Whether a condition holds in a record. One that fails does not.
    #[inline(always)]
    pub fn applies(&self, when: &Code, record: &RecordView<'a>) -> bool {
        self.value(when, record) != 0
    }

    pub(super) fn choose<T: Copy>(&self, choice: &Choice<T, Code>, record: &RecordView<'a>) -> T {
        choice
            .cases
            .iter()
            .find(|(when, _)| self.applies(&when.expr, record))
            .map_or(choice.otherwise, |(_, value)| *value)
    }

    /// The value that a record was given for a parameter.
    pub fn argument(&self, id: layoutc_spec::ParameterId, record: &RecordView<'a>) -> View<'a> {
        let value = record.argument(id.index);
        if self.format[id].ty == layoutc_spec::Type::Bool { View::Bool(value != 0) } else { View::Int(value) }
    }

    /// The value of a `let`.
    ///
    /// # Errors
    /// If it overflows, or reads past the end of a list.
    pub fn named(&self, id: layoutc_spec::LetId, record: &RecordView<'a>) -> Result<View<'a>> {
        if let Some(code) = &self.interpreter[id.record].other_lets[id.index] {
            return code.run(&Scope::new(self, record));
        }
        let bits = self.eval(&self.interpreter[id.record].lets[id.index], record)?;
        Ok(match self.plan[id].value.ty {
            layoutc_spec::Type::Float => View::Float(f64::from_bits(bits as u64)),
            layoutc_spec::Type::Bool => View::Bool(bits != 0),
            _ => View::Int(bits),
        })
    }
}
