//! One file, and the fields of its records.

use std::cell::{Cell, OnceCell, RefCell};

use layoutc_runtime::{Error, ErrorKind, Found, Grouped, Int, Place, Result, Spot, Survey};
use layoutc_spec::{Field, FieldId, FieldType, Format, RecordId};

use super::compile::Code;
use super::locate::Target;
use super::memo::{Key, Memo};
use super::plan::{Placed, Plan};
use super::{LinkPlan, List, Record, Scope, Value, with_scalar};

/// Claims may take this many steps over lists for each byte of a file…
const STEPS_PER_BYTE: u64 = 64;
/// …and this many more.
const STEP_ALLOWANCE: u64 = 50_000_000;

/// A file, with what has been worked out about it so far.
pub struct Reader<'a> {
    pub plan: &'a Plan<'a>,
    pub format: &'a Format,
    pub root: Record<'a>,
    slots: Vec<Cell<Option<Slot>>>,
    /// The size of the fields of each uniform record.
    sizes: Vec<Cell<Option<usize>>>,
    /// How many records each link of the root holds.
    pub(super) table_lens: Vec<Cell<Option<usize>>>,
    pub(super) targets: Memo<Option<Target>>,
    pub(super) cases: Memo<Option<u32>>,
    pub(super) lets: Memo<i64>,
    pub(super) listings: Vec<RefCell<Option<(Key, List<'a>)>>>,
    /// The values of the expressions that have one in the whole file.
    pub(super) kept_numbers: Vec<OnceCell<Result<i64>>>,
    pub(super) kept_values: Vec<OnceCell<Result<Value<'a>>>>,
    /// Set once the file is surveyed, which is before any claim is tested.
    pub survey: Option<Survey<'a>>,
    /// The required rule for which the file was refused.
    pub broken_rule: Cell<Option<(FieldId, usize)>>,
    /// Negative once they have run out.
    steps_left: Cell<i64>,
}

/// Where a field is in its record. An absent one has no size.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: usize,
    pub size: usize,
    pub present: bool,
}

impl Slot {
    /// That of a field that every record has, in the same place.
    pub fn fixed(field: &Field) -> Option<Self> {
        let offset = field.offset.filter(|_| field.when.is_none() && field.width.is_none())?;
        Some(Self { offset: offset as usize, size: field.size as usize, present: true })
    }

    pub fn end(self) -> usize {
        self.offset + self.size
    }

    #[inline]
    pub fn bytes<'a>(self, place: &Place<'a>) -> &'a [u8] {
        place.raw(self.offset, self.size)
    }
}

#[inline]
pub(super) fn remembered<T: Copy>(cell: &Cell<Option<T>>, compute: impl FnOnce() -> T) -> T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.set(Some(value));
        value
    })
}

impl<'a> Reader<'a> {
    /// Checks the magic, and settles the byte order and the encoding.
    pub fn open(plan: &'a Plan<'a>, bytes: &'a [u8]) -> Result<Self> {
        let place = Place::file(bytes)?;
        if let (Some(name), (offset, magic)) = (plan.magic_name, plan.magic) {
            place.spot(name, offset).magic(place.raw(offset, magic.len()), magic)?;
        }
        let mut reader = Self::new(plan, place);
        if plan.big_endian.choose(&Scope::new(&reader, &reader.root)) {
            reader = Self::new(plan, place.with_big_endian(true));
        }
        reader.root.place = reader.root.place.with_encoding(plan.encoding.choose(&Scope::new(&reader, &reader.root)));
        Ok(reader)
    }

    fn new(plan: &'a Plan<'a>, place: Place<'a>) -> Self {
        fn empty<T: Default>(count: usize) -> Vec<T> {
            std::iter::repeat_with(T::default).take(count).collect()
        }
        let (format, counts) = (plan.format, &plan.counts);
        Self {
            plan,
            format,
            root: Record::at(place),
            slots: empty(counts.file_slots),
            sizes: empty(format.records.len()),
            table_lens: empty(format[format.root].links.len()),
            targets: Memo::new(counts.links, place.len()),
            cases: Memo::new(counts.unions, place.len()),
            lets: Memo::new(plan.compiler.let_count, place.len()),
            listings: empty(counts.listings),
            kept_numbers: empty(plan.compiler.kept_numbers),
            kept_values: empty(plan.compiler.kept_values),
            survey: None,
            broken_rule: Cell::new(None),
            steps_left: Cell::new(i64::MAX),
        }
    }

    pub(super) fn surveyed(&self) -> &Survey<'a> {
        self.survey.as_ref().expect("only claims ask, and they are tested after the survey")
    }

    /// Bounds the steps over lists from now on, so that no file makes a claim take quadratic time for long.
    pub fn limit_steps(&self) {
        self.steps_left.set(self.step_limit() as i64);
    }

    fn step_limit(&self) -> u64 {
        self.root.place.len() as u64 * STEPS_PER_BYTE + STEP_ALLOWANCE
    }

    /// Takes some steps. Once there are none left, this always fails.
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

    /// The value of a formula in a record.
    #[inline(always)]
    pub fn eval(&self, formula: &Code, record: &Record<'a>) -> Result<i64> {
        // Only a call needs a scope.
        match formula {
            Code::Constant(value) => Ok(*value),
            Code::Own(window) => Ok(window.read(&record.place)),
            Code::Call(run) => run(&Scope::new(self, record)),
        }
    }

    /// Whether a condition that cannot fail holds.
    #[inline(always)]
    pub fn applies(&self, when: &Code, record: &Record<'a>) -> bool {
        self.eval(when, record).is_ok_and(|holds| holds != 0)
    }

    #[inline]
    pub fn slot(&self, field: FieldId, record: &Record<'a>) -> Slot {
        match self.plan[field].placed {
            Placed::Fixed(slot) => slot,
            Placed::PerFile(index) => remembered(&self.slots[index], || self.find_slot(field, record)),
            Placed::PerRecord => self.find_slot(field, record),
        }
    }

    /// A field's slot, if it is the same in every record of this file.
    pub fn common_slot(&self, field: FieldId) -> Option<Slot> {
        (!matches!(self.plan[field].placed, Placed::PerRecord)).then(|| self.slot(field, &self.root))
    }

    #[inline(never)]
    fn find_slot(&self, id: FieldId, record: &Record<'a>) -> Slot {
        let field = &self.format[id];
        let next = || match id.follows(self.format) {
            Some(before) => self.slot(before, record).end(),
            None => field.after.map_or(0, |link| record.place.behind(self.window(&self.plan[link], record))),
        };
        let (offset, size) = (field.offset.map_or_else(next, |offset| offset as usize), self.stored_size(id, record));
        Slot { offset, size: size.unwrap_or(0), present: size.is_some() }
    }

    /// The bytes that a field takes, if it is present.
    fn stored_size(&self, id: FieldId, record: &Record<'a>) -> Option<usize> {
        let field = &self.plan[id];
        self.applies(&field.when, record).then(|| self.eval(&field.bits, record).unwrap_or(0) as usize / 8)
    }

    /// The size of the fields behind a link.
    #[inline]
    pub fn trailer_size(&self, link: &LinkPlan, record: &Record<'a>) -> usize {
        link.trailer.iter().map(|field| self.stored_size(*field, record).unwrap_or(0)).sum()
    }

    /// The size of a record's leading fields.
    #[inline]
    pub fn fields_size(&self, id: RecordId, record: &Record<'a>) -> usize {
        match &self.plan[id].size {
            Some(size) => self.eval(size, record).unwrap_or(0) as usize,
            None if self.plan[id].is_uniform => remembered(&self.sizes[id.0], || self.fields_end(id, record)),
            None => self.fields_end(id, record),
        }
    }

    fn fields_end(&self, id: RecordId, record: &Record<'a>) -> usize {
        let leading = id.fields(self.format).filter(|(_, field)| field.after.is_none());
        leading.map(|(field, _)| self.slot(field, record)).rfind(|slot| slot.present).map_or(0, Slot::end)
    }

    /// The size of each of a uniform record.
    #[inline]
    pub fn stride(&self, id: RecordId) -> Option<usize> {
        self.plan[id].is_uniform.then(|| self.fields_size(id, &self.root))
    }

    /// An integer field, or the byte of a boolean one.
    #[inline]
    pub fn stored_int(&self, id: FieldId, record: &Record<'a>) -> i64 {
        let (slot, place) = (self.slot(id, record), &record.place);
        match self.plan[id].int {
            _ if !slot.present => 0,
            Some(scalar) => with_scalar!(scalar, |T| place.get::<T>(slot.offset).widen(), 0),
            None => place.uint(slot.offset, slot.size as i64 * 8) as i64,
        }
    }

    #[inline]
    pub fn field(&self, id: FieldId, record: &Record<'a>) -> Value<'a> {
        let slot = self.slot(id, record);
        let place = if slot.present { record.place.skip(slot.offset) } else { record.place.none() };
        match self.format[id].ty {
            FieldType::Scalar(scalar) if scalar.is_float() => Value::number(place, 0, scalar),
            FieldType::Scalar(_) => Value::Int(self.stored_int(id, record)),
            FieldType::Bool => Value::Bool(self.stored_int(id, record) != 0),
            FieldType::Array(scalar, lanes) => Value::array(place, scalar, lanes as usize),
            FieldType::Bytes | FieldType::Char => Value::Bytes(slot.bytes(&record.place)),
        }
    }

    /// A field's value for a message.
    pub fn found(&self, id: FieldId, record: &Record<'a>) -> Found<'a> {
        let bytes = self.slot(id, record).bytes(&record.place);
        match self.format[id].ty {
            FieldType::Scalar(scalar) if scalar.is_float() => Found::Bytes(bytes),
            FieldType::Scalar(_) | FieldType::Bool => Found::Int(self.stored_int(id, record)),
            FieldType::Char => Found::Chars(bytes),
            FieldType::Array(..) | FieldType::Bytes => Found::Bytes(bytes),
        }
    }

    pub fn spot(&self, id: FieldId, record: &Record<'a>) -> Spot<'a> {
        record.place.spot(&self.format[id].name, self.slot(id, record).offset)
    }
}
