//! One file, and the fields of its records.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use layoutc_runtime::{Error, ErrorKind, Found, Grouped, Int, Place, Result, Spot, Survey};
use layoutc_spec::{Choice, FieldId, FieldType, Format, Formula, LinkId, RecordId};

use super::memo::Memo;
use super::plan::{Placed, Plan};
use super::{Record, Scope, Value, with_scalar};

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
    pub(super) places: Vec<Memo<Result<Option<Place<'a>>>>>,
    pub(super) contents: Vec<Memo<Value<'a>>>,
    /// A float is kept as its bits.
    pub(super) lets: Vec<Memo<Result<i64>>>,
    pub(super) invariants: RefCell<HashMap<usize, Result<Value<'a>>>>,
    /// Set once the file is surveyed, which is before any claim is tested.
    pub survey: Option<Survey<'a>>,
    /// The required rule for which the file was refused.
    pub broken_rule: Cell<Option<(FieldId, usize)>>,
    steps_left: Cell<Option<u64>>,
}

/// Where a field is in its record. An absent one has no size.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: usize,
    pub size: usize,
    pub present: bool,
}

impl Slot {
    pub fn end(self) -> usize {
        self.offset + self.size
    }

    pub fn bytes<'a>(self, place: &Place<'a>) -> &'a [u8] {
        place.raw(self.offset, self.size)
    }
}

#[inline]
fn remembered<T: Copy>(cell: &Cell<Option<T>>, compute: impl FnOnce() -> T) -> T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.set(Some(value));
        value
    })
}

impl<'a> Reader<'a> {
    /// Checks the magic, and settles the byte order and the encoding.
    pub fn open(plan: &'a Plan<'a>, bytes: &'a [u8]) -> Result<Self> {
        let format = plan.format;
        let mut place = Place::file(bytes)?;
        if let (Some(field), (offset, magic)) = (format.magic_field(), plan.magic) {
            place.spot(&format[field].name, offset).magic(place.raw(offset, magic.len()), magic)?;
        }
        let mut reader = Self::new(plan, place);
        if reader.choose(&format.big_endian, &reader.root) {
            place = place.with_big_endian(true);
            reader = Self::new(plan, place);
        }
        reader.root.place = place.with_encoding(reader.choose(&format.encoding, &reader.root));
        Ok(reader)
    }

    fn new(plan: &'a Plan<'a>, place: Place<'a>) -> Self {
        let format = plan.format;
        let links = format.records.iter().map(|record| record.links.len()).sum();
        Self {
            plan,
            format,
            root: Record::at(place),
            slots: vec![Cell::new(None); plan.file_slots],
            sizes: vec![Cell::new(None); format.records.len()],
            places: Memo::many(links),
            contents: Memo::many(links),
            lets: Memo::many(format.records.iter().map(|record| record.lets.len()).sum()),
            invariants: RefCell::default(),
            survey: None,
            broken_rule: Cell::new(None),
            steps_left: Cell::new(Some(u64::MAX)),
        }
    }

    /// Bounds the steps over lists from now on, so that no file makes a claim take quadratic time for long.
    pub fn limit_steps(&self) {
        self.steps_left.set(Some(self.step_limit()));
    }

    fn step_limit(&self) -> u64 {
        self.root.place.len() as u64 * STEPS_PER_BYTE + STEP_ALLOWANCE
    }

    /// Takes some steps. Once there are none left, this always fails.
    #[inline]
    pub fn step(&self, steps: usize) -> Result<()> {
        self.steps_left.update(|left| left?.checked_sub(steps as u64));
        self.steps_left.get().map(drop).ok_or_else(|| self.out_of_steps())
    }

    #[cold]
    fn out_of_steps(&self) -> Error {
        let limit = Grouped(self.step_limit());
        Error::new(ErrorKind::Limit, format_args!("it takes more than {limit} steps over lists"))
    }

    /// The value of a formula in a record.
    #[inline]
    pub fn eval(&self, formula: &'a Formula, record: &Record<'a>) -> Result<i64> {
        self.int(&formula.expr, &Scope::of(record))
    }

    /// The value of a formula, or `otherwise` if there is none.
    #[inline]
    pub fn eval_if(&self, formula: &'a Option<Formula>, record: &Record<'a>, otherwise: i64) -> Result<i64> {
        formula.as_ref().map_or(Ok(otherwise), |formula| self.eval(formula, record))
    }

    /// Whether a condition that cannot fail holds, or is not there.
    #[inline]
    pub fn applies(&self, when: &'a Option<Formula>, record: &Record<'a>) -> bool {
        self.eval_if(when, record, 1).is_ok_and(|holds| holds != 0)
    }

    pub fn choose<T: Copy>(&self, choice: &'a Choice<T>, record: &Record<'a>) -> T {
        let chosen = choice.cases.iter().find(|(when, _)| self.eval(when, record).is_ok_and(|holds| holds != 0));
        chosen.map_or(choice.otherwise, |(_, value)| *value)
    }

    #[inline]
    pub fn slot(&self, field: FieldId, record: &Record<'a>) -> Slot {
        match self.plan.placed(field) {
            Placed::Fixed(slot) => slot,
            Placed::PerFile(index) => remembered(&self.slots[index], || self.find_slot(field, record)),
            Placed::PerRecord => self.find_slot(field, record),
        }
    }

    /// A field's slot, if it is the same in every record of this file.
    pub fn common_slot(&self, field: FieldId) -> Option<Slot> {
        (!matches!(self.plan.placed(field), Placed::PerRecord)).then(|| self.slot(field, &self.root))
    }

    #[inline(never)]
    fn find_slot(&self, id: FieldId, record: &Record<'a>) -> Slot {
        let field = &self.format[id];
        let next = || match id.follows(self.format) {
            Some(before) => self.slot(before, record).end(),
            None => field.after.map_or(0, |link| record.place.behind(self.window(link, record))),
        };
        let (offset, size) = (field.offset.map_or_else(next, |offset| offset as usize), self.stored_size(id, record));
        Slot { offset, size: size.unwrap_or(0), present: size.is_some() }
    }

    /// The bytes that a field takes, if it is present.
    fn stored_size(&self, id: FieldId, record: &Record<'a>) -> Option<usize> {
        let field = &self.format[id];
        let bits = || self.eval_if(&field.width, record, field.size as i64 * 8).unwrap_or(0);
        self.applies(&field.when, record).then(|| bits() as usize / 8)
    }

    /// The size of the fields behind a link.
    pub fn trailer_size(&self, link: LinkId, record: &Record<'a>) -> usize {
        link.trailer(self.format).map(|field| self.stored_size(field, record).unwrap_or(0)).sum()
    }

    /// The size of a record's leading fields.
    pub fn fields_size(&self, id: RecordId, record: &Record<'a>) -> usize {
        let size = || match &self.format[id].size {
            Some(size) => self.eval(size, record).unwrap_or(0) as usize,
            None => {
                let leading = id.fields(self.format).filter(|(_, field)| field.after.is_none());
                leading.map(|(field, _)| self.slot(field, record)).rfind(|slot| slot.present).map_or(0, Slot::end)
            }
        };
        if self.plan.records[id.0].is_uniform { remembered(&self.sizes[id.0], size) } else { size() }
    }

    /// The size of each of a uniform record.
    pub fn stride(&self, id: RecordId) -> Option<usize> {
        self.plan.records[id.0].is_uniform.then(|| self.fields_size(id, &self.root))
    }

    /// An integer field, or the byte of a boolean one.
    #[inline]
    pub fn stored_int(&self, id: FieldId, record: &Record<'a>) -> i64 {
        let (slot, place) = (self.slot(id, record), &record.place);
        match self.plan.records[id.record.0].ints[id.index] {
            _ if !slot.present => 0,
            Some(scalar) => with_scalar!(scalar, |T| place.get::<T>(slot.offset).widen(), 0),
            None => place.uint(slot.offset, slot.size as i64 * 8) as i64,
        }
    }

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
